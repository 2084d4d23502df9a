"""A sample of the rows, on which starts are cheap to compare, and the way back from its map to one of all the rows."""

from functools import cached_property

import numpy as np

from mdscli.distances.blocks import ALL, TILE
from mdscli.model.arrays import Floats, Ints, spans
from mdscli.ordination.stress.pairs import Pairs
from mdscli.ordination.stress.problem import Problem

FEWEST_ROWS = 200
GROWTH = 3  # each sample is this many times as large as the one before
_LEAST_SAVING = 1.5  # a sample that is not this many times smaller than the data is not worth taking
_FEWEST_LINKS, _FEWEST_LINKS_AN_AXIS = 50, 10  # known pairs that the average row of a sample keeps
_FAR_SHARE = 0.1
_JITTER = 1e-2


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
    def __init__(self, whole: Problem, size: int, rng: np.random.Generator) -> None:
        self._whole, self._rng = whole.pairs, rng
        self._rows = _covering_rows(whole.pairs, size, rng)
        pairs = Pairs.fetch(whole.pairs.subset(self._rows, self._rows), whole.pairs.workers)
        self.problem = Problem(pairs, whole.options)

    def extended(self, points: Floats) -> Floats:
        """A start for all the rows, each near the place of its nearest row on this map of the sample."""
        jitter = _JITTER * self._whole.scale
        return self._rng.normal(points[self._nearest], jitter)

    @cached_property
    def _nearest(self) -> Ints:
        def nearest(rows: slice) -> Ints:
            return np.fmin(self._whole.block(rows, self._rows), np.inf).argmin(axis=1)

        return np.concatenate(list(self._whole.workers.map(nearest, spans(self._whole.count, TILE))))


def _covering_rows(pairs: Pairs, size: int, rng: np.random.Generator) -> Ints:
    """Mostly random rows. The others are each the farthest from those before, so that a rare group is not missed."""
    rows = rng.choice(pairs.count, size - int(_FAR_SHARE * size), replace=False)
    gaps, latest = np.full(pairs.count, np.inf), rows
    while len(rows) < size:
        for some in spans(len(latest), TILE):
            gaps = np.fmin(gaps, np.fmin.reduce(pairs.block(latest[some], ALL), axis=0))
        gaps[latest] = -1
        latest = gaps.argmax(keepdims=True)
        rows = np.append(rows, latest)
    return np.sort(rows)
