"""One job beside its peer."""

import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks import checks
from benchmarks.inputs import FOLDER
from benchmarks.timing import best_of

PEERS = Path(__file__).with_name("peers")
MDSCLI = Path(sys.executable).with_name("mdscli")
PEER = [sys.executable, PEERS / "usual.py"]
OURS, THEIRS = FOLDER / "ours.csv", FOLDER / "theirs.csv"

Row = tuple[object, object, str, bool, str]  # ours, the peer, the result and its goal, whether that is met, a remark
Check = Callable[[Path, Path, Path], str]


def race(
    source: Path,
    ours: str,
    peer: Sequence[object],
    goal: float,
    check: Check,
    memory: float = 0,
    suffix: str = ".csv",
    extra: str = "",
) -> Row:
    """`memory` is the most that we may take, as a share of the peer's."""
    if not shutil.which(str(peer[0])):
        return "", "", "", True, f"skipped: needs {peer[0]}"
    outputs = OURS.with_suffix(suffix), THEIRS.with_suffix(suffix)
    mine, theirs = best_of(
        [[MDSCLI, *ours.split(), source, "-o", outputs[0]], [*peer, source, outputs[1], *extra.split()]]
    )
    ratio = theirs.seconds / mine.seconds
    met = ratio >= goal and (not memory or mine.megabytes <= memory * theirs.megabytes)
    return mine, theirs, f"{ratio:.1f}x" + f" ({goal:g}x)" * bool(goal), met, check(source, *outputs)


def pcoa(source: Path, metric: str, method: str, goal: float, memory: float = 0) -> Row:
    command = "embed" if metric == "given" else f"embed --metric {metric}"
    return race(
        source, command, [*PEER, method], goal, partial(checks.top_eigenvectors, metric=metric), memory, extra=metric
    )


def growth(large: Path, small: Path) -> Row:
    whole, tenth = best_of([[MDSCLI, "embed", source, "-o", OURS] for source in (large, small)])
    ratio = whole.seconds / tenth.seconds
    return whole, tenth, f"{ratio:.1f} times as long (10)", ratio <= 10 and whole.megabytes <= 10 * tenth.megabytes, ""
