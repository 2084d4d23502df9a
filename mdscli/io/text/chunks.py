"""Text cut into chunks of whole rows, which threads can parse side by side."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TextIO

import numpy as np

from mdscli.errors import DataError
from mdscli.io.streams import not_text
from mdscli.options.reading import Reading

CHUNK_SIZE = 1 << 21
FEWEST_LINES = 8  # the first chunk must show the layout, however long the lines
LONGEST_LINE = 1 << 28
LONGEST_CELL = 1 << 17  # as Python's csv module has it

_BOUNDARIES = b"\n\t;,| "  # what stands between cells, whichever separator the file has


class Chunk(NamedTuple):
    line: int  # the number of its first line
    data: bytes  # UTF-8, ending in a newline
    last: bool = False

    def from_line(self, line: int) -> "Chunk":
        return Chunk(line, self.data.split(b"\n", line - self.line)[-1], self.last)

    def before_line(self, line: int) -> "Chunk":
        rest = self.from_line(line).data
        return self._replace(data=self.data[: len(self.data) - len(rest)])

    def lines(self) -> Iterator[bytes]:
        """Without their newlines. For long lines this is several times as fast as `split`."""
        start = 0
        while (end := self.data.find(b"\n", start)) >= 0:
            yield self.data[start:end]
            start = end + 1


def count_byte(data: bytes, byte: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(byte)))  # ten times bytes.count's speed


def read_chunks(stream: TextIO, source: str, options: Reading) -> Iterator[Chunk]:
    """Lines that --skip-lines names come out blank, so that the others keep their numbers."""
    line, fewest, ahead = 1, FEWEST_LINES, stream.read(CHUNK_SIZE)
    while ahead:
        data, count = b"", 0
        # A short remainder joins this chunk, so that the last chunk holds all of a footer.
        while ahead and (not data or len(ahead) < CHUNK_SIZE or (count < fewest and len(data) < LONGEST_LINE)):
            part = _to_end_of_row(ahead, stream, source)
            if b"\0" in part:
                where = line + count + part.count(b"\n", 0, part.index(0))
                raise not_text(source, options.encoding, f": line {where} holds a NUL character")
            data += part
            count += count_byte(part, b"\n")
            ahead = stream.read(CHUNK_SIZE)
        yield Chunk(line, _without_lines(data, line, count, options.skip_lines), last=not ahead)
        line += count
        fewest = 1 if not data.isspace() else fewest


def _to_end_of_row(start: str, stream: TextIO, source: str) -> bytes:
    """The text so far, and what the stream holds of its last row. A quoted cell may span lines."""
    rest = stream.readline(LONGEST_LINE)
    if len(rest) == LONGEST_LINE:
        raise DataError(f"{source} has a line of over {LONGEST_LINE >> 20} MB, which is the limit")
    data = (start + rest).encode()
    if _ends_inside_quotes(data):
        data += _rest_of_quotes(stream)
    return data if data.endswith(b"\n") else data + b"\n"


def _ends_inside_quotes(data: bytes) -> bool:
    """Whether the last quote opens a cell. Counting quotes cannot tell, since an inch mark has no partner."""
    if data.find(b'"', -LONGEST_CELL) < 0:
        return False
    before, quote, after = data[-LONGEST_CELL:].replace(b'""', b"").rpartition(b'"')
    may_open = bool(quote) and before[-1:] in _BOUNDARIES
    may_close = after[:1] in _BOUNDARIES
    return may_open and (not may_close or count_byte(data, b'"') % 2 == 1)


def _rest_of_quotes(stream: TextIO) -> bytes:
    """Up to the line that leaves the quotes closed."""
    lines, size, quotes = [], 0, 1
    while quotes % 2 and size < LONGEST_CELL and (line := stream.readline(LONGEST_LINE)):
        lines.append(line)
        size += len(line)
        quotes += line.count('"')
    return "".join(lines).encode()


def is_skipped(line: int, ranges: Sequence[tuple[int, float]]) -> bool:
    return any(first <= line <= last for first, last in ranges)


def _without_lines(data: bytes, line: int, count: int, ranges: Sequence[tuple[int, float]]) -> bytes:
    near = [(first, last) for first, last in ranges if first < line + count and last >= line]
    if not near:
        return data
    return b"\n".join(b"" if is_skipped(number, near) else text for number, text in enumerate(data.split(b"\n"), line))
