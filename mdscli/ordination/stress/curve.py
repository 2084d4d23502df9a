"""From given distances to those on a map, for the methods that do not keep the distances themselves."""

from typing import NamedTuple

import numpy as np

from mdscli.model.arrays import Floats

FAR = 1e6  # times the last distance: past any that a new row will have


class Curve(NamedTuple):
    """Straight pieces through (distance, disparity). Outside them, disparities are in proportion to distances."""

    distances: Floats  # rising
    disparities: Floats
    highest: Floats | None = None  # where ties are free, any length from the disparity up to this one fits

    def bounds(self, distances: Floats) -> tuple[Floats, Floats | None]:
        """The least and the greatest length that fits each distance; the second is None if they are the same."""
        lowest = self._through(self.disparities, distances)
        return lowest, None if self.highest is None else self._through(self.highest, distances)

    def _through(self, heights: Floats, distances: Floats) -> Floats:
        origin = [0.0] if self.distances[0] > 0 else []
        x = np.concatenate([origin, self.distances, [FAR * self.distances[-1]]])
        y = np.concatenate([origin, heights, [FAR * heights[-1]]])
        return np.asarray(np.interp(distances, x, y))
