"""Prose below a table, which is not part of it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from mdscli.io.text.body import is_comment
from mdscli.io.text.chunks import Chunk, count_byte
from mdscli.io.text.layout import Layout, skipped_text
from mdscli.io.text.records import BLANKS, Record, split_line
from mdscli.model.log import Log

MOST_LINES = 200

_NOTE = re.compile(r"[#*(©].*|.*:(\s.*)?")  # "* estimated", "Source: our survey"
_SENTENCE = re.compile(r"(\S+\s+){3}.*")


def without_footer(chunk: Chunk, layout: Layout, log: Log) -> Chunk:
    """The last chunk, up to the end of its last row."""
    start = find_footer(_from_the_bottom(chunk, layout.sep), layout, log)
    return chunk if start is None else chunk.before_line(start)


def find_footer(from_the_bottom: Iterable[Record], layout: Layout, log: Log) -> int | None:
    """The line on which the prose starts, if there is any."""
    if layout.exact or (layout.qiime and layout.qiime.pads_rows):
        return None
    doubtful: list[Record] = []
    last_row = layout.start - 1
    for record in islice(from_the_bottom, MOST_LINES):
        if not _may_be_prose(record.cells, layout):
            last_row = record.line
            break
        doubtful.insert(0, record)
    while doubtful and not _is_prose(doubtful[0], layout, after_gap=doubtful[0].line > last_row + 1):
        last_row = doubtful.pop(0).line
    if prose := [record for record in doubtful if not (layout.qiime and is_comment(record, layout))]:
        log.warnings.append(skipped_text(prose, layout.source, "below"))
    return doubtful[0].line if doubtful else None


def _from_the_bottom(chunk: Chunk, sep: str) -> Iterator[Record]:
    """The lines that are not blank. One that ends a quoted cell is given without cells, since it is no prose."""
    line, end = chunk.line + count_byte(chunk.data, b"\n"), len(chunk.data)
    while end:
        start = chunk.data.rfind(b"\n", 0, end - 1) + 1
        text = chunk.data[start:end].decode()
        line, end = line - 1, start
        if text.strip(f' \t\n"{sep}'):
            yield Record(line, [] if text.count('"') % 2 else split_line(text, sep))


def _may_be_prose(cells: list[str], layout: Layout) -> bool:
    """Prose has more words than numbers. At the table's full width, it is one cell alone."""
    values = layout.notation.numbers(cells)
    is_word = np.isinf(values)
    words, numbers = int(is_word.sum()), int(np.isfinite(values).sum())
    if not words:
        return False
    if layout.sep == BLANKS:
        return not numbers or words > max(numbers, len(layout.text_columns))
    first = int(np.argmax(~np.isnan(values)))
    if layout.fits(cells):
        return words == 1 and not numbers and first <= min(layout.text_columns, default=first)
    return bool(is_word[first]) and numbers <= words


def _is_prose(record: Record, layout: Layout, after_gap: bool) -> bool:
    """The alternatives are an id whose values are all missing, and a row that was cut short."""
    cells = record.cells
    if layout.sep == BLANKS:
        has_extra_words = sum(map(str.isalpha, cells)) > len(layout.text_columns) + 1
        return after_gap or not layout.fits(cells) or (len(layout.text_columns) < layout.width and has_extra_words)
    column, text = next((column, cell.strip()) for column, cell in enumerate(cells) if cell.strip())
    cannot_be_id = column not in layout.text_columns or bool(_NOTE.fullmatch(text))
    is_sentence = bool(_SENTENCE.fullmatch(text))
    if np.isfinite(layout.notation.numbers(cells)).any():
        return cannot_be_id or (is_sentence and after_gap)
    return after_gap or not layout.fits(cells) or (layout.needed > 1 and (cannot_be_id or is_sentence))
