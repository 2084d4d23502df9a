"""Sums of squares from distances.

With Gower's matrix B = −½ J D² J, the total sum of squares is the trace of B, and centred orthonormal columns V explain
the trace of VᵀBV (McArdle and Anderson 2001). B is never built: for centred V that product is −½ VᵀD²V.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mdscli.blas import blas_threads
from mdscli.distances.blocks import ALL, TILE, Distances
from mdscli.errors import PairError
from mdscli.model.arrays import Floats, Ints, spans
from mdscli.ordination.centred import Centred
from mdscli.stats.models import centred, group_means
from mdscli.stats.permutations import Advance
from mdscli.workers import Workers

MISSING_PAIR = "the distance between {} and {} is missing, and a test needs every pair"
_NULL_AXIS = 1e-10  # an eigenvalue below this share of the largest is rounding
_MEASURED_WIDTH = 4 * TILE  # of a tile that should stay in the cache while it is made
_STORED_WIDTH = 16 * TILE  # of one that is only read, perhaps from disk


class Variation(ABC):
    """How the rows differ, in the forms that an analysis of variance needs."""

    @abstractmethod
    def partition(self, basis: Floats) -> tuple[Floats, float]:
        """VᵀBV for the centred columns V (rows × p), and the total sum of squares."""

    @abstractmethod
    def explained(self, bases: Floats, advance: Advance) -> Floats:
        """VᵀBV for many V at once: from rows × batch × p to batch × p × p."""

    def bytes_for(self, basis: Floats) -> int:
        """The memory that `explained` takes for each V like this one, V included."""
        return 2 * basis.nbytes

    @abstractmethod
    def squares_to_centroids(self, groups: Ints) -> Floats:
        """Each row's squared distance to its group's centroid. Non-Euclidean distances can make it negative."""

    @property
    @abstractmethod
    def axes(self) -> tuple[Floats, Floats]:
        """The rows' real and imaginary coordinates: d² is the squared distance on the first less that on the second."""


def variation_of(distances: Distances, workers: Workers) -> Variation:
    rows = distances.euclidean_rows
    if isinstance(rows, np.ndarray) and rows.shape[1] < len(rows):
        return Points(centred(rows))
    return Pairs(distances, workers.local if distances.is_local else workers)


@dataclass(frozen=True, eq=False)
class Points(Variation):
    """For straight-line distances between centred rows X, B is XXᵀ, and the work is linear in the rows."""

    points: Floats

    def partition(self, basis: Floats) -> tuple[Floats, float]:
        fitted = self.points.T @ basis
        return fitted.T @ fitted, float(np.vdot(self.points, self.points))

    def explained(self, bases: Floats, advance: Advance) -> Floats:
        count, batch, width = bases.shape
        fitted = (self.points.T @ bases.reshape(count, -1)).reshape(-1, batch, width)
        return _inner_products(fitted, fitted)

    def squares_to_centroids(self, groups: Ints) -> Floats:
        centroids = group_means(self.points, groups)
        return np.asarray(np.square(self.points - centroids[groups]).sum(axis=1))

    @property
    def axes(self) -> tuple[Floats, Floats]:
        return self.points, self.points[:, :0]


