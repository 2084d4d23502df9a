"""Two ways to lay the pairs of n rows out in one flat array: in tiles if many are known, and in a list if few are.

A layout is cut into parts that fit a core's cache. A part can do the two things that stress needs: measure its pairs
on a map, and multiply by the symmetric matrix that has a value for each of its pairs.
"""

from dataclasses import dataclass

import numpy as np

from mdscli.distances.blocks import TILE
from mdscli.model.arrays import Floats, Index, Ints, spans, upper_tiles

_ROUNDING = 1e-14  # of the largest squared norm: more than a squared length can lose to rounding
_LISTED_PAIRS_A_PART = 1 << 16


class Points:
    """A map, ready to be measured: `left @ right` is its squared lengths, plus just enough that none is 0 or less.

    For a point z, `left` has the row (z, 1, ‖z‖² + margin) and `right` has the column (−2z, ‖z‖², 1).
    """

    def __init__(self, points: Floats) -> None:
        count, k = points.shape
        squares = np.einsum("ij,ij->i", points, points)
        self.axes = np.ascontiguousarray(points.T)
        self.margin = _ROUNDING * squares.max() + np.finfo(float).tiny
        self.left, self.right = np.ones((count, k + 2)), np.ones((k + 2, count))
        self.left[:, :k] = points
        self.left[:, k + 1] = squares + self.margin
        self.right[:k] = -2 * self.axes
        self.right[k] = squares


@dataclass(frozen=True)
class TilePart:
    span: slice  # of the flat array
    rows: slice
    columns: slice

    def shaped(self, values: Floats) -> Floats:
        return values.reshape(self.rows.stop - self.rows.start, -1)

    def lengths(self, points: Points, out: Floats) -> Floats:
        np.matmul(points.left[self.rows], points.right[:, self.columns], out=self.shaped(out))
        return np.sqrt(out, out=out)

    def add_product(self, values: Floats, matrix: Floats, out: Floats) -> None:
        tile = self.shaped(values)
        out[self.rows] += tile @ matrix[self.columns]
        out[self.columns] += tile.T @ matrix[self.rows]


class ListPart:
    def __init__(self, span: slice, first: Ints, second: Ints, count: int) -> None:
        self.span, self.first, self.second = span, first, second
        self._row_starts = np.searchsorted(first, np.arange(count + 1))

    def lengths(self, points: Points, out: Floats) -> Floats:
        out[:] = points.margin
        for axis in points.axes:
            out += np.square(axis[self.first] - axis[self.second])
        return np.sqrt(out, out=out)

    def add_product(self, values: Floats, matrix: Floats, out: Floats) -> None:
        from scipy.sparse import csr_array

        upper = csr_array((values, self.second, self._row_starts), shape=(len(matrix), len(matrix)))
        out += np.asarray(upper @ matrix)
        out += np.asarray(upper.T @ matrix)


class Tiled:
    """The tiles on and above the diagonal, one after another. Those on it have places that belong to no pair."""

    def __init__(self, count: int) -> None:
        self.parts: list[TilePart] = []
        self.size = 0
        self._count = count
        for rows, columns in upper_tiles(count, TILE):
            cells = (rows.stop - rows.start) * (columns.stop - columns.start)
            self.parts.append(TilePart(slice(self.size, self.size + cells), rows, columns))
            self.size += cells
        self._widths = np.array([side.stop - side.start for side in spans(count, TILE)])
        self._starts = np.array([part.span.start for part in self.parts])
        self._sides = np.triu_indices(len(self._widths))  # each tile's place down and across
        self._tile_at = np.zeros((len(self._widths),) * 2, int)
        self._tile_at[self._sides] = np.arange(len(self.parts))

    def tile_above_diagonal(self, rows: Index, columns: Index) -> TilePart | None:
        """The part that is just this block, if there is one."""
        if not (isinstance(rows, slice) and isinstance(columns, slice)):
            return None
        down, across = range(self._count)[rows], range(self._count)[columns]
        part = self.parts[self._tile_at[down.start // TILE, across.start // TILE]]
        is_whole = down == range(self._count)[part.rows] and across == range(self._count)[part.columns]
        return part if is_whole and down != across else None

    def places(self, first: Ints, second: Ints) -> Ints:
        """Where the pairs lie, given their rows, of which `first` has the lower."""
        down, across = first // TILE, second // TILE
        within = (first - TILE * down) * self._widths[across] + (second - TILE * across)
        return np.asarray(self._starts[self._tile_at[down, across]] + within)

    def rows_at(self, places: Ints) -> tuple[Ints, Ints]:
        """The inverse of `places`."""
        tiles = np.searchsorted(self._starts, places, side="right") - 1
        down, across = (side[tiles] for side in self._sides)
        row, column = np.divmod(places - self._starts[tiles], self._widths[across])
        return TILE * down + row, TILE * across + column


class Listed:
    """Only the known pairs, in the order of their first row and then their second."""

    def __init__(self, count: int, first: Ints, second: Ints) -> None:
        self.size = len(first)
        self.parts = [
            ListPart(span, first[span], second[span], count) for span in spans(self.size, _LISTED_PAIRS_A_PART)
        ]
        self._count, self._keys = count, first * count + second

    def places(self, first: Ints, second: Ints) -> Ints:
        """Where the pairs lie, given their rows, of which `first` has the lower. A pair that is not listed gets -1."""
        keys = first * self._count + second
        places = np.searchsorted(self._keys, keys)
        return np.where(self._keys.take(places, mode="clip") == keys, places, -1)

    def rows_at(self, places: Ints) -> tuple[Ints, Ints]:
        """The inverse of `places`."""
        return np.divmod(self._keys[places], self._count)


Part = TilePart | ListPart
