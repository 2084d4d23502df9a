"""Monotone regression, which gives non-metric MDS its disparities (Kruskal 1964)."""

import numpy as np

from mdscli.model.arrays import Floats, Ints, Mask
from mdscli.ordination.stress.curve import Curve
from mdscli.ordination.stress.ties import Ranking


class Monotone:
    """The disparities: the values nearest to the map's distances that never fall as the given distances rise.

    The ranked pairs are cut into levels, each of which is a tie. Under the secondary approach to ties, the pairs of a
    level share one disparity. Under the primary one the level is free: its pairs may come in any order, and the best
    is the map's own.

    With `most_levels`, neighbouring small ties are pooled into up to twice that many levels, which are not free. That
    gives nearly the same disparities for a fraction of the work.
    """

    def __init__(self, ranking: Ranking, weights: Floats | None, ties: str, most_levels: int | None = None) -> None:
        starts, is_tie = _levels(ranking, most_levels)
        sizes = np.diff(starts, append=len(ranking.order))
        is_free = is_tie & (ties == "primary")
        # The regression runs over slots: one for each pair of a free level, and one for any other level.
        begins_slot = np.repeat(is_free, sizes)
        begins_slot[starts] = True
        slot_by_rank = np.cumsum(begins_slot) - 1
        self._slot_count = int(slot_by_rank[-1]) + 1
        self._slot_of_pair = np.full(len(ranking.distances), self._slot_count)  # past the end, if it is not known
        self._slot_of_pair[ranking.order] = slot_by_rank

        self._distances, self._is_unknown, self._weights = ranking.distances, ~ranking.known, weights
        self._slot_weights = self._slot_sums(weights)
        self._free_slots = slot_by_rank[np.repeat(is_free, sizes)]
        self._free_sizes = sizes[is_free]
        self._free_firsts = slot_by_rank[starts[is_free]]
        self._free_lasts = self._free_firsts + self._free_sizes - 1

    def __call__(self, lengths: Floats) -> Floats:
        """A disparity for each of the map's distances, or 0 if the pair is not known."""
        means = self._slot_means(lengths)
        free_lengths = means[self._free_slots]
        fitted = self._regression(means)
        # The regression only raises a free level's shortest pairs and lowers its longest, so it needs no unsorting.
        lowest, highest = (np.repeat(fitted[ends], self._free_sizes) for ends in (self._free_firsts, self._free_lasts))
        fitted[self._free_slots] = np.clip(free_lengths, lowest, highest, out=free_lengths)
        disparities = fitted.take(self._slot_of_pair, mode="clip")
        disparities[self._is_unknown] = 0
        return disparities

    def curve(self, lengths: Floats) -> Curve:
        """With a point for each level."""
        lowest = self._regression(self._slot_means(lengths))
        highest = lowest.copy()
        highest[self._free_firsts] = lowest[self._free_lasts]
        begins_level = np.ones(self._slot_count, bool)
        begins_level[self._free_slots] = False
        begins_level[self._free_firsts] = True
        distances = self._slot_means(self._distances)[begins_level]
        return Curve(distances, lowest[begins_level], highest[begins_level] if (highest > lowest).any() else None)

    def _regression(self, means: Floats) -> Floats:
        """A value for each slot, after `means` are sorted in place within each free level."""
        from scipy.optimize import isotonic_regression

        free, weights = self._free_slots, self._slot_weights
        # One sort serves all the levels: a key's whole part is the level, and its fraction is the length.
        levels = np.repeat(np.arange(len(self._free_sizes), dtype=float), self._free_sizes)
        keys = means[free]
        scale = 2 * keys.max(initial=0) or 1
        keys /= scale
        keys += levels
        if self._weights is None:
            keys.sort()  # several times faster than finding the order
            means[free] = (keys - levels) * scale
        else:
            by_length = free[np.argsort(keys)]
            weights = weights.copy()
            means[free], weights[free] = means[by_length], weights[by_length]
        return isotonic_regression(means, weights=weights).x

    def _slot_means(self, values: Floats) -> Floats:
        sums = self._slot_sums(values if self._weights is None else values * self._weights)
        return np.divide(sums, self._slot_weights, out=sums)

    def _slot_sums(self, values: Floats | None) -> Floats:
        """Without values, how many pairs each slot has."""
        return np.asarray(np.bincount(self._slot_of_pair, values)[: self._slot_count], float)


def _levels(ranking: Ranking, most_levels: int | None) -> tuple[Ints, Mask]:
    """Where each level begins among the ranked pairs, and whether it is one large tie."""
    starts, ranked = ranking.tie_starts, len(ranking.order)
    pool_size = max(1, ranked // most_levels) if most_levels else 1
    is_large = np.diff(starts, append=ranked) > pool_size
    if not most_levels:
        return starts, is_large
    # A pool is narrow both in ranks and in distances. The few distances to a rare group need the latter.
    by_rank = np.searchsorted(starts, np.arange(0, ranked, pool_size))
    by_distance = np.searchsorted(ranking.sorted, np.linspace(ranking.sorted[0], ranking.sorted[-1], most_levels))
    large = np.flatnonzero(is_large)
    kept = np.unique(np.concatenate([by_rank, np.searchsorted(starts, by_distance), large, large + 1]))
    kept = kept[kept < len(starts)]
    return starts[kept], is_large[kept]
