"""PHYLIP and mothur matrices: a count line, then a name and its distances on each row."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from mdscli.errors import DataError, counted
from mdscli.formats.cells import Notation
from mdscli.formats.layout import Layout
from mdscli.formats.records import Chunk, count_byte

_COUNT_LINE = re.compile(rb"\s*(\d{1,7})[ \t]*\n\s*(\S[^\n]*)\n")
_VALUE = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|NA|nan|NaN")
_FRACTION = re.compile(rb".*\s[-+]?\d*\.\d+")


def has_count_line(head: Chunk) -> bool:
    start = _COUNT_LINE.match(head.data)
    return bool(start and int(start[1]) > 1 and not re.search(rb"[,;]\s*-?\d*(\.\d+)?[,;]", start[2][:200]))


def as_tab_separated(chunks: Sequence[Chunk], source: str) -> tuple[Layout, list[Chunk]] | None:
    """The same rows with one tab between fields. None if the first number is not a count after all."""
    lines = [
        (number, line)
        for chunk in chunks
        for number, line in enumerate(chunk.data.split(b"\n"), chunk.line)
        if line and not line.isspace()
    ]
    (count_line, stated), rows = lines[0], lines[1:]
    count = int(stated)
    named = not _VALUE.fullmatch(rows[-1][1].split()[0]) or not _VALUE.fullmatch(rows[0][1].split()[0])
    if len(rows) > count:
        rows = _unwrapped(rows)
    length = _row_length(rows[0][1], rows[-1][1], count) if len(rows) == count else None
    if length is None:
        if not named or _values(rows[-1][1]) == []:
            return None
        raise DataError(
            f"{source}, line {count_line} counts {count:,} rows, but {counted(len(rows), 'row')} follow that are no "
            f"square or triangle of that size. If the line is a title, give --skip-lines {count_line}"
        )
    tabbed = [
        Chunk(number, _tabbed(line, length(row), f"{source}, line {number}")) for row, (number, line) in enumerate(rows)
    ]
    ragged = length(0) != length(1)
    return Layout(
        source, "\t", Notation(), None, rows[0][0], count + 1, count + 1, (0,), ragged=ragged, exact=True
    ), _joined(tabbed)


def _values(line: bytes) -> list[bytes]:
    """The numbers at the end of a row. The first field is the name, whatever it looks like."""
    fields = line.split()[1:]
    names = [place for place, field in enumerate(fields[:10], 1) if not _VALUE.fullmatch(field)]
    return fields[max(names, default=0) :]


def _unwrapped(rows: list[tuple[int, bytes]]) -> list[tuple[int, bytes]]:
    """PHYLIP's own programs wrap a long row onto lines that start with a blank."""
    joined: list[tuple[int, list[bytes]]] = []
    for number, line in rows:
        if joined and line[:1].isspace() and _VALUE.fullmatch(line.split(None, 1)[0]):
            joined[-1][1].append(line)
        else:
            joined.append((number, [line]))
    return [(number, b" ".join(parts)) for number, parts in joined]


def _row_length(first_row: bytes, last_row: bytes, count: int) -> Callable[[int], int] | None:
    """How many distances each row has. A name may end in a number too, so "at least" is all that can be asked."""
    first, last = _values(first_row), _values(last_row)

    def is_zero(values: list[bytes], place: int) -> bool:
        return len(values) >= -place and not values[place].strip(b"0.")

    if len(first) >= count and len(last) >= count:
        return lambda row: count
    if is_zero(first, -1) and is_zero(last, -1) and len(last) >= count:
        return lambda row: row + 1
    if len(last) >= count - 1 and len(first) <= 1:
        return lambda row: row
    if is_zero(first, -count) and is_zero(last, -1):
        return lambda row: count - row
    return (lambda row: count - 1 - row) if len(first) >= count - 1 and len(last) <= 1 else None


def _tabbed(line: bytes, length: int, where: str) -> bytes:
    line = line.strip(b" ")
    if count_byte(line, b"\t") == length and b"  " not in line:
        return line + b"\n"
    name, *values = line.strip().rsplit(None, length)
    if len(values) != length or b"\t" in name or _FRACTION.fullmatch(name):
        raise DataError(f"{where}: expected a name and {counted(length, 'distance')}")
    return b"\t".join([name, *values]) + b"\n"


def _joined(rows: list[Chunk]) -> list[Chunk]:
    """Chunks of many rows, with blank lines where the file had other lines, so that the numbers hold."""
    chunks = []
    step = max(1, len(rows) * (1 << 21) // sum(len(row.data) for row in rows))
    for start in range(0, len(rows), step):
        group = rows[start : start + step]
        gaps = [0, *(after.line - before.line - 1 for before, after in pairwise(group))]
        chunks.append(
            Chunk(group[0].line, b"".join(b"\n" * gap + row.data for gap, row in zip(gaps, group, strict=True)))
        )
    return chunks
