"""The permutation runner, which turns any statistic into a p-value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from mdscli.model.arrays import Floats, Ints, spans
from mdscli.stats.schemes import Scheme
from mdscli.workers import Workers

Advance = Callable[[float], None]  # hears what share of a batch is done

# Every statistic here is a correlation or a share of variance, so one tolerance suits them all.
TIE = 1e-10
_SHARED_BATCH = 256 << 20  # bytes, for a statistic that shares one batch out among the workers
_OWN_BATCH = 8 << 20  # bytes, for one that takes a batch on each thread
_BUDGET_SHARE = 1 / 8  # of the memory, for the batches that are under way
_STREAM_CELLS = 1 << 17  # permutations × rows that one stream of random numbers makes, at most
_STREAM_PERMUTATIONS = 32


def unheard(share: float) -> None:
    """An `Advance` for work too short to report."""


@dataclass(frozen=True, eq=False)
class Statistic:
    values: Callable[[Ints, Advance], Floats]  # from orders (permutations × rows) to permutations × tests
    bytes_each: int  # the memory that it needs for a permutation
    uses_workers: bool = False  # it keeps the workers busy itself, and is best given large batches

    def observed(self, count: int) -> Floats:
        """For the rows as they are."""
        return np.asarray(self.values(np.arange(count)[None], unheard)[0])


@dataclass(frozen=True, eq=False)
class Runner:
    permutations: int
    seed: int
    workers: Workers

    def p_values(self, observed: Floats, statistic: Statistic, scheme: Scheme) -> Floats:
        """(1 + the permutations that reach the observed value) / (1 + all), for each test. NaN if there are none."""
        if not self.permutations:
            return np.full(len(observed), np.nan)
        reached = np.zeros(len(observed))
        for values in self._permuted(statistic, scheme):
            reached += (values >= observed - TIE).sum(axis=0)
        return (1 + reached) / (1 + self.permutations)

    def _permuted(self, statistic: Statistic, scheme: Scheme) -> Iterator[Floats]:
        """Each few permutations have their own stream of random numbers, so no batch size or thread changes them."""
        stream_size = int(np.clip(_STREAM_CELLS // len(scheme.blocks), 1, _STREAM_PERMUTATIONS))
        streams = spans(self.permutations, stream_size)
        budget = self.workers.memory * _BUDGET_SHARE
        size = min(_SHARED_BATCH, budget) if statistic.uses_workers else min(_OWN_BATCH, budget / self.workers.threads)
        streams_a_batch = int(size / stream_size / (statistic.bytes_each + 4 * len(scheme.blocks)))
        batches = [streams[part] for part in spans(len(streams), max(1, streams_a_batch))]

        def values(batch: list[slice]) -> Floats:
            first, count = batch[0].start, batch[-1].stop - batch[0].start
            orders = np.empty((count, len(scheme.blocks)), np.int32)

            def fill(stream: slice) -> None:
                rng = np.random.default_rng([self.seed, stream.start])
                orders[stream.start - first : stream.stop - first] = scheme.orders(rng, stream.stop - stream.start)

            if not statistic.uses_workers:
                for stream in batch:
                    fill(stream)
                return statistic.values(orders, unheard)
            self.workers.each(fill, batch)
            return statistic.values(orders, partial(self._report, first, count))

        return map(values, batches) if statistic.uses_workers else self.workers.map(values, batches, "Permuting")

    def _report(self, done: int, batch: int, share: float) -> None:
        self.workers.progress("Permuting", done + share * batch, self.permutations)


def adjusted(p: Floats) -> Floats:
    """Benjamini and Hochberg's (1995) adjustment for the false discovery rate. A NaN counts as no test."""
    ascending = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    scaled = p[ascending] * len(ascending) / np.arange(1, len(ascending) + 1)
    out = np.full(len(p), np.nan)
    out[ascending] = np.minimum.accumulate(scaled[::-1])[::-1]
    return out
