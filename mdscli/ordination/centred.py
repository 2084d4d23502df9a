"""The double-centred matrix B = −½ J D² J, which classical MDS decomposes, without ever building it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import ALL, Distances, whole
from mdscli.errors import PairError
from mdscli.memory import require_memory
from mdscli.model.arrays import Floats
from mdscli.ordination.eigen import Symmetric
from mdscli.ordination.tiles import Products, Tiles
from mdscli.workers import Workers

MISSING_PAIR = (
    "the distance between {} and {} is missing. "
    "Only --method stress, nonmetric, interval and sammon accept missing pairs"
)
_DENSE_BYTES_A_CELL = 32  # the matrix, its eigenvectors, and LAPACK's work space
_ALWAYS_FITS = 1000  # rows: so small a matrix counts as part of the program


class Entries(NamedTuple):
    """What is centred, for two different rows at distance d: square · d² + linear · d + constant."""

    square: float = 1.0
    linear: float = 0.0
    constant: float = 0.0

    def of(self, distances: Floats) -> Floats:
        """It may overwrite `distances`."""
        if self == SQUARES:
            return np.square(distances, out=distances)
        return (self.square * distances + self.linear) * distances + self.constant


SQUARES = Entries()


@dataclass(eq=False)
class Centred(Symmetric):
    """With E the entries and J = I − 11ᵀ/n, this is −½ J E J.

    If rows have `masses` m, with a mean of 1, it is −½ M^½ J E Jᵀ M^½ with J = I − 1mᵀ/n. Its eigenvalues are those
    that repeating each row in proportion to its mass would give.
    """

    distances: Distances
    workers: Workers
    keep: bool = True  # whether tiles may be kept between passes
    entries: Entries = SQUARES
    masses: Floats | None = None
    products: Products | None = None  # tiles by default. Copies made by `replace` share them.
    _row_means: Floats | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.products = self._products = self.products or Tiles(self.distances, self.workers, self.keep)
        self.size, self.threads = self.distances.shape[0], self.workers.threads
        self.guide, self.is_narrow = self._products, self._products.is_narrow

    @cached_property
    def root_masses(self) -> Floats:
        return np.ones(self.size) if self.masses is None else np.sqrt(self.masses)

    @cached_property
    def _shares(self) -> Floats:
        return self.root_masses**2 / self.size

    @property
    def row_means(self) -> Floats:
        """Of the entries. The first product finds them on its way."""
        if self._row_means is None:
            self.product(np.empty((self.size, 0)))
        assert self._row_means is not None
        return self._row_means

    @property
    def diagonal(self) -> Floats:
        """Each row's squared distance from the centre."""
        return self.row_means - self.trace / self.size

    @property
    def trace(self) -> float:
        return float(self.size * (self._shares @ self.row_means) / 2)

    def contrasts(self, vectors: Floats) -> Floats:
        """Jᵀ M^½ times the vectors: weights on the rows that sum to zero."""
        weighted = self.root_masses[:, None] * vectors
        weighted -= np.outer(self._shares, weighted.sum(axis=0))
        return weighted

    def product(self, vectors: Floats) -> Floats:
        contrasts = self.contrasts(vectors)
        if self._row_means is None:
            both = self._entries_times(np.column_stack([contrasts, self._shares]))
            self._set_row_means(both[:, -1].copy())
            result = both[:, :-1]
        else:
            result = self._entries_times(contrasts)
        result -= self._shares @ result
        result *= -0.5 * self.root_masses[:, None]
        return result

    def dense(self) -> Floats:
        if self.size > _ALWAYS_FITS:
            fix = "Lower -k, raise --memory or use --landmarks."
            require_memory(_DENSE_BYTES_A_CELL * self.size**2, self.workers.memory, "this many axes", fix)
        matrix = self.entries.of(whole(self.distances, self.workers))
        np.fill_diagonal(matrix, 0)
        means = matrix @ self._shares
        self._set_row_means(means)
        matrix -= means
        matrix -= (means - self._shares @ means)[:, None]
        matrix *= self.root_masses
        matrix *= -0.5 * self.root_masses[:, None]
        return matrix

    def _entries_times(self, vectors: Floats) -> Floats:
        square, linear, constant = self.entries
        if self.entries == SQUARES:
            return self._products.times(vectors, 2)
        result: Floats = constant * (vectors.sum(axis=0) - vectors)
        for factor, power in ((square, 2), (linear, 1)):
            if factor:
                result += factor * self._products.times(vectors, power)
        return result

    def _set_row_means(self, means: Floats) -> None:
        if np.isnan(means).any():
            row = int(np.isnan(means).argmax())
            raise PairError(MISSING_PAIR, row, int(np.isnan(self.distances.block(slice(row, row + 1), ALL)).argmax()))
        self._row_means = means
