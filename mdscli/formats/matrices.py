"""Recognising a distance matrix in a sheet, in any of its layouts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, counted, listed, quoted
from mdscli.formats.cells import is_whole, not_a_number
from mdscli.formats.names import axis_columns, named_like_id
from mdscli.formats.roles import column_names, given_column, rows_of
from mdscli.memory import GrowingArray, release
from mdscli.model import Floats, Log, Matrix, Sheet, spans
from mdscli.settings import Settings

CORNER = 150  # a matrix shows what it is in its first rows and columns


class _Found(NamedTuple):
    columns: list[int]  # of the sheet, in the rows' order
    id_column: int | None


def find_matrix(sheet: Sheet, settings: Settings, stated_count: int | None, budget: int, log: Log) -> Matrix | None:
    """None for a table. `stated_count` is the number of names that --ids gives."""
    certain = settings.from_ == "matrix" or sheet.phylip or sheet.triangle
    if settings.from_ == "table" or axis_columns(sheet.names):
        if sheet.triangle:
            raise DataError(f"{sheet.source}: its rows differ in length, as a triangle's do, so it is no table")
        return None
    found = _named_by_rows(sheet)
    columns, id_column = found or _numeric_part(sheet)
    body = sheet.columns(columns)
    half = _triangle(body)
    if not (found or certain or half or _looks_like_distances(body)):
        _refuse_near_miss(sheet, body, id_column)
        return None
    for column in (column for column in columns if column in sheet.strays or column in sheet.worded):
        row = sheet.strays.get(column, 0)
        raise not_a_number(
            sheet.where(row), quoted(sheet.names[column]) if sheet.names else str(column + 1), sheet.text(column)[row]
        )

    ids = None if id_column is None else sheet.text(id_column)
    header = sheet.names and [sheet.names[column] for column in columns]
    if half and not (found and half != "left"):
        body, ids = _completed(body, half, ids, header, stated_count, settings, budget)
    elif body.shape[0] != body.shape[1]:
        raise _not_square(sheet, body)

    used = {*columns, id_column}
    lead = [column for column in range(sheet.numbers.shape[1]) if column not in used]
    outer = [column for column in (id_column, *lead) if column is not None]
    side = replace(
        sheet,
        names=sheet.names and [sheet.names[column] for column in outer],
        numbers=sheet.numbers[:, outer],
        texts={place: sheet.text(column) for place, column in enumerate(outer)},
        worded=frozenset(place for place, column in enumerate(outer) if column in sheet.worded),
    )
    names = (
        column_names(side, log)
        if side.names
        else ["id", "label", *map("V{}".format, outer[2:])][id_column is None :][: len(outer)]
    )
    carried = list(range(id_column is not None, len(outer))) if len(body) == len(side.numbers) else []
    label = given_column(side, names, settings, "label")
    if label is None and carried and not settings.no_label:
        label = carried[0]
    rows = rows_of(side, names, None if id_column is None else 0, label, [c for c in carried if c != label])
    return Matrix(side, names, replace(rows, count=len(body), given_ids=ids or header), body)


def _named_by_rows(sheet: Sheet) -> _Found | None:
    """The header ends with the first column's ids, in their order or in another."""
    count, width = sheet.numbers.shape
    if sheet.names is None or not 1 < count < width:
        return None
    ids, columns = sheet.text(0), list(range(width - count, width))
    if sheet.names[-count:] == ids:
        return _Found(columns, 0)
    places = {sheet.names[column]: column for column in range(1, width)}
    if len(set(ids)) == count and places.keys() >= set(ids):
        columns = [places[name] for name in ids]
        if all(column in sheet.worded for column in {*range(1, width)} - {*columns}):
            return _Found(columns, 0)
    return None


def _numeric_part(sheet: Sheet) -> _Found:
    count, width = sheet.numbers.shape
    columns = [column for column in range(width) if column not in sheet.worded]
    first, second = sheet.numbers[:CORNER, 0], sheet.numbers[:CORNER, 1:CORNER]
    marked = sheet.phylip or bool(sheet.names and (not sheet.names[0] or named_like_id(sheet.names[0])))
    # Without such a mark, numbers are ids if they are one column too many, or whole beside a triangle of fractions.
    spare = len(columns) == count + 1 or (sheet.triangle and not is_whole(second))
    if 0 in sheet.worded or marked or (spare and not sheet.bare and is_whole(first) and len(set(first)) == len(first)):
        return _Found([column for column in columns if column], 0)
    return _Found(columns, None)


def _triangle(body: Floats) -> str | None:
    """The half that holds the values: lower, upper, or left (the upper half, pushed to the left)."""
    height, width = body.shape
    if abs(height - width) > 1 or max(height, width) < 2:
        return None
    rows = np.unique(np.linspace(0, height - 1, min(height, 20)).astype(int))[:, None]
    present, columns = np.array([~np.isnan(body[row]) for row in rows[:, 0]]), np.arange(width)
    release(body)
    halves = {"lower": columns <= rows, "upper": columns >= rows - (height > width), "left": columns < width - rows}
    for half, inside in halves.items():
        if (~inside).any() and not present[~inside].any() and 2 * present[inside].sum() >= inside.sum():
            return half
    return None


