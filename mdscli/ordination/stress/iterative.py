"""The entry point of the methods that minimise stress: stress, nonmetric, interval and sammon."""

from dataclasses import replace

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.errors import counted
from mdscli.memory import require_memory
from mdscli.model.report import Search
from mdscli.options import Fitting
from mdscli.ordination.solution import Caution, Solution
from mdscli.ordination.stress.cautions import cautions_about
from mdscli.ordination.stress.links import require_linked
from mdscli.ordination.stress.pairs import Pairs
from mdscli.ordination.stress.problem import Problem
from mdscli.ordination.stress.rule import StressRule
from mdscli.ordination.stress.search import search
from mdscli.ordination.stress.start import classical_start
from mdscli.ordination.stress.targets import sammon_shortest, sammon_weights
from mdscli.workers import Workers

BYTES_A_PAIR = {"stress": 12, "sammon": 36, "interval": 70, "nonmetric": 100}
_BYTES_FOR_WEIGHTS, _BYTES_FOR_MISSING = 25, 70  # more for each pair


def iterative(distances: Distances, options: Fitting, seed: int, workers: Workers) -> Solution:
    k = min(options.axes, distances.shape[0] - 1)
    pairs = _checked_pairs(distances, options, k, workers)
    if not pairs.scale:  # the rows are all identical
        points, starts = np.zeros((pairs.count, k)), options.starts or 1
        sammon_stress = 0.0 if options.method == "sammon" else None
        return Solution(points, StressRule(points), 0.0, Search(True, 0, starts, starts, pairs.missing, sammon_stress))
    shortest = None
    if options.method == "sammon":
        shortest = sammon_shortest(pairs.distances[pairs.known])
        pairs = replace(pairs, pair_weights=pairs.known * sammon_weights(pairs.distances, pairs.pair_weights, shortest))

    start = classical_start(pairs, k)
    problem = Problem(pairs, options)
    points, how = search(problem, start.points, seed)

    targets, weights = problem.exact.targets(points), pairs.pair_weights
    stress = problem.exact.stress(points, targets)
    cautions = cautions_about(problem, points, stress)
    if not how.converged:
        spent = counted(options.max_iter, "iteration")
        cautions.append(Caution(f"the fit had not converged after {spent}; raise --max-iter"))
    curve = problem.curve(points)
    return Solution(
        points,
        StressRule(points, sammon_shortest=shortest) if curve is None else StressRule(points, *curve),
        stress,
        # With weights of 1/d, Σ w (e − d)² / Σ w d² is Sammon's own measure.
        replace(how, sammon_stress=stress**2) if options.method == "sammon" else how,
        cautions=cautions,
        targets=lambda tile: pairs.block_of(targets, *tile),
        weights=None if weights is None else lambda tile: pairs.block_of(weights, *tile, missing=0),
        inverted=start.inverted,
    )


def _checked_pairs(distances: Distances, options: Fitting, k: int, workers: Workers) -> Pairs:
    """Refuses what will not fit in memory, and what missing pairs leave unsettled."""
    rows, method = distances.shape[0], options.method
    what, fix = f"--method {method} on {rows:,} rows", "Use --landmarks 1000, or raise --memory."
    each = BYTES_A_PAIR[method] + (_BYTES_FOR_WEIGHTS if distances.is_weighted else 0)
    require_memory(each * rows**2 / 2, workers.memory, what, fix)
    pairs = Pairs.fetch(distances, workers)
    if pairs.missing:
        size = each * pairs.layout.size + _BYTES_FOR_MISSING * pairs.size
        require_memory(size, workers.memory, f"{what} with missing pairs", fix)
        require_linked(pairs, k, are_landmarks=options.landmarks == rows)
    return pairs
