"""The permutation runner, which turns any statistic into a p-value."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdscli.model.arrays import Floats, Ints, spans
from mdscli.stats.schemes import Scheme
from mdscli.workers import Workers

Advance = Callable[[float], None]  # hears what share of a batch is done
Statistic = Callable[[Ints, Advance], Floats]  # from orders (permutations × rows) to values (permutations × tests)

# Every statistic here is a correlation or a share of variance, so one tolerance suits them all.
TIE = 1e-10
_LARGEST_BATCH = 256 << 20  # bytes
_BUDGET_SHARE = 1 / 8  # of the memory, for one batch


@dataclass(frozen=True)
class Runner:
    permutations: int
    seed: int
    workers: Workers

    def p_values(self, observed: Floats, statistic: Statistic, scheme: Scheme, bytes_each: int) -> Floats:
        """(1 + the permutations that reach the observed value) / (1 + all), for each test. NaN if there are none.

        `bytes_each` is the memory that the statistic needs for a permutation. The orders come from one stream, so
        neither the size of the batches nor the number of threads changes them.
        """
        if not self.permutations:
            return np.full(len(observed), np.nan)
        rng = np.random.default_rng(self.seed)
        budget = int(min(_LARGEST_BATCH, self.workers.memory * _BUDGET_SHARE))
        reached = np.zeros(len(observed))
        for batch in spans(self.permutations, max(1, budget // (bytes_each + scheme.bytes_each))):
            advance = self._reporter(batch)
            values = statistic(scheme.orders(rng, batch.stop - batch.start), advance)
            reached += (values >= observed - TIE).sum(axis=0)
            advance(1)
        return (1 + reached) / (1 + self.permutations)

    def _reporter(self, batch: slice) -> Advance:
        size = batch.stop - batch.start
        return lambda share: self.workers.progress("Permuting", batch.start + share * size, self.permutations)


def adjusted(p: Floats) -> Floats:
    """Benjamini and Hochberg's (1995) adjustment for the false discovery rate. A NaN counts as no test."""
    ascending = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    scaled = p[ascending] * len(ascending) / np.arange(1, len(ascending) + 1)
    out = np.full(len(p), np.nan)
    out[ascending] = np.minimum.accumulate(scaled[::-1])[::-1]
    return out
