"""Peers for the metrics: python distances.py JOB SOURCE OUTPUT."""

import sys
import time
from typing import Any

import numpy as np


def sparse_bray(source: str, output: str) -> None:
    """scikit-learn's sparse Manhattan distances over the rows' sums, and ARPACK."""
    import h5py
    import pandas as pd
    from scipy.sparse import csr_matrix
    from scipy.sparse.linalg import eigsh
    from sklearn.metrics.pairwise import manhattan_distances

    with h5py.File(source) as file:
        counts = csr_matrix(tuple(file[f"sample/matrix/{part}"][:] for part in ("data", "indices", "indptr")))
    totals = np.asarray(counts.sum(axis=1))
    squares = (manhattan_distances(counts) / (totals + totals.T)) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    values, vectors = eigsh(-0.5 * squares, 2, which="LA")
    pd.DataFrame((vectors * np.sqrt(values))[:, ::-1], columns=["MDS1", "MDS2"]).to_csv(output)


def _best_call(function: Any, source: str, output: str) -> None:
    """Prints the seconds that one call takes in a session that is under way."""
    values, seconds = np.load(source), []
    for _ in range(5):
        start = time.perf_counter()
        square = function(values)
        seconds.append(time.perf_counter() - start)
    np.save(output, np.asarray(square)[:100])
    print(min(seconds))


def pairwise(source: str, output: str) -> None:
    from sklearn.metrics import pairwise_distances

    _best_call(pairwise_distances, source, output)


def ours(source: str, output: str) -> None:
    import mdscli

    _best_call(mdscli.distance, source, output)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
