"""Metrics that are most of their job's work."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.spatial.distance import cdist

from benchmarks import checks
from benchmarks.inputs import FOLDER, cached, counts, swiss_roll
from benchmarks.races import MDSCLI, OURS, PEERS, THEIRS, Row, pcoa, race
from benchmarks.races import PEER as USUAL
from benchmarks.timing import best_of

PEER = [sys.executable, PEERS / "distances.py"]
SAMPLES, TAXA = 4000, 20_000


def _communities() -> csr_array:
    """1% filled, with a few common taxa and many rare ones, in six habitats that rank them differently."""
    rng = np.random.default_rng(0)
    popularity = 1 / rng.permutation(np.arange(5, TAXA + 5))
    habitats = popularity * rng.lognormal(size=(6, TAXA))
    habitats /= habitats.sum(axis=1, keepdims=True)
    taxa = np.concatenate([rng.choice(TAXA, (SAMPLES // 6 + 1) * 260, p=shares) for shares in habitats])
    samples = np.repeat(np.arange(SAMPLES), 260)
    return coo_array((rng.geometric(0.05, len(samples)), (samples, taxa[: len(samples)])), (SAMPLES, TAXA)).tocsr()


def biom() -> Path:
    def write(path: Path) -> None:
        import h5py

        table = _communities().astype(float)
        with h5py.File(path, "w") as file:
            file.attrs.update({"format-version": [2, 1], "shape": [TAXA, SAMPLES], "nnz": table.nnz})
            for axis, prefix, matrix in (("sample", "s", table), ("observation", "t", table.T.tocsr())):
                ids = [f"{prefix}{number}" for number in range(matrix.shape[0])]
                file.create_dataset(f"{axis}/ids", data=ids, dtype=h5py.string_dtype())
                file[f"{axis}/matrix/data"] = matrix.data
                file[f"{axis}/matrix/indices"] = matrix.indices.astype(np.int32)
                file[f"{axis}/matrix/indptr"] = matrix.indptr.astype(np.int32)

    return cached(f"communities{SAMPLES}x{TAXA}.biom", write)


def tree() -> Path:
    def write(path: Path) -> None:
        rng = np.random.default_rng(1)
        clades = [f"t{taxon}" for taxon in range(TAXA)]
        while len(clades) > 1:
            first, second = (clades.pop(rng.integers(len(clades))) for _ in range(2))
            clades.append(f"({first}:{rng.exponential(0.05):.5f},{second}:{rng.exponential(0.05):.5f})")
        path.write_text(clades[0] + ";\n")

    return cached(f"tree{TAXA}.nwk", write)


def unifrac(metric: str, method: str, goal: float) -> Row:
    if not shutil.which("ssu"):
        return "", "", "", True, "skipped: needs ssu"
    import h5py

    matrix = FOLDER / "theirs.h5"
    ours, theirs = best_of(
        [
            [MDSCLI, "embed", biom(), "--metric", metric, "--tree", tree(), "-o", OURS],
            ["ssu", "-i", biom(), "-t", tree(), "-m", method, "-o", matrix, "--format", "hdf5_fp64", "--pcoa", 2],
        ]
    )
    with h5py.File(matrix) as file:
        remark = checks.solves(file["matrix"][:200], OURS, 1e-5)
    ratio = theirs.seconds / ours.seconds
    return ours, theirs, f"{ratio:.1f}x ({goal:g}x)", ratio >= goal, remark


def in_python() -> Row:
    """The calls alone, without their imports."""
    values = np.random.default_rng(0).normal(size=(4000, 500))
    source, outputs = FOLDER / "normal4000x500.npy", (OURS.with_suffix(".npy"), THEIRS.with_suffix(".npy"))
    np.save(source, values)
    timings = best_of([[*PEER, "ours", source, outputs[0]], [*PEER, "pairwise", source, outputs[1]]])
    np.testing.assert_allclose(np.load(outputs[0]), cdist(values[:100], values), rtol=1e-14)
    ours, theirs = (float(timing.printed) for timing in timings)
    return f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}x (1x)", ours <= theirs, ""


JOBS: dict[str, Callable[[], Row]] = {
    "bray": lambda: pcoa(counts(5000, 500), "braycurtis", "fsvd", 10),
    "jensen-shannon": lambda: pcoa(counts(2000, 500), "jensenshannon", "fsvd", 0),
    "sparse-bray": lambda: race(biom(), "embed --metric bray", [*PEER, "sparse_bray"], 10, checks.same_map),
    "unifrac": lambda: unifrac("unifrac", "unweighted", 6),
    "normalized-unifrac": lambda: unifrac("normalized-unifrac", "weighted_normalized", 15),
    "isomap": lambda: race(swiss_roll(10_000), "embed --method isomap", [*USUAL, "isomap"], 4, checks.same_map, 0.5),
    "python-distance": in_python,
}
