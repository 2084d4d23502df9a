"""How a row finds its place on a map that an iterative method fitted."""

from dataclasses import dataclass

import numpy as np

from mdscli.errors import RowError
from mdscli.model.arrays import Floats, Mask
from mdscli.ordination.placement import BlockRule
from mdscli.ordination.stress.curve import Curve
from mdscli.ordination.stress.newton import FixedMap, Wanted
from mdscli.ordination.stress.targets import sammon_weights

SAME = 1e-10  # of the largest distance: a smaller one is rounding


@dataclass(frozen=True)
class StressRule(BlockRule):
    """Each row's own least stress against the fixed map. A row that is identical to a fitted one takes its place."""

    name = "stress"
    points: Floats
    # The fields of a Curve, for nonmetric and interval.
    distances: Floats | None = None
    disparities: Floats | None = None
    highest: Floats | None = None
    sammon_shortest: float | None = None  # for sammon

    def __post_init__(self) -> None:
        curve = [array for array in (self.distances, self.disparities, self.highest) if array is not None]
        if curve and (self.distances is None or self.disparities is None):
            raise ValueError("a curve needs both distances and disparities")
        if self.points.ndim != 2 or any(not array.size or array.shape != (curve[0].size,) for array in curve):
            raise ValueError("the arrays' shapes do not agree")
        if self.sammon_shortest is not None and not self.sammon_shortest > 0:
            raise ValueError("Sammon's shortest distance must be positive")

    @property
    def inputs(self) -> int:
        return len(self.points)

    @property
    def axes(self) -> int:
        return self.points.shape[1]

    def targets(self, block: Floats, lengths: Floats | None = None) -> Floats:
        lowest, highest = self._bounds(block)
        return lowest if highest is None or lengths is None else np.clip(lengths, lowest, highest)

    def pair_weights(self, block: Floats, weights: Floats | None) -> Floats | None:
        return weights if self.sammon_shortest is None else sammon_weights(block, weights, self.sammon_shortest)

    def place_block(self, block: Floats, weights: Floats | None) -> Floats:
        if weights is not None:
            block[~(weights > 0)] = np.nan
        if np.isnan(block.sum()):
            too_few = (~np.isnan(block)).sum(axis=1) < min(self.axes + 1, self.inputs)
            if too_few.any():
                raise RowError("has too few distances to the map's rows to be placed", int(too_few.argmax()))
        return self.least_stress(block, weights)

    def least_stress(self, block: Floats, weights: Floats | None) -> Floats:
        """Points for rows with these distances to the fitted rows, however few of them are known."""
        if not self.points.any():
            return np.zeros((len(block), self.axes))
        weights, candidates = self.pair_weights(block, weights), block
        if np.isnan(block.sum()):
            is_missing = np.isnan(block)
            weights = np.where(is_missing, 0, 1.0 if weights is None else weights)
            block, candidates = np.where(is_missing, 0, block), np.where(is_missing, np.inf, block)
        fixed, wanted = FixedMap(self.points), Wanted(*self._bounds(block), weights)
        nearest, rounding = candidates.argmin(axis=1), SAME * block.max(axis=1)
        is_fitted = candidates[np.arange(len(block)), nearest] <= rounding
        if not is_fitted.any():
            return fixed.place(wanted, nearest)
        points = np.empty((len(block), self.axes))
        rows = np.flatnonzero(is_fitted)
        points[rows] = self._twins_places(fixed, wanted.of(rows), candidates[rows] <= rounding[rows, None])
        if not is_fitted.all():
            rows = np.flatnonzero(~is_fitted)
            points[rows] = fixed.place(wanted.of(rows), nearest[rows])
        return points

    def _twins_places(self, fixed: FixedMap, wanted: Wanted, is_twin: Mask) -> Floats:
        """The place of the fitted row at distance 0.

        Duplicates share one place. But ratings may put 0 between rows that differ, and then the place that fits best
        is taken.
        """
        points: Floats = self.points[is_twin.argmax(axis=1)]
        for row in np.flatnonzero(is_twin.sum(axis=1) > 1):
            places = self.points[is_twin[row]]
            if not np.allclose(places, places[0], rtol=0, atol=SAME * np.abs(places).max()):
                points[row] = places[fixed.stress(places, wanted.of(np.full(len(places), row))).argmin()]
        return points

    def _bounds(self, block: Floats) -> tuple[Floats, Floats | None]:
        if self.distances is None or self.disparities is None:
            return block, None
        return Curve(self.distances, self.disparities, self.highest).bounds(block)
