"""The iterative methods."""

from collections.abc import Callable
from functools import partial

from benchmarks import checks
from benchmarks.inputs import table
from benchmarks.races import PEER, PEERS, Row, race


def nonmetric() -> Row:
    peer = ["Rscript", PEERS / "nmds.R"]
    return race(table(2000, 20), "embed --method nonmetric --starts 1", peer, 3, partial(checks.stress, ordinal=True))


JOBS: dict[str, Callable[[], Row]] = {
    "stress": lambda: race(table(3000, 20), "embed --method stress", [*PEER, "sgd"], 3, checks.stress),
    "nonmetric": nonmetric,
}
