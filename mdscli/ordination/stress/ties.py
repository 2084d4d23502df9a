"""The order of the distances, in which those that are equal but for rounding tie."""

import numpy as np

from mdscli.model.arrays import Floats, Ints, Mask

DOUBLE_ROUNDING = 1e-11  # of a distance; generous, since subtracting close features magnifies rounding
SINGLE_ROUNDING = 5e-7  # the same for a tool that worked in single precision
_HARDLY_ANY = 1e-3  # if fewer of the distances repeat, no split tie is worth looking for
_ZERO_ROUNDING = 1e-15  # of the median distance


class Ranking:
    """Pairs in the order of their distances. A tie is a run of equal distances, or a distance by itself.

    `distances` has a value for each pair. Only the pairs that are `known` have a rank.
    """

    def __init__(self, distances: Floats, known: Mask) -> None:
        self.distances, self.known = distances, known
        self.order = np.flatnonzero(known)[np.argsort(distances[known])]
        self.sorted = distances[self.order]
        self.tie_starts = tie_starts(self.sorted)


def tie_starts(values: Floats) -> Ints:
    """Where each tie begins among rising `values`."""
    gaps, upper = np.diff(values), values[1:]
    rises = gaps > DOUBLE_ROUNDING * upper + _ZERO_ROUNDING * values[len(values) // 2]
    starts = _starts(rises)
    if len(starts) > (1 - _HARDLY_ANY) * len(values):
        return starts
    return _starts(rises & ~_within_single_precision_ties(values, gaps, rises))


def _within_single_precision_ties(values: Floats, gaps: Floats, rises: Mask) -> Mask:
    """Which gaps lie inside a tie that single precision has split, as 1 into 0.99999994 and 1.0000001.

    Among millions of distances, true gaps are this small too. A split tie differs in that its values repeat, and in
    that it is narrow from end to end.
    """
    starts = _starts(gaps > SINGLE_ROUNDING * values[1:])
    sizes = np.diff(starts, append=len(values))
    highest = values[starts + sizes - 1]
    is_narrow = highest - values[starts] <= 2 * SINGLE_ROUNDING * highest
    distinct = np.add.reduceat(np.append(True, rises), starts, dtype=int)
    within = np.repeat(is_narrow & (sizes >= 2 * distinct), sizes)
    within[starts] = False
    return within[1:]


def _starts(rises: Mask) -> Ints:
    return np.flatnonzero(np.append(True, rises))
