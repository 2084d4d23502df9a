"""Products with an n × p table X, dense or sparse, that never copy it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from mdscli.distances.blocks import ALL
from mdscli.model.arrays import Features, Floats, Sparse, spans
from mdscli.workers import Workers

_BLOCK_CELLS = 1 << 16  # they stay in the cache
_LONG_SIDE = 1024  # of a block whose own products are summed, for BLAS to run at full speed
_PROBES = 9  # rows that show where the data lies
_FAR_FROM_ZERO = 4  # times a column's range


class Table(ABC):
    """X is the rows as measured from `origin`, which is near enough to them that products keep their digits."""

    count: int
    origin: Floats

    @cached_property
    def mean(self) -> Floats:
        return self.transposed_times(np.ones((self.count, 1)))[:, 0] / self.count

    def scatter(self) -> Floats:
        """XᵀX for the centred table."""
        return self.column_products() - self.count * np.outer(self.mean, self.mean)

    @abstractmethod
    def times(self, weights: Floats) -> Floats:
        """X W."""

    @abstractmethod
    def transposed_times(self, vectors: Floats) -> Floats:
        """Xᵀ V."""

    @abstractmethod
    def column_products(self) -> Floats:
        """XᵀX."""

    @abstractmethod
    def row_products(self) -> Floats:
        """X Xᵀ."""

    @abstractmethod
    def times_with_squares(self, weights: Floats) -> tuple[Floats, Floats]:
        """X W and each row's squared length, in one pass."""


def table_of(rows: Features, workers: Workers) -> Table:
    return DenseTable(rows, workers) if isinstance(rows, np.ndarray) else SparseTable(rows)


class SparseTable(Table):
    def __init__(self, rows: Sparse) -> None:
        self._rows, self.count, self.origin = rows, rows.shape[0], np.zeros(rows.shape[1])

    def times(self, weights: Floats) -> Floats:
        return np.asarray(self._rows @ weights)

    def transposed_times(self, vectors: Floats) -> Floats:
        return np.asarray(self._rows.T @ vectors)

    def column_products(self) -> Floats:
        return (self._rows.T @ self._rows).toarray()

    def row_products(self) -> Floats:
        return (self._rows @ self._rows.T).toarray()

    def times_with_squares(self, weights: Floats) -> tuple[Floats, Floats]:
        return self.times(weights), np.asarray(self._rows.power(2).sum(axis=1))


class DenseTable(Table):
    """Block by block, with a run of blocks for each thread."""

    def __init__(self, rows: Floats, workers: Workers) -> None:
        self._rows, self._workers, self.count = rows, workers, len(rows)
        # Subtracting an origin costs as much as a product, so it is done only if some column lies far from zero.
        probes = np.sort(rows[np.linspace(0, len(rows) - 1, _PROBES).astype(int)], axis=0)
        median, spread = probes[_PROBES // 2], probes[-2] - probes[1]
        self._is_shifted = (np.abs(median) > _FAR_FROM_ZERO * spread).any()
        self.origin = median if self._is_shifted else np.zeros(len(median))

    def times(self, weights: Floats) -> Floats:
        product = np.empty((self.count, weights.shape[1]))
        self._each_block(lambda rows: np.matmul(self._block(rows), weights, out=product[rows]))
        return product

    def times_with_squares(self, weights: Floats) -> tuple[Floats, Floats]:
        product, squares = np.empty((weights.shape[1], self.count)), np.empty(self.count)

        def fill(rows: slice) -> None:
            block = self._block(rows)
            np.matmul(weights.T, block.T, out=product[:, rows])  # faster this way round, for few columns
            np.einsum("ij,ij->i", block, block, out=squares[rows])

        self._each_block(fill)
        return product.T, squares

    def transposed_times(self, vectors: Floats) -> Floats:
        blocks = self._row_blocks(least=4 * vectors.shape[1])
        return self._sum(lambda rows: vectors[rows].T @ self._block(rows), blocks).T

    def column_products(self) -> Floats:
        def with_column_sums(rows: slice) -> Floats:
            block = self._block(rows)
            return np.vstack([block.T @ block, np.ones(len(block)) @ block])

        total = self._sum(with_column_sums, self._row_blocks(least=_LONG_SIDE))
        self.mean = total[-1] / self.count  # found on the way, which saves a pass
        return total[:-1]

    def row_products(self) -> Floats:
        def of_columns(columns: slice) -> Floats:
            block = self._block(ALL, columns)
            return block @ block.T

        return self._sum(of_columns, spans(len(self.origin), max(_LONG_SIDE, _BLOCK_CELLS // self.count)))

    def _block(self, rows: slice, columns: slice = ALL) -> Floats:
        block = self._rows[rows, columns]
        return block - self.origin[columns] if self._is_shifted else block

    def _row_blocks(self, least: int) -> list[slice]:
        return spans(self.count, max(least, _BLOCK_CELLS // len(self.origin)))

    def _each_block(self, work: Callable[[slice], object]) -> None:
        self._workers.each(lambda run: list(map(work, run)), runs(self._row_blocks(least=16), self._workers))

    def _sum(self, term: Callable[[slice], Floats], blocks: list[slice]) -> Floats:
        return np.asarray(sum(self._workers.map(lambda run: sum(map(term, run)), runs(blocks, self._workers))))


def centred_columns(values: Floats) -> Floats:
    return np.asarray(values - values.mean(axis=0))


def runs(blocks: list[slice], workers: Workers) -> list[list[slice]]:
    """The blocks in order, as one run for each thread."""
    return [blocks[run] for run in spans(len(blocks), -(-len(blocks) // workers.threads))]
