"""From given distances to those on a map, for the methods that do not keep the distances themselves."""

from typing import NamedTuple

import numpy as np

from mdscli.model.arrays import Floats, Ints

FAR = 1e6  # times the last distance: past any that a new row will have
_CELLS = 1 << 15


class Curve(NamedTuple):
    """Straight pieces through (distance, disparity). Outside them, disparities are in proportion to distances."""

    distances: Floats  # rising
    disparities: Floats
    highest: Floats | None = None  # where ties are free, any length from the disparity up to this one fits


class Pieces:
    """One line of a curve as a function: np.interp, but several times faster.

    Searching for each distance's piece is what takes the time. So the range is cut into equal cells, and a table has
    the piece of each cell that lies within only one.
    """

    def __init__(self, distances: Floats, heights: Floats) -> None:
        origin = [0.0] if distances[0] > 0 else []
        x = np.concatenate([origin, distances, [FAR * distances[-1]]])
        y = np.concatenate([origin, heights, [FAR * heights[-1]]])
        is_corner = np.ones(len(x), bool)
        is_corner[1:-1] = (y[1:-1] != y[:-2]) | (y[1:-1] != y[2:])
        self._x, self._y = x[is_corner], y[is_corner]

        edges = np.linspace(0, distances[-1] or 1, _CELLS + 1)
        self._cell_width = edges[1]
        at_edges = np.interp(edges, self._x, self._y)
        self._slopes = np.append(np.diff(at_edges) / self._cell_width, np.nan)  # the last cell has all that lies beyond
        self._slopes[self._cells(self._x)] = np.nan
        self._intercepts = at_edges - self._slopes * edges

    def __call__(self, distances: Floats) -> Floats:
        cells = self._cells(distances)
        heights = self._slopes.take(cells, mode="clip")
        heights *= distances
        heights += self._intercepts.take(cells, mode="clip")
        at_corner = np.flatnonzero(np.isnan(heights))
        np.put(heights, at_corner, np.interp(distances.take(at_corner), self._x, self._y))
        return heights

    def _cells(self, distances: Floats) -> Ints:
        positions = distances * (1 / self._cell_width)
        np.fmin(positions, _CELLS, out=positions)
        return np.asarray(positions, int)
