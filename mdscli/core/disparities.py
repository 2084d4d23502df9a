"""Kruskal's (1964) disparities: the values nearest to the map's distances that keep the data's order.

Both classes work on flat arrays of pairs, and leave 0 for a pair that is absent.
"""

import numpy as np

from mdscli.model import Floats, Ints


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
    """Tied distances may come in any order on the map."""

    def __init__(self, ranking: Ranking) -> None:
        self.order, self.size = ranking.order.copy(), ranking.size
        self.tied = np.flatnonzero(~(ranking.rises & np.append(ranking.rises[1:], True)))
        self.tied_pairs = self.order[self.tied]
        self.groups = np.cumsum(ranking.rises[self.tied], dtype=float)

    def __call__(self, fitted: Floats) -> Floats:
        if self.tied.size:
            lengths = fitted[self.tied_pairs]
            self.order[self.tied] = self.tied_pairs[np.argsort(self.groups + lengths / (2 * lengths.max() or 1))]
        disparities = np.zeros(self.size)
        disparities[self.order] = _monotone(fitted[self.order])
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
