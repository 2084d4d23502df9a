"""The search for the least stress among its many local minima.

Every start runs on a small sample of the rows. The best few of the different maps go on to a larger sample, and so on
up to all the rows. Each of these rounds also tries its own classical start, so that no sample can make the result
worse than that start alone.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from mdscli.model.arrays import Floats
from mdscli.model.report import Search
from mdscli.ordination.stress.lbfgs import Goal, Minimum
from mdscli.ordination.stress.loss import Loss
from mdscli.ordination.stress.problem import Problem
from mdscli.ordination.stress.sample import GROWTH, Sample, sample_sizes
from mdscli.ordination.stress.start import classical_start, random_starts

DEFAULT_STARTS = 20
SEARCH = Goal(tolerance=1e-5, floor=2.5e-7)  # for every start; the floor is a squared stress
POLISH = Goal(tolerance=1e-10, floor=1e-14)  # for the best of them, if the map is small or nearly perfect
POLISHED_UP_TO = 500  # rows
AT_BEST = 1e-3  # starts whose stress is within this share of the least count as reaching it
_EXACT = 1e-12  # a squared stress that only rounding explains
_MARGIN = 0.1  # a sample's map goes on only if its stress is within this share of the least
_FEWEST_KEPT = 2
_JITTER = 1e-4  # of the root mean square distance


class _Start(NamedTuple):
    points: Floats
    votes: int  # how many of the first round's starts led here


class _Found(NamedTuple):
    minimum: Minimum
    votes: int

    @property
    def stress(self) -> float:
        return float(np.sqrt(max(self.minimum.value, SEARCH.floor)))


def search(problem: Problem, classical: Floats, seed: int) -> tuple[Floats, Search]:
    """The best map that the starts lead to, and how it was found."""
    pairs, starts = problem.pairs, problem.options.starts or DEFAULT_STARTS
    if Loss(pairs)(classical)[0] <= _EXACT:  # the distances themselves are kept, which satisfies every method
        return classical, Search(True, iterations=0, starts=1, starts_at_best=1, missing_pairs=pairs.missing)
    rounds = _Rounds(starts, np.random.default_rng(seed))
    best, votes = rounds.run(problem, classical, sample_sizes(pairs, classical.shape[1]) if starts > 1 else [])[0]
    if problem.rough is not problem.exact:
        best = problem.descend(problem.exact, best.points, SEARCH, "Refining", spent=best.iterations)
    points = best.points
    if best.converged and (pairs.count <= POLISHED_UP_TO or best.value <= SEARCH.floor):
        points = problem.descend(problem.exact, points, POLISH, "Polishing").points
    return points, Search(
        best.converged,
        best.iterations,
        starts=max(rounds.tried, 1),
        starts_at_best=max(votes, 1),  # no votes: a later round's own classical start
        missing_pairs=pairs.missing,
        sampled_rows=rounds.sampled_rows,
    )


class _Rounds:
    def __init__(self, starts: int, rng: np.random.Generator) -> None:
        self._starts, self._rng = starts, rng
        self.tried = 0  # starts of the first round
        self.sampled_rows: int | None = None  # in the first round, if it was on a sample

    def run(self, problem: Problem, classical: Floats, sizes: list[int]) -> list[_Found]:
        """The different minima, best first, after rounds on samples of these `sizes`."""
        found: list[_Found] = []
        for points, votes in self._starts_for(problem, classical, sizes):
            title = f"Start {len(found) + 1}, on {problem.pairs.count:,} rows"
            found.append(_Found(problem.descend(problem.rough, points, SEARCH, title), votes))
            if found[-1].minimum.value <= SEARCH.floor:  # no start can better a perfect fit
                break
        if not sizes:
            self.tried = len(found)
        return _different(found)

    def _starts_for(self, problem: Problem, classical: Floats, sizes: list[int]) -> Iterator[_Start]:
        pairs, k = problem.pairs, classical.shape[1]
        # Rows that start on one spot could never part, nor could an empty axis ever fill.
        jitter = np.random.default_rng(0).normal(scale=_JITTER * pairs.scale, size=classical.shape)
        yield _Start(classical + jitter, votes=0 if sizes else 1)
        if not sizes:
            for points in islice(random_starts(pairs, k, self._rng), self._starts - 1):
                yield _Start(points, votes=1)
            return
        sample = Sample(problem, sizes[-1], self._rng)
        if not sample.problem.pairs.scale:  # its rows are all identical
            return
        self.sampled_rows = sizes[0]
        found = self.run(sample.problem, classical_start(sample.problem.pairs, k).points, sizes[:-1])
        kept = max(_FEWEST_KEPT, -(-self._starts // GROWTH ** len(sizes)))
        for each in found[:kept]:
            if each.stress <= (1 + _MARGIN) * found[0].stress:
                yield _Start(sample.extended(each.minimum.points), each.votes)


def _different(found: list[_Found]) -> list[_Found]:
    """Best first, with the votes of those that reached the same stress added up. Of equals, the earliest is kept."""
    different: list[_Found] = []
    for each in sorted(found, key=lambda each: round(each.stress, 7)):
        if different and each.stress <= (1 + AT_BEST) * different[-1].stress:
            different[-1] = different[-1]._replace(votes=different[-1].votes + each.votes)
        else:
            different.append(each)
    return different
