"""Arithmetic that reads the same for dense and sparse rows. A function given here must map 0 to 0."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mdscli.errors import RowError
from mdscli.model.arrays import Features, Floats, Index, Mask, Sparse


def is_sparse(rows: Features) -> bool:
    return not isinstance(rows, np.ndarray)


def dense(rows: Features) -> Floats:
    return rows if isinstance(rows, np.ndarray) else rows.toarray()


def compressed(rows: Features) -> Sparse:
    """Sparse rows that list each feature once, in order."""
    from scipy.sparse import csr_array

    if isinstance(rows, np.ndarray):
        row, column = np.divmod(np.flatnonzero(rows != 0), rows.shape[1])  # several times faster than scipy's way
        starts = np.searchsorted(row, np.arange(len(rows) + 1))
        return csr_array((rows[row, column], column, starts), shape=rows.shape)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def is_all(index: Index) -> bool:
    return isinstance(index, slice) and index == slice(None)


def taken(rows: Features, index: Index) -> Features:
    """scipy would copy sparse rows even to take them all."""
    return rows if is_all(index) else rows[index]


def stored(rows: Features) -> Floats:
    """All the values, or of sparse rows those that are held."""
    return rows if isinstance(rows, np.ndarray) else rows.data


def rows_holding(cells: int, rows: Features) -> int:
    """How many of the rows hold about that many values."""
    return int(cells * rows.shape[0] // max(rows.size, 1)) + 1


def _with_values(rows: Sparse, values: Any) -> Sparse:
    return type(rows)((values, rows.indices, rows.indptr), shape=rows.shape)


def each(rows: Features, function: Callable[[Floats], Any]) -> Features:
    values: Floats = function(stored(rows))
    return values if isinstance(rows, np.ndarray) else _with_values(rows, values)


def by_row(rows: Features, function: Callable[[Floats, Floats], Floats], numbers: Floats) -> Features:
    """The function of each value and its row's number."""
    if isinstance(rows, np.ndarray):
        return function(rows, numbers[:, None])
    return _with_values(rows, function(rows.data, np.repeat(numbers, np.diff(rows.indptr))))


def by_column(rows: Features, function: Callable[[Floats, Floats], Floats], numbers: Floats) -> Features:
    """The function of each value and its column's number."""
    if isinstance(rows, np.ndarray):
        return function(rows, numbers)
    return _with_values(rows, function(rows.data, numbers[rows.indices]))


def row_sums(rows: Features) -> Floats:
    """Missing values, which only Gower's distance keeps, count as 0."""
    # NumPy's order of adding depends on the layout in memory, and a row's sum must not.
    rows = np.ascontiguousarray(rows) if isinstance(rows, np.ndarray) else rows
    sums: Floats = rows.sum(axis=1)
    return each(rows, np.nan_to_num).sum(axis=1) if np.isnan(sums).any() else sums


def extremes(rows: Features, axis: int) -> tuple[Floats, Floats]:
    """The least and the largest of each column (axis 0) or row (axis 1), passing over missing values."""
    if isinstance(rows, np.ndarray):
        return np.fmin.reduce(rows, axis), np.fmax.reduce(rows, axis)
    sparse: Any = rows
    return sparse.nanmin(axis).toarray().ravel(), sparse.nanmax(axis).toarray().ravel()


def widened(rows: Features, width: int) -> Features:
    """With columns of zeros added on the right."""
    if isinstance(rows, np.ndarray):
        return np.pad(rows, [(0, 0), (0, width - rows.shape[1])])
    return type(rows)((rows.data, rows.indices, rows.indptr), shape=(rows.shape[0], width))


def refuse_values(rows: Features, is_bad: Callable[[Floats], Mask], reason: str) -> None:
    if is_bad(stored(rows)).any():
        row, column = each(rows, is_bad).nonzero()
        raise RowError(reason, int(row[0]), int(column[0]))


def refuse_rows(bad: Mask, reason: str) -> None:
    if bad.any():
        raise RowError(reason, int(bad.argmax()))
