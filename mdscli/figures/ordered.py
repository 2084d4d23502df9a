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
_TIME_STEP = re.compile(rf"({_TIME_UNIT.pattern})[ _]?(-?\d+(?:\.\d+)?)", re.IGNORECASE)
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


def _time_steps_of(column: Column) -> Floats | None:
    """The numbers in `day1`, `day2` and the like, NaN where missing. None for any other text."""
    labels, codes = column.levels
    if not labels or not all(map(_TIME_STEP.fullmatch, labels)):
        return None
    units, numbers = zip(*(_TIME_STEP.findall(label)[0] for label in labels), strict=True)
    if len({unit.lower() for unit in units}) > 1:
        return None
    return np.array([*numbers, "nan"], float)[codes]


def values_of(column: Column) -> Floats | None:
    """The column as numbers to sort by, if it has an order."""
    values = column.numbers
    if values is None:
        values = dates_of(column)
    return _time_steps_of(column) if values is None else values


def is_named_like_time(column: Column) -> bool:
    return _TIME_UNIT.match(column.name) is not None


def natural_order(label: str) -> list[str]:
    """A sort key that puts site2 before site10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", label.casefold())]


def number_ticks(low: float, high: float, most: int = _MOST_TICKS) -> Ticks:
    """The multiples of 1, 2 or 5 times a power of ten that lie between the two."""
    if low == high:
        return [(low, f"{low:g}")]
    least_step = (high - low) / most
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= least_step)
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
