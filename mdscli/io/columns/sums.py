"""Whether one line of numbers sums up others. A line is a row or, of a transposed array, a column."""

import numpy as np

from mdscli.io.columns.vocabulary import Named
from mdscli.io.text.cells import is_whole
from mdscli.model.arrays import Floats

NAMED_TOLERANCE = 0.01  # its parts may have been rounded
TOLERANCE = 0.002  # where nothing but the numbers speaks for a total
FEWEST_PARTS = 3
# Values that must add up by more than chance, times the parts of each: 3 of 3 parts will do, or 2 of 5.
FEWEST_TERMS = 9


def sizes_of(lines: Floats) -> Floats:
    """Each line's sum, without its missing values."""
    sizes = lines @ np.ones(lines.shape[1])
    holed = np.flatnonzero(np.isnan(sizes))
    sizes[holed] = np.nansum(lines[holed], axis=1)
    return sizes


def is_sum_of_neighbours(lines: Floats, sizes: Floats, line: int, is_named: bool, fewest_telling: int = 2) -> bool:
    """Whether a line is the sum of a run just before it, of one just after it, or of all the others.

    The sizes give the only run on each side that could add up, so only three sums are ever checked.
    """
    tolerance = NAMED_TOLERANCE if is_named else TOLERANCE
    before, after = np.arange(line)[::-1], np.arange(line + 1, len(lines))
    runs = [side[: np.abs(np.cumsum(sizes[side]) - sizes[line]).argmin() + 1] for side in (before, after) if side.size]
    for run in (*runs, np.concatenate([before, after])):
        if len(run) < 2 or not np.isclose(sizes[run].sum(), sizes[line], rtol=10 * tolerance):
            continue
        present = ~np.isnan(lines[line])
        claimed, parts = lines[line, present], np.nan_to_num(lines[run][:, present])
        is_exact = not is_named and is_whole(parts)
        matches = np.abs(parts.sum(axis=0) - claimed) <= (0 if is_exact else tolerance * np.abs(parts).sum(axis=0))
        # A sum that one part makes up alone would also fit a mere copy of that part.
        telling = (np.abs(parts).sum(axis=0) > 1.05 * np.abs(parts).max(axis=0)).sum()
        if is_named and telling and matches.mean() >= 0.9:
            return True
        is_telling = len(run) >= FEWEST_PARTS and telling >= fewest_telling and telling * len(run) >= FEWEST_TERMS
        if is_telling and matches.all():
            return True
    return False


def towers_over(name: str, claimed: Floats, parts: Floats) -> bool:
    """As a total does when some of its parts are not in the table."""
    is_larger = (claimed > np.fmax.reduce(parts))[~np.isnan(claimed)]
    return Named.TOTAL.fits(name) and len(parts) > FEWEST_PARTS + 1 and is_larger.size > 1 and bool(is_larger.all())


def is_summary(name: str, claimed: Floats, parts: Floats) -> bool:
    """Whether most values are what their row's name says: the parts' sum, mean, median, deviation or number."""
    import pandas as pd

    present = ~np.isnan(claimed) & (claimed != 0)
    if len(parts) < 2 or not present.any():
        return False
    claimed, frame = claimed[present], pd.DataFrame(parts[:, present])
    spread = frame.std().to_numpy()

    def mostly(expected: "pd.Series[float]", slack: Floats | float = 0) -> bool:
        close = np.abs(claimed - expected) <= NAMED_TOLERANCE * expected.abs() + slack
        return bool(2 * close.sum() > len(close))

    rounding = 0.06 * spread  # it also covers the two ways to compute a deviation, from ten rows on
    return (
        (Named.TOTAL.fits(name) and mostly(frame.sum()))
        or (Named.MEAN.fits(name) and mostly(frame.mean(), rounding))
        or (Named.MEDIAN.fits(name) and mostly(frame.median(), rounding))
        or (Named.DEVIATION.fits(name) and (mostly(frame.std(), rounding) or mostly(frame.std(ddof=0), rounding)))
        or (Named.COUNT.fits(name) and mostly(frame.count()))
    )
