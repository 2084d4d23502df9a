"""The search for the least stress among its many local minima.

Every start runs on a small sample of the rows. The best few of the different maps go on to a larger sample, and so on
up to all the rows. Each of these rounds also tries its own classical start, so that no sample can make the result
worse than that start alone.
"""

import math
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from mdscli.model.arrays import Floats
from mdscli.model.report import Search
from mdscli.ordination.orientation import procrustes
from mdscli.ordination.stress.folds import unfolded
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
_SAME_SHAPE = 0.02  # the Procrustes disparity up to which two maps differ in only a few rows
_FEWEST_KEPT = 2  # maps of each sample; otherwise a round keeps one for every GROWTH that it was given
_FIRST_SAMPLES = 4  # share the starts of the first round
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

    def is_as_good_as(self, other: "_Found") -> bool:
        return self.stress <= (1 + AT_BEST) * other.stress

    def is_same_map(self, better: "_Found") -> bool:
        """Maps of different shapes may be level on a sample, and yet not on all the rows."""
        if not self.is_as_good_as(better):
            return False
        points, reference = self.minimum.points, better.minimum.points
        moved = procrustes(points, reference).apply(points)
        return bool(np.square(moved - reference).mean() <= _SAME_SHAPE * reference.var(axis=0).mean())


def search(problem: Problem, classical: Floats, seed: int) -> tuple[Floats, Search]:
    """The best map that the starts lead to, and how it was found."""
    pairs, starts = problem.pairs, problem.options.starts or DEFAULT_STARTS
    if Loss(pairs)(classical)[0] <= _EXACT:  # the distances themselves are kept, which satisfies every method
        return classical, Search(True, iterations=0, starts=1, starts_at_best=1, missing_pairs=pairs.missing)
    rng = np.random.default_rng(seed)
    rounds = _Rounds(rng)
    sizes = sample_sizes(pairs, classical.shape[1]) if starts > 1 else []
    found = rounds.run(problem, classical, starts, sizes)
    best, votes = found[0].minimum, sum(each.votes for each in found if each.is_as_good_as(found[0]))
    if starts > 1 and (better := unfolded(problem, best, SEARCH, rng)):
        best, votes = better, 1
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
    """The rounds of one search. Each runs the one before it when it needs more starts than its classical one."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self.tried = 0  # starts of the first round
        self.sampled_rows: int | None = None  # in the first round, if it was on samples

    def run(self, problem: Problem, classical: Floats, starts: int, sizes: list[int]) -> list[_Found]:
        """The different minima, best first, after rounds on samples of these `sizes`."""
        pairs, k = problem.pairs, classical.shape[1]
        first = _jittered(classical, _JITTER * pairs.scale)
        if sizes:
            entries = chain([_Start(first, votes=0)], self._from_samples(problem, k, starts, sizes))
        else:
            others = islice(random_starts(pairs, k, self._rng), starts - 1)
            entries = chain([_Start(first, votes=1)], (_Start(points, votes=1) for points in others))
        found: list[_Found] = []
        for points, votes in entries:
            title = f"Start {len(found) + 1}, on {pairs.count:,} rows"
            found.append(_Found(problem.descend(problem.rough, points, SEARCH, title), votes))
            if found[-1].minimum.value <= SEARCH.floor:  # no start can better a perfect fit
                break
        if not sizes:
            self.tried += len(found)
        return _different(found)

    def _from_samples(self, problem: Problem, k: int, starts: int, sizes: list[int]) -> Iterator[_Start]:
        """The best maps of the round before this one, extended to this round's rows."""
        # One small sample may lack a minimum that the whole has, so the first round shares its starts among several.
        samples = min(_FIRST_SAMPLES, starts) if len(sizes) == 1 else 1
        self.sampled_rows = sizes[0]
        for share in map(len, np.array_split(range(starts), samples)):
            sample = Sample(problem, sizes[-1], self._rng)
            if not sample.problem.pairs.scale:  # its rows are all identical
                continue
            found = self.run(sample.problem, classical_start(sample.problem.pairs, k).points, share, sizes[:-1])
            kept = max(_FEWEST_KEPT, math.ceil(share / GROWTH ** len(sizes)))
            for each in found[:kept]:
                if each.stress <= (1 + _MARGIN) * found[0].stress:
                    yield _Start(sample.extended(each.minimum.points), each.votes)


def _jittered(points: Floats, size: float) -> Floats:
    """Rows that start on one spot could never part, nor could an empty axis ever fill.

    The points are rounded first: their last digits depend on the number of threads, and a descent magnifies them.
    """
    return np.random.default_rng(0).normal(size * np.round(points / size), size)


def _different(found: list[_Found]) -> list[_Found]:
    """Best first, with the votes for the same map added up. Of equals, the earliest is kept."""
    different: list[_Found] = []
    for each in sorted(found, key=lambda each: round(each.stress, 7)):
        same = next((place for place, kept in enumerate(different) if each.is_same_map(kept)), None)
        if same is None:
            different.append(each)
        else:
            different[same] = different[same]._replace(votes=different[same].votes + each.votes)
    return different
