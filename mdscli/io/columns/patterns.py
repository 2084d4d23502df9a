"""Patterns in a column's values that measurements do not show."""

import math
from collections.abc import Sequence

import numpy as np

from mdscli.io.text.cells import is_whole
from mdscli.model.arrays import Floats

NEARLY_ALL = 0.9
RARE = 1e-3  # a pattern that chance would give less often than this is no accident
HEAD = 1000  # most columns fail a test in their first rows, which spares a pass over them all
LONG_HEAD = 20_000  # enough rows to tell whether values repeat
FEWEST_RISING = 6  # shuffled, so many values rise once in 720 times
FEWEST_IN_DESIGN = 12
RUNS_PER_EXCEPTION = 8  # a design may have lost a row here and there
MOST_LONE_ROWS = 0.25  # the share of groups that may have only one
CODE_DIGITS = 5
LARGEST_CODE = 1e20
MOST_RATING = 10
MOST_CLASSES = 20
ROWS_PER_CLASS = 5


def hardly_repeats(values: Sequence[object] | Floats) -> bool:
    sample = values[:LONG_HEAD]
    return len(set(sample)) >= NEARLY_ALL * len(sample)


def counts_rows(values: Floats) -> bool:
    """1, 2, 3, ... A run that starts elsewhere needs to be longer to be no accident."""
    if len(values) < 3 or values[1] - values[0] != 1 or not (values[0] in (0, 1) or len(values) > 4):
        return False
    return is_whole(values[:1]) and bool((np.diff(values) == 1).all())


def _never_falls(values: Floats) -> bool:
    return all((np.diff(part) >= 0).all() for part in (values[:HEAD], values))


def rises(values: Floats) -> bool:
    return len(values) >= FEWEST_RISING and _never_falls(values) and bool(np.diff(values).all())


def counts_upwards(values: Floats) -> bool:
    """Never falling, and mostly by steps of one where they rise: 1 1 2 3 3 4 7."""
    if len(values) < 3 or not _never_falls(values):
        return False
    steps = np.diff(values)
    return bool(2 * (steps == 1).sum() > np.count_nonzero(steps))


def counts_with_gaps(values: Floats) -> bool:
    """1, 2, 3, 5, 6, 9, ...: what is left of a count when rows have been deleted."""
    return rises(values) and counts_upwards(values)


def numbers_its_groups(values: Floats) -> bool:
    """1 1 1 2 2 3 3 3 3 ..., to more groups than a rating that the table was sorted by would have levels."""
    return bool(values[0] == 1 and values[-1] > MOST_RATING and _never_falls(values) and np.diff(values).max() == 1)


def stands_in_blocks(values: Floats) -> bool:
    """Equal values stand together, as a group's rows do: 1 1 1 2 2 3 3 or, given more groups, 412 412 77 77 77 530."""
    head = values[:HEAD]
    steps, sizes = np.diff(head), np.unique(head, return_counts=True)[1]
    if len(values) < FEWEST_IN_DESIGN or 1 + np.count_nonzero(steps) > len(sizes) or head.min() == 0:
        return False
    if (steps <= 0).all():
        return False  # a measurement, with the largest first
    are_many_groups = len(sizes) >= FEWEST_RISING and (sizes == 1).mean() <= MOST_LONE_ROWS
    return bool(are_many_groups or (values[0] == 1 and counts_upwards(values)))


def avoids_repeats(values: Floats) -> bool:
    """All different, in a range so narrow that measured whole numbers would have met: the birthday problem."""
    if len(np.unique(values[:HEAD])) < len(values[:HEAD]) or len(np.unique(values)) < len(values):
        return False
    log_chance = np.log1p(-np.arange(len(values)) / (np.ptp(values) + 1)).sum()
    return bool(log_chance < math.log(RARE))


def are_long_codes(values: Floats) -> bool:
    """Different numbers that all have the same many digits, as student numbers do, and are not rounded."""
    digits = len(str(int(values[0]))) if values[0] < LARGEST_CODE else 0
    if digits < CODE_DIGITS or len(values) < FEWEST_RISING or not hardly_repeats(values):
        return False
    return bool(10.0 ** (digits - 1) <= values.min() and values.max() < 10.0**digits and (values % 10).any())


def is_balanced(values: Floats) -> bool:
    """Every level occurs equally often, and more than once."""
    each = np.count_nonzero(values == values[0])
    if each in (1, len(values)) or len(values) % each:
        return False
    return bool((np.unique(values, return_counts=True)[1] == each).all())


def follows_a_design(values: Floats) -> bool:
    """Levels that take turns, as in 1 1 7 7 14 14 1 1 ..., or that are balanced beyond chance in any order."""
    if len(values) < FEWEST_IN_DESIGN:
        return False
    if is_balanced(values) and _log_chance_of_balance(len(values), len(np.unique(values))) < math.log(RARE):
        return True
    if _runs_and_exceptions(values[:HEAD])[1] > HEAD // RUNS_PER_EXCEPTION:
        return False
    counts = np.unique(values, return_counts=True)[1]
    runs, exceptions = _runs_and_exceptions(values)
    # Two levels cannot help taking turns, so they are allowed fewer exceptions.
    allowed = runs // (RUNS_PER_EXCEPTION * (3 if len(counts) == 2 else 1))
    return bool(len(counts) > 1 and np.median(counts) > 1 and exceptions <= allowed)


def _runs_and_exceptions(values: Floats) -> tuple[int, int]:
    """The runs of equal values, and how many have an odd length, or neither start over nor have the next level."""
    import pandas as pd

    levels = pd.factorize(values)[0]  # numbered in the order in which they first appear
    starts = np.flatnonzero(np.diff(levels, prepend=-1))
    lengths, turns = np.diff(starts, append=len(levels)), levels[starts]
    odd_lengths = len(lengths) - np.bincount(lengths).max()
    out_of_turn = ((np.diff(turns) != 1) & (turns[1:] != 0)).sum()
    return len(starts), int(odd_lengths + out_of_turn)


def _log_chance_of_balance(rows: int, levels: int) -> float:
    """That equally likely levels all come up equally often: the multinomial n! / ((n/k)!^k · k^n)."""
    return math.lgamma(rows + 1) - levels * math.lgamma(rows / levels + 1) - rows * math.log(levels)


def looks_like_classes(values: Floats) -> bool:
    """A few whole numbers, each often repeated. Over ten of them must also be small, or they are a measurement."""
    for part in (values[:HEAD], values):
        levels = np.unique(part[~np.isnan(part)])
        if len(levels) > min(MOST_CLASSES, len(values) // ROWS_PER_CLASS) or (levels % 1).any():
            return False
    return len(levels) > 1 and bool(len(levels) <= MOST_RATING or levels[0] <= MOST_CLASSES)
