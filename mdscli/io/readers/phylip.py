"""PHYLIP and mothur matrices: a count line, then a name and its distances on each row.

A name is either the first ten characters, as PHYLIP has it, or whatever stands before the distances.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from mdscli.errors import DataError, counted
from mdscli.io.frames import sheet_from_block
from mdscli.io.matrices.condensed import SHAPES, Shape, unfolded
from mdscli.io.readers.named_rows import NamedRow, read_named_rows
from mdscli.io.readers.request import Request
from mdscli.model.sheet import Sheet

NAME_WIDTH = 10
TELLING_ROWS = 4  # this many show the shape


class Split(NamedTuple):
    name: str
    values: list[str]


Splitter = Callable[[str, int], Split | None]  # takes a row and how many values it must have

_COUNT_LINE = re.compile(r"\s*(\d{1,7})(?:[ \t]+[A-Za-z]+)?[ \t]*\n")
_is_value = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|NA|nan|NaN").fullmatch


def parser_for(head: str) -> Callable[[Iterable[str], Request], Sheet] | None:
    """None unless the rows fit the count, which might be a year in a title, or the tip of a triangle without names."""
    stated = _COUNT_LINE.match(head)
    if stated is None or (count := int(stated[1])) < 2:
        return None
    lines = (line for line in enumerate(head[stated.end() :].split("\n")) if line[1].strip())
    first = [text for _, text in islice(_unwrapped(lines), min(TELLING_ROWS, count))]
    for shape in SHAPES if len(first) > 1 else ():
        strict, relaxed = (_names(first, split, shape, count) for split in (_strict_split, _relaxed_split))
        if strict or relaxed:
            is_strict = relaxed is None or strict == relaxed  # else the tenth character fell among the numbers
            return partial(_parse, count, shape, is_strict)
    return None


def _names(rows: list[str], split: Splitter, shape: Shape, count: int) -> list[str] | None:
    """Those of the first rows, if these have that shape when they are split that way."""
    names = []
    for row, text in enumerate(rows):
        columns = shape.columns(row, count)
        parts = split(text, len(columns))
        if parts is None or not all(map(_is_value, parts.values[:5])):
            return None
        # "Site 1" and a triangle's row might also be "Site" and one value more, so such a diagonal must be zero.
        if shape.is_triangle_with_diagonal and parts.values[row - columns.start].strip("0."):
            return None
        names.append(parts.name)
    return names


def _parse(count: int, shape: Shape, is_strict: bool, lines: Iterable[str], request: Request) -> Sheet:
    request.announce("PHYLIP layout", takes=["encoding", "skip_lines", "sep", "header"])
    content = _unwrapped(islice(((line, text) for line, text in enumerate(lines, 1) if text.strip()), 1, None))
    named_rows = (
        _named_row(line, text, shape.length(row, count), is_strict, request.source)
        for row, (line, text) in enumerate(islice(content, count))
    )
    rows = read_named_rows(named_rows, request)
    if (found := len(rows.names) + sum(1 for _ in content)) != count:
        raise DataError(f"{request.source}: its count line says {counted(count, 'row')}, but {found:,} follow")
    square = unfolded(rows.values, count, shape, request.workers.memory)
    return rows.located(sheet_from_block(request.source, square, rows.names, rows.names, kind="matrix"))


def _unwrapped(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """PHYLIP's own programs continue a long row on lines that start with a blank and a number."""
    start, parts = 0, list[str]()
    for line, text in lines:
        continues = parts and text[0].isspace() and not parts[0][0].isspace() and _is_value(text.split(None, 1)[0])
        if not continues:
            if parts:
                yield start, " ".join(parts)
            start, parts = line, []
        parts.append(text.rstrip())
    if parts:
        yield start, " ".join(parts)


def _named_row(line: int, text: str, length: int, is_strict: bool, source: str) -> NamedRow:
    name, _, values = text.partition("\t")
    # Splitting costs more than parsing, so a row that has one tab before each value is spared it.
    if values and values.count("\t") == length - 1 and " " not in values and "\t\t" not in text:
        return NamedRow(line, _unquoted(name.strip()), values)
    split = (is_strict and _strict_split(text, length)) or _relaxed_split(text, length) or _strict_split(text, length)
    if split is None:
        raise DataError(f"{source}, line {line}: expected a name and {counted(length, 'distance')}")
    return NamedRow(line, _unquoted(split.name), "\t".join(split.values))


def _relaxed_split(text: str, length: int) -> Split | None:
    """Unless a tab ends it, a name may hold only one number, which is whole and not its start, as in "Site 1"."""
    name, *values = text.strip().rsplit(None, length)
    first, *words = name.split()
    numbers = [word for word in words if _is_value(word)]
    is_name = not numbers or (len(numbers) == 1 and numbers[0].isdigit() and not _is_value(first))
    ends_at_tab = text.startswith(name + "\t")
    return Split(name, values) if len(values) == length and "\t" not in name and (is_name or ends_at_tab) else None


def _strict_split(text: str, length: int) -> Split | None:
    name, values = text[:NAME_WIDTH].strip(), text[NAME_WIDTH:].split()
    is_name = "\t" not in name and not all(map(_is_value, name.split()))
    return Split(name, values) if len(values) == length and is_name else None


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if len(name) > 1 and name[0] == name[-1] == '"' else name
