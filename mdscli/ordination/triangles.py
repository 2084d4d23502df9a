"""How far a matrix is from obeying the triangle inequality."""

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.model.report import Estimate

_EXACT_UP_TO = 200  # rows
_GROUPS, _GROUP_SIZE = 200, 24  # the sample: all triples within each of these random groups
_ROUNDING = 1e-9


def triangle_violations(distances: Distances, seed: int) -> Estimate:
    """The share of complete triples in which one side is longer than the other two."""
    count, rng = distances.shape[0], np.random.default_rng(seed)
    sampled = count > _EXACT_UP_TO
    groups = [np.arange(count)]
    if sampled:
        groups = [np.sort(rng.choice(count, _GROUP_SIZE, replace=False)) for _ in range(_GROUPS)]
    places = np.arange(len(groups[0]))
    first, second, third = np.nonzero((places[:, None, None] < places[:, None]) & (places[:, None] < places))
    broken = complete = 0
    for group in groups:
        square = distances.block(group, group)
        sides = np.array([square[first, second], square[first, third], square[second, third]])
        perimeters = sides.sum(axis=0)
        broken += int((2 * sides.max(axis=0) > perimeters * (1 + _ROUNDING)).sum())
        complete += int((~np.isnan(perimeters)).sum())
    return Estimate(broken / max(complete, 1), sampled)
