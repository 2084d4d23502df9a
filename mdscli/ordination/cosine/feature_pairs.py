"""Products with the squared cosine distances of wide, sparse rows."""

from functools import cached_property

import numpy as np

from mdscli.model.arrays import Floats, Sparse
from mdscli.ordination.tiles import Products


class FeaturePairs(Products):
    """d² = 1 − 2uᵢ·uⱼ + φᵢ·φⱼ, where φ lists the products of each two features that a unit row u has."""

    is_narrow = True

    def __init__(self, rows: Sparse) -> None:
        self._rows = rows

    def times(self, vectors: Floats, power: int) -> Floats:
        cosines = self._rows @ (self._rows.T @ vectors)
        if power == 1:
            return np.asarray(vectors.sum(axis=0) - cosines)
        squares = np.column_stack([self._pairs @ (self._pairs.T @ vector) for vector in vectors.T])
        return np.asarray(vectors.sum(axis=0) - 2 * cosines + squares)

    @cached_property
    def _pairs(self) -> Sparse:
        from scipy.sparse import csr_array

        rows = self._rows.sorted_indices()
        # Each stored value is paired with itself, and with those after it in its row.
        positions = np.arange(rows.nnz)
        partners = np.repeat(rows.indptr[1:], np.diff(rows.indptr)) - positions
        starts = np.append(0, partners.cumsum())
        first = np.repeat(positions, partners)
        second = np.arange(len(first)) - np.repeat(starts[:-1] - positions, partners)
        values = np.sqrt(2) * rows.data[first] * rows.data[second]  # the square has each mixed term twice
        values[starts[:-1]] = rows.data**2
        names = rows.indices[first].astype(np.int64) * rows.shape[1] + rows.indices[second]
        del first, second
        return csr_array((values, np.unique(names, return_inverse=True)[1], starts[rows.indptr]))
