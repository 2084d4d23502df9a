"""Small folds: where each row has few known pairs, a handful of rows can lie mirrored in an otherwise true map.

Another start would only fold somewhere else. So the rows around the folds are shaken, and the rest is kept.
"""

import numpy as np

from mdscli.model.arrays import Floats
from mdscli.ordination.stress.lbfgs import Goal, Minimum
from mdscli.ordination.stress.problem import Problem

_MOST_LINKS = 50  # for the average row; more leave no room for a small fold
_MOST_SHAKES = 60
_STRENGTH = 0.7  # of the root mean square distance
_CONCENTRATED = 20  # misfit is a fold's if the worst row has this many times that of the median row
_FULLY_SHAKEN = 0.3  # of the worst row's misfit; a row with less is shaken in proportion
_QUICK_TOLERANCE = 1e-3


def unfolded(problem: Problem, minimum: Minimum, goal: Goal, rng: np.random.Generator) -> Minimum | None:
    """A lower minimum of the rough loss, if shaking finds one."""
    if not problem.pairs.missing or problem.pairs.links_a_row > _MOST_LINKS:
        return None
    best = latest = minimum
    for _ in range(_MOST_SHAKES):
        misfits = _misfits(problem, latest.points)
        if best.value <= goal.floor or misfits.max() < _CONCENTRATED * np.median(misfits):
            break
        shares = np.minimum(misfits / (_FULLY_SHAKEN * misfits.max()), 1)
        shaken = rng.normal(latest.points, _STRENGTH * problem.pairs.scale * shares[:, None])
        # A worse map is kept too: a fold that has opened has no misfit left, so it stays open.
        latest = problem.descend(problem.rough, shaken, Goal(_QUICK_TOLERANCE, goal.floor), "Unfolding")
        if latest.value < best.value:
            best = latest
    if best is minimum:
        return None
    return problem.descend(problem.rough, best.points, goal, "Unfolding", spent=best.iterations)


def _misfits(problem: Problem, points: Floats) -> Floats:
    """Each row's root mean square residual."""
    pairs = problem.pairs
    weights = pairs.known if pairs.pair_weights is None else pairs.pair_weights
    squares = weights * np.square(pairs.lengths(points) - problem.rough.targets(points))
    return np.asarray(np.sqrt(pairs.row_sums(squares) / pairs.row_sums(weights)))
