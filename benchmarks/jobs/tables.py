"""From a table to its Euclidean map, where reading and writing are most of the work."""

import sys
from collections.abc import Callable

from benchmarks import checks
from benchmarks.inputs import IRIS, table
from benchmarks.races import MDSCLI, PEER, PEERS, Row, growth, race
from benchmarks.timing import best_of

EXPERT = [sys.executable, PEERS / "expert_table.py"]


def help_text() -> Row:
    (mine,) = best_of([[MDSCLI, "--help"]])
    return mine, "", "(0.1 s)", mine.seconds <= 0.1, ""


JOBS: dict[str, Callable[[], Row]] = {
    "help": help_text,
    "iris": lambda: race(IRIS, "embed", [*PEER, "classical_mds"], 4, checks.same_map),
    "iris-r": lambda: race(IRIS, "embed", ["Rscript", PEERS / "cmdscale.R"], 0, checks.same_map),
    "million": lambda: race(table(1_000_000, 20), "embed", [*PEER, "pca"], 5, checks.same_map, memory=1),
    "million-expert": lambda: race(table(1_000_000, 20), "embed", EXPERT, 1.3, checks.same_map, memory=1),
    "tall": lambda: growth(table(1_000_000, 20), table(100_000, 20)),
    "wide": lambda: growth(table(100, 50_000), table(100, 5000)),
}
