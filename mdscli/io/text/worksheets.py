"""A worksheet's cells. Their layout is found by the rules for text, but a number stays a number."""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mdscli.io.text.assemble import Gathered
from mdscli.io.text.body import Block
from mdscli.io.text.cells import Notation, cleaned
from mdscli.io.text.chunks import is_skipped
from mdscli.io.text.footer import find_footer
from mdscli.io.text.layout import Expected, Layout, find_layout, find_marks
from mdscli.io.text.records import Record
from mdscli.io.text.sample import first_records
from mdscli.model.arrays import Ints, Mask
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options.reading import Reading

if TYPE_CHECKING:
    import pandas as pd

Cells = NDArray[np.object_]

NO_SEPARATOR = ""


def sheet_from_cells(frame: "pd.DataFrame", source: str, options: Reading, expected: Expected, log: Log) -> Sheet:
    """The frame's index holds the row numbers that the user sees, and an empty cell is ""."""
    cells = frame.to_numpy(object)
    skipped = np.array([is_skipped(line, options.skip_lines) for line in frame.index], bool)
    is_used = (cells != "").any(axis=1) & ~skipped
    cells, lines = cells[is_used], frame.index.to_numpy()[is_used]
    types = np.frompyfunc(type, 1, 1)(cells)
    is_number = (types == float) | (types == int)  # noqa: E721

    # Only numbers that were typed in as text can have marks.
    marks = find_marks(list(_records(np.where(is_number, "", cells), lines, Notation())), NO_SEPARATOR, options)
    marks.require_no_doubt(source)
    notation = marks.notation
    top = first_records(_records(cells, lines, notation))
    layout = find_layout(top, NO_SEPARATOR, notation, source, options, expected, log)

    in_body = lines >= layout.start
    bottom_up = _records(cells[in_body][::-1], lines[in_body][::-1], notation)
    if (footer := find_footer(bottom_up, layout, log)) is not None:
        in_body &= lines < footer
    if layout.qiime:
        in_body &= [not str(cell).startswith("#") for cell in cells[:, 0]]
    block = _block(cells[in_body], is_number[in_body], lines[in_body], layout)
    return Gathered([block], layout, len(block.lines), budget=math.inf).sheet(notation)


def _records(cells: Cells, lines: Ints, notation: Notation) -> Iterator[Record]:
    for line, row in zip(lines.tolist(), cells, strict=True):
        yield Record(line, _texts(row, notation))


def _texts(cells: Iterable[Any], notation: Notation) -> list[str]:
    return [cell if isinstance(cell, str) else _shown(cell, notation) for cell in cells]


def _shown(cell: object, notation: Notation) -> str:
    if isinstance(cell, float):
        return notation.text(cell)
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _block(cells: Cells, is_number: Mask, lines: Ints, layout: Layout) -> Block:
    numbers = np.where(is_number, cells, np.nan).astype(float)
    with_text = np.flatnonzero((~is_number & (cells != "")).any(axis=0)).tolist()
    texts = {column: cleaned(_texts(cells[:, column], layout.notation)) for column in {*layout.written, *with_text}}
    return Block(lines, numbers, texts)
