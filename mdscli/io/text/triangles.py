"""Rows whose lengths step by one, as half a matrix has them."""

from collections.abc import Iterable

import numpy as np

from mdscli.errors import DataError, counted
from mdscli.io.text.body import Block
from mdscli.io.text.layout import Layout
from mdscli.memory import GrowingArray, release
from mdscli.model.arrays import Floats, spans

ROWS_AT_ONCE = 64
BUDGET_SHARE = 1 / 3  # for each of the values, their padded rows, and the square that is made of those


def padded_triangle(blocks: Iterable[Block], layout: Layout, budget: float) -> Floats:
    """The rows, filled up with NaN. How wide they get is known only at the end, so they are first kept end to end."""
    end_to_end = GrowingArray(1, BUDGET_SHARE * budget)
    lengths: list[int] = []
    lines: list[int] = []
    for block in blocks:
        assert block.lengths is not None
        end_to_end.append(block.numbers[np.arange(block.numbers.shape[1]) < block.lengths[:, None]][:, None])
        lengths += block.lengths.tolist()
        lines += block.lines.tolist()
    _require_steps(lengths, lines, layout.source)

    values, starts = end_to_end.finish()[:, 0], np.cumsum([0, *lengths])
    width = max(*lengths, len(layout.names or ()))
    padded = GrowingArray(width, BUDGET_SHARE * budget, len(lengths))
    for rows in spans(len(lengths), ROWS_AT_ONCE):
        strip = np.full((rows.stop - rows.start, width), np.nan)
        strip[np.arange(width) < np.array(lengths[rows])[:, None]] = values[starts[rows.start] : starts[rows.stop]]
        padded.append(strip)
        release(values)
    return padded.finish()


def _require_steps(lengths: list[int], lines: list[int], source: str) -> None:
    step = 1 if lengths[-1] > lengths[0] else -1
    for row, length in enumerate(lengths):
        if length != (expected := lengths[0] + step * row):
            raise DataError(
                f"{source}, line {lines[row]} has {counted(length, 'field')} where the triangle has {expected:,}"
            )
