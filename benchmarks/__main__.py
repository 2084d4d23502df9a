"""Prints a Markdown table, and fails if an output is wrong or a goal is missed."""

import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks import checks
from benchmarks.inputs import FOLDER, IRIS, coordinates, counts, matrix, table
from benchmarks.timing import best_of, timed

HERE = Path(__file__).parent
MDSCLI = Path(sys.executable).with_name("mdscli")
PEER = [sys.executable, HERE / "peers.py"]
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


def help_text() -> Row:
    (mine,) = best_of([[MDSCLI, "--help"]])
    return mine, "", "(0.1 s)", mine.seconds <= 0.1, ""


def nonmetric() -> Row:
    peer = ["Rscript", HERE / "nmds.R"]
    return race(table(2000, 20), "embed --method nonmetric --starts 1", peer, 3, partial(checks.stress, ordinal=True))


def manhattan(source: Path, output: Path, *options: object) -> list[object]:
    return [MDSCLI, "embed", source, "--metric", "manhattan", "-o", output, *options]


def landmarks() -> Row:
    source = table(1_000_000, 20)
    mine, peer = best_of([manhattan(source, OURS, "--landmarks", 1000), [*PEER, "cdist", source, THEIRS]])
    ratio, small = float(peer.printed) / mine.seconds, table(20_000, 20)
    timed(manhattan(small, OURS, "--landmarks", 1000))
    timed(manhattan(small, THEIRS))
    remark = checks.same_map(small, OURS, THEIRS, 1e-4) + " at 20,000 rows"
    return mine, f"{float(peer.printed):.2f} s", f"{ratio:.1f}x (1x)", ratio >= 1 and mine.megabytes < 1500, remark


def budget() -> Row:
    source = table(100_000, 20)
    mine = timed(manhattan(source, OURS, "--memory", "2G"))
    return (
        mine,
        "",
        "(600 s, 3 GB)",
        mine.seconds < 600 and mine.megabytes < 3000,
        checks.eigenvectors(source, OURS, "cityblock"),
    )


def cluster() -> Row:
    from distributed import LocalCluster

    source = table(20_000, 20)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as workers:
        commands = (
            manhattan(source, OURS, "--scheduler", workers.scheduler_address),
            manhattan(source, THEIRS, "--threads", 2),
        )
        mine, threads = best_of(commands)
    ratio = mine.seconds / threads.seconds
    return mine, threads, f"{ratio:.2f} times as long (1.5)", ratio <= 1.5, checks.same_map(source, OURS, THEIRS)


def growth(large: Path, small: Path) -> Row:
    whole, tenth = best_of([[MDSCLI, "embed", source, "-o", OURS] for source in (large, small)])
    ratio = whole.seconds / tenth.seconds
    return whole, tenth, f"{ratio:.1f} times as long (10)", ratio <= 10 and whole.megabytes <= 10 * tenth.megabytes, ""


JOBS: dict[str, Callable[[], Row]] = {
    "help": help_text,
    "iris": lambda: race(IRIS, "embed", [*PEER, "classical_mds"], 3, checks.same_map),
    "iris-r": lambda: race(IRIS, "embed", ["Rscript", HERE / "cmdscale.R"], 0, checks.same_map),
    "million": lambda: race(table(1_000_000, 20), "embed", [*PEER, "pca"], 3, checks.same_map, memory=1),
    "manhattan-5k": lambda: pcoa(table(5000, 20), "cityblock", "eigh", 8),
    "manhattan-20k": lambda: pcoa(table(20_000, 20), "cityblock", "fsvd", 3, memory=0.5),
    "bray": lambda: pcoa(counts(5000, 500), "braycurtis", "fsvd", 6),
    "matrix-in": lambda: pcoa(matrix(5000), "given", "fsvd", 2, memory=1),
    "matrix-out": lambda: race(
        table(4000, 20), "distance --to square", [*PEER, "square"], 10, checks.same_matrix, suffix=".tsv"
    ),
    "stress": lambda: race(table(3000, 20), "embed --method stress", [*PEER, "sgd"], 3, checks.stress),
    "nonmetric": nonmetric,
    "iris-png": lambda: race(IRIS, "plot", [*PEER, "classical_mds"], 2, checks.coloured, suffix=".png"),
    "million-png": lambda: race(coordinates(1_000_000), "plot", [*PEER, "scatter"], 8, checks.coloured, suffix=".png"),
    "million-png-groups": lambda: race(
        coordinates(1_000_000), "plot", [*PEER, "scatter_by_group"], 0, checks.coloured, suffix=".png"
    ),
    "landmarks": landmarks,
    "budget": budget,
    "dask": cluster,
    "tall": lambda: growth(table(1_000_000, 20), table(100_000, 20)),
    "wide": lambda: growth(table(100, 50_000), table(100, 5000)),
}


def main(names: list[str]) -> int:
    if unknown := set(names) - set(JOBS):
        sys.exit(f"no such job: {', '.join(unknown)}. Jobs: {', '.join(JOBS)}")
    FOLDER.mkdir(parents=True, exist_ok=True)
    print("| Job | mdscli | Peer | Result (goal) | Check |\n|---|---|---|---|---|")
    missed = 0
    for name in names or JOBS:
        mine, peer, result, met, remark = JOBS[name]()
        missed += not met
        print(f"| {name} | {mine} | {peer} | {result}{'' if met else ' MISSED'} | {remark} |", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
