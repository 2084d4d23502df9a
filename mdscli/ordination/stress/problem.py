"""One method on one set of pairs, and the way down from a start to the nearest minimum."""

from functools import cached_property
from itertools import count

import numpy as np

from mdscli.model.arrays import Floats
from mdscli.options import Fitting
from mdscli.ordination.stress.curve import Curve
from mdscli.ordination.stress.lbfgs import Goal, Minimum, minimise
from mdscli.ordination.stress.links import originals
from mdscli.ordination.stress.loss import Loss
from mdscli.ordination.stress.monotone import Monotone
from mdscli.ordination.stress.pairs import Pairs
from mdscli.ordination.stress.targets import Interval
from mdscli.ordination.stress.ties import Ranking

ROUGH_LEVELS = 2048


class Problem:
    """`exact` is the method's loss. `rough` has nearly the same minima; for nonmetric it is far cheaper."""

    def __init__(self, pairs: Pairs, options: Fitting) -> None:
        self.pairs, self.options = pairs, options
        self.exact = self.rough = Loss(pairs)
        if options.method == "interval":
            self.exact = self.rough = Loss(pairs, Interval(pairs.distances, pairs.known, pairs.pair_weights))
        elif options.method == "nonmetric":
            ranking = Ranking(pairs.distances, pairs.known)
            self.exact = self.rough = Loss(pairs, Monotone(ranking, pairs.pair_weights, options.ties))
            if len(ranking.tie_starts) > 2 * ROUGH_LEVELS:
                self.rough = Loss(pairs, Monotone(ranking, pairs.pair_weights, options.ties, ROUGH_LEVELS))
        self._originals = originals(pairs)
        self._copies = np.bincount(self._originals)[self._originals]

    @property
    def distinct_rows(self) -> int:
        return len(np.unique(self._originals))

    def descend(self, loss: Loss, start: Floats, goal: Goal, title: str, spent: int = 0) -> Minimum:
        """Duplicate rows start on one spot and move as one. `spent` iterations count against --max-iter."""
        calls = count(1)

        def objective(points: Floats) -> tuple[float, Floats]:
            self.pairs.workers.progress(title, next(calls), None)
            value, gradient = loss(points)
            return value, self._shared_by_duplicates(gradient)

        start = start[self._originals]
        step_sizes = np.repeat(self._step_sizes, start.shape[1], axis=1)
        found = minimise(objective, start, step_sizes, goal, self.options.max_iter - spent)
        return found._replace(iterations=spent + found.iterations)

    def curve(self, points: Floats) -> Curve | None:
        """What this map makes of a distance, unless it keeps the distances themselves."""
        regression = self.rough.regression
        return None if regression is None else regression.curve(self.pairs.lengths(points))

    @cached_property
    def _step_sizes(self) -> Floats:
        """Majorisation's, for each row as if the others stood still: the more its pairs weigh, the smaller."""
        pairs = self.pairs
        if pairs.pair_weights is None and not pairs.missing:
            row_weights = np.full(pairs.count, pairs.count - 1.0)
        else:
            row_weights = pairs.row_sums(pairs.known if pairs.pair_weights is None else pairs.pair_weights)
        row_weights = self._shared_by_duplicates(np.where(row_weights > 0, row_weights, np.inf)[:, None])
        return self.exact.divisor / (2 * row_weights)

    def _shared_by_duplicates(self, values: Floats) -> Floats:
        """Each row's values, as the mean over its duplicates."""
        if self._copies.max() == 1:
            return values
        sums = np.column_stack([np.bincount(self._originals, column) for column in values.T])
        return np.asarray(sums[self._originals] / self._copies[:, None])
