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
        starts, is_whole_tie = _levels(ranking, most_levels)
        sizes = np.diff(starts, append=len(ranking.order))
        self._ranking, self._starts, self._sizes = ranking, starts, sizes
        self._weights = weights
        self._level_of_pair = np.full(ranking.size, len(starts))  # one past the last, for pairs that have no rank
        self._level_of_pair[ranking.order] = np.repeat(np.arange(len(starts)), sizes)
        self._level_weights = sizes.astype(float) if weights is None else self._level_sums(weights)

        self._is_free = is_whole_tie & (ties == "primary")
        self._free_pairs = ranking.order[np.repeat(self._is_free, sizes)]
        self._free_sizes = sizes[self._is_free]
        # The regression runs over slots: one for each pair of a free level, and one for any other level.
        self._slots = np.where(self._is_free, sizes, 1)
        self._slot_ends = np.cumsum(self._slots)

    def __call__(self, lengths: Floats) -> Floats:
        """A disparity for each of the map's distances, or 0 if the pair has no rank."""
        lowest, highest = self._bounds(lengths)
        disparities = np.append(lowest, 0).take(self._level_of_pair, mode="clip")
        # The regression only raises a free level's shortest pairs and lowers its longest.
        low, high = (np.repeat(bound[self._is_free], self._free_sizes) for bound in (lowest, highest))
        disparities[self._free_pairs] = np.clip(lengths[self._free_pairs], low, high)
        return disparities

    def curve(self, lengths: Floats) -> Curve:
        distances = np.add.reduceat(self._ranking.sorted, self._starts) / self._sizes
        lowest, highest = self._bounds(lengths)
        return Curve(distances, lowest, highest if (highest > lowest).any() else None)

    def _bounds(self, lengths: Floats) -> tuple[Floats, Floats]:
        """Each level's least and greatest disparity."""
        from scipy.optimize import isotonic_regression

        means = self._level_means(lengths)
        if not self._free_pairs.size:
            fitted = isotonic_regression(means, weights=self._level_weights).x
            return fitted, fitted
        values, weights = np.repeat(means, self._slots), np.repeat(self._level_weights, self._slots)
        is_free = np.repeat(self._is_free, self._slots)
        values[is_free], weights[is_free] = self._sorted_within_free_levels(lengths)
        fitted = isotonic_regression(values, weights=weights).x
        return fitted[self._slot_ends - self._slots], fitted[self._slot_ends - 1]

    def _sorted_within_free_levels(self, lengths: Floats) -> tuple[Floats, Floats | float]:
        """The free pairs' lengths and weights."""
        lengths = lengths[self._free_pairs]
        # One sort serves all the levels: a key's whole part is the level, and its fraction is the length.
        levels = np.repeat(np.arange(len(self._free_sizes), dtype=float), self._free_sizes)
        scale = 2 * lengths.max() or 1
        keys = levels + lengths / scale
        if self._weights is None:
            return (np.sort(keys) - levels) * scale, 1.0  # several times faster than finding the order
        order = np.argsort(keys)
        return lengths[order], self._weights[self._free_pairs[order]]

    def _level_means(self, values: Floats) -> Floats:
        return self._level_sums(values if self._weights is None else values * self._weights) / self._level_weights

    def _level_sums(self, values: Floats) -> Floats:
        return np.bincount(self._level_of_pair, values)[: len(self._starts)]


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
