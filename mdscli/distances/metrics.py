"""The metrics. Each is a row of `METRICS`: steps that prepare the rows, a sum over features, and a finish."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mdscli.distances import kernels
from mdscli.model.arrays import Floats
from mdscli.model.sheet import MISSING

ABSENT = -np.inf  # Gower's code for FALSE. Two of them add nothing to the sum, nor to the count.

Finish = Callable[[Floats, Floats, Floats, float], Floats]  # totals, left rows, right rows, power


def _as_is(totals: Floats, left: Floats, right: Floats, power: float) -> Floats:
    return totals


def _root(totals: Floats, left: Floats, right: Floats, power: float) -> Floats:
    return np.sqrt(totals, out=totals)


def _power_root(totals: Floats, left: Floats, right: Floats, power: float) -> Floats:
    return np.power(totals, 1 / power, out=totals)


def _half(totals: Floats, left: Floats, right: Floats, power: float) -> Floats:
    """For rows of length 1, 1 − cos is half the squared distance, which loses no digits near zero."""
    return np.multiply(totals, 0.5, out=totals)


def _share(totals: Floats, left: Floats, right: Floats, power: float) -> Floats:
    return np.divide(totals, left.shape[1], out=totals)


def _both_sums(left: Floats, right: Floats) -> Floats:
    """NumPy's order of adding depends on the memory layout, and a row's sum must be the same in every block."""
    sums = ((rows if rows.strides[1] == 8 else rows.copy()).sum(axis=1) for rows in (left, right))
    return np.asarray(np.add.outer(*sums))


def _bray_curtis(totals: Floats, left: Floats, right: Floats, power: float) -> Floats:
    return np.divide(totals, _both_sums(left, right), out=totals)


def _jaccard(totals: Floats, left: Floats, right: Floats, power: float) -> Floats:
    in_either = (_both_sums(left, right) + totals) / 2
    return np.divide(totals, np.maximum(in_either, 1), out=totals)


def _jensen_shannon(totals: Floats, left: Floats, right: Floats, power: float) -> Floats:
    return _root(np.maximum(totals / 2, 0), left, right, power)


def _gower(totals: Floats, left: Floats, right: Floats, power: float) -> Floats:
    """The mean over the features that a pair has. NaN if it has none."""
    if np.isfinite(left).all() and np.isfinite(right).all():
        return _share(totals, left, right, power)
    shared = (~np.isnan(left)).astype(float) @ (~np.isnan(right)).T.astype(float)
    counts = shared - (left == ABSENT).astype(float) @ (right == ABSENT).T.astype(float)
    return np.where(shared > 0, totals / np.maximum(counts, 1), np.nan)


class Metric(NamedTuple):
    steps: tuple[str, ...]
    kernel: int
    finish: Finish


METRICS = {
    "euclidean": Metric((), kernels.SQUARE, _root),
    "manhattan": Metric((), kernels.ABSOLUTE, _as_is),
    "chebyshev": Metric((), kernels.LARGEST, _as_is),
    "minkowski": Metric((), kernels.POWER, _power_root),
    "cosine": Metric(("unit",), kernels.SQUARE, _half),
    "correlation": Metric(("centre rows", "unit"), kernels.SQUARE, _half),
    "mahalanobis": Metric(("whiten",), kernels.SQUARE, _root),
    "braycurtis": Metric(("abundances",), kernels.ABSOLUTE, _bray_curtis),
    "canberra": Metric((), kernels.RELATIVE, _as_is),
    "jaccard": Metric(("presence",), kernels.ABSOLUTE, _jaccard),
    "hamming": Metric((), kernels.UNEQUAL, _share),
    "jensenshannon": Metric(("relative",), kernels.ENTROPY, _jensen_shannon),
    "gower": Metric(("minmax",), kernels.CAPPED, _gower),
}


def metric_named(name: str, power: float) -> Metric:
    return METRICS[{1.0: "manhattan", 2.0: "euclidean"}.get(power, name) if name == "minkowski" else name]


def is_euclidean(metric: Metric) -> bool:
    """Straight-line distance between the prepared rows, for which classical MDS is PCA."""
    return metric.finish is _root


def gower_levels(cells: list[str]) -> list[str]:
    return sorted(cell for cell in set(cells) if cell.lower() not in MISSING)


def gower_codes(cells: list[str], levels: list[str]) -> Floats:
    """Whole numbers, so that different levels are at least 1 apart. As in R's daisy, TRUE/FALSE is asymmetric."""
    known = {level: float(code) for code, level in enumerate(levels)}
    codes = {cell: np.nan if cell.lower() in MISSING else known.get(cell, -1.0) for cell in set(cells)}
    if {level.lower() for level in levels} <= {"true", "false"}:
        codes |= {
            cell: 1.0 if cell.lower() == "true" else ABSENT for cell in codes if cell.lower() in ("true", "false")
        }
    return np.fromiter(map(codes.__getitem__, cells), float, len(cells))
