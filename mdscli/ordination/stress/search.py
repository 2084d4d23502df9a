"""The search for the least stress among its many local minima.

Every start runs on a small sample of the rows. The best few different maps go on to a sample three times as large, and
so on up to all the rows. Each round also tries its own classical start.
"""

from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import ALL, TILE
from mdscli.model.arrays import Floats, Ints, spans
from mdscli.model.report import Search
from mdscli.ordination.stress.lbfgs import Goal, Minimum
from mdscli.ordination.stress.loss import Loss
from mdscli.ordination.stress.pairs import Pairs
from mdscli.ordination.stress.problem import Problem
from mdscli.ordination.stress.rule import StressRule
from mdscli.ordination.stress.start import classical_start

DEFAULT_STARTS = 20
SEARCH = Goal(tolerance=1e-5, floor=2.5e-7)  # for every start; the floor is a squared stress
POLISH = Goal(tolerance=1e-10, floor=1e-14)  # for the best of them, if the map is small or nearly perfect
POLISHED_UP_TO = 500  # rows
AT_BEST = 1e-3  # starts whose stress is within this share of the least count as reaching it
SAMPLE_ROWS = 200
GROWTH = 3
MARGIN = 0.1
_FEWEST_LINKS = 50
_FAR_SHARE = 0.1
_JITTER = 1e-4


class _Found(NamedTuple):
    minimum: Minimum
    starts: int  # how many led here

    @property
    def stress(self) -> float:
        return float(np.sqrt(max(self.minimum.value, SEARCH.floor)))


def search(problem: Problem, classical: Floats, seed: int) -> tuple[Floats, Search]:
    starts = problem.options.starts or DEFAULT_STARTS
    if Loss(problem.pairs)(classical)[0] <= 1e-12:  # exact under every method, so there is nothing to search for
        return classical, Search(True, 0, 1, 1, problem.pairs.missing)
    sizes = _sample_sizes(problem.pairs, classical.shape[1]) if starts > 1 else []
    found = _round(problem, classical, starts, sizes, np.random.default_rng(seed))[0]
    best = found.minimum
    if problem.rough is not problem.exact:
        best = problem.descend(problem.exact, best.points, SEARCH, "Refining", best.iterations)
    points = best.points
    if best.converged and (len(points) <= POLISHED_UP_TO or best.value <= SEARCH.floor):
        points = problem.descend(problem.exact, points, POLISH, "Polishing").points
    sampled = sizes[0] if sizes else None
    return points, Search(
        best.converged, best.iterations, starts, max(found.starts, 1), problem.pairs.missing, None, sampled
    )


def _sample_sizes(pairs: Pairs, k: int) -> list[int]:
    known_share = pairs.size / (pairs.size + pairs.missing)
    size, sizes = int(max(SAMPLE_ROWS, _FEWEST_LINKS / known_share, 10 * k / known_share)), []
    while size * 1.5 <= pairs.count:
        sizes.append(size)
        size *= GROWTH
    return sizes


def _round(
    problem: Problem, classical: Floats, starts: int, sizes: list[int], rng: np.random.Generator
) -> list[_Found]:
    pairs, k = problem.pairs, classical.shape[1]
    classical = classical + _JITTER * pairs.scale * np.random.default_rng(0).standard_normal(classical.shape)
    if sizes:
        rows = _sample(pairs, sizes[-1], rng)
        sample = Problem(Pairs.fetch(pairs.subset(rows, rows), pairs.workers), problem.options)
        earlier = _round(sample, classical_start(sample.pairs, k).points, starts, sizes[:-1], rng)
        kept = max(2, -(-starts // GROWTH ** len(sizes)))
        earlier = [each for each in earlier[:kept] if each.stress <= (1 + MARGIN) * earlier[0].stress]
        entries = [
            (classical, 0),
            *((_extended(sample, each.minimum.points, pairs, rows), each.starts) for each in earlier),
        ]
    else:
        spread = pairs.scale / np.sqrt(2 * k)
        entries = [(classical, 1), *((spread * rng.standard_normal(classical.shape), 1) for _ in range(starts - 1))]
    found = []
    for number, (points, led) in enumerate(entries, 1):
        title = f"Start {number} of {len(entries)}, on {pairs.count:,} rows"
        found.append(_Found(problem.descend(problem.rough, points, SEARCH, title), led))
    return _distinct(found)


def _distinct(found: list[_Found]) -> list[_Found]:
    distinct: list[_Found] = []
    for each in sorted(found, key=lambda each: round(each.stress, 7)):
        if distinct and each.stress <= (1 + AT_BEST) * distinct[-1].stress:
            distinct[-1] = _Found(distinct[-1].minimum, distinct[-1].starts + each.starts)
        else:
            distinct.append(each)
    return distinct


def _sample(pairs: Pairs, size: int, rng: np.random.Generator) -> Ints:
    rows = rng.choice(pairs.count, size - int(_FAR_SHARE * size), replace=False).tolist()
    gaps = np.fmin.reduce(pairs.block(np.array(rows), ALL), axis=0, initial=np.inf)
    gaps[rows] = -1
    while len(rows) < size:
        rows.append(int(gaps.argmax()))
        gaps = np.fmin(gaps, pairs.block(np.array(rows[-1:]), ALL)[0])
        gaps[rows[-1]] = -1
    return np.sort(rows)


def _extended(sample: Problem, points: Floats, pairs: Pairs, rows: Ints) -> Floats:
    rule = StressRule(points, *(sample.curve(points) or ()))
    parts = spans(pairs.count, TILE)
    return np.concatenate(
        list(
            pairs.workers.map(lambda part: rule.least_stress(pairs.block(part, rows), pairs.weights(part, rows)), parts)
        )
    )
