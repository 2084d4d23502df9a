"""From delimited text to a sheet."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from mdscli.io.readers.request import Request
from mdscli.io.text.assemble import Gathered
from mdscli.io.text.cells import NO_MARK, Notation
from mdscli.io.text.chunks import Chunk, count_byte
from mdscli.io.text.footer import without_footer
from mdscli.io.text.layout import Layout, find_layout, find_marks
from mdscli.io.text.marks import Marks
from mdscli.io.text.parse import parse_chunk
from mdscli.io.text.records import split_records
from mdscli.io.text.sample import first_records
from mdscli.io.text.separators import SEPARATOR_NAMES, find_separator
from mdscli.model.sheet import Sheet

SPARE_ROWS = 1.125  # later lines may be shorter than the first
LARGER_THAN_BUFFERS = 30 << 20


def read_delimited(head: Chunk, rest: Iterator[Chunk], request: Request, size: int) -> Sheet:
    """The first chunk shows the layout. With the text's `size`, the numbers go straight into one array."""
    options, workers, log = request.reading, request.workers, request.log
    sep = options.sep or find_separator(head.data)
    records = first_records(split_records(head, sep, request.source))
    marks = find_marks(records, sep, options)
    layout = find_layout(records, sep, marks.notation, request.source, options, request.expected, log)

    _let_buffers_be_reused()
    body = (chunk for chunk in chain([head.from_line(layout.start)], rest) if not chunk.data.isspace())
    chunks = (without_footer(chunk, layout, log) if chunk.last else chunk for chunk in body)
    parse = partial(parse_chunk, layout=replace(layout, notation=_safe_notation(marks, layout)))
    blocks = workers.map(parse, list(chunks) if head.last else chunks, "Reading")  # a list of one starts no thread
    expected_rows = int(SPARE_ROWS * size * count_byte(head.data, b"\n") / len(head.data))
    gathered = Gathered(blocks, layout, expected_rows, workers.memory)

    notation = _final_notation(marks, gathered)
    log.notes.append(_description(layout, notation))
    return gathered.sheet(notation)


def _let_buffers_be_reused() -> None:
    """glibc gives freed memory back to the system until it has seen one larger block freed (see mallopt(3)).

    Without this, each chunk's buffers come as fresh pages, which costs half as much again as parsing them.
    """
    np.empty(LARGER_THAN_BUFFERS, np.uint8)


def _safe_notation(marks: Marks, layout: Layout) -> Notation:
    """Until the decimal mark is settled, only whole numbers are parsed. The rest stays text until all is seen."""
    if layout.ragged:  # which cannot hold text
        marks.require_no_doubt(layout.source)
        return marks.notation
    points_are_decimals = layout.sep == "," and not marks.commas
    return marks.notation if marks.is_settled or points_are_decimals else replace(marks.notation, decimal=NO_MARK)


def _final_notation(marks: Marks, gathered: Gathered) -> Notation:
    """What the first rows would have said, had the later ones been among them."""
    if marks.is_given:
        return marks.notation
    final = marks.with_cells(gathered.telling_cells(marks.is_settled))
    final.require_no_doubt(gathered.layout.source)
    contradicts = marks.is_settled and final.notation.decimal != marks.notation.decimal
    return marks.notation if contradicts else final.notation


def _description(layout: Layout, notation: Notation) -> str:
    parts = [SEPARATOR_NAMES.get(layout.sep, repr(layout.sep))]
    if notation.decimal == ",":
        parts.append("decimal comma")
    if notation.thousands:
        parts.append(f"thousands mark {notation.thousands!r}")
    parts.append("no header" if layout.header_line is None else f"header on line {layout.header_line}")
    return ", ".join(parts)
