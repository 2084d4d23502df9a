"""Lines cut into cells, one by one: for a file's edges, and for rows that pandas would misread."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from mdscli.errors import DataError
from mdscli.io.text.chunks import LONGEST_CELL, Chunk

BLANKS = " "  # as a separator: any run of spaces and tabs
MOST_COLUMNS = 1_000_000
MOST_TEXT_COLUMNS = 100_000

_WORD_WITH_LONE_QUOTE = re.compile(r'[^\s"]*"[^\s"]*(?= [-+.\deE ]+$)')


class Record(NamedTuple):
    line: int
    cells: list[str]


def split_line(line: str, sep: str) -> list[str]:
    cells: list[str] = next(_reader([line], sep), [])
    return cells


def split_records(chunk: Chunk, sep: str, source: str) -> Iterator[Record]:
    """The rows that are not blank."""
    line = chunk.line
    reader = _reader(_within_limit(chunk, sep, source), sep)
    try:
        for cells in reader:
            following = chunk.line + reader.line_num
            if following > line + 1 and any(_swallows_rows(cell, sep, len(cells)) for cell in cells):
                raise csv.Error
            if any(map(str.strip, cells)):
                yield Record(line, cells)
            line = following
    except csv.Error:
        raise DataError(
            f"{source}, line {line}: a quote is not closed, or a cell is over {LONGEST_CELL >> 10} kB long"
        ) from None


def _reader(lines: Iterable[str], sep: str) -> Any:
    return csv.reader(map(_between_blanks, lines) if sep == BLANKS else lines, delimiter=sep, skipinitialspace=True)


def _between_blanks(line: str) -> str:
    """In a list of word vectors, a word may be a quote or start with one."""
    line = line.replace("\t", " ").strip()
    if '"' in line and (word := _WORD_WITH_LONE_QUOTE.match(line)):
        line = '"' + word[0].replace('"', '""') + '"' + line[word.end() :]
    return line + "\n"


def require_few_text_columns(count: int, source: str) -> None:
    if count > MOST_TEXT_COLUMNS:
        raise DataError(f"{source} has words in over {MOST_TEXT_COLUMNS:,} columns, which is the limit")


def _within_limit(chunk: Chunk, sep: str, source: str) -> Iterator[str]:
    for number, line in enumerate(chunk.lines(), chunk.line):
        if len(line) > MOST_COLUMNS:
            fields = len(line.split(None, MOST_COLUMNS)) if sep == BLANKS else line.count(sep.encode()) + 1
            if fields > MOST_COLUMNS:
                raise DataError(
                    f"{source}, line {number} has over {MOST_COLUMNS:,} columns, which is the limit for text. "
                    "Save the numbers as .npy or .npz"
                )
        yield line.decode() + "\n"


def _swallows_rows(cell: str, sep: str, width: int) -> bool:
    """Whether a cell's later lines are rows, after a quote that was left open. A comma in prose precedes a word."""
    separators = re.compile(rf"{re.escape(sep)}(?! [^\W\d])")
    return any(len(separators.findall(line)) >= max(width - 1, 1) for line in cell.split("\n")[1:])


def trimmed_length(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is not blank."""
    length = len(cells)
    while length and not cells[length - 1].strip():
        length -= 1
    return length


def without_blanks(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]
