"""Classical MDS of Euclidean distances, which is principal component analysis and needs no distances.

With X the centred n × p table, B = X Xᵀ. Its positive eigenvalues are those of XᵀX, so the smaller of the two is
decomposed. The table is never copied: it is centred within each product, which also keeps sparse rows sparse.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdscli.distances.blocks import ALL, Distances
from mdscli.model.arrays import Features, Floats, spans
from mdscli.model.maps import Rule
from mdscli.ordination.eigen import Spectrum, Symmetric, dense_is_faster
from mdscli.ordination.krylov import Ends, Goal, krylov_ends
from mdscli.workers import Workers

GRAM_UP_TO = 3000  # rows of a Gram matrix: beyond this, products with the table beat forming it
_BLOCK_CELLS = 1 << 16  # they stay in the cache
_GRAM_BLOCK = 1024  # rows at least, for a matrix product to run at full speed
_PROBES = 9  # rows that show where the data lies
_FAR_FROM_ZERO = 4  # times a column's range


@dataclass(frozen=True)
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
        return self.weights.shape[1]

    def place(self, distances: Distances, workers: Workers) -> Floats:
        rows = distances.euclidean_rows
        assert rows is not None
        table = _Table(rows, workers, self.centre if isinstance(rows, np.ndarray) else None)
        return table.times(self.weights) - (self.centre - table.origin) @ self.weights


class Gram(Symmetric):
    """The smaller of XᵀX and X Xᵀ."""

    def __init__(self, rows: Features, workers: Workers) -> None:
        self._table = _Table(rows, workers, _origin(rows))
        self._is_tall = rows.shape[1] <= rows.shape[0]
        self.size, self.threads = min(rows.shape), workers.threads

    @cached_property
    def diagonal(self) -> Floats:
        """Of B: each row's squared distance from the centre."""
        return self._table.squared_deviations()

    @property
    def trace(self) -> float:
        return float(self.diagonal.sum())

    @property
    def noise(self) -> float:  # type: ignore[override]
        """Each value is rounded in proportion to its distance from zero, not from the centre."""
        table = self._table
        return float(np.finfo(float).eps ** 2 * table.count * np.square(table.origin + table.mean).sum() / 100)

    def product(self, vectors: Floats) -> Floats:
        table = self._table
        if self._is_tall:
            return table.transposed_times(_centred(table.times(vectors)))
        return _centred(table.times(table.transposed_times(_centred(vectors))))

    def dense(self) -> Floats:
        return self._matrix

    def ends(self, goal: Goal) -> Ends:
        if self._table.is_dense and self.size <= GRAM_UP_TO and not dense_is_faster(self.size, goal.k):
            return krylov_ends(self._matrix.__matmul__, self.size, goal)
        return super().ends(goal)

    def rule(self, spectrum: Spectrum, k: int) -> LinearRule:
        """For those of the first k axes that the data fills."""
        table, weights = self._table, spectrum.vectors[:, : len(spectrum.filled(k))]
        if not self._is_tall:
            # QR scales each to length 1, and removes what rounding leaves of a far larger axis before it.
            weights = np.linalg.qr(table.transposed_times(_centred(weights)))[0]
        return LinearRule(table.origin + table.mean, np.ascontiguousarray(weights))

    def scores(self, rule: LinearRule) -> Floats:
        """The rows' own points."""
        scores = self._table.times(rule.weights)
        scores -= self._table.mean @ rule.weights
        return scores

    @cached_property
    def _matrix(self) -> Floats:
        table = self._table
        if self._is_tall:
            return table.column_products() - table.count * np.outer(table.mean, table.mean)
        return _centred(_centred(table.row_products()).T)


def _centred(columns: Floats) -> Floats:
    return np.asarray(columns - columns.mean(axis=0))


def _dense(matrix: Features) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def _origin(rows: Features) -> Floats | None:
    """A point among the rows, if they lie so far from zero that products would lose the digits of their spread."""
    if not isinstance(rows, np.ndarray):
        return None
    probes = np.sort(rows[np.linspace(0, len(rows) - 1, _PROBES).astype(int)], axis=0)
    median: Floats = probes[_PROBES // 2]
    return median if (np.abs(median) > _FAR_FROM_ZERO * (probes[-2] - probes[1])).any() else None


class _Table:
    """Products with the rows as measured from an origin, block by block on the workers' threads."""

    def __init__(self, rows: Features, workers: Workers, origin: Floats | None) -> None:
        self._rows, self._workers, self._is_shifted = rows, workers, origin is not None
        self.count, self.width = rows.shape
        self.origin = np.zeros(self.width) if origin is None else origin
        self.is_dense = isinstance(rows, np.ndarray)

    @cached_property
    def mean(self) -> Floats:
        return self.transposed_times(np.ones((self.count, 1)))[:, 0] / self.count

    def times(self, weights: Floats) -> Floats:
        return self._stacked(lambda block: block @ weights, weights.shape[1:])

    def transposed_times(self, vectors: Floats) -> Floats:
        return self._summed(lambda rows: (vectors[rows].T @ self._block(rows)).T, least_rows=4 * vectors.shape[1])

    def squared_deviations(self) -> Floats:
        """Each row's squared distance from the mean."""

        def of_block(block: Features) -> Floats:
            squares = np.vecdot(block, block) if isinstance(block, np.ndarray) else block.power(2).sum(axis=1)
            return np.asarray(squares - 2 * (block @ self.mean))

        return np.maximum(self._stacked(of_block, ()) + self.mean @ self.mean, 0)

    def column_products(self) -> Floats:
        return self._summed(lambda rows: _own_products(self._block(rows)), least_rows=_GRAM_BLOCK)

    def row_products(self) -> Floats:
        if not self.is_dense:
            return _own_products(self._rows.T)
        slabs = spans(self.width, max(_GRAM_BLOCK, _BLOCK_CELLS // self.count))
        return self._sum_over(slabs, lambda columns: _own_products(self._block(ALL, columns).T))

    def _block(self, rows: slice, columns: slice = ALL) -> Features:
        if not self.is_dense:
            return self._rows  # sparse rows are always one block
        block = self._rows[rows, columns]
        return block - self.origin[columns] if self._is_shifted else block

    def _blocks(self, least_rows: int = 1) -> list[slice]:
        return spans(self.count, max(least_rows, _BLOCK_CELLS // self.width) if self.is_dense else self.count)

    def _by_thread(self, blocks: list[slice]) -> list[list[slice]]:
        return [blocks[part] for part in spans(len(blocks), -(-len(blocks) // self._workers.threads))]

    def _summed(self, term: Callable[[slice], Floats], least_rows: int) -> Floats:
        return self._sum_over(self._blocks(least_rows), term)

    def _sum_over(self, blocks: list[slice], term: Callable[[slice], Floats]) -> Floats:
        return np.asarray(sum(self._workers.map(lambda some: sum(map(term, some)), self._by_thread(blocks))))

    def _stacked(self, of_block: Callable[[Features], Floats], shape: tuple[int, ...]) -> Floats:
        result = np.empty((self.count, *shape))

        def fill(blocks: list[slice]) -> None:
            for rows in blocks:
                result[rows] = of_block(self._block(rows))

        self._workers.each(fill, self._by_thread(self._blocks(least_rows=16)))
        return result


def _own_products(block: Features) -> Floats:
    return _dense(block.T @ block)