@dataclass(frozen=True, eq=False)
class Pairs(Variation):
    """Any distances, a tile at a time."""

    distances: Distances
    workers: Workers

    def partition(self, basis: Floats) -> tuple[Floats, float]:
        # The total is Σ d² / n over the pairs, which a constant column picks up in the same pass.
        columns = np.column_stack([basis, np.full(len(basis), len(basis) ** -0.5)])
        sums = self.explained(columns[:, None, :], self._progress("Sums of squares"))[0]
        if np.isnan(sums).any():
            raise missing_pair(self.distances)
        return sums[:-1, :-1], -float(sums[-1, -1])

    def explained(self, bases: Floats, advance: Advance) -> Floats:
        upper = self.summed(_upper_products, advance, bases)
        return -0.5 * (upper + upper.transpose(0, 2, 1))

    def bytes_for(self, basis: Floats) -> int:
        width = len(basis.T)  # each worker holds a strip of the product, and hands back sums of width × width
        return basis.nbytes + 8 * width * self.workers.slots * (2 * min(TILE, len(basis)) + 3 * width)

    def squares_to_centroids(self, groups: Ints) -> Floats:
        """For row i in a group of m, this is Σⱼ d²ᵢⱼ / m − Σⱼₖ d²ⱼₖ / 2m², over the group's rows j and k."""
        sizes = np.bincount(groups)
        means = self.summed(_sums_within, self._progress("Dispersion"), groups) / sizes[groups]
        return np.asarray(means - (np.bincount(groups, means) / (2 * sizes))[groups])

    @cached_property
    def axes(self) -> tuple[Floats, Floats]:
        gower = Centred(self.distances, self.workers).dense()
        with blas_threads(self.workers.threads):
            values, vectors = np.linalg.eigh(gower)
        vectors *= np.sqrt(np.abs(values))
        return vectors[:, values > _NULL_AXIS * values[-1]], vectors[:, values < -_NULL_AXIS * values[-1]]

    def summed(self, function: Callable[..., Floats], advance: Advance, *arguments: Any) -> Floats:
        """The sum of function(distances, rows, *arguments) over strips of rows, in one order on any workers."""
        count = self.distances.shape[0]
        distances, *shared = map(self.workers.share, (self.distances, *arguments))
        strips = spans(count, TILE)
        parts = self.workers.run(function, [(distances, rows, *shared) for rows in strips], "")
        total: Any = 0
        for rows, part in zip(strips, parts, strict=True):
            total += part
            advance(share_of_pairs(rows.stop, count))
        return np.asarray(total)

    def _progress(self, title: str) -> Advance:
        return lambda share: self.workers.progress(title, share, 1)


def share_of_pairs(rows: int, count: int) -> float:
    """That of the upper triangle which lies in its first rows."""
    return 1 - (1 - rows / count) ** 2


def upper_squares(distances: Distances, rows: slice) -> Iterator[tuple[slice, Floats]]:
    """Tiles of d² for these rows against all later ones, with their columns. Each pair comes once."""
    distances, count = distances.recycling(), distances.shape[0]
    width = _STORED_WIDTH if distances.is_local else _MEASURED_WIDTH
    for start in range(rows.start, count, width):
        columns = slice(start, min(start + width, count))
        tile = distances.block(rows, columns)
        np.square(tile, out=tile)
        if start == rows.start:
            tile[:, : len(tile)] = np.triu(tile[:, : len(tile)], 1)
        yield columns, tile


def _upper_products(distances: Distances, rows: slice, bases: Floats) -> Floats:
    count, batch, width = bases.shape
    flat = bases.reshape(count, -1)
    products = np.zeros(flat[rows].shape)
    for columns, tile in upper_squares(distances, rows):
        products += tile @ flat[columns]
    return _inner_products(bases[rows], products.reshape(-1, batch, width))


def _sums_within(distances: Distances, rows: slice, groups: Ints) -> Floats:
    sums = np.zeros(len(groups))
    for columns, tile in upper_squares(distances, rows):
        tile *= np.equal.outer(groups[rows], groups[columns])
        sums[rows] += tile.sum(axis=1)
        sums[columns] += tile.sum(axis=0)
    return sums


def _inner_products(left: Floats, right: Floats) -> Floats:
    """LᵀR for each of a batch: from two arrays of rows × batch × p to batch × p × p."""
    return left.transpose(1, 2, 0) @ right.transpose(1, 0, 2)


def missing_pair(distances: Distances) -> PairError:
    """Names the first, of distances that are known to have one."""
    for rows in spans(distances.shape[0], TILE):
        missing = np.argwhere(np.triu(np.isnan(distances.block(rows, ALL)), rows.start + 1))
        if len(missing):
            return PairError(MISSING_PAIR, rows.start + int(missing[0, 0]), int(missing[0, 1]))
    raise AssertionError("no pair is missing")
