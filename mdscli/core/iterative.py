"""Stress and non-metric MDS: one optimiser, from a classical start and then from random ones."""

from functools import partial

import numpy as np

from mdscli.core.blocks import Distances, Stored, whole
from mdscli.core.centred import Centred
from mdscli.core.disparities import Ranking, Secondary, disparities_for
from mdscli.core.eigen import ROUNDING
from mdscli.core.fit import Fit, padded
from mdscli.core.lbfgs import Minimum, Objective, minimise
from mdscli.core.objective import OrdinalStress, Pairs
from mdscli.core.quality import stress_one
from mdscli.errors import PairError
from mdscli.memory import require_memory
from mdscli.model import Floats, Report
from mdscli.settings import Settings
from mdscli.workers import Workers

BYTES_A_PAIR = {"stress": 18, "nonmetric": 100}
SEARCH, POLISH = (1e-5, 1e-10)  # by how little stress may still fall: for each start, and for the best of a small map
PERFECT = 1e-14  # squared stress at which there is nothing left to gain
AT_BEST = 1e-3  # starts whose stress is within this share of the least count as reaching it
ROUGH_LEVELS = 2048
_SMALL = 500  # rows


def default_starts(count: int) -> int:
    return 20 if count <= 200 else 6 if count <= _SMALL else 2 if count <= 1000 else 1


def require_room(count: int, method: str, budget: int) -> None:
    what = f"--method {method} on {count:,} rows"
    require_memory(BYTES_A_PAIR[method] * count**2 / 2, budget, what, "Use --landmarks 1000, or raise --memory.")


def iterative(distances: Distances, settings: Settings, workers: Workers) -> Fit:
    count = distances.shape[0]
    k, starts = min(settings.k, count - 1), settings.starts or default_starts(count)
    require_room(count, settings.method, workers.memory)
    pairs = Pairs(distances, workers)
    start, dominance = _classical_start(distances, pairs, k, workers)
    report: Report = {
        "converged": True,
        "starts": starts,
        "starts_at_best": starts,
        "iterations": 0,
        "missing_pairs": pairs.missing_pairs,
    }
    if not pairs.unit:
        return Fit(np.zeros((count, 0)), report | {"stress": 0.0}, "stress", {"points": np.zeros((count, 0))})

    ranking = Ranking(pairs.marked(pairs.distances)) if settings.method == "nonmetric" else None
    stages: list[Objective] = [partial(pairs.stress, targets=pairs.distances)]
    if ranking:
        stages = [ordinal := OrdinalStress(pairs, disparities_for(ranking, settings.ties))]
        rough = Secondary(ranking, ROUGH_LEVELS)
        if ranking.rises.sum() > ROUGH_LEVELS:
            # Pooled distances give nearly the same minimum for a fraction of the work. The exact stage ends it.
            stages.insert(0, OrdinalStress(pairs, rough))

    rng = np.random.default_rng(settings.seed)
    descend = partial(_descend, pairs=pairs, most=settings.max_iter)
    found = []
    for attempt in range(starts):
        first = start if attempt == 0 else rng.standard_normal((count, k)) / np.sqrt(2 * k)
        found.append(descend(stages, first, SEARCH, f"Start {attempt + 1} of {starts}"))
    stresses = np.sqrt([minimum.value / pairs.size for minimum in found])
    best = found[int(np.argmax(stresses <= stresses.min() + 1e-7))]  # of equals, the classical start
    if count <= _SMALL and best.converged:
        polished = descend(stages[-1:], best.points, POLISH, "Polishing")
        best = best._replace(points=polished.points, iterations=best.iterations + polished.iterations)

    fitted = pairs.fitted(best.points, np.empty(len(pairs.distances)))
    targets = ordinal.targets(best.points) if ranking else pairs.distances
    stress = stress_one(pairs.masked(fitted), targets)
    at_best = int((stresses <= stresses.min() * (1 + AT_BEST) + 1e-5).sum())
    report |= {"converged": best.converged, "starts_at_best": at_best, "iterations": best.iterations, "stress": stress}
    warnings = (
        []
        if best.converged
        else [f"the fit had not converged after {settings.max_iter:,} iterations; raise --max-iter"]
    )
    points = best.points * pairs.unit
    arrays = {"points": points}
    if ranking:
        arrays |= {"distances": rough.distances * pairs.unit, "disparities": rough.by_level(fitted) * pairs.unit}
        if stress < 1e-3 and _collapsed(fitted, pairs):
            warnings.append(
                "the map is degenerate: stress is near zero because groups of points have collapsed. "
                "Fit the groups separately, or use --method stress"
            )
    return Fit(points, report, "stress", arrays, warnings, partial(pairs.tile, targets), dominance)


def _descend(stages: list[Objective], start: Floats, tolerance: float, title: str, pairs: Pairs, most: int) -> Minimum:
    minimum, done = Minimum(start, np.inf, 0, False), 0

    def reported(objective: Objective, points: Floats) -> tuple[float, Floats]:
        nonlocal done
        done += 1
        pairs.workers.progress(title, done, None)
        return objective(points)

    step = pairs.count / (4 * pairs.size) / (1 + bool(pairs.missing_pairs))  # SMACOF's, if no pair is missing
    for objective in stages:
        spent = minimum.iterations
        minimum = minimise(
            partial(reported, objective), minimum.points, step, tolerance, PERFECT * pairs.size, most - spent
        )
        minimum = minimum._replace(iterations=spent + minimum.iterations)
    return minimum


def _classical_start(distances: Distances, pairs: Pairs, k: int, workers: Workers) -> tuple[Floats, bool]:
    """Also whether a negative eigenvalue outweighs the largest."""
    complete = Stored(_completed(whole(distances, workers))) if pairs.missing_pairs else pairs
    spectrum = Centred(complete, workers.local, keep=False).spectrum(k, 1e-3)
    values = spectrum.values[:k]
    values = values[values > ROUNDING * values[0]]
    start = spectrum.vectors[:, : len(values)] * np.sqrt(values) / (pairs.unit or 1 if pairs.missing_pairs else 1)
    # Rows that start on one spot could never part, nor could an empty axis ever fill.
    start = padded(start, k)
    if pairs.stress(start, pairs.distances)[0] > 100 * PERFECT * pairs.size:
        start += 1e-4 * np.random.default_rng(0).standard_normal(start.shape)
    return start, bool(-spectrum.smallest > spectrum.values[0] and not pairs.missing_pairs)


def _completed(square: Floats) -> Floats:
    """Missing distances guessed, for the start alone: by shortest paths, or by the mean where those take too long."""
    from scipy.sparse import csgraph, csr_array

    missing = np.isnan(square)
    graph = csr_array(np.where(missing, 0, square + 1e-300))  # a distance of 0 is still a link
    groups, group = csgraph.connected_components(graph, directed=False)
    if groups > 1:
        reason = (
            f"missing pairs split the rows into {groups:,} groups: nothing links {{}} to {{}}. Map each group by itself"
        )
        raise PairError(reason, 0, int(np.argmax(group != group[0])))
    guesses = csgraph.shortest_path(graph) if len(square) * graph.nnz < 1e9 else np.nanmean(square)
    return np.where(missing, guesses, square)


def _collapsed(fitted: Floats, pairs: Pairs) -> bool:
    return bool(np.count_nonzero(fitted < 0.05 * pairs.distances) > 0.05 * pairs.size)
