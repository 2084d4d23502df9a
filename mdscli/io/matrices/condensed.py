"""A matrix whose rows are stored end to end: all of them, or one triangle."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

from numpy.typing import NDArray

from mdscli.errors import DataError
from mdscli.io.frames import sheet_from_array
from mdscli.io.matrices.triangles import stacked_rows
from mdscli.model.arrays import Floats
from mdscli.model.sheet import Sheet


class Shape(NamedTuple):
    columns: Callable[[int, int], range]  # those that a row has, given its number and the number of rows
    is_triangle_with_diagonal: bool = False

    def length(self, row: int, count: int) -> int:
        return len(self.columns(row, count))


SQUARE = Shape(lambda row, count: range(count))
LOWER_AND_DIAGONAL = Shape(lambda row, count: range(row + 1), True)
LOWER = Shape(lambda row, count: range(row))
UPPER_AND_DIAGONAL = Shape(lambda row, count: range(row, count), True)
UPPER = Shape(lambda row, count: range(row + 1, count))
SHAPES = (SQUARE, LOWER_AND_DIAGONAL, LOWER, UPPER_AND_DIAGONAL, UPPER)


def unfolded(values: NDArray[Any], count: int, shape: Shape, budget: int) -> Floats:
    """The count × count matrix, with NaN outside the shape. It is on disk if it outgrows the budget."""
    if shape is SQUARE:
        return values.reshape(count, count)
    columns = [shape.columns(row, count) for row in range(count)]
    ends = accumulate(map(len, columns))
    rows = ((each.start, values[end - len(each) : end]) for each, end in zip(columns, ends, strict=True))
    return stacked_rows(rows, count, values, budget)


def sheet_from_condensed(values: NDArray[Any], source: str, budget: int) -> Sheet:
    """From the n (n − 1) / 2 distances that scipy's `pdist` gives: the upper triangle, row by row."""
    count = (1 + math.isqrt(1 + 8 * len(values))) // 2
    if math.comb(count, 2) != len(values) or count < 2:
        raise DataError(
            f"{source} has the shape {values.shape}, where rows and columns are needed, "
            "or the n (n − 1) / 2 distances of a condensed matrix"
        )
    sheet = sheet_from_array(unfolded(values, count, UPPER, budget), source)
    return replace(sheet, kind="matrix", features=range(count))
