"""Kruskal's (1964) disparities: the values nearest to the map's distances that keep the data's order.

Both classes work on flat arrays of pairs, and leave 0 for a pair that is absent.
"""

import numpy as np

from mdscli.model.arrays import Floats, Index, Ints


def _monotone(values: Floats, weights: Floats | None = None) -> Floats:
    from scipy.optimize import isotonic_regression

    return isotonic_regression(values, weights=weights).x


class Ranking:
    def __init__(self, distances: Floats) -> None:
        self.size = len(distances)
        present = np.flatnonzero(~np.isnan(distances))  # sorting is far faster without NaN
        self.order = present[np.argsort(distances[present])]
        self.sorted = distances[self.order]
        self.rises = np.append(True, self.sorted[1:] != self.sorted[:-1])


class Primary:
    """Tied distances may come in any order on the map, so the best order is the map's own."""

    def __init__(self, ranking: Ranking) -> None:
        self.order, self.size = ranking.order, ranking.size
        tied = np.flatnonzero(~(ranking.rises & np.append(ranking.rises[1:], True)))
        starts = np.flatnonzero(ranking.rises[tied])
        self.firsts, self.counts = tied[starts], np.diff(starts, append=len(tied))
        self.groups = np.repeat(np.arange(len(starts), dtype=float), self.counts)
        self.tied: Index = slice(None) if len(tied) == len(self.order) else tied

    def __call__(self, fitted: Floats) -> Floats:
        lengths = fitted[self.order]
        tied = lengths[self.tied].copy()
        scale = 2 * tied.max(initial=1e-300)
        lengths[self.tied] = (np.sort(self.groups + tied / scale) - self.groups) * scale  # sorted within each tie
        best = _monotone(lengths)
        # Pooling only ever raises a tie's shortest and lowers its longest, so no order needs remembering.
        low, high = (np.repeat(best[ends], self.counts) for ends in (self.firsts, self.firsts + self.counts - 1))
        best[self.tied] = np.clip(tied, low, high, out=tied)
        disparities = np.zeros(self.size)
        disparities[self.order] = best
        return disparities


class Secondary:
    """Tied distances share one disparity. With `most_levels`, neighbouring distances count as tied too."""

    def __init__(self, ranking: Ranking, most_levels: int | None = None) -> None:
        starts: Ints = np.flatnonzero(ranking.rises)
        if most_levels and len(starts) > most_levels:
            wanted = np.linspace(0, starts[-1], most_levels)
            starts = np.unique(starts[np.searchsorted(starts, wanted)])
        counts = np.diff(starts, append=len(ranking.order))
        self.counts, self.distances = counts.astype(float), np.add.reduceat(ranking.sorted, starts) / counts
        self.levels = np.full(ranking.size, len(starts))
        self.levels[ranking.order] = np.repeat(np.arange(len(starts)), counts)

    def by_level(self, fitted: Floats) -> Floats:
        return _monotone(np.bincount(self.levels, fitted)[: len(self.counts)] / self.counts, self.counts)

    def __call__(self, fitted: Floats) -> Floats:
        return np.append(self.by_level(fitted), 0).take(self.levels, mode="clip")


def disparities_for(ranking: Ranking, ties: str) -> Primary | Secondary:
    return Primary(ranking) if ties == "primary" else Secondary(ranking)
