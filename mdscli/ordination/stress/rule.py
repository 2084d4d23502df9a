"""How a row finds its place on a map that an iterative method fitted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdscli.distances.blocks import straight_lines
from mdscli.errors import RowError
from mdscli.model.arrays import Floats, Mask
from mdscli.ordination.placement import BlockRule, is_no_distance
from mdscli.ordination.stress.curve import Pieces
from mdscli.ordination.stress.least_stress import Wanted, least_stress
from mdscli.ordination.stress.targets import sammon_weights

_ONE_SPOT = 1e-6  # of the map's size
_CANDIDATES = 48  # fitted rows whose places are tried as a start


@dataclass(frozen=True, eq=False)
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
        return int(self.points.shape[1])

    def targets(self, block: Floats, lengths: Floats | None = None) -> Floats:
        lowest, highest = self._bounds(block)
        return lowest if highest is lowest or lengths is None else np.clip(lengths, lowest, highest)

    def pair_weights(self, block: Floats, weights: Floats | None) -> Floats | None:
        return weights if self.sammon_shortest is None else sammon_weights(block, weights, self.sammon_shortest)

    def place_block(self, block: Floats, weights: Floats | None) -> Floats:
        if weights is not None:
            block[~(weights > 0)] = np.nan
        weights, is_twin = self.pair_weights(block, weights), is_no_distance(block)
        is_missing = np.isnan(block)
        if is_missing.any():
            too_few = (~is_missing).sum(axis=1) < min(self.axes + 1, self.inputs)
            if too_few.any():
                raise RowError("has too few distances to the map's rows to be placed", int(too_few.argmax()))
            nearest = np.nanargmin(block, axis=1)
            block[is_missing] = 0
            weights = np.where(is_missing, 0, 1.0 if weights is None else weights)
        else:
            nearest = block.argmin(axis=1)
        if not self.points.any():
            return np.zeros((len(block), self.axes))

        wanted = Wanted(*self._bounds(block), weights)
        starts = np.stack([self.points[nearest], self._best_candidates(wanted)], axis=1)
        points = least_stress(self.points, starts, wanted)
        # A row at distance 0 from a fitted one, its twin, takes that one's place. Duplicates all have the same one.
        rows = np.flatnonzero(is_twin.any(axis=1))
        points[rows] = self.points[nearest[rows]]
        mean_places = is_twin[rows] @ self.points / is_twin[rows].sum(axis=1, keepdims=True)
        is_ambiguous = np.abs(mean_places - points[rows]).max(axis=1) > _ONE_SPOT * np.abs(self.points).max()
        for row in rows[is_ambiguous].tolist():
            points[row] = self._best_twins_place(is_twin[row], wanted, row)
        return points

    def _best_candidates(self, wanted: Wanted) -> Floats:
        """For each row, the place with the least stress among those of a few fitted rows."""
        places, lengths, squares = self._candidates
        targets = wanted.lowest if wanted.highest is wanted.lowest else (wanted.lowest + wanted.highest) / 2
        # Σ w (e − t)², less the Σ w t² that all the places share.
        if wanted.weights is None:
            stresses = squares.sum(axis=0) - 2 * (targets @ lengths)
        else:
            stresses = wanted.weights @ squares - 2 * ((wanted.weights * targets) @ lengths)
        return np.asarray(places[stresses.argmin(axis=1)])

    @cached_property
    def _candidates(self) -> tuple[Floats, Floats, Floats]:
        """Their places, and their lengths and squared lengths to the fitted rows, of shape (fitted rows, places)."""
        places = self.points[:: self.inputs // _CANDIDATES + 1]
        lengths = straight_lines(self.points, places)
        return places, lengths, np.square(lengths)

    def _best_twins_place(self, is_twin: Mask, wanted: Wanted, row: int) -> Floats:
        """Ratings may put 0 between rows that differ, and that lie apart. Then the least stress decides."""
        places = self.points[is_twin]
        lengths = straight_lines(places, self.points)
        squares = np.square(lengths - np.clip(lengths, wanted.lowest[row], wanted.highest[row]))
        stresses = squares.sum(axis=1) if wanted.weights is None else squares @ wanted.weights[row]
        return np.asarray(places[stresses.argmin()])

    def _bounds(self, block: Floats) -> tuple[Floats, Floats]:
        """The least and the greatest length that fits each distance. Mostly they are one array."""
        lines = [line(block) for line in self._lines] or [block]
        return lines[0], lines[-1]

    @cached_property
    def _lines(self) -> list[Pieces]:
        if self.distances is None:
            return []
        return [Pieces(self.distances, heights) for heights in (self.disparities, self.highest) if heights is not None]
