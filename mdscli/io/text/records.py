"""Lines cut into cells, one by one: for a file's edges, and for rows that pandas would misread."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from mdscli.errors import DataError
from mdscli.io.text.chunks import LONGEST_CELL, Chunk

BLANKS = " "  # as a separator: any run of spaces and tabs
MOST_COLUMNS = 1_000_000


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
    text = (line.replace("\t", " ").strip() + "\n" for line in lines) if sep == BLANKS else lines
    return csv.reader(text, delimiter=sep, skipinitialspace=True)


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
