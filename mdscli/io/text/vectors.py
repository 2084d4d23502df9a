"""Columns whose cells are whole vectors, as lists or written "[0.1, 0.2]". Each is spread into columns of numbers."""

import io
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from mdscli.errors import DataError, counted, quoted
from mdscli.io.side_by_side import side_by_side
from mdscli.io.text.cells import column_title
from mdscli.model.arrays import Floats, Ints, spans
from mdscli.model.sheet import Sheet

if TYPE_CHECKING:
    import pandas as pd

ROWS_TO_JUDGE = 20
ROWS_PER_BAND = 3
NUMBERS_AT_ONCE = 1 << 18

_WRITTEN_VECTOR = re.compile(r"\[\s*[-+]?(\.?\d|nan)[^][,\s]*[,\s][^][]+\]")


def holds_lists(cells: "pd.Series[Any]") -> bool:
    if cells.dtype.kind != "O" or not cells.notna().any():
        return False
    return isinstance(cells.iloc[int(cells.notna().argmax())], list | tuple | np.ndarray)


def vector_sheet(sheet: Sheet, column: int, cells: Sequence[Any]) -> Sheet | None:
    """A column of lists as a sheet of its own. None if they are not numbers, or vary in length as tags do."""
    lengths = np.array([len(cell) if isinstance(cell, list | tuple | np.ndarray) else 0 for cell in cells])
    rows = np.flatnonzero(lengths)
    if not _equally_long(sheet, column, lengths):
        return None
    try:
        values = np.array([cells[row] for row in rows.tolist()], float)
    except (TypeError, ValueError):
        return None
    return _spread(sheet, column, values, rows) if values.ndim == 2 else None


def with_vectors(sheet: Sheet, vectors: dict[int, Sheet]) -> Sheet:
    """The sheet with these vectors, and with those that its text spells, in place of their columns and last."""
    top = sheet.head(ROWS_TO_JUDGE)
    columns = [column for column in sorted(sheet.text_columns) if _spells_vectors(top, column)]
    written = {column: _written_vectors(sheet, column) for column in columns}
    vectors = vectors | {column: vector for column, vector in written.items() if vector is not None}
    if not vectors:
        return sheet
    rest = sheet.select([column for column in range(sheet.width) if column not in vectors])
    return side_by_side([rest, *vectors.values()])


def _spells_vectors(sheet: Sheet, column: int) -> bool:
    cells = [cell for cell in sheet.text(column) if cell.lower() not in sheet.missing]
    return bool(cells) and all(map(_WRITTEN_VECTOR.fullmatch, cells))


def _written_vectors(sheet: Sheet, column: int) -> Sheet | None:
    cells = sheet.text(column)
    sep = "," if any("," in cell for cell in cells[:ROWS_TO_JUDGE]) else None  # NumPy prints blanks alone
    lengths = np.array([0 if cell.lower() in sheet.missing else _length(cell, sep) for cell in cells])
    if not _equally_long(sheet, column, lengths):
        return None
    if lengths.max() == 2 and ROWS_PER_BAND * len(set(cells)) <= len(cells):
        return None  # bands such as [18, 25]
    rows = np.flatnonzero(lengths)
    values = np.empty((len(rows), lengths.max()))
    for part in spans(len(rows), max(1, NUMBERS_AT_ONCE // values.shape[1])):
        try:
            values[part] = _parsed([cells[row] for row in rows[part]]).reshape(-1, values.shape[1])
        except ValueError:
            row = next(row for row in rows[part] if not _is_vector(cells[row], values.shape[1]))
            raise DataError(
                f"{sheet.where(row)}, column {column_title(sheet.names, column)}: {quoted(cells[row])} is not a "
                "whole list of finite numbers. Save the vectors in full"
            ) from None
    return _spread(sheet, column, values, rows)


def _length(cell: str, sep: str | None) -> int:
    return cell.count(sep) + 1 if sep else len(cell[1:-1].split())


def _parsed(cells: Sequence[str]) -> Floats:
    """All of their numbers, in a row."""
    import pandas as pd

    lines = " ".join(cells).encode().translate(bytes.maketrans(b", ", b"\n\n"), b"[]")
    values = pd.read_csv(io.BytesIO(lines), header=None, dtype=float).to_numpy()
    if np.isinf(values).any():
        raise ValueError
    return values


def _is_vector(cell: str, length: int) -> bool:
    try:
        return _parsed([cell]).size == length
    except ValueError:
        return False


def _equally_long(sheet: Sheet, column: int, lengths: Ints) -> bool:
    """Lengths that vary freely are no vectors. One that differs from nearly all the others is an error."""
    rows = np.flatnonzero(lengths)
    if not rows.size:
        return False
    usual = np.bincount(lengths[rows]).argmax()
    odd = rows[lengths[rows] != usual]
    if usual < 2 or 4 * odd.size > rows.size:
        return False
    if odd.size:
        raise DataError(
            f"{sheet.where(odd[0])}, column {column_title(sheet.names, column)}: the list has "
            f"{counted(lengths[odd[0]], 'value')} where the others have {usual:,}"
        )
    return True


def _spread(sheet: Sheet, column: int, values: Floats, rows: Ints) -> Sheet:
    block = values
    if len(rows) < sheet.height:
        block = np.full((sheet.height, values.shape[1]), np.nan)
        block[rows] = values
    name = (sheet.names and sheet.names[column]) or f"V{column + 1}"
    names = [f"{name}[{position}]" for position in range(1, block.shape[1] + 1)]
    return Sheet(sheet.source, names, block, vectors={name: range(len(names))})
