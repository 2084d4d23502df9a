"""How far rows lie from the centre of their group (Anderson 2006), as vegan's betadisper measures it.

An analysis of variance of these distances tests whether the groups differ in spread.
"""

import numpy as np

from mdscli.model.arrays import Floats, Ints
from mdscli.stats.sums import Variation

_MOST_STEPS = 2000
_CONVERGED = 1e-10  # of the group's spread


def to_centroids(variation: Variation, groups: Ints) -> Floats:
    return _roots(variation.squares_to_centroids(groups))


def to_medians(real: Floats, imaginary: Floats, groups: Ints) -> Floats:
    """From `Variation.axes`. Each set of axes has its own spatial median, and the imaginary part is subtracted."""
    squares = np.zeros(len(groups))
    for group in range(groups.max() + 1):
        rows = groups == group
        for sign, points in ((1, real[rows]), (-1, imaginary[rows])):
            squares[rows] += sign * np.square(points - spatial_median(points)).sum(axis=1)
    return _roots(squares)


def _roots(squares: Floats) -> Floats:
    """A square that non-Euclidean distances make negative counts as 0."""
    return np.sqrt(np.maximum(squares, 0))


def spatial_median(points: Floats) -> Floats:
    """The point with the least sum of distances to these: Weiszfeld's iteration, as Vardi and Zhang (2000) mend it."""
    median: Floats = np.median(points, axis=0)
    tiny = _CONVERGED * np.abs(points - median).max(initial=0)
    for _ in range(_MOST_STEPS):
        offsets = points - median
        lengths = np.linalg.norm(offsets, axis=1)
        apart = lengths > tiny
        weights = np.divide(1, lengths, out=np.zeros(len(points)), where=apart)
        pull = weights @ offsets
        # Each point that the estimate sits on holds it back with a force of 1.
        strength, hold = np.linalg.norm(pull), np.count_nonzero(~apart)
        if strength <= hold:
            break
        step = (1 - hold / strength) * pull / weights.sum()
        median = median + step
        if np.linalg.norm(step) <= tiny:
            break
    return median
