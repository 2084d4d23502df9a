"""A time counts only when the output is right. Each check raises, or returns a remark."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy.optimize import isotonic_regression
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist

from benchmarks.inputs import Array, features


def points(path: Path) -> Array:
    return pd.read_csv(path)[["MDS1", "MDS2"]].to_numpy()


def same_map(source: Path, ours: Path, theirs: Path, tolerance: float = 1e-12) -> str:
    disparity = procrustes(points(ours), points(theirs))[2]
    assert disparity < tolerance, f"the maps differ: Procrustes disparity {disparity:.2g}"
    return f"disparity {disparity:.0e}"


def top_eigenvectors(source: Path, ours: Path, theirs: Path, metric: str) -> str:
    """Eigenvectors, with no less spread than those of a peer that may approximate."""
    assert (points(ours) ** 2).sum() >= (points(theirs) ** 2).sum() * (1 - 1e-6), "not the largest eigenvalues"
    return eigenvectors(source, ours, metric)


def eigenvectors(source: Path, ours: Path, metric: str) -> str:
    """Against scipy's distances from the first 200 rows."""
    if metric == "given":
        return solves(pd.read_csv(source, sep="\t", index_col=0, nrows=200).to_numpy(), ours)
    values = features(source)
    return solves(cdist(values[:200], values, metric), ours)


def solves(first_rows: Array, ours: Path, tolerance: float = 1e-7) -> str:
    """B z = λ z on the first rows of the distances. Differences between rows need no centring."""
    found = points(ours)
    wanted = found[: len(first_rows)] * (found**2).sum(axis=0)
    gaps = -0.5 * first_rows**2 @ found - wanted
    error = np.abs(gaps - gaps.mean(axis=0)).max() / np.abs(wanted).max()
    assert error < tolerance, f"not eigenvectors: residual {error:.2g}"
    return f"residual {error:.0e}"


def stress(source: Path, ours: Path, theirs: Path, ordinal: bool = False) -> str:
    given = pdist(features(source))

    def stress_one(path: Path) -> float:
        fitted, aims = pdist(points(path)), given
        if ordinal:
            fitted = fitted[np.lexsort((fitted, given))]
            aims = isotonic_regression(fitted).x
        return float(np.sqrt(1 - (fitted @ aims) ** 2 / (fitted @ fitted) / (aims @ aims)))

    mine, peer = stress_one(ours), stress_one(theirs)
    assert mine <= 1.005 * peer, f"stress {mine:.5f} against the peer's {peer:.5f}"
    return f"stress {mine:.5f}, peer {peer:.5f}"


def same_matrix(source: Path, ours: Path, theirs: Path) -> str:
    mine, peer = (pd.read_csv(path, sep="\t", index_col=0).to_numpy() for path in (ours, theirs))
    np.testing.assert_allclose(mine, peer, rtol=1e-12)
    return ""


def coloured(source: Path, ours: Path, theirs: Path) -> str:
    hue, saturation, _ = np.asarray(Image.open(ours).convert("RGB").convert("HSV")).T
    assert (np.bincount(hue[saturation > 40] // 12) > 300).sum() >= 3, "the groups' colours are missing"
    return ""
