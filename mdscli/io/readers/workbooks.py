"""Workbooks, read as a spreadsheet program shows them. The cells then meet the same rules as a text file's."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

from mdscli.errors import DataError, UsageError, listed, quoted
from mdscli.io.archives import open_seekable, open_zip, parsing
from mdscli.io.readers import open_document
from mdscli.io.readers.open_document import Merge
from mdscli.io.readers.request import Request
from mdscli.io.readers.workbook_extent import XLSX_INDEX, column_letters, xlsx_extent
from mdscli.io.text.chunks import is_skipped
from mdscli.io.text.worksheets import sheet_from_cells
from mdscli.model.sheet import MISSING, Sheet
from mdscli.options.rules import ColumnName

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

Cells = dict[int, list[Any]]  # the rows that hold anything, by their number from 0


def read(request: Request) -> Sheet:
    import pandas as pd

    request.reading.forbid(["sep", "encoding"], "does not apply to a workbook")
    with open_seekable(request.path) as file, parsing(request.source, "a workbook"):
        cells, source = _shown_cells(file, request)
    _settle_errors(cells, source, request)
    frame = pd.DataFrame(list(cells.values()), [row + 1 for row in cells], dtype=object)
    return sheet_from_cells(frame, source, request.reading, request.expected, request.log)


def _shown_cells(file: BinaryIO, request: Request) -> tuple[Cells, str]:
    """Those of the chosen sheet, and what messages are to call it."""
    from python_calamine import CalamineWorkbook

    archive = open_zip(file, request.source) if file.read(2) == b"PK" else None  # an old .xls is no archive
    merges: dict[str, list[Merge]] = {}  # for each sheet of an .ods
    if archive and open_document.CONTENT in archive.namelist():
        for name, extent, merged in open_document.scanned_sheets(archive):
            merges[name] = merged
            extent.require_compact(f"{request.source} (sheet {quoted(name)})")
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)

    name, others = _chosen_sheet(book, request.reading.sheet, request.source)
    source = request.source
    if others:  # whatever stops later, the wrong sheet may be why
        source += f" (sheet {quoted(name)}; --sheet picks another: {listed(others, 4)})"
    else:
        request.log.notes.append(f"sheet {quoted(name)}")
    if archive and XLSX_INDEX in archive.namelist():
        xlsx_extent(archive, name).require_compact(source)
    sheet = book.get_sheet_by_name(name, load_merged_cells=not merges)
    cells = _filled_rows(sheet)
    _fill_merged(cells, merges[name] if merges else sheet.merged_cell_ranges)
    return cells, source


def _chosen_sheet(book: "CalamineWorkbook", wanted: ColumnName | None, source: str) -> tuple[str, list[str]]:
    """Its name, and unless the user chose it, those of the others that might have been meant."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in worksheets]
    visible = [each.name for each in worksheets if each.visible == SheetVisibleEnum.Visible] or names
    if wanted is None:
        return visible[0], visible[1:]
    text = str(wanted)
    if alike := [name for name in names if name.casefold() == text.casefold()]:  # as Excel compares them
        return alike[0], []
    if text.isdecimal() and 1 <= float(text) <= len(visible):
        return visible[int(text) - 1], []
    raise UsageError(f"--sheet: {source} has no sheet {quoted(text)}. Sheets: {listed(visible, 20)}")


def _filled_rows(sheet: "CalamineSheet") -> Cells:
    """Each starts at column A."""
    if sheet.start is None:
        return {}
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    margin = [""] * sheet.start[1]
    return {row: margin + cells for row, cells in enumerate(rows) if cells.count("") < len(cells)}


def _fill_merged(cells: Cells, merges: list[Merge]) -> None:
    """The file has a merged cell's value in its top left corner only."""
    last_row = max(cells, default=0)
    for (top, left), (bottom, right) in merges:
        first = cells.get(top, [])
        is_title = first.count("") == len(first) - 1  # spread over the table, it would look like a header
        if left < len(first) and not is_title:
            width = len(first[left : right + 1])
            for row in cells.keys() & range(top, min(bottom, last_row) + 1):
                cells[row][left : left + width] = [first[left]] * width


def _settle_errors(cells: Cells, source: str, request: Request) -> None:
    """An error such as #DIV/0! stops, unless it is a word for a missing value, as #N/A is, or in a skipped row."""
    from python_calamine import CellError

    missing = MISSING | {word.lower() for word in request.reading.na}
    faults: dict[str, str] = {}  # where each kind of error comes first
    for row, values in cells.items():
        if CellError not in set(map(type, values)):
            continue
        for column, error in enumerate(values):
            if isinstance(error, CellError):
                values[column] = error.value
                if error.value.lower() not in missing and not is_skipped(row + 1, request.reading.skip_lines):
                    faults.setdefault(error.value, f"cell {column_letters(column + 1)}{row + 1}")
    if faults:
        error_text, place = next(iter(faults.items()))
        advice = f"or take such cells as missing with --na '{','.join(faults)}'"
        raise DataError(f"{source}: {place} holds the error {error_text}. Correct it, {advice}")
