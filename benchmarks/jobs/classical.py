"""Classical MDS on every pair, and on landmarks."""

from collections.abc import Callable
from pathlib import Path

from benchmarks import checks
from benchmarks.inputs import table
from benchmarks.races import MDSCLI, OURS, PEER, THEIRS, Row, pcoa
from benchmarks.timing import best_of, timed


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


JOBS: dict[str, Callable[[], Row]] = {
    "manhattan-5k": lambda: pcoa(table(5000, 20), "cityblock", "eigh", 8),
    "manhattan-20k": lambda: pcoa(table(20_000, 20), "cityblock", "fsvd", 3, memory=0.5),
    "landmarks": landmarks,
    "budget": budget,
    "dask": cluster,
}
