"""Columns that sum up others."""

import numpy as np

from mdscli.io.columns.names import numbered_alike
from mdscli.io.columns.sums import FEWEST_PARTS, is_sum_of_neighbours, is_summary, sizes_of
from mdscli.io.columns.vocabulary import Named
from mdscli.model.arrays import Floats

ROWS_TO_JUDGE = 100
LARGEST_COLUMNS = 10
MOST_SUSPECTS = 50
FEWEST_SUMS = 5
LARGEST_EXCESS = 1.5  # beyond this, "total income" is the total of something else


def find_total_columns(values: Floats, names: list[str]) -> list[int]:
    """Those that are named so and add up, and those among the largest that add up exactly."""
    lines = values[:: len(values) // ROWS_TO_JUDGE + 1].T
    sizes, everything = sizes_of(lines), range(len(names))
    # A mean of something, such as "mean temperature" between the least and the greatest, is a measurement.
    means = [place for place in Named.MEAN.among(names, everything) if names[place].isalpha()]
    named = [*Named.TOTAL.among(names, everything), *means][-MOST_SUSPECTS:]
    largest = [place for place in np.argsort(-sizes)[:LARGEST_COLUMNS].tolist() if not numbered_alike(names, place)]
    totals = {
        place for place in {*named, *largest} if is_sum_of_neighbours(lines, sizes, place, place in named, FEWEST_SUMS)
    }
    if unproved := set(named) - totals:
        others = np.delete(lines, sorted({*named, *totals}), axis=0)
        totals |= {place for place in unproved if _sums_up_some(names[place], lines[place], others)}
    return sorted(totals)


def _sums_up_some(name: str, claimed: Floats, others: Floats) -> bool:
    """Its parts may stand anywhere. A total may also count what the table leaves out."""
    if len(others) < 2:
        return False
    sums = np.nansum(others, axis=0)
    holds_all = Named.TOTAL.fits(name) and len(others) >= FEWEST_PARTS and (claimed >= sums).all()
    if holds_all and (name.lower() == "total" or np.median(claimed) <= LARGEST_EXCESS * np.median(sums)):
        return True
    if len(others) < len(claimed):  # a regression on the others then gives its parts equal weights, and the rest none
        weights = np.linalg.lstsq(np.nan_to_num(others).T, np.nan_to_num(claimed))[0]
        others = others[2 * weights > weights.max()]
    return is_summary(name, claimed, others)
