"""How well two maps agree once they are shifted, rotated, reflected and scaled onto each other."""

import numpy as np

from mdscli.model.arrays import Floats, Ints
from mdscli.stats.models import centred
from mdscli.stats.permutations import Advance, Runner, Statistic
from mdscli.stats.schemes import Scheme


def procrustes(first: Floats, second: Floats, scheme: Scheme, runner: Runner) -> tuple[float, float]:
    """m², from 0 for the same shape to 1, and its p, as vegan's protest (Jackson 1995).

    For centred maps X and Y with a sum of squares of 1, m² = 1 − r², where r is the sum of the singular values of XᵀY.
    The maps have the same rows, and any numbers of axes.
    """
    fixed, moved = _normalised(first), _normalised(second)

    def correlations(orders: Ints, advance: Advance) -> Floats:
        products = fixed.T @ moved.take(orders, axis=0)
        return np.asarray(np.linalg.svd(products, compute_uv=False).sum(axis=1, keepdims=True))

    statistic = Statistic(correlations, moved.nbytes)
    observed = statistic.observed(len(moved))
    p = runner.p_values(observed, statistic, scheme)
    return max(0.0, 1 - float(observed[0]) ** 2), float(p[0])


def _normalised(points: Floats) -> Floats:
    deviations = centred(points)
    return np.asarray(deviations / np.linalg.norm(deviations))
