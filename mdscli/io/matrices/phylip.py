"""PHYLIP and mothur matrices: a count line, then a name and its distances on each row."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from mdscli.errors import DataError, counted
from mdscli.io.text.cells import Notation
from mdscli.io.text.layout import Layout
from mdscli.io.text.records import CHUNK_SIZE, Chunk, count_byte

Row = tuple[int, bytes]  # its line number and text
Length = Callable[[int], int]  # how many distances each row has

_COUNT_LINE = re.compile(rb"\s*(\d{1,7})[ \t]*\n")
_VALUE = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|NA|nan|NaN")
_FRACTION = re.compile(rb".*\s[-+]?\d*\.\d+")


def find_phylip(head: Chunk, rest: Iterator[Chunk], source: str) -> tuple[Layout, Iterator[Chunk]] | None:
    """The same rows with one tab between fields. None, with `rest` untouched, if there is no count line."""
    stated = _COUNT_LINE.match(head.data)
    first = list(islice(_rows([head]), 6)) if stated else []
    if not stated or (count := int(stated[1])) < 2 or len(first) < 2:
        return None
    length = _row_length([text for _, text in first], count)
    if length is None:
        return None  # a title such as a year, or the tip of a triangle without names
    ragged = length(0) != length(1)
    layout = Layout(source, "\t", Notation(), None, first[0][0], count + 1, count + 1, (0,), ragged=ragged, exact=True)
    return layout, _tabbed_chunks(_rows(chain([head], rest)), length, count, source)


def _rows(chunks: Iterable[Chunk]) -> Iterator[Row]:
    """PHYLIP's own programs wrap a long row onto lines that start with a blank."""
    numbered = (line for chunk in chunks for line in enumerate(chunk.data.split(b"\n"), chunk.line))
    lines = islice(((number, text) for number, text in numbered if text and not text.isspace()), 1, None)
    start, parts = 0, list[bytes]()
    for number, text in lines:
        wraps = parts and text[:1].isspace() and not parts[0][:1].isspace()
        if not (wraps and _VALUE.fullmatch(text.split(None, 1)[0])):
            if parts:
                yield start, b" ".join(parts)
            start, parts = number, []
        parts.append(text)
    if parts:
        yield start, b" ".join(parts)


def _row_length(rows: list[bytes], count: int) -> Length | None:
    shapes: list[
        tuple[Length, Length | None]
    ] = [  # each with where the zero on its diagonal is, if that tells it apart
        (lambda row: count, None),
        (lambda row: row + 1, lambda row: -1),
        (lambda row: row, None),
        (lambda row: count - row, lambda row: row - count),
        (lambda row: count - 1 - row, None),
    ]
    fields = [text.split() for text in rows]
    for length, diagonal in shapes:
        if all(_fits(each, length(row), diagonal(row) if diagonal else None) for row, each in enumerate(fields)):
            return length
    return None


def _fits(fields: list[bytes], length: int, diagonal: int | None) -> bool:
    """A name may hold blanks and end in a whole number, as "Site 1" does, unless it starts with one."""
    name, values = fields[: len(fields) - length], fields[len(fields) - length :]
    if not 0 <= length < len(fields) or not all(map(_VALUE.fullmatch, values[:5])):
        return False
    numbers = [field for field in name[1:] if _VALUE.fullmatch(field)]
    is_name = not numbers or (len(numbers) == 1 and numbers[0].isdigit() and not _VALUE.fullmatch(name[0]))
    return is_name and (diagonal is None or not fields[diagonal].strip(b"0."))


def _tabbed_chunks(rows: Iterator[Row], length: Length, count: int, source: str) -> Iterator[Chunk]:
    """Blank lines stand in for wrapped ones, so that the line numbers hold."""
    parts, size, first, previous, seen = list[bytes](), 0, 0, 0, 0
    for seen, (line, text) in enumerate(islice(rows, count), 1):
        if not parts:
            first, previous = line, line - 1
        parts.append(b"\n" * (line - previous - 1) + _tabbed(text, length(seen - 1), f"{source}, line {line}"))
        previous, size = line, size + len(text)
        if size > CHUNK_SIZE or seen == count:
            yield Chunk(first, b"".join(parts))
            parts, size = [], 0
    if (found := seen + sum(1 for _ in rows)) != count:
        raise DataError(f"{source}: its count line says {counted(count, 'row')}, but {found:,} follow")


def _tabbed(text: bytes, length: int, where: str) -> bytes:
    text = text.strip(b" ")
    if count_byte(text, b"\t") == length and b"  " not in text:
        return text + b"\n"
    name, *values = text.strip().rsplit(None, length)
    if len(values) != length or b"\t" in name or _FRACTION.fullmatch(name):
        raise DataError(f"{where}: expected a name and {counted(length, 'distance')}")
    return b"\t".join([name, *values]) + b"\n"
