"""Matrices and binary formats, in and out."""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from benchmarks import checks
from benchmarks.inputs import cached, features, matrix, table
from benchmarks.races import MDSCLI, OURS, PEER, PEERS, THEIRS, Row, pcoa, race
from benchmarks.timing import best_of


def array(rows: int) -> Path:
    source = table(rows, 20)

    def write(path: Path) -> None:
        with path.open("wb") as file:
            np.save(file, squareform(pdist(np.abs(features(source)), "braycurtis")))

    return cached(f"matrix{rows}.npy", write)


def parquet_beside_csv() -> Row:
    text = table(1_000_000, 20)
    binary = cached(text.with_suffix(".parquet").name, lambda path: pd.read_csv(text).to_parquet(path))
    mine, from_text = best_of([[MDSCLI, "embed", binary, "-o", OURS], [MDSCLI, "embed", text, "-o", THEIRS]])
    ratio = from_text.seconds / mine.seconds
    return mine, from_text, f"{ratio:.1f}x (1x)", ratio >= 1, checks.same_map(binary, OURS, THEIRS)


JOBS: dict[str, Callable[[], Row]] = {
    "matrix-in": lambda: pcoa(matrix(5000), "given", "fsvd", 5, memory=1),
    "matrix-out": lambda: race(
        table(4000, 20), "distance --to square", [*PEER, "square"], 14, checks.same_matrix, suffix=".tsv"
    ),
    "matrix-npy": lambda: race(array(10_000), "embed", [sys.executable, PEERS / "arpack.py"], 2, checks.same_map),
    "parquet": parquet_beside_csv,
}
