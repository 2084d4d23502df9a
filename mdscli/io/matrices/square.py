"""Recognising a distance matrix in a sheet."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, UsageError, counted, listed
from mdscli.io.columns.guesses import counts_rows
from mdscli.io.columns.names import axis_columns, column_names, named_like_id
from mdscli.io.columns.roles import Roles, given_column, role_names, rows_of
from mdscli.io.matrices import triangles
from mdscli.io.text.cells import is_whole, require_numbers
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Matrix
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet, number_text
from mdscli.settings import Settings

CORNER = 60  # a matrix shows what it is in its first rows and columns


class _Parts(NamedTuple):
    columns: list[int]  # those that hold distances, in the rows' order
    id_column: int | None


def find_matrix(sheet: Sheet, settings: Settings, stated_count: int | None, budget: int, log: Log) -> Matrix | None:
    """None for a table. `stated_count` is the number of names that --ids gives."""
    if settings.from_ == "table" or axis_columns(sheet.names):
        if sheet.triangle:
            raise DataError(f"{sheet.source}: its rows differ in length, as a triangle's do, so it is no table")
        return None
    named = _named_by_rows(sheet)
    parts = named or _numeric_part(sheet)
    height, width = shape = len(sheet.numbers), len(parts.columns)
    header = sheet.names and [sheet.names[column] for column in parts.columns]
    ids = sheet.text(parts.id_column) if parts.id_column is not None and (named or height < 2 * width + 2) else None
    shares_names = bool(ids and header and 2 * len(set(ids) & set(header)) > len(ids))

    size = min(*shape, CORNER)
    corner = sheet.numbers[:size, parts.columns[:size]]
    body = sheet.columns(parts.columns) if abs(height - width) <= 1 else None  # it may be a copy, so not of a table
    half = None if body is None else triangles.find_half(body)
    certain = named or settings.from_ == "matrix" or sheet.phylip or sheet.triangle
    # A few rows with a few missing values can form a triangle by chance.
    if not (certain or (half and (shares_names or size > 3)) or (height == width and _looks_like_distances(corner))):
        if size > 2 and ((shares_names and parts.id_column in sheet.worded) or _starts_like_distances(corner)):
            raise _not_square(sheet, shape, ids, header)
        return None
    require_numbers(sheet, parts.columns)
    if body is None or not (half or height == width):
        raise _not_square(sheet, shape, ids, header)
    if half:
        ids = triangles.all_ids(half, ids, header) if ids and header else ids
        count = len(ids or header or ()) or _nameless_count(body, half, stated_count, settings)
        if count < max(shape):
            raise _not_square(sheet, shape, ids, header)
        body = triangles.in_square(body, half, count, budget)
    return _with_rows(sheet, parts, body, ids or header, settings, log)


def _named_by_rows(sheet: Sheet) -> _Parts | None:
    """The header has the rows' ids, in their order or in another."""
    count, width = sheet.numbers.shape
    if sheet.names is None or not 1 < count < width:
        return None
    first = [0] if 0 in sheet.texts or number_text(float(sheet.numbers[0, 0])) in sheet.names else []
    if first and sheet.names[-count:] == sheet.text(0):
        return _Parts(list(range(width - count, width)), 0)
    for id_column in sorted({*first, *sheet.worded})[:5]:
        places = {name: column for column, name in enumerate(sheet.names) if column != id_column}
        columns = [places.get(name, -1) for name in sheet.text(id_column)]
        others = {*range(width)} - {*columns, id_column}
        if -1 not in columns and len(set(columns)) == count and others <= sheet.worded:
            return _Parts(columns, id_column)
    return None


def _numeric_part(sheet: Sheet) -> _Parts:
    count, width = sheet.numbers.shape
    columns = [column for column in range(width) if column not in sheet.worded]
    first, rest = sheet.numbers[:CORNER, 0], sheet.numbers[:CORNER, 1:CORNER]
    marked = sheet.phylip or bool(sheet.names and (not sheet.names[0] or named_like_id(sheet.names[0])))
    # Without such a mark, whole numbers are ids if they are one column too many, or stand out in a triangle.
    fractions = rest[~np.isnan(rest)] % 1 != 0
    stand_out = sheet.triangle and fractions.any() and (counts_rows(first) or (count > 9 and fractions.mean() > 0.8))
    spare = len(columns) == count + 1 or stand_out
    if 0 in sheet.worded or marked or (spare and not sheet.bare and is_whole(first) and len(set(first)) == len(first)):
        return _Parts([column for column in columns if column], 0)
    return _Parts(columns, None)


