"""Values that have an order: numbers, dates and numbered days. And round values to mark along them."""

import math
import re

import numpy as np

from mdscli.model.arrays import Floats
from mdscli.model.column import Column

Ticks = list[tuple[float, str]]

_DATE = re.compile(r"\d{4}-\d\d|(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([ T]\d\d?:\d\d.*)?")
_DAY_AND_MONTH = ("%d-%m-%Y", "%m-%d-%Y")
_TIME_UNIT = re.compile("day|week|month|year|hour|time|visit", re.IGNORECASE)
_STEP = re.compile(r"(\D*?)[ _]?(\d+(?:\.\d+)?)(\D*)")
_MOST_TICKS = 6


def dates_of(column: Column) -> Floats | None:
    """Seconds since 1970, NaN where missing. None unless all are dates, with no doubt which part is the day."""
    if column.written is None:
        return None
    labels, codes = column.levels
    if not labels or not all(map(_DATE.fullmatch, labels)):
        return None
    import pandas as pd

    texts = [re.sub(r"[/.](?=\d+[/.]|\d{4}\b)|/", "-", label) for label in labels]
    readings = [pd.to_datetime(texts, format=form, errors="coerce", utc=True) for form in ("ISO8601", *_DAY_AND_MONTH)]
    whole = [dates for dates in readings if not dates.hasnans]
    if not whole or not whole[0].equals(whole[-1]):
        return None
    seconds = (whole[0] - pd.Timestamp(0, tz="UTC")).total_seconds()
    return np.append(seconds, np.nan)[codes]


def steps_of(column: Column) -> Floats | None:
    """The numbers in labels that differ in nothing else, such as T1 and T2; NaN where missing."""
    labels, codes = column.levels
    if not labels or not all(map(_STEP.fullmatch, labels)):
        return None
    parts = [_STEP.findall(label.lower())[0] for label in labels]
    if len({(before, after) for before, _, after in parts}) > 1:
        return None
    return np.array([*(number for _, number, _ in parts), "nan"], float)[codes]


def values_of(column: Column) -> Floats | None:
    """The column as numbers, if it plainly has an order: day1 and day2 have one, but site1 and site2 have none."""
    values = column.numbers
    if values is None:
        values = dates_of(column)
    if values is None and all(map(_TIME_UNIT.search, column.levels.labels)):
        values = steps_of(column)
    return values


def is_named_like_time(column: Column) -> bool:
    return _TIME_UNIT.match(column.name) is not None


def natural_order(label: str) -> list[str]:
    """A sort key that puts site2 before site10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", label.casefold())]


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20, ... that is so large, or likewise for fractions."""
    power = 10.0 ** math.floor(math.log10(least))
    return next((multiple * power for multiple in (1, 2, 5) if multiple * power >= least), 10 * power)


def number_ticks(low: float, high: float, most: int = _MOST_TICKS) -> Ticks:
    """Round numbers between the two, and their labels."""
    if low == high:
        return [(low, f"{low:g}")]
    step = round_step((high - low) / most)
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(multiple * step, f"{multiple * step:.10g}".replace("-", "−")) for multiple in multiples]


def date_ticks(low: float, high: float) -> Ticks:
    """The starts of years, months, days or minutes between two times, in the largest unit that has three."""
    ends = np.array([low, high]).astype("datetime64[s]")
    starts = ends[:1].astype("datetime64[D]")
    for unit in "YMDm":
        first, last = ends.astype(f"datetime64[{unit}]")
        within = np.arange(first if first == ends[0] else first + 1, last + 1)
        if len(within) >= 3:
            starts = within[:: math.ceil(len(within) / _MOST_TICKS)]
            break
    seconds = starts.astype("datetime64[s]").astype(float)
    return [(second, str(start).replace("T", " ")) for second, start in zip(seconds.tolist(), starts, strict=True)]
