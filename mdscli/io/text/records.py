"""Text cut into chunks of whole lines, and lines cut into cells."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TextIO

import numpy as np

from mdscli.errors import DataError
from mdscli.io.streams import not_text
from mdscli.options.reading import Reading

CHUNK_SIZE = 1 << 21
FEWEST_LINES = 8  # the first chunk must show the layout, however long the lines
LONGEST_CHUNK = 1 << 28
BLANKS = " "  # as a separator: any run of spaces and tabs


class Chunk(NamedTuple):
    line: int  # the number of its first line
    data: bytes  # UTF-8, ending in a newline
    last: bool = False

    def from_line(self, line: int) -> "Chunk":
        return Chunk(line, self.data.split(b"\n", line - self.line)[-1], self.last)


class Record(NamedTuple):
    line: int
    cells: list[str]


def count_byte(data: bytes, byte: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(byte)))  # ten times bytes.count's speed


def read_chunks(stream: TextIO, source: str, options: Reading) -> Iterator[Chunk]:
    """Chunks that end outside any quotes. Lines that --skip-lines names come out blank."""
    line, text = 1, stream.read(CHUNK_SIZE)
    while text:
        parts, lines, quotes = [], 0, 0
        while True:
            data = (text + stream.readline(LONGEST_CHUNK)).encode()
            if b"\0" in data:
                where = line + lines + data.count(b"\n", 0, data.index(0))
                raise not_text(source, options.encoding, f": line {where} holds a NUL character")
            if len(data) >= LONGEST_CHUNK:
                raise DataError(f"{source} has a line of over {LONGEST_CHUNK >> 20} MB, which is the limit")
            parts.append(data)
            lines += count_byte(data, b"\n")
            quotes += count_byte(data, b'"') if b'"' in data else 0
            text = stream.read(CHUNK_SIZE)
            in_quotes = quotes % 2 and len(parts) < 8  # any longer, and it is a stray inch mark
            # A short remainder joins this chunk, so that the last chunk holds all of a footer.
            if not text or (len(text) == CHUNK_SIZE and not in_quotes and lines >= FEWEST_LINES):
                break
        data = b"".join(parts if data.endswith(b"\n") else [*parts, b"\n"])
        yield Chunk(line, _without_lines(data, line, lines, options.skip_lines), not text)
        line += lines


def _without_lines(data: bytes, line: int, count: int, ranges: Sequence[tuple[int, float]]) -> bytes:
    hits = [(first, last) for first, last in ranges if first <= line + count and last >= line]
    if not hits:
        return data
    numbered = enumerate(data.split(b"\n"), line)
    return b"\n".join(b"" if any(a <= number <= b for a, b in hits) else text for number, text in numbered)


def split_line(line: str, sep: str) -> list[str]:
    return next(_reader([line], sep), [])


def _reader(lines: "Sequence[str] | io.StringIO", sep: str) -> Iterator[list[str]]:
    text = (line.replace("\t", " ").strip() + "\n" for line in lines) if sep == BLANKS else lines
    return csv.reader(text, delimiter=sep, skipinitialspace=True)


def split_records(chunk: Chunk, sep: str, source: str) -> Iterator[Record]:
    """The rows that are not blank."""
    line = chunk.line
    reader = _reader(io.StringIO(chunk.data.decode(), newline="\n"), sep)
    try:
        for cells in reader:
            following = chunk.line + reader.line_num  # type: ignore[attr-defined]
            if following > line + 1 and any(_swallows_rows(cell, sep, len(cells)) for cell in cells):
                raise csv.Error
            if any(map(str.strip, cells)):
                yield Record(line, cells)
            line = following
    except csv.Error:
        raise DataError(f"{source}, line {line}: a quote is not closed, or a cell is over 128 kB long") from None


def _swallows_rows(cell: str, sep: str, width: int) -> bool:
    return any(line.count(sep) >= max(width - 1, 1) for line in cell.split("\n")[1:])


def trimmed_length(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is not blank."""
    length = len(cells)
    while length and not cells[length - 1].strip():
        length -= 1
    return length
