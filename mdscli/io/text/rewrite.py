"""Inputs that become plain CSV text first, so that the same rules read them: workbooks, and turned tables."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

import numpy as np

from mdscli.errors import DataError, UsageError, listed, quoted
from mdscli.io.columns.names import named_like_id
from mdscli.io.text.body import fitted, is_comment
from mdscli.io.text.cells import column_title, escaped
from mdscli.io.text.layout import Layout
from mdscli.io.text.records import Chunk, split_records
from mdscli.model.log import Log
from mdscli.model.sheet import number_text
from mdscli.options.rules import ColumnName, Path

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def _csv_lines(rows: Iterable[Sequence[str]]) -> list[str]:
    return [",".join(escaped(row, ",")) for row in rows]


def workbook_text(path: Path, sheet: ColumnName | None, log: Log) -> TextIO:
    """One line a spreadsheet row, so that messages give the row numbers that the user sees."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with open(path, "rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names, wanted = book.sheet_names, str(sheet or 1)
        if wanted not in names or sheet is None:
            if not (wanted.isdecimal() and 1 <= int(wanted) <= len(names)):
                raise UsageError(f"--sheet: {path} has no sheet {quoted(wanted)}. Sheets: {listed(names, 20)}")
            wanted = names[int(wanted) - 1]
        rows = book.get_sheet_by_name(wanted, load_merged_cells=False).to_python(skip_empty_area=False)
    except (OSError, CalamineError) as error:
        raise DataError(f"cannot read the workbook {path}: {getattr(error, 'strerror', None) or error}") from None
    log.notes.append(f"sheet {quoted(wanted)}")
    return io.StringIO("\n".join(_csv_lines([_cell_text(cell) for cell in row] for row in rows)))


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return number_text(cell)
    return str(cell).upper() if isinstance(cell, bool) else str(cell).replace("\r", "").replace("\n", " ")


def transposed_text(chunks: Iterator[Chunk], layout: Layout, log: Log) -> TextIO:
    """Turned as text, since a row of class names must become a column of them."""
    pieces = [[line] for line in _csv_lines([name] for name in _turned_names(layout))] or [
        [] for _ in range(layout.width)
    ]
    wordy = set(layout.worded) - {0}
    for chunk in chunks:
        records = split_records(chunk, layout.sep, layout.source)
        columns = list(
            zip(*(fitted(record, layout) for record in records if not is_comment(record, layout)), strict=True)
        )
        wordy = {
            column for column in wordy if not columns or not np.isfinite(layout.notation.numbers(columns[column])).any()
        }
        for piece, line in zip(pieces, _csv_lines(columns), strict=False):
            piece.append(line)
    # Such as BIOM's taxonomy: it describes the features, and is no sample.
    notes = wordy if len(wordy) < layout.needed / 2 else set()
    if notes:
        log.warnings.append(
            f"{layout.source}: left out the text column "
            f"{listed([column_title(layout.names, c) for c in sorted(notes)])}"
        )
    return io.StringIO("\n".join(",".join(piece) for column, piece in enumerate(pieces) if column not in notes))


def _turned_names(layout: Layout) -> list[str]:
    """The corner named the features. Turned, it stands over the samples' names, which an empty one marks."""
    if layout.names is None:
        return []
    corner, *names = layout.names
    are_ids = len(set(names)) > 0.9 * len(names) or named_like_id(corner)
    return ["" if are_ids and 0 in layout.texts else corner, *names]
