"""Distances from inner products: many times faster, and good to eight digits of the largest, which stress needs."""

from dataclasses import dataclass

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Floats, Index

_FEWEST_FEATURES = 8  # with fewer, the exact kernel is as fast


def for_stress(distances: Distances) -> Distances:
    """The same distances by a matrix product, if they come from dense rows in a way that allows it."""
    for rows, is_cosine in ((distances.euclidean_rows, False), (distances.unit_rows, True)):
        if isinstance(rows, np.ndarray) and rows.shape[1] >= _FEWEST_FEATURES:
            return _FromRows(rows, is_cosine)
    return distances


@dataclass(frozen=True, eq=False)
class _FromRows(Distances):
    rows: Floats
    is_cosine: bool  # between unit rows, that distance is half the squared Euclidean one

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows)

    def block(self, rows: Index, columns: Index) -> Floats:
        left, right = self.rows[rows] - self.rows[0], self.rows[columns] - self.rows[0]
        squares = _squared_distances(np.vecdot(left, left), np.vecdot(right, right), left @ right.T)
        return squares / 2 if self.is_cosine else np.sqrt(squares)


@dataclass(frozen=True, eq=False)
class FromGram(Distances):
    """Euclidean distances, from the inner products of all the rows."""

    gram: Floats

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.gram), len(self.gram)

    def block(self, rows: Index, columns: Index) -> Floats:
        lengths, positions = self.gram.diagonal(), np.arange(len(self.gram))
        products = self.gram[np.ix_(positions[rows], positions[columns])]
        return np.sqrt(_squared_distances(lengths[rows], lengths[columns], products))


def _squared_distances(left_squares: Floats, right_squares: Floats, products: Floats) -> Floats:
    return np.maximum(np.add.outer(left_squares, right_squares) - 2 * products, 0)
