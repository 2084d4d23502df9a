"""Half a matrix: which half it is, and where it belongs in the square."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from mdscli.memory import GrowingArray, release
from mdscli.model.arrays import Floats, Mask, spans

# Where the values are. "left" is the upper half with each row pushed to the left, as rows that get shorter leave it.
Half = Literal["lower", "upper", "left"]

SAMPLED_ROWS = 20  # show which half is filled
DIAGONAL_SAMPLE = 100
ROWS_AT_ONCE = 64


def find_half(body: Floats) -> Half | None:
    """`body` is square, or lacks the one row or column that is empty without a diagonal. None if it is no triangle."""
    height, width = body.shape
    if height < 2:
        return None
    rows = np.unique(np.linspace(0, height - 1, min(height, SAMPLED_ROWS)).astype(int))[:, None]
    columns = np.arange(width)
    present = ~np.isnan(body[rows[:, 0]])
    release(body)
    if _fills_only(present, columns <= rows):
        return "lower"
    if _fills_only(present, columns >= rows - max(height - width, 0)):
        return "upper"
    # A square whose last rows were dropped looks much the same as "left", so here every cell must agree.
    longest = int(present[0].sum())
    return "left" if longest >= max(width - 1, 2) and (present == (columns < longest - rows)).all() else None


def _fills_only(present: Mask, half: Mask) -> bool:
    """There is nothing outside that half, and at least every other cell within it."""
    return bool((~half).any() and not present[~half].any() and 2 * present[half].sum() >= half.sum())


def all_ids(half: Half, ids: list[str], header: list[str]) -> list[str]:
    """Without a diagonal, one row is empty and may be left out, as R does. Only the header names it then."""
    if half == "lower" and ids[0] != header[0] and ids[:1] == header[1:2]:
        return [header[0], *ids]
    if half != "lower" and header[-1] != ids[-1] and header[-2:-1] == ids[-1:]:
        return [*ids, header[-1]]
    return ids


def nameless_count(body: Floats, half: Half, id_count: int | None, needs_diagonal: bool) -> int:
    """How many rows the matrix has. A triangle of m rows belongs to m with its diagonal, and to m + 1 without."""
    height, width = len(body), len(body.T)
    if height != width:
        return max(height, width)
    if id_count is not None and id_count in (height, height + 1):
        return id_count
    return height if needs_diagonal or _has_diagonal(body, half) else height + 1


def _has_diagonal(body: Floats, half: Half) -> bool:
    """A diagonal is constant, blank, or zero but for a slip."""
    edge = (body[:, 0] if half == "left" else body.diagonal())[:DIAGONAL_SAMPLE]
    return bool((edge == edge[0]).all() or np.isnan(edge).all() or (edge == 0).mean() >= 0.5)


def in_square(body: Floats, half: Half, count: int, budget: int) -> Floats:
    """The count × count matrix, with NaN where the triangle has nothing."""
    height, width = body.shape
    if height == width == count and half != "left":
        return body
    top = count - height if half == "lower" else 0  # where the body's first row belongs
    longest = int((~np.isnan(body[0])).sum())

    def row_at(row: int) -> tuple[int, Floats]:
        if not top <= row < top + height:
            return 0, np.empty(0)
        start = {"lower": 0, "upper": count - width, "left": count - longest + row}[half]
        return start, body[row - top, : count - start]

    return stacked_rows(map(row_at, range(count)), count, body, budget)


def stacked_rows(rows: Iterator[tuple[int, Floats]], count: int, origin: Floats, budget: int) -> Floats:
    """A count × count matrix from each row's first column and values, which are views of `origin`.

    The rest is NaN. It is on disk if it outgrows the budget.
    """
    square = GrowingArray(count, budget / 2, count)
    for span in spans(count, ROWS_AT_ONCE):
        strip = np.full((span.stop - span.start, count), np.nan)
        for cells, (start, values) in zip(strip, rows, strict=False):
            cells[start : start + len(values)] = values
        square.append(strip)
        release(origin)
    return square.finish()
