"""Whether one line of numbers sums up others. A line is a row or, of a transposed array, a column."""

from typing import Any

import numpy as np

from mdscli.io.columns.vocabulary import Named
from mdscli.io.text.cells import is_whole
from mdscli.model.arrays import Floats

NAMED_TOLERANCE = 0.01  # its parts may have been rounded
TOLERANCE = 0.002  # where nothing but the numbers speaks for a total
SPREAD_TOLERANCE = 0.06  # a printed mean or deviation may be off by this share of the deviation
# Without a name, sums must have so many parts, and so many terms in all, to be more than chance.
FEWEST_PARTS = 3
FEWEST_TERMS = 9


def sizes_of(lines: Floats) -> Floats:
    """Each line's sum, without its missing values."""
    sizes = lines @ np.ones(lines.shape[1])
    holed = np.flatnonzero(np.isnan(sizes))
    sizes[holed] = np.nansum(lines[holed], axis=1)
    return sizes


def is_sum_of_neighbours(lines: Floats, sizes: Floats, line: int, is_named: bool, fewest_sums: int = 2) -> bool:
    """Whether a line is the sum of a run just before it, of one just after it, or of all the others.

    The sizes give the only run on each side that could add up, so no more than three are ever checked.
    """
    candidates = []
    if line > 0:
        candidates.append([slice(line - _run_length(sizes[line - 1 :: -1], sizes[line]), line)])
    if line + 1 < len(lines):
        candidates.append([slice(line + 1, line + 1 + _run_length(sizes[line + 1 :], sizes[line]))])
    pivot = int(np.nan_to_num(np.abs(lines[line])).argmax())  # most candidates fail on one value, which spares a copy
    for runs in (*candidates, [slice(line), slice(line + 1, None)]):
        first_sum = sum(np.nansum(lines[run, pivot]) for run in runs)
        if np.isclose(first_sum, lines[line, pivot], rtol=NAMED_TOLERANCE):
            parts = np.concatenate([lines[run] for run in runs])
            if _adds_up(lines[line], parts, is_named, fewest_sums):
                return True
    return False


def _run_length(sizes: Floats, total: float) -> int:
    return int(np.abs(np.cumsum(sizes) - total).argmin()) + 1


def _adds_up(claimed: Floats, parts: Floats, is_named: bool, fewest_sums: int) -> bool:
    present = ~np.isnan(claimed)
    claimed, parts = claimed[present], np.nan_to_num(parts[:, present])
    errors, magnitudes = np.abs(parts.sum(axis=0) - claimed), np.abs(parts).sum(axis=0)
    # What one part makes up alone is no sum: it would fit a mere copy of that part too.
    sums = int((magnitudes > (1 + 5 * NAMED_TOLERANCE) * np.abs(parts).max(axis=0)).sum())
    if is_named:
        return sums > 0 and bool((errors <= NAMED_TOLERANCE * np.abs(claimed)).mean() >= 0.9)
    if len(parts) < FEWEST_PARTS or sums < fewest_sums or sums * len(parts) < FEWEST_TERMS:
        return False
    return bool((errors <= (0 if is_whole(parts) else TOLERANCE * np.abs(claimed))).all())


def towers_over(name: str, claimed: Floats, parts: Floats) -> bool:
    """As a total does when some of its parts are not in the table."""
    is_larger = (claimed > np.fmax.reduce(parts))[~np.isnan(claimed)]
    return Named.TOTAL.fits(name) and len(parts) > FEWEST_PARTS + 1 and is_larger.size > 1 and bool(is_larger.all())


def is_summary(name: str, claimed: Floats, parts: Floats) -> bool:
    """Whether most values are what their line's name says: the parts' sum, mean, median, deviation or number."""
    import pandas as pd

    present = ~np.isnan(claimed) & (claimed != 0)
    if len(parts) < 2 or not present.any():
        return False
    claimed, frame = claimed[present], pd.DataFrame(parts[:, present])
    rounding = SPREAD_TOLERANCE * frame.std().to_numpy()

    def mostly(expected: "pd.Series[Any]", slack: Floats | float = 0) -> bool:
        is_close = np.abs(claimed - expected) <= NAMED_TOLERANCE * expected.abs() + slack
        return bool(2 * is_close.sum() > len(is_close))

    return (
        (Named.TOTAL.fits(name) and mostly(frame.sum()))
        or (Named.MEAN.fits(name) and mostly(frame.mean(), rounding))
        or (Named.MEDIAN.fits(name) and mostly(frame.median(), rounding))
        or (Named.DEVIATION.fits(name) and (mostly(frame.std(), rounding) or mostly(frame.std(ddof=0), rounding)))
        or (Named.COUNT.fits(name) and mostly(frame.count()))
    )
