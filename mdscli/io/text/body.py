"""Rows parsed cell by cell. This defines what a file means, and names the line that is wrong."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, counted
from mdscli.io.text import qiime
from mdscli.io.text.cells import cleaned, column_title, not_a_number
from mdscli.io.text.chunks import Chunk
from mdscli.io.text.layout import Layout
from mdscli.io.text.records import Record, require_few_text_columns, split_records, trimmed_length, without_blanks
from mdscli.io.text.sample import starts_with_lone_hash
from mdscli.model.arrays import Floats, Ints


class Block(NamedTuple):
    """The rows of one chunk."""

    lines: Ints
    numbers: Floats  # every column; those in `texts` are filled in later
    texts: dict[int, list[str]]  # the layout's written columns, and any other that holds a word here
    lengths: Ints | None = None  # of a triangle's rows


def parse_cells(chunk: Chunk, layout: Layout) -> Block:
    records = [record for record in split_records(chunk, layout.sep, layout.source) if not is_comment(record, layout)]
    lines = np.array([record.line for record in records], int)
    if layout.ragged:
        lengths = np.array([trimmed_length(record.cells) for record in records], int)
        width = int(lengths.max(initial=1))
        rows = [qiime.padded(cells, width)[:width] for _, cells in records]
    else:
        lengths, width = None, layout.width
        rows = [_fitted(record, layout) for record in records]
    cells = list(chain.from_iterable(rows))
    texts = {column: cleaned(cells[column::width]) for column in layout.written}
    for column in texts:
        cells[column::width] = ["nan"] * len(rows)
    numbers = layout.notation.numbers(cells).reshape(len(rows), width)
    is_word = np.isinf(numbers)
    if layout.ragged and is_word.any():
        row, column = np.argwhere(is_word)[0].tolist()
        where = f"{layout.source}, line {lines[row]}"
        raise not_a_number(where, column_title(layout.names, column), rows[row][column].strip(), is_feature=False)
    with_words = np.flatnonzero(is_word.any(axis=0)).tolist()
    require_few_text_columns(len(with_words), layout.source)
    texts |= {column: cleaned(cells[column::width]) for column in with_words}
    numbers[is_word] = np.nan
    return Block(lines, numbers, texts, lengths)


def is_comment(record: Record, layout: Layout) -> bool:
    """Among the rows, # starts a comment only where it cannot start an id."""
    cells = record.cells
    if not qiime.is_comment(cells) or layout.exact:
        return False
    stands_alone = trimmed_length(cells) == 1 and len(cells) < layout.needed
    return layout.qiime is not None or stands_alone or (starts_with_lone_hash(cells) and len(cells) != layout.width)


def _fitted(record: Record, layout: Layout) -> list[str]:
    """Trailing separators and repeated tabs are forgiven. Any other ragged row is an error."""
    cells = record.cells
    if len(cells) == layout.width == layout.needed:
        return cells
    if layout.sep == "\t" and trimmed_length(cells) > layout.needed == len(without_blanks(cells)):
        cells = without_blanks(cells)
    if not layout.fits(cells):
        raise DataError(
            f"{layout.source}, line {record.line} has {counted(len(cells), 'field')} where the table has "
            f"{layout.needed:,}. Correct it, or give --sep or {layout.options.skipping(record.line)}"
        )
    return qiime.padded(cells, layout.width)[: layout.width]
