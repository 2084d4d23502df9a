"""A text file's layout, decided once from its first rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, counted, quoted
from mdscli.io.columns.names import is_pair_header
from mdscli.io.text.cells import Notation, cleaned, empty, is_whole
from mdscli.io.text.dialect import SEPARATOR_NAMES, find_notation, find_separator
from mdscli.io.text.header import find_header, first_distance_column, header_cells, own_numbers
from mdscli.io.text.records import Chunk, Record, split_records, trimmed_length
from mdscli.io.text.sample import Sample, first_records
from mdscli.model.log import Log
from mdscli.options.reading import Reading


class Expected(NamedTuple):
    """What the caller knows of a file before it is read."""

    as_text: Callable[[list[str] | None, int], set[int]]  # header, width -> the columns to keep as written
    names: frozenset[str] = frozenset()  # a row that holds all of these is the header
    only_text: bool = False  # so words among numbers mean nothing
    may_be_matrix: bool = True
    has_id: bool = False  # an option names the column of ids
    as_it_lies: bool = False


@dataclass(frozen=True)
class Layout:
    source: str
    sep: str
    notation: Notation
    names: list[str] | None
    start: int  # the first line of data
    width: int  # fields in a row
    needed: int  # the same, without trailing separators
    texts: tuple[int, ...]  # columns to keep as written
    worded: frozenset[int] = frozenset()  # those of them that are not numbers
    ragged: bool = False  # a triangle, whose rows differ in length
    exact: bool = False  # every line is a row: there can be no footer
    description: str = ""

    def fits(self, cells: list[str]) -> bool:
        """Whether a row has the table's fields, give or take trailing separators."""
        return len(cells) >= self.needed and trimmed_length(cells) <= self.width


def find_layout(head: Chunk, source: str, options: Reading, expected: Expected, log: Log) -> Layout:
    sep = options.sep or find_separator(head.data)
    records = first_records(split_records(head, sep, source))
    if not records:
        raise empty(source)
    own = own_numbers(records[0].cells, [record.cells[0].strip() for record in records[1:]])
    # Where the header says which columns are numbers, only their marks count: carried text may hold anything.
    numeric = slice(2, 3) if is_pair_header(records[0].cells) else own or slice(None)
    rows = [Record(line, cells[numeric]) for line, cells in records[own is not None :]]
    notation = find_notation(rows, sep, source, options)

    sample = Sample(records, sep, notation)
    named = bool(expected.names) and expected.names <= set(cleaned(records[0].cells)) and options.header is None
    header, start = (0, 1) if named else find_header(sample, sep, source, options, expected.only_text)
    if start == len(records):
        raise empty(source)
    names = None if header is None else _names(sample, header, sep, source)
    width = sample.width if names is None else len(names)
    ragged = sample.triangle_start is not None and len(set(sample.lengths[start:].tolist())) > 1

    titles = [record for record in records[: start if header is None else header] if record.cells[0][:1] != "#"]
    if titles:
        log.warnings.append(skipped_text(titles, source, "above"))
    description = _description(sep, notation, None if header is None else records[header].line)

    texts = _text_columns(sample, start, names, expected)
    needed = max(sample.needed, trimmed_length(names or []))
    worded = frozenset(np.flatnonzero(~sample.numeric).tolist())
    exact = own is not None or sample.triangle_start is not None
    return Layout(
        source, sep, notation, names, records[start].line, width, needed, texts, worded, ragged, exact, description
    )


def _description(sep: str, notation: Notation, header_line: int | None) -> str:
    parts = [SEPARATOR_NAMES.get(sep, repr(sep))]
    if notation.decimal == ",":
        parts.append("decimal comma")
    if notation.thousands:
        parts.append(f"thousands mark {notation.thousands!r}")
    return ", ".join([*parts, "no header" if header_line is None else f"header on line {header_line}"])


def skipped_text(records: list[Record], source: str, side: str) -> str:
    text = quoted(" ".join(" ".join(records[0].cells).split()))
    return (
        f"{source}: skipped {counted(len(records), 'line')} of text {side} the table (line {records[0].line}: {text})"
    )


def _names(sample: Sample, header: int, sep: str, source: str) -> list[str]:
    names = cleaned(header_cells(sample, header, sep))
    named = trimmed_length(names)
    if sample.triangle_start is not None:
        # A corner that has a name of its own is followed by the first row's id, in a header a field longer.
        first_id = sample.records[header + 1].cells[0].strip()
        has_ids = np.isinf(sample.values[header + 1 :, 0]).all()
        if has_ids and names[0] and (names[0] == first_id or named < sample.needed):
            names = ["", *names]
        return names + [""] * (sample.width - len(names))
    if named == sample.needed - 1 and len(names) < sample.width and sample.starts_with_names(header + 1):
        names = ["", *names]  # R's write.table has no name for the row names
    elif named > sample.width or len(names) < sample.needed:
        line, row = sample.records[header].line, sample.records[header + 1].line
        raise DataError(
            f"{source}: the header on line {line} has {counted(named, 'field')}, but the rows from line {row} have "
            f"{sample.needed:,}. Correct it, or give --sep or --skip-lines {line}"
        )
    return (names + [""] * sample.width)[: sample.width]


def _text_columns(sample: Sample, start: int, names: list[str] | None, expected: Expected) -> tuple[int, ...]:
    """The columns that may turn out to be ids, labels or otherwise carried."""
    if sample.triangle_start is not None:
        return (0,)
    width, values, filled = sample.width, sample.values[start:][sample.fits[start:]], sample.filled[start:]
    named = np.array([bool(names and names[column]) for column in range(width)])
    live = np.flatnonzero(filled.any(axis=0) | named).tolist()  # unnamed empty columns have no position
    texts = {live[column] for column in expected.as_text(names and [names[column] for column in live], len(live))}
    ids = [cells[0].strip() for _, cells in sample.records[start:]]
    worded = set(np.flatnonzero(np.isinf(values).any(axis=0)).tolist())
    if names and (lead := first_distance_column(names, cleaned(ids))):
        return tuple(sorted({*range(lead), *worded, *range(max(sample.needed, lead + len(ids)), width)}))
    texts |= worded
    texts |= {column for column in (live[0], live[-1]) if is_whole(values[:, column])}
    texts |= set(np.flatnonzero(~filled.any(axis=0))[:50].tolist())  # perhaps notes, further down
    return tuple(sorted(texts))
