"""The one seam: whatever holds or computes distances is a `Distances`, and answers `block(rows, columns)`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mdscli.distances import kernels
from mdscli.distances.terms import Term, squared
from mdscli.errors import DataError
from mdscli.memory import is_on_disk, release
from mdscli.model.arrays import Features, Floats, Index, Ints, spans
from mdscli.workers import Workers

TILE = 256  # a tile and its few companions fit in a core's cache
ALL = slice(None)

# How much of a file is read before its pages are given back. Reading one value may map 2 MB around it.
_MAPPED_BYTES, _SCATTERED_ROWS = 1 << 25, 4
# A strip is small enough to reuse freed memory, as fresh pages cost more than their contents.
_STRIP_CELLS, _STRIP_ROWS = 1 << 17, 16
_BYTES_A_STRIP_CELL = 64  # with the strips that wait their turn, and their text


class Distances(ABC):
    """The distances from some rows to some others, which are usually the same ones.

    A subclass gives `shape` and `block`. The other members have defaults that are always right, if not the fastest.
    """

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]: ...

    @abstractmethod
    def block(self, rows: Index, columns: Index) -> Floats:
        """A new array, which the caller may change. NaN is a missing pair."""

    def weights(self, rows: Index, columns: Index) -> Floats | None:
        """How much each pair of that block counts, or None if all pairs count alike."""
        return None

    @property
    def is_weighted(self) -> bool:
        return self.weights(slice(0, 1), slice(0, 1)) is not None

    def subset(self, rows: Index, columns: Index) -> "Distances":
        """The distances from those rows to those columns."""
        return Subset(self, np.arange(self.shape[0])[rows], np.arange(self.shape[1])[columns])

    # What a block costs, and where it is best made.

    @property
    def is_cheap(self) -> bool:
        """Whether making a block again is about as fast as fetching a kept one from memory."""
        return False

    @property
    def is_local(self) -> bool:
        """Whether the values are held on this machine, so that neither a cluster nor a stored copy would help."""
        return False

    def expecting(self, pairs: float) -> "Distances":
        """The same distances, told about how many will be asked for, which decides if compiled code pays."""
        return self

    def recycling(self) -> "Distances":
        """The same distances, for one thread that is done with each tile before it asks for the next.

        Dask's workers give freed memory straight back to the system, so a new array costs more than its contents.
        """
        return self

    # Structure that lets a solver skip the pairs. Each has a row for each of this object's rows.

    @property
    def euclidean_rows(self) -> "Features | None":
        """Rows whose straight-line distances these are, if there are such. They must not be changed."""
        return None

    @property
    def unit_rows(self) -> "Features | None":
        """Rows u of length 1 with d(i, j) = 1 − uᵢ·uⱼ, if there are such. They must not be changed."""
        return None


@dataclass(frozen=True, eq=False)
class Stored(Distances):
    """A matrix in memory or on disk."""

    values: Floats
    is_frugal: bool = True  # give a file's pages back after each block, which bounds the memory but is slow

    @property
    def is_cheap(self) -> bool:
        return True

    @property
    def is_local(self) -> bool:
        return True

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[0], self.values.shape[1]

    def block(self, rows: Index, columns: Index) -> Floats:
        if not (self.is_frugal and is_on_disk(self.values)):
            return self._copy(rows, columns)
        step = max(1, _MAPPED_BYTES // self.values.strides[0]) if isinstance(rows, slice) else _SCATTERED_ROWS
        positions, parts = np.arange(len(self.values))[rows], []
        for part in spans(len(positions), step):
            some = slice(positions[part][0], positions[part][-1] + 1) if isinstance(rows, slice) else positions[part]
            parts.append(self._copy(some, columns))
            release(self.values)
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _copy(self, rows: Index, columns: Index) -> Floats:
        if isinstance(rows, slice) or isinstance(columns, slice):
            return np.array(self.values[rows, columns], float, order="C")
        return np.asarray(self.values[np.ix_(rows, columns)], float)


@dataclass(frozen=True, eq=False)
class Subset(Distances):
    """Some rows and columns of other distances."""

    whole: Distances
    rows: Ints
    columns: Ints

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def block(self, rows: Index, columns: Index) -> Floats:
        return self.whole.block(self.rows[rows], self.columns[columns])

    def weights(self, rows: Index, columns: Index) -> Floats | None:
        return self.whole.weights(self.rows[rows], self.columns[columns])

    @property
    def is_local(self) -> bool:
        return self.whole.is_local

    def expecting(self, pairs: float) -> Distances:
        return replace(self, whole=self.whole.expecting(pairs))


@dataclass(frozen=True, eq=False)
class Weighted(Distances):
    """Distances whose pairs do not count alike."""

    inner: Distances
    pair_weights: Distances  # a matrix of the same shape

    @property
    def shape(self) -> tuple[int, int]:
        return self.inner.shape

    def block(self, rows: Index, columns: Index) -> Floats:
        return self.inner.block(rows, columns)

    def weights(self, rows: Index, columns: Index) -> Floats:
        return self.pair_weights.block(rows, columns)

    @property
    def is_cheap(self) -> bool:
        return self.inner.is_cheap

    @property
    def is_local(self) -> bool:
        return self.inner.is_local


@dataclass(frozen=True, eq=False)
class WithBlanks(Distances):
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

    @property
    def is_local(self) -> bool:
        return self.inner.is_local


def require_safe_size(largest: float) -> None:
    """The solvers take fourth powers, which must neither overflow nor vanish."""
    if largest > 1e60 or 0 < largest < 1e-60:
        raise DataError(f"the largest value is {largest:.3g}, and the limits are 1e-60 and 1e60. Change the unit")


def straight_lines(left: Floats, right: Floats) -> Floats:
    """The Euclidean distances between two sets of points, such as a map's."""
    squares = kernels.totals(Term(squared), left, right, len(left) * len(right))
    return np.sqrt(squares, out=squares)


def strips(distances: Distances, workers: Workers, title: str) -> Iterator[tuple[slice, Floats]]:
    """Whole rows, from the top."""
    height, width = distances.shape
    workers = workers.local if distances.is_local else workers
    cells = min(max(_STRIP_CELLS, _STRIP_ROWS * width), workers.memory // (_BYTES_A_STRIP_CELL * workers.slots))
    shared, parts = workers.share(distances), spans(height, max(1, min(TILE, cells // width)))
    return zip(parts, workers.run(block_of, [(shared, rows, ALL) for rows in parts], title), strict=True)


def whole(distances: Distances, workers: Workers) -> Floats:
    """The full square matrix, from its upper tiles."""
    count = distances.shape[0]
    workers = workers.local if distances.is_local else workers
    square, shared = np.empty((count, count)), workers.share(distances)
    sides = spans(count, TILE)
    tasks = [(shared, rows, slice(rows.start, count)) for rows in sides]
    for rows, block in zip(sides, workers.run(block_of, tasks, "Distances"), strict=True):
        square[rows, rows.start :] = block
        square[rows.start :, rows] = block.T
    return square


def stored_if_it_fits(distances: Distances, workers: Workers) -> Distances:
    """Measured once, each pair, for a caller that would ask for them twice."""
    fits = 8 * distances.shape[0] ** 2 <= workers.memory
    return Stored(whole(distances, workers)) if fits and not distances.is_local else distances


def block_of(distances: Distances, rows: Index, columns: Index) -> Floats:
    return distances.block(rows, columns)
