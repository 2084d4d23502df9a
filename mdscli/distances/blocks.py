"""The one seam: whatever holds or computes distances answers `block(rows, columns)`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from mdscli.distances import kernels
from mdscli.distances.metrics import METRICS, Metric
from mdscli.errors import DataError
from mdscli.memory import is_on_disk, release
from mdscli.model.arrays import Floats, Index, Ints, spans
from mdscli.workers import Workers

TILE = 256  # a tile and its few companions fit in a core's cache
ALL = slice(None)


class Distances(Protocol):
    @property
    def shape(self) -> tuple[int, int]: ...

    def block(self, rows: Index, columns: Index) -> Floats:
        """A new array, which the caller may change. NaN is a missing pair."""


@dataclass(frozen=True)
class Stored:
    values: Floats

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[0], self.values.shape[1]

    def block(self, rows: Index, columns: Index) -> Floats:
        if not is_on_disk(self.values):
            return self._copy(rows, columns)
        # Reading one value may map 2 MB around it, so pages are given back every few rows.
        step = max(1, (1 << 22) // self.values.strides[0]) if isinstance(rows, slice) else 4
        positions, parts = np.arange(len(self.values))[rows], []
        for part in spans(len(positions), step):
            some = slice(positions[part][0], positions[part][-1] + 1) if isinstance(rows, slice) else positions[part]
            parts.append(self._copy(some, columns))
            release(self.values)
        return np.concatenate(parts)

    def _copy(self, rows: Index, columns: Index) -> Floats:
        if isinstance(rows, slice) or isinstance(columns, slice):
            return np.array(self.values[rows, columns], float, order="C")
        return np.asarray(self.values[np.ix_(rows, columns)], float)


@dataclass(frozen=True)
class Measured:
    """Prepared rows under a metric."""

    left: Floats
    right: Floats
    metric: Metric
    power: float
    pairs: float  # about how many distances will be asked for, which decides the faster kernel
    room: Floats | None = None  # see `recycling`

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.left), len(self.right)

    @cached_property
    def _is_sparse(self) -> bool:
        """Whether few pairs of rows share a feature. Skipping the rest pays where a term takes a logarithm."""
        if self.metric.kernel != kernels.ENTROPY:
            return False
        return bool(np.square((self.right[:: len(self.right) // 500 + 1] != 0).mean(axis=0)).mean() < 0.1)

    def block(self, rows: Index, columns: Index) -> Floats:
        left, right, kind = self.left[rows], self.right[columns], self.metric.kernel
        if self._is_sparse:
            totals = kernels.sparse_totals(kind, left, right, self.power)
        else:
            compiled = kernels.worth_compiling(kind, self.pairs, left.shape[1])
            totals = kernels.totals(kind, left, right, self.power, compiled, self.room)
        return self.metric.finish(totals, left, right, self.power)


@dataclass(frozen=True)
class Subset:
    whole: Distances
    rows: Ints
    columns: Ints

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def block(self, rows: Index, columns: Index) -> Floats:
        return self.whole.block(self.rows[rows], self.columns[columns])


@dataclass(frozen=True)
class WithBlanks:
    """Distances spread over more rows, of which those not `kept` are blank."""

    inner: Distances
    kept: Ints
    count: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.count, self.count

    def block(self, rows: Index, columns: Index) -> Floats:
        places = np.full(self.count, -1)
        places[self.kept] = np.arange(len(self.kept))
        down, across = places[rows], places[columns]
        block = self.inner.block(np.maximum(down, 0), np.maximum(across, 0))
        block[down < 0] = block[:, across < 0] = np.nan
        return block


def require_safe_size(largest: float) -> None:
    """The solvers take fourth powers, which must neither overflow nor vanish."""
    if largest > 1e60 or 0 < largest < 1e-60:
        raise DataError(f"the largest value is {largest:.3g}, and the limits are 1e-60 and 1e60. Change the unit")


def expecting(distances: Distances, pairs: float) -> Distances:
    """The same distances, told how many will be asked for."""
    return replace(distances, pairs=pairs) if isinstance(distances, Measured) else distances


def recycling(distances: Distances) -> Distances:
    """The same distances, for a caller that is done with each tile before it asks for the next.

    Dask's workers give freed memory straight back to the system, which makes a new array cost more than its contents.
    """
    return replace(distances, room=np.empty(TILE**2 + 8)) if isinstance(distances, Measured) else distances


def is_cheap(distances: Distances) -> bool:
    """Whether making a block again is about as fast as fetching a kept one from memory."""
    if not isinstance(distances, Measured):
        return isinstance(distances, Stored)
    count, features = distances.left.shape
    return count > 10_000 and features <= 24 and distances.metric == METRICS["manhattan"]


def strips(distances: Distances, workers: Workers, title: str) -> Iterator[tuple[slice, Floats]]:
    """Whole rows, from the top."""
    height, width = distances.shape
    workers = workers.local if isinstance(distances, Stored) else workers
    # Small enough to reuse freed memory, as fresh pages cost more than their contents.
    cells = min(max(1 << 17, 16 * width), workers.memory // (64 * workers.slots))
    shared, parts = workers.share(distances), spans(height, max(1, min(TILE, cells // width)))
    return zip(parts, workers.run(block_of, [(shared, rows, ALL) for rows in parts], title), strict=True)


def whole(distances: Distances, workers: Workers) -> Floats:
    """The full square matrix, from its upper tiles."""
    count = distances.shape[0]
    square, shared = np.empty((count, count)), workers.share(distances)
    sides = spans(count, TILE)
    tasks = [(shared, rows, slice(rows.start, count)) for rows in sides]
    for rows, block in zip(sides, workers.run(block_of, tasks, "Distances"), strict=True):
        square[rows, rows.start :], square[rows.start :, rows] = block, block.T
    return square


def stored_if_it_fits(distances: Distances, workers: Workers) -> Distances:
    """Measured once, each pair, for a caller that would ask for them twice."""
    fits = 8 * distances.shape[0] ** 2 <= workers.memory
    return Stored(whole(distances, workers)) if fits and isinstance(distances, Measured) else distances


def block_of(distances: Distances, rows: Index, columns: Index) -> Floats:
    return distances.block(rows, columns)
