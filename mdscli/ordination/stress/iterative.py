"""Stress and non-metric MDS: one optimiser, from a classical start and then from random ones."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.memory import require_memory
from mdscli.model.arrays import Floats
from mdscli.model.report import Report
from mdscli.options import Fitting
from mdscli.ordination.fit import Fit
from mdscli.ordination.stress.disparities import Ranking, Secondary, disparities_for
from mdscli.ordination.stress.lbfgs import Goal, Minimum, Objective, minimise
from mdscli.ordination.stress.objective import OrdinalStress, Pairs
from mdscli.ordination.stress.start import classical_start
from mdscli.workers import Workers

BYTES_A_PAIR = {"stress": 12, "nonmetric": 100}
SEARCH = Goal(tolerance=1e-5, floor=2.5e-7)  # for every start; the floor is a squared stress
POLISH = Goal(tolerance=1e-10, floor=1e-14)  # for the best of them, if the map is small or nearly perfect
AT_BEST = 1e-3  # starts whose stress is within this share of the least count as reaching it
ROUGH_LEVELS = 2048
SMALL = 500  # rows


def default_starts(rows: int) -> int:
    return 20 if rows <= 200 else 6 if rows <= SMALL else 2 if rows <= 1000 else 1


def iterative(distances: Distances, options: Fitting, seed: int, workers: Workers) -> Fit:
    rows = distances.shape[0]
    what, fix = f"--method {options.method} on {rows:,} rows", "Use --landmarks 1000, or raise --memory."
    require_memory(BYTES_A_PAIR[options.method] * rows**2 / 2, workers.memory, what, fix)
    pairs = Pairs(distances, workers)
    if pairs.missing:  # guessing them for the start takes whole matrices
        require_memory(BYTES_A_PAIR["nonmetric"] * rows**2 / 2, workers.memory, f"{what} with missing pairs", fix)
    start, inverted = classical_start(distances, pairs, min(options.k, rows - 1), workers)
    # Rows that are all identical have no order to keep.
    fit = (_nonmetric if options.method == "nonmetric" and pairs.unit else _metric)(pairs, start, options, seed)
    if not fit.report["converged"]:
        fit.warnings.append(f"the fit had not converged after {options.max_iter:,} iterations; raise --max-iter")
    arrays = {name: values * pairs.unit for name, values in (fit.arrays | {"points": fit.points}).items()}
    return replace(fit, points=arrays["points"], arrays=arrays, inverted=inverted)


def _metric(pairs: Pairs, start: Floats, options: Fitting, seed: int) -> Fit:
    points, report = _Search(pairs, [partial(pairs.stress, targets=pairs.distances)], options, seed).best(start)
    report["stress"] = pairs.stress_one(points, pairs.distances) if pairs.unit else 0.0
    return Fit(points, report, "stress", {}, [], partial(pairs.tile, pairs.distances))


def _nonmetric(pairs: Pairs, start: Floats, options: Fitting, seed: int) -> Fit:
    ranking = Ranking(pairs.marked(pairs.distances))
    exact, rough = OrdinalStress(pairs, disparities_for(ranking, options.ties)), Secondary(ranking, ROUGH_LEVELS)
    # Pooled distances give nearly the same minimum for a fraction of the work. The exact stage ends it.
    stages: list[Objective] = [OrdinalStress(pairs, rough), exact] if pairs.size > ROUGH_LEVELS else [exact]
    del ranking
    points, report = _Search(pairs, stages, options, seed).best(start)
    targets, warnings = exact.targets(points), []
    report["stress"] = pairs.stress_one(points, targets)
    if report["stress"] < 1e-3 and np.count_nonzero(exact.fitted < 0.05 * pairs.distances) > 0.05 * pairs.size:
        warnings.append(
            "the map is degenerate: stress is near zero because groups of points have collapsed. "
            "Fit the groups separately, or use --method stress"
        )
    curve = {"distances": rough.distances, "disparities": rough.by_level(exact.fitted)}
    return Fit(points, report, "stress", curve, warnings, partial(pairs.tile, targets))


@dataclass(frozen=True)
class _Search:
    pairs: Pairs
    stages: list[Objective]  # each starts where the one before it ended
    options: Fitting
    seed: int

    def best(self, start: Floats) -> tuple[Floats, Report]:
        starts = self.options.starts or default_starts(len(start))
        rng = np.random.default_rng(self.seed)
        found = []
        for attempt in range(starts):
            points = rng.standard_normal(start.shape) / np.sqrt(2 * start.shape[1]) if attempt else start
            found.append(self._descend(self.stages, points, SEARCH, f"Start {attempt + 1} of {starts}"))
        stresses = np.sqrt([max(minimum.value, SEARCH.floor) for minimum in found])
        best = found[int(np.argmax(stresses <= stresses.min() + 1e-7))]  # of equals, the classical start
        points = best.points
        if best.converged and (len(start) <= SMALL or best.value <= SEARCH.floor):
            points = self._descend(self.stages[-1:], points, POLISH, "Polishing").points
        at_best = int((stresses <= stresses.min() * (1 + AT_BEST)).sum())
        report = {
            "converged": best.converged,
            "iterations": best.iterations,
            "starts": starts,
            "starts_at_best": at_best,
        }
        return points, report | {"missing_pairs": self.pairs.missing}

    def _descend(self, stages: list[Objective], start: Floats, goal: Goal, title: str) -> Minimum:
        calls = count(1)

        def reported(objective: Objective, points: Floats) -> tuple[float, Floats]:
            self.pairs.workers.progress(title, next(calls), None)
            return objective(points)

        step = len(start) / (8 if self.pairs.missing else 4)  # SMACOF's, with a margin if pairs are missing
        minimum = Minimum(start, np.inf, 0, False)
        for objective in stages:
            spent = minimum.iterations
            minimum = minimise(partial(reported, objective), minimum.points, step, goal, self.options.max_iter - spent)
            minimum = minimum._replace(iterations=spent + minimum.iterations)
        return minimum
