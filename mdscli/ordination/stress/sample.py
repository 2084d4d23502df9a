"""A sample of the rows, on which starts are cheap to compare, and the way back from its map to one of all the rows."""

from functools import cached_property

import numpy as np

from mdscli.distances.blocks import TILE
from mdscli.model.arrays import Floats, Ints, spans
from mdscli.ordination.covering import choose_landmarks
from mdscli.ordination.stress.pairs import Pairs
from mdscli.ordination.stress.problem import Problem

FEWEST_ROWS = 200
GROWTH = 3  # each sample is this many times as large as the one before
_LEAST_SAVING = 1.5  # a sample that is not this many times smaller than the data is not worth taking
_FEWEST_LINKS, _FEWEST_LINKS_AN_AXIS = 50, 10  # known pairs that the average row of a sample keeps
_JITTER = 1e-2  # of the root mean square distance


def sample_sizes(pairs: Pairs, k: int) -> list[int]:
    """Rising, and empty if there are too few rows or too few known pairs for a sample."""
    known_share = pairs.size / (pairs.size + pairs.missing)
    size = max(FEWEST_ROWS, int(max(_FEWEST_LINKS, _FEWEST_LINKS_AN_AXIS * k) / known_share))
    sizes = []
    while _LEAST_SAVING * size <= pairs.count:
        sizes.append(size)
        size *= GROWTH
    return sizes


class Sample:
    """Mostly random rows, and a few far ones, so that no rare group is missed."""

    def __init__(self, whole: Problem, size: int, rng: np.random.Generator) -> None:
        self._whole, self._rng = whole.pairs, rng
        self._rows = choose_landmarks(whole.pairs, size, rng, whole.pairs.workers).rows
        pairs = Pairs.fetch(whole.pairs.subset(self._rows, self._rows), whole.pairs.workers)
        self.problem = Problem(pairs, whole.options)

    def extended(self, points: Floats) -> Floats:
        """A start for all the rows, each near the place of its nearest row on this map of the sample."""
        return self._rng.normal(points[self._nearest], _JITTER * self._whole.scale)

    @cached_property
    def _nearest(self) -> Ints:
        def nearest(rows: slice) -> Ints:
            block = self._whole.block(rows, self._rows)
            return np.asarray(np.where(np.isnan(block), np.inf, block).argmin(axis=1))

        return np.concatenate(list(self._whole.workers.map(nearest, spans(self._whole.count, TILE))))