def _nameless_count(body: Floats, half: str, stated_count: int | None, settings: Settings) -> int:
    size = max(len(body), len(body.T))
    if len(body) != len(body.T):
        return size
    if stated_count and stated_count - size in (0, 1):
        return stated_count
    return size if settings.similarity == "sqrt" or triangles.has_diagonal(body, half) else size + 1


def _has_zero_diagonal(corner: Floats) -> bool:
    sizes = np.abs(np.nan_to_num(corner))
    return bool((sizes.diagonal() <= 1e-6 * sizes.max()).all())


def _agreement(corner: Floats) -> float:
    """The share of pairs that are the same both ways; NaN if none can tell."""
    telling = ~np.isnan(corner - corner.T) & ((corner != 0) | (corner.T != 0)) & ~np.eye(len(corner), dtype=bool)
    return float(np.isclose(corner, corner.T, rtol=1e-3, atol=0)[telling].mean()) if telling.any() else np.nan


def _has_one_zero_half(corner: Floats) -> bool:
    above, below = (half[np.triu_indices(len(corner), 1)] != 0 for half in (corner, corner.T))
    return bool(len(corner) > 2 and abs(above.mean() - below.mean()) > 0.9)


def _looks_like_distances(corner: Floats) -> bool:
    """Near misses pass as well, so that the matrix checks can name the cell at fault."""
    if len(corner) < 2:
        return False
    if _has_zero_diagonal(corner):
        return len(corner) > 2 or _agreement(corner) == 1
    if (corner.diagonal() == corner[0, 0]).all():
        return not _agreement(corner) < 0.6 or _has_one_zero_half(corner)
    return len(corner) > 2 and _agreement(corner) == 1


def _starts_like_distances(corner: Floats) -> bool:
    """As a matrix does that has lost rows or columns."""
    return _has_zero_diagonal(corner) and _agreement(corner) == 1 and bool(corner[1:3, 0].all())


def _not_square(sheet: Sheet, shape: tuple[int, int], ids: list[str] | None, header: list[str] | None) -> DataError:
    rows, columns = set(ids or ()), set(header or ())
    unmatched = f" ({listed(sorted(rows ^ columns))})" if rows & columns and rows ^ columns else ""
    return DataError(
        f"{sheet.source} is not square, as a distance matrix must be: it has {counted(shape[0], 'row')} and "
        f"{counted(shape[1], 'column')}{unmatched}. --skip-lines leaves out extra rows, "
        "and --from table reads it as features"
    )


def _with_rows(
    sheet: Sheet, parts: _Parts, square: Floats, ids: list[str] | None, settings: Settings, log: Log
) -> Matrix:
    """The columns beside the distances are carried, and the first of them is the label."""
    others = sorted({*range(sheet.numbers.shape[1])} - {*parts.columns, parts.id_column})
    others = others if len(square) == len(sheet.numbers) else []
    texts = [ids or [str(row + 1) for row in range(len(square))], *map(sheet.text, others)]
    corner = "" if parts.id_column is None or not sheet.names else sheet.names[parts.id_column]
    header = sheet.names and [corner, *(sheet.names[column] for column in others)]
    side = Sheet(sheet.source, header, np.full((len(square), len(texts)), np.nan), dict(enumerate(texts)))
    names = column_names(side, log)
    if given_column(side, names, settings, "id") not in (None, 0):
        raise UsageError(f"--id does not apply: the rows of the matrix in {sheet.source} are named already")
    label = given_column(side, names, settings, "label")
    roles = Roles(0, 1 if label is None and others and not settings.no_label else label)
    names = names if header else role_names(names, roles)
    rows = rows_of(side, names, roles, range(1, len(texts)))
    return Matrix(side, names, replace(rows, given_ids=ids), square)
