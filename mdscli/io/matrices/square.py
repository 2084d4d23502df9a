"""Recognising a matrix in a sheet: a square, or one of its triangles."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, counted, listed
from mdscli.io.columns.axes import axis_columns
from mdscli.io.matrices import triangles
from mdscli.io.matrices.parts import Parts, parts_by_content, parts_by_header
from mdscli.io.matrices.rows import with_rows
from mdscli.io.matrices.signs import CORNER, is_symmetric, looks_like_matrix, starts_like_distances
from mdscli.io.matrices.sparse import sparse_square
from mdscli.io.text.cells import require_numbers
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Matrix
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet, number_text
from mdscli.options import Matrices, Roles

FEW_ROWS = 3  # so few, with some values missing, can form a triangle by chance


class _Names(NamedTuple):
    """What the file calls the rows, and the columns of distances."""

    ids: list[str] | None
    header: list[str] | None

    @property
    def mostly_agree(self) -> bool:
        return bool(self.ids and self.header and 2 * len(set(self.ids) & set(self.header)) > len(self.ids))


def square_matrix(
    sheet: Sheet, options: Matrices, roles: Roles, id_count: int | None, budget: int, log: Log
) -> Matrix | None:
    """None for a table. `id_count` is the number of names that --ids gives."""
    if options.from_ == "table" and (sheet.triangle or sheet.kind == "matrix"):
        raise DataError(f"{sheet.source} is laid out as only a matrix is, so --from table cannot apply")
    if (options.from_ or sheet.kind) in ("table", "coordinates") or axis_columns(sheet.names):
        return None
    if sheet.kind == "matrix" and sheet.features is not None:  # the format has settled everything
        ids = None if sheet.id_column is None else sheet.text(sheet.id_column)
        parts = Parts(list(sheet.features), sheet.id_column)
        return with_rows(sheet, parts, sheet.dense(parts.columns), ids, roles, log)
    if not isinstance(sheet.block, np.ndarray):
        square = sparse_square(sheet.block, sheet.source, options, budget)
        parts = Parts(list(range(sheet.width)), None)
        return None if square is None else with_rows(sheet, parts, square, None, roles, log)

    sheet = _with_numeric_header(sheet)
    by_header = parts_by_header(sheet)
    parts = by_header or parts_by_content(sheet)
    names = _names(sheet, parts)
    is_certain = by_header is not None or options.from_ == "matrix" or sheet.triangle
    if not is_certain and not _resembles_matrix(sheet, parts, names):
        return None
    require_numbers(sheet, parts.columns, are_features=False)
    square, ids = _filled_square(sheet, parts, names, options, id_count, budget)
    return with_rows(sheet, parts, square, ids, roles, log)


def _with_numeric_header(sheet: Sheet) -> Sheet:
    """Sites that are numbered make a header that reads as one row too many."""
    if sheet.names is not None or sheet.bare or sheet.height != sheet.width + 1 or sheet.text_columns:
        return sheet
    top = sheet.head(CORNER + 1).dense(range(sheet.width))
    size = min(sheet.width, CORNER)
    if np.isnan(top[0]).any() or len(set(top[0])) < sheet.width or not is_symmetric(top[1:, :size]):
        return sheet
    return replace(sheet.take(np.arange(1, sheet.height)), names=list(map(number_text, top[0].tolist())))


def _names(sheet: Sheet, parts: Parts) -> _Names:
    header = sheet.names and [sheet.names[column] for column in parts.columns]
    is_long_table = sheet.height >= 2 * len(parts.columns) + 2  # whose ids are many, and tell nothing
    return _Names(None if parts.id_column is None or is_long_table else sheet.text(parts.id_column), header)


def _resembles_matrix(sheet: Sheet, parts: Parts, names: _Names) -> bool:
    """A faulty matrix does too. Taken for a table, it would give a wrong map in silence."""
    height, width = sheet.height, len(parts.columns)
    size = min(height, width, CORNER)
    corner = sheet.head(size).dense(parts.columns[:size])
    if height == width and looks_like_matrix(corner):
        return True
    if (names.mostly_agree or size > FEW_ROWS) and _half(sheet, parts) is not None:
        return True
    shares_words = size > 2 and names.mostly_agree and parts.id_column in sheet.text_columns
    if shares_words or starts_like_distances(corner):
        raise _not_square(sheet, parts, names)
    return False


def _half(sheet: Sheet, parts: Parts) -> triangles.Half | None:
    is_nearly_square = abs(sheet.height - len(parts.columns)) <= 1  # else the numbers might be a long table's copy
    return triangles.find_half(sheet.dense(parts.columns)) if is_nearly_square else None


def _filled_square(
    sheet: Sheet, parts: Parts, names: _Names, options: Matrices, id_count: int | None, budget: int
) -> tuple[Floats, list[str] | None]:
    """The n × n values, and the n names if there are any."""
    half, (ids, header) = _half(sheet, parts), names
    if half is None:
        if sheet.height != len(parts.columns):
            raise _not_square(sheet, parts, names)
        return sheet.dense(parts.columns), ids or header
    body = sheet.dense(parts.columns)
    ids = triangles.all_ids(half, ids, header) if ids and header else ids or header
    needs_diagonal = options.similarity == "sqrt" and options.self_similarity is None
    count = len(ids) if ids else triangles.nameless_count(body, half, id_count, needs_diagonal)
    if count < max(body.shape):
        raise _not_square(sheet, parts, names)
    return triangles.in_square(body, half, count, budget), ids


def _not_square(sheet: Sheet, parts: Parts, names: _Names) -> DataError:
    rows, columns = set(names.ids or ()), set(names.header or ())
    unmatched = f" ({listed(sorted(rows ^ columns))})" if rows & columns and rows ^ columns else ""
    as_table = "" if sheet.triangle else ", and --from table reads it as features"
    return DataError(
        f"{sheet.source} is not square, as a distance matrix must be: it has {counted(sheet.height, 'row')} and "
        f"{counted(len(parts.columns), 'column')}{unmatched}. --skip-lines leaves out extra rows{as_table}"
    )
