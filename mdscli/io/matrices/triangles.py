"""Half a matrix: which half it is, and where it belongs in the square."""

from collections.abc import Iterable

import numpy as np

from mdscli.errors import DataError, counted
from mdscli.io.text.body import Block
from mdscli.io.text.layout import Layout
from mdscli.memory import GrowingArray, release
from mdscli.model.arrays import Floats, spans


def padded_triangle(blocks: Iterable[Block], layout: Layout, budget: int) -> Floats:
    """Rows whose lengths step by one, filled up with NaN. How wide they get is known only at the end."""
    flat, lengths, lines = GrowingArray(1, budget / 3), list[int](), list[int]()
    for block in blocks:
        assert block.lengths is not None
        flat.append(block.numbers[np.arange(block.numbers.shape[1]) < block.lengths[:, None]][:, None])
        lengths += block.lengths.tolist()
        lines += block.lines.tolist()
    values, width = flat.finish()[:, 0], max(*lengths, len(layout.names or ()))
    padded, step, start = GrowingArray(width, budget / 3, len(lengths)), 1 if lengths[-1] > lengths[0] else -1, 0
    for row, length in enumerate(lengths):
        if length != (expected := lengths[0] + step * row):
            where = f"{layout.source}, line {lines[row]}"
            raise DataError(f"{where} has {counted(length, 'field')} where the triangle has {expected:,}")
        padded.append(np.append(values[start : start + length], np.full(width - length, np.nan))[None])
        start += length
        if row % 64 == 0:
            release(values)
    return padded.finish()


def find_half(body: Floats) -> str | None:
    """The half that holds the values: lower, upper, or left (the upper half, pushed to the left)."""
    height, width = body.shape
    if abs(height - width) > 1 or height < 2:
        return None
    rows = np.unique(np.linspace(0, height - 1, min(height, 20)).astype(int))[:, None]
    present, columns = np.array([~np.isnan(body[row]) for row in rows[:, 0]]), np.arange(width)
    release(body)
    for half, inside in (("lower", columns <= rows), ("upper", columns >= rows - (height > width))):
        if (~inside).any() and not present[~inside].any() and 2 * present[inside].sum() >= inside.sum():
            return half
    longest = int(present[0].sum())
    # A square whose last rows were dropped looks much the same, so here every cell must agree.
    return "left" if longest >= max(width - 1, 2) and (present == (columns < longest - rows)).all() else None


def all_ids(half: str, ids: list[str], header: list[str]) -> list[str]:
    """Without a diagonal, one row is empty and may be left out, as R does. Only the header names it then."""
    if half == "lower" and ids[0] != header[0] and ids[:1] == header[1:2]:
        return [header[0], *ids]
    if half != "lower" and header[-1] != ids[-1] and header[-2:-1] == ids[-1:]:
        return [*ids, header[-1]]
    return ids


def has_diagonal(body: Floats, half: str) -> bool:
    """For a triangle without names: a diagonal is constant, or zero but for a slip."""
    edge = body[:100, 0] if half == "left" else body.diagonal()[:100]
    return bool((edge == edge[0]).all() or (edge == 0).mean() >= 0.5 or np.isnan(edge).all())


def in_square(body: Floats, half: str, count: int, budget: int) -> Floats:
    height, width = body.shape
    if height == width == count and half != "left":
        return body
    top = count - height if half == "lower" else 0
    longest = int((~np.isnan(body[0])).sum())
    square = GrowingArray(count, budget / 2, count)
    for rows in spans(count, 64):
        strip = np.full((rows.stop - rows.start, count), np.nan)
        for row in range(max(rows.start, top), min(rows.stop, top + height)):
            left = {"lower": 0, "upper": count - width, "left": count - longest + row}[half]
            strip[row - rows.start, left : left + width] = body[row - top, : count - left]
        square.append(strip)
        release(body)
    return square.finish()
