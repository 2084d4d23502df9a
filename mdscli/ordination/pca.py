"""Classical MDS of Euclidean distances, which is principal component analysis and needs no distances.

With X the centred n × p table, B = X Xᵀ. Its positive eigenvalues are those of XᵀX, so the smaller of the two is
decomposed. The table is never copied: it is centred within each product, which also keeps sparse rows sparse.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Features, Floats, spans
from mdscli.model.maps import Rule
from mdscli.ordination.eigen import Spectrum, Symmetric, dense_is_faster
from mdscli.ordination.krylov import Ends, Goal, krylov_ends
from mdscli.ordination.shortcuts import FromGram
from mdscli.ordination.tables import centred_columns, table_of
from mdscli.workers import Workers

GRAM_UP_TO = 3000  # rows of a Gram matrix: beyond this, products with the table beat forming it
_BLOCK_CELLS = 1 << 16
_STORED_ROUNDING = 1e-17  # the typical error of a stored value, relative to its size


@dataclass(frozen=True, eq=False)
class LinearRule(Rule):
    """A row lands at `(features − centre) @ weights`."""

    name = "linear"
    needs_fitted_rows = False
    centre: Floats  # (features,)
    weights: Floats  # (features, axes)

    def __post_init__(self) -> None:
        if self.weights.ndim != 2 or self.centre.shape != (self.inputs,):
            raise ValueError("the centre and the weights do not fit together")

    @property
    def inputs(self) -> int:
        return len(self.weights)

    @property
    def axes(self) -> int:
        return int(self.weights.shape[1])

    def place(self, distances: Distances, workers: Workers) -> Floats:
        rows = distances.euclidean_rows
        assert rows is not None
        if not isinstance(rows, np.ndarray):
            return np.asarray(rows @ self.weights - self.centre @ self.weights)
        blocks = spans(len(rows), max(16, _BLOCK_CELLS // self.inputs))
        return np.concatenate(list(workers.map(lambda some: (rows[some] - self.centre) @ self.weights, blocks)))


class Gram(Symmetric):
    """The smaller of XᵀX and X Xᵀ."""

    def __init__(self, rows: Features, workers: Workers) -> None:
        self.size, self.threads = min(rows.shape), workers.threads
        self._table = table_of(rows, workers)
        self._is_tall = rows.shape[1] <= rows.shape[0]
        self._is_formed = isinstance(rows, np.ndarray) and self.size <= GRAM_UP_TO

    @cached_property
    def trace(self) -> float:
        if self._is_formed:
            return float(self._matrix.trace())
        table = self._table
        squares = table.times_with_squares(np.empty((len(table.origin), 0)))[1]
        return float(squares.sum() - table.count * table.mean @ table.mean)

    def noise(self) -> float:
        """Each value is rounded in proportion to its distance from zero, not from the centre."""
        table = self._table
        return float(table.count * np.square(_STORED_ROUNDING * (table.origin + table.mean)).sum())

    def product(self, vectors: Floats) -> Floats:
        """Through the table, which keeps the digits of small eigenvalues that forming the matrix loses."""
        table = self._table
        if self._is_tall:
            return table.transposed_times(centred_columns(table.times(vectors)))
        return centred_columns(table.times(table.transposed_times(centred_columns(vectors))))

    def dense(self) -> Floats:
        return self._matrix

    def ends(self, goal: Goal) -> Ends:
        if self._is_formed and not dense_is_faster(self.size, goal.k):
            return krylov_ends(self._matrix.__matmul__, self.size, goal)
        return super().ends(goal)

    def rule(self, spectrum: Spectrum, k: int) -> LinearRule:
        """For those of the first k axes that the data fills."""
        table, weights = self._table, spectrum.vectors[:, : len(spectrum.filled(k))]
        if not self._is_tall:
            # QR scales each to length 1, and removes what rounding leaves of a far larger axis before it.
            weights = np.linalg.qr(table.transposed_times(centred_columns(weights)))[0]
        return LinearRule(table.origin + table.mean, np.ascontiguousarray(weights))

    def scores(self, rule: LinearRule) -> tuple[Floats, Floats]:
        """The rows' own points, and each row's squared distance from its point."""
        mean = self._table.mean
        products, squares = self._table.times_with_squares(np.column_stack([rule.weights, mean]))
        points, along_mean = products[:, :-1], products[:, -1]
        points -= mean @ rule.weights
        squares += mean @ mean - 2 * along_mean - np.einsum("ij,ij->i", points, points)
        return points, np.abs(squares, out=squares)

    def distances(self) -> Distances | None:
        """Those between the rows, if this matrix is theirs and has been formed."""
        return FromGram(self._matrix) if self._is_formed and not self._is_tall else None

    @cached_property
    def _matrix(self) -> Floats:
        table = self._table
        if self._is_tall:
            return table.scatter()
        return centred_columns(centred_columns(table.row_products()).T)
