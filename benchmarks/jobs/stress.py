"""The iterative methods."""

from collections.abc import Callable
from functools import partial

from benchmarks import checks
from benchmarks.inputs import table
from benchmarks.races import MDSCLI, OURS, PEER, PEERS, THEIRS, Row, race
from benchmarks.timing import best_of, timed


def stress(options: str, goal: float) -> Row:
    return race(table(3000, 20), f"embed --method stress {options}", [*PEER, "sgd"], goal, checks.stress)


def nonmetric(options: str, goal: float) -> Row:
    peer, check = ["Rscript", PEERS / "nmds.R"], partial(checks.stress, ordinal=True)
    return race(table(2000, 20), f"embed --method nonmetric {options}", peer, goal, check)


def landmarks() -> Row:
    """Against one thread of cdist over the same pairs. The map is checked on fewer rows, against the exact one."""
    embed, options = [MDSCLI, "embed", "--metric", "manhattan", "--method", "stress"], ["--landmarks", 1000]
    source, small = table(1_000_000, 20), table(3000, 20)
    mine, peer = best_of([[*embed, source, *options, "-o", OURS], [*PEER, "cdist", source, THEIRS]])
    timed([*embed, small, *options, "-o", OURS])
    timed([*embed, small, "-o", THEIRS])
    remark = checks.same_map(small, OURS, THEIRS, 1e-2) + " at 3,000 rows"
    ratio = float(peer.printed) / mine.seconds
    return mine, f"{float(peer.printed):.2f} s", f"{ratio:.2f}x (0.5x)", ratio >= 0.5, remark


# The peers make one start, so the default search of 20 has no goal against them.
JOBS: dict[str, Callable[[], Row]] = {
    "stress": partial(stress, "--starts 1", 12),
    "stress-search": partial(stress, "", 0),
    "nonmetric": partial(nonmetric, "--starts 1", 6),
    "nonmetric-search": partial(nonmetric, "", 0),
    "stress-landmarks": landmarks,
}
