"""From a file to a picture."""

from collections.abc import Callable

from benchmarks import checks
from benchmarks.inputs import IRIS, coordinates
from benchmarks.races import PEER, Row, race

JOBS: dict[str, Callable[[], Row]] = {
    "iris-png": lambda: race(IRIS, "plot", [*PEER, "classical_mds"], 2.5, checks.coloured, suffix=".png"),
    "million-png": lambda: race(coordinates(1_000_000), "plot", [*PEER, "scatter"], 20, checks.coloured, suffix=".png"),
    "million-png-groups": lambda: race(
        coordinates(1_000_000), "plot", [*PEER, "scatter_by_group"], 0, checks.coloured, suffix=".png"
    ),
}