def _completed(
    body: Floats,
    half: str,
    ids: list[str] | None,
    header: list[str] | None,
    stated_count: int | None,
    settings: Settings,
    budget: int,
) -> tuple[Floats, list[str] | None]:
    """A triangle in its place in the square. Without a diagonal, it may lack its one empty row or column."""
    height, width = body.shape
    longest = int(np.flatnonzero(~np.isnan(body[-1 if half == "lower" else 0]))[-1:].sum()) + 1
    if ids and header:
        if half == "lower" and ids[0] != header[0] and ids[:1] == header[1:2]:
            ids = [header[0], *ids]
        elif half != "lower" and header[-1] != ids[-1] and header[-2:-1] == ids[-1:]:
            ids = [*ids, header[-1]]
    count = len(ids or header or ()) or max(height, width)
    if not (ids or header) and height == width:
        diagonal = body[:, 0] if half == "left" else body.diagonal()
        constant = (diagonal == diagonal[0]).all() or (diagonal == 0).mean() >= 0.5 or np.isnan(diagonal).all()
        has_diagonal = constant or settings.similarity == "sqrt"
        count = stated_count if stated_count in (height, height + 1) else height + (not has_diagonal)
    if (height, width) == (count, count) and half != "left":
        return body, ids
    top = count - height if half == "lower" else 0
    square = GrowingArray(count, budget, count)
    for rows in spans(count, 256):
        strip = np.full((rows.stop - rows.start, count), np.nan)
        for row in range(max(rows.start, top), min(rows.stop, top + height)):
            left = {"lower": 0, "upper": count - width, "left": count - longest + row}[half]
            strip[row - rows.start, left : left + width] = body[row - top, : count - left]
        square.append(strip)
        release(body)
    return square.finish(), ids


def _mirroring(body: Floats) -> tuple[Floats, float, bool]:
    """The corner's diagonal, the share of its pairs that agree, and whether one half is all zero."""
    size = min(*body.shape, CORNER)
    corner = body[:size, :size]
    above, below = corner[np.triu_indices(size, 1)], corner.T[np.triu_indices(size, 1)]
    telling = ~np.isnan(above - below) & ((above != 0) | (below != 0))
    agree = np.isclose(above[telling], below[telling], rtol=1e-3, atol=0)
    one_sided = size > 2 and any(not a.any() and (b != 0).mean() > 0.9 for a, b in ((above, below), (below, above)))
    return corner.diagonal(), float(agree.mean()) if agree.size else 1.0, one_sided


def _is_zero(diagonal: Floats, body: Floats) -> bool:
    largest = np.abs(np.nan_to_num(body[:CORNER, :CORNER])).max()
    return bool((np.abs(np.nan_to_num(diagonal)) <= 1e-6 * largest).all())


def _looks_like_distances(body: Floats) -> bool:
    """Near misses pass as well, so that the matrix checks can name the cell at fault."""
    count = len(body)
    if count < 2 or body.shape != (count, count):
        return False
    diagonal, agreement, one_sided = _mirroring(body)
    if _is_zero(diagonal, body):
        return count > 2 or agreement == 1
    if (diagonal == diagonal[0]).all():
        return agreement >= 0.6 or one_sided
    return count > 2 and agreement == 1 and bool(np.nan_to_num(np.triu(body[:CORNER, :CORNER], 1)).any())


def _refuse_near_miss(sheet: Sheet, body: Floats, id_column: int | None) -> None:
    """A matrix that has lost rows or columns."""
    if min(body.shape) < 3:
        return
    diagonal, agreement, _ = _mirroring(body)
    mirrored = _is_zero(diagonal, body) and agreement == 1 and (np.nan_to_num(body[1:3, 0]) != 0).all()
    ids = (
        set(sheet.text(id_column))
        if id_column in sheet.worded and id_column is not None and len(body) < 2 * body.shape[1]
        else set()
    )
    if mirrored or 2 * len(ids & set(sheet.names or ())) > len(body):
        raise _not_square(sheet, body)


def _not_square(sheet: Sheet, body: Floats) -> DataError:
    ids, names = sheet.texts.get(0, []), (sheet.names or [])[1:]
    unmatched = sorted(set(ids) ^ set(names)) if set(ids) & set(names) else []
    return DataError(
        f"{sheet.source} looks like a distance matrix, but its {counted(body.shape[0], 'row')} and "
        f"{counted(body.shape[1], 'column')} do not match{f' ({listed(unmatched)})' if unmatched else ''}. "
        "If it is a table of features, give --from table"
    )
