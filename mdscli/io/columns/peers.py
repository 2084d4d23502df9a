"""Whole numbers that have their like in another column are probably measurements, whatever pattern they show."""

from collections.abc import Iterator

import numpy as np

from mdscli.io.columns.patterns import HEAD, follows_a_design
from mdscli.io.text.cells import is_whole
from mdscli.model.arrays import Floats
from mdscli.model.sheet import Sheet

COLUMNS_TO_COMPARE = 15
SIZE_RATIO = 20  # numbers within this factor are of about one size
SHARED_RANGE = 0.7  # of the range that two columns cover between them


def has_peer_in_size(sheet: Sheet, column: int) -> bool:
    """Whether another column holds varied whole numbers of about the same size, as eastings beside northings do."""
    size = np.nanmax(np.abs(sheet.head(HEAD).column(column)), initial=0)
    varied = (other for other in _whole_columns(sheet, column) if 2 * len(set(other)) > len(other))
    return any(SIZE_RATIO * np.nanmax(np.abs(other)) > size for other in varied)


def has_peer_in_range(sheet: Sheet, column: int) -> bool:
    """Whether another column holds whole numbers over much the same range, as ratings and scores do."""
    values = sheet.column(column)
    low, high = np.nanmin(values), np.nanmax(values)
    others = (other[~np.isnan(other)] for other in _whole_columns(sheet, column))
    ranges = ((other.min(), other.max()) for other in others if not follows_a_design(other))
    return any(
        min(high, top) - max(low, bottom) >= SHARED_RANGE * (max(high, top) - min(low, bottom))
        for bottom, top in ranges
    )


def is_one_of_several_rankings(sheet: Sheet, column: int) -> bool:
    """Whether two more columns hold these same different numbers, each in another order."""
    values = sheet.head(HEAD).column(column)
    ranks = np.unique(values)
    orders = {other.tobytes() for other in _whole_columns(sheet, column) if np.array_equal(np.sort(other), ranks)}
    return len(ranks) == len(values) and len(orders - {values.tobytes()}) > 1


def _whole_columns(sheet: Sheet, without: int) -> Iterator[Floats]:
    head = sheet.head(HEAD)
    others = (head.column(column) for column in range(min(sheet.width, COLUMNS_TO_COMPARE)) if column != without)
    return filter(is_whole, others)
