"""--where: keeping only some rows, before anything is learnt from them."""

import math
import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from mdscli.errors import DataError, UsageError, listed, quoted
from mdscli.memory import GrowingArray, release
from mdscli.model.arrays import Floats, Ints, Mask, spans
from mdscli.model.column import Column, text_keys
from mdscli.model.datasets import Matrix, Table
from mdscli.model.log import Log
from mdscli.options.joining import Condition

Data = TypeVar("Data", bound=Table | Matrix)

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CELLS_AT_ONCE = 1 << 19


def selected(dataset: Data, conditions: Sequence[Condition], budget: int, log: Log) -> Data:
    """The rows that meet every condition. A matrix that outgrows `budget` goes to disk."""
    if not conditions:
        return dataset
    keep = np.logical_and.reduce([_meets(dataset.column(each.column, "--where"), each) for each in conditions])
    rows, wanted = np.flatnonzero(keep), " and ".join(map(str, conditions))
    if not rows.size:
        raise DataError(f"--where: no row of {dataset.sheet.source} has {wanted}")
    log.summary["where"] = f"{wanted}: {len(rows):,} of {len(keep):,} rows"
    return taken(dataset, rows, budget)


def taken(dataset: Data, rows: Ints, budget: int) -> Data:
    """Those rows, in that order."""
    part = replace(dataset, sheet=dataset.sheet.take(rows), rows=dataset.rows.take(rows))
    if isinstance(part, Table):
        categories = {name: [cells[row] for row in rows] for name, cells in part.categories.items()}
        return replace(part, values=part.values[rows], categories=categories)
    weights = None if part.weights is None else _submatrix(part.weights, rows, budget)
    return replace(part, values=_submatrix(part.values, rows, budget), weights=weights)


def _meets(column: Column, condition: Condition) -> Mask:
    if condition.comparison in _ORDERINGS:
        return _is_in_range(column, condition)
    # A value may hold a comma itself.
    is_one_value = "," in condition.value and condition.value in column.levels.labels
    values = [condition.value] if is_one_value else [value.strip() for value in condition.value.split(",")]
    matches = [_equals(column, value) for value in values]
    for value, match in zip(values, matches, strict=True):
        if (
            not match.any() and value.lower() not in column.missing_words
        ):  # a slip, which would keep the wrong rows in silence
            raise DataError(
                f"--where: no row has {quoted(value)} in {quoted(column.name)}. "
                f"Its values: {listed(column.levels.labels, 12)}"
            )
    found: Mask = np.logical_or.reduce(matches)
    return found if condition.comparison == "=" else ~found


def _equals(column: Column, value: str) -> Mask:
    """As text or, failing that, as a number: 5 finds 5.0."""
    if value.lower() in column.missing_words:
        return column.missing
    key, matches = text_keys([value])[0], np.zeros(len(column), bool)
    if column.parsed is None and key in column.levels.labels:
        matches = column.levels.codes == column.levels.labels.index(key)
    elif column.numbers is not None:
        matches = column.numbers == _number(value)
    return matches


def _is_in_range(column: Column, condition: Condition) -> Mask:
    """A missing value is in no range."""
    limit = _number(condition.value)
    if math.isnan(limit):
        raise UsageError(f"--where {condition}: {condition.comparison} takes a number")
    if column.numbers is None:
        words = [label for label in column.levels.labels if math.isnan(_number(label))]
        raise DataError(f"--where {condition} needs numbers, but {quoted(column.name)} holds {listed(words, 3)}")
    in_range: Mask = _ORDERINGS[condition.comparison](column.numbers, limit)
    return in_range


def _number(text: str) -> float:
    numbers = Column("", [text]).numbers
    return math.nan if numbers is None else float(numbers[0])


def _submatrix(square: Floats, rows: Ints, budget: int) -> Floats:
    part = GrowingArray(len(rows), budget, len(rows))
    for some in spans(len(rows), max(1, _CELLS_AT_ONCE // len(square))):
        part.append(square[rows[some]][:, rows])
        release(square)
    return part.finish()
