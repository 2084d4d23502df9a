"""Rows parsed cell by cell. This defines what a file means, and names whatever is wrong in it."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, counted
from mdscli.io.text.cells import cleaned, column_title, not_a_number
from mdscli.io.text.layout import Layout
from mdscli.io.text.records import Chunk, Record, split_records, trimmed_length
from mdscli.io.text.sample import squeezed
from mdscli.model.arrays import Floats, Ints


class Block(NamedTuple):
    lines: Ints
    numbers: Floats  # every column; those in `texts` are filled in later
    texts: dict[int, list[str]]
    lengths: Ints | None = None  # of a triangle's rows


def parse_cells(chunk: Chunk, layout: Layout) -> Block:
    records = [record for record in split_records(chunk, layout.sep, layout.source) if not is_comment(record, layout)]
    lines = np.array([record.line for record in records], int)
    lengths, width = None, layout.width
    if layout.ragged:
        lengths = np.array([trimmed_length(record.cells) for record in records], int)
        width = int(lengths.max(initial=1))
        rows = [(cells + [""] * width)[:width] for _, cells in records]
    else:
        regular = layout.sep != "\t" or layout.needed == width
        rows = [
            record.cells if regular and len(record.cells) == width else fitted(record, layout) for record in records
        ]
    cells = list(chain.from_iterable(rows))
    texts = {column: cleaned(cells[column::width]) for column in layout.texts}
    for column in texts:
        cells[column::width] = ["nan"] * len(rows)
    numbers = layout.notation.numbers(cells).reshape(len(rows), width)
    for row, column in np.argwhere(np.isinf(numbers))[:1].tolist():
        where = f"{layout.source}, line {lines[row]}"
        raise not_a_number(where, column_title(layout.names, column), rows[row][column].strip())
    return Block(lines, numbers, texts, lengths)


def is_comment(record: Record, layout: Layout) -> bool:
    first = record.cells[0]
    if not first.startswith("#") or layout.exact:
        return False
    alone = trimmed_length(record.cells) == 1 < layout.needed and len(record.cells) < layout.needed
    return alone or first.startswith("#q2:") or (first[:2].strip() == "#" and len(record.cells) != layout.width)


def fitted(record: Record, layout: Layout) -> list[str]:
    """Trailing separators and repeated tabs are forgiven. Any other ragged row is an error."""
    cells = record.cells
    if layout.sep == "\t" and trimmed_length(cells) > layout.needed == len(squeezed(cells)):
        cells = squeezed(cells)
    if not layout.fits(cells):
        raise DataError(
            f"{layout.source}, line {record.line} has {counted(len(cells), 'field')} where the table has "
            f"{layout.needed:,}. Correct it, or give --sep or --skip-lines {record.line}"
        )
    return (cells + [""] * layout.width)[: layout.width]
