"""Classical MDS on every pair, and on landmarks."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist

from benchmarks import checks
from benchmarks.inputs import cached, clusters, counts, features, table
from benchmarks.races import MDSCLI, OURS, PEER, PEERS, THEIRS, Row, pcoa, race
from benchmarks.timing import best_of, timed


def manhattan(source: Path, output: Path, *options: object) -> list[object]:
    return [MDSCLI, "embed", source, "--metric", "manhattan", "-o", output, *options]


def vectors(rows: int, columns: int, kind: type = float) -> Path:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            np.save(file, clusters(rows, columns)[0].astype(kind))

    return cached(f"vectors{rows}x{columns}{kind.__name__}.npy", write)


def cosine() -> Row:
    peer = [sys.executable, PEERS / "cosine.py"]
    return race(vectors(30_000, 384, np.float32), "embed --metric cosine", peer, 5, checks.same_map, memory=1 / 7)


def cosine_alone() -> Row:
    """No peer can hold these distances."""
    source = vectors(500_000, 384, np.float32)
    mine = timed([MDSCLI, "embed", source, "--metric", "cosine", "-o", OURS])
    rows = np.load(source).astype(float)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return mine, "", "(5 GB)", mine.megabytes < 5000, checks.solves(1 - rows[:50] @ rows.T, OURS)


def in_python(rows: int, columns: int) -> Row:
    """The calls alone, without their imports."""
    outputs = {"ours": OURS.with_suffix(".npy"), "sklearn": THEIRS.with_suffix(".npy")}
    script = [sys.executable, PEERS / "in_memory_pca.py"]
    ours, theirs = (float(timed([*script, who, vectors(rows, columns), path]).printed) for who, path in outputs.items())
    disparity = procrustes(*map(np.load, outputs.values()))[2]
    assert disparity < 1e-12, f"the maps differ: Procrustes disparity {disparity:.2g}"
    return (
        f"{ours:.2f} s",
        f"{theirs:.2f} s",
        f"{theirs / ours:.1f}x (1x)",
        ours <= theirs,
        f"disparity {disparity:.0e}",
    )


def many_axes() -> Row:
    source = counts(5000, 500)
    mine = timed([MDSCLI, "embed", source, "--metric", "bray", "-k", 100, "-o", OURS])
    return mine, "", "", True, checks.eigenvectors(source, OURS, "braycurtis")


def cailliez() -> Row:
    source, report = counts(5000, 500), OURS.with_suffix(".json")
    mine = timed([MDSCLI, "embed", source, "--metric=bray", "--correction=cailliez", "-o", OURS, "--report", report])
    values, constant = features(source), json.loads(report.read_bytes())["correction_constant"]
    corrected = cdist(values[:50], values, "braycurtis") + constant * (1 - np.eye(50, len(values)))
    return mine, "", "", True, checks.solves(corrected, OURS)


def landmarks() -> Row:
    source = table(1_000_000, 20)
    mine, peer = best_of([manhattan(source, OURS, "--landmarks", 1000), [*PEER, "cdist", source, THEIRS]])
    ratio, small = float(peer.printed) / mine.seconds, table(20_000, 20)
    timed(manhattan(small, OURS, "--landmarks", 1000))
    timed(manhattan(small, THEIRS))
    remark = checks.same_map(small, OURS, THEIRS, 1e-4) + " at 20,000 rows"
    return mine, f"{float(peer.printed):.2f} s", f"{ratio:.1f}x (3x)", ratio >= 3 and mine.megabytes < 1500, remark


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
    "manhattan-5k": lambda: pcoa(table(5000, 20), "cityblock", "eigh", 12),
    "manhattan-20k": lambda: pcoa(table(20_000, 20), "cityblock", "fsvd", 5, memory=0.5),
    "cosine": cosine,
    "cosine-500k": cosine_alone,
    "python-tall": lambda: in_python(1_000_000, 20),
    "python-embeddings": lambda: in_python(50_000, 384),
    "many-axes": many_axes,
    "cailliez": cailliez,
    "landmarks": landmarks,
    "budget": budget,
    "dask": cluster,
}
