"""A table's layout, decided once from its first rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, counted, quoted
from mdscli.io.columns.axes import axis_columns
from mdscli.io.columns.names import is_pair_header
from mdscli.io.text.cells import EXACT_DIGITS, Notation, cleaned, empty
from mdscli.io.text.header import Top, find_header, header_cells
from mdscli.io.text.marks import Cell, Marks, is_telling
from mdscli.io.text.numeric_headers import first_distance_column
from mdscli.io.text.qiime import QiimeTable, find_qiime_table, padded
from mdscli.io.text.records import Record, require_few_text_columns, trimmed_length
from mdscli.io.text.sample import Sample
from mdscli.model.arrays import Floats
from mdscli.model.log import Log
from mdscli.options.reading import Reading

COLUMNS_FOR_MARKS = 2000  # of very long rows, the start says enough
MOST_EMPTY_COLUMNS = 50  # that are watched for notes further down


class Expected(NamedTuple):
    """What the caller knows of an input before it is read."""

    as_text: Callable[[list[str] | None, int], set[int]]  # header, width -> the columns to keep as written
    names: frozenset[str] = frozenset()  # a row that holds all of these is the header
    only_text: bool = False  # so words among numbers mean nothing
    may_be_matrix: bool = True
    has_id: bool = False  # an option names the column of ids


@dataclass(frozen=True)
class Layout:
    source: str
    sep: str
    notation: Notation
    options: Reading
    names: list[str] | None
    start: int  # the first line of data
    width: int  # fields in a row
    needed: int  # the same, without trailing separators
    written: tuple[int, ...]  # columns to keep as written
    text_columns: frozenset[int] = frozenset()  # those of them that are not numbers
    ragged: bool = False  # a triangle, whose rows differ in length
    exact: bool = False  # every line is a row: there can be no comment and no footer
    header_line: int | None = None
    qiime: QiimeTable | None = None
    measured: slice = field(default_factory=lambda: slice(None))  # the columns whose marks count

    def fits(self, cells: list[str]) -> bool:
        """Whether a row has the table's fields, give or take trailing separators."""
        is_long_enough = len(cells) >= self.needed or (self.qiime is not None and self.qiime.pads_rows)
        return is_long_enough and trimmed_length(cells) <= self.width


def find_marks(records: Sequence[Record], sep: str, options: Reading) -> Marks:
    """Where the header says which columns are numbers, only their marks count: carried text may hold anything."""
    known = _known_numbers(records)
    telling = (
        Cell(line, place, text)
        for line, cells in (records[1:] if known else records)
        for place, text in enumerate(map(str.strip, cells[known or slice(None)][:COLUMNS_FOR_MARKS]))
        if is_telling(text)
    )
    return Marks(telling, sep, options)


def find_layout(
    records: list[Record], sep: str, notation: Notation, source: str, options: Reading, expected: Expected, log: Log
) -> Layout:
    if not records:
        raise empty(source)
    known = _known_numbers(records)
    is_own_file = known is not None and not is_pair_header(records[0].cells)
    qiime = None if is_own_file or options.header is False else find_qiime_table(records, sep, expected.only_text)
    records = qiime.records if qiime else records
    sample = Sample(records, sep, notation, source)

    has_expected_names = bool(expected.names) and expected.names <= set(cleaned(records[0].cells))
    if options.header is not False and (known or has_expected_names or (qiime and qiime.pads_rows)):
        header, start = Top(0, 1)
    else:
        header, start = find_header(sample, options, expected.only_text)
    if start == len(records):
        raise empty(source)
    above = records[: start if header is None else header]
    if titles := [record for record in above if not record.cells[0].startswith("#")]:
        log.warnings.append(skipped_text(titles, source, "above"))

    names = None if header is None else _names(sample, header, options)
    is_triangle = sample.triangle_start is not None
    return Layout(
        source,
        sep,
        notation,
        options,
        names,
        start=records[start].line,
        width=sample.width if names is None else len(names),
        needed=max(sample.needed, trimmed_length(names or [])),
        written=(0,) if is_triangle else _written_columns(sample, start, names, expected, qiime),
        text_columns=frozenset(np.flatnonzero(~sample.numeric).tolist()),
        ragged=is_triangle and len(set(sample.lengths[start:].tolist())) > 1,
        exact=is_own_file or is_triangle,
        header_line=None if header is None else records[header].line,
        qiime=qiime,
        measured=known or slice(None),
    )


def skipped_text(records: list[Record], source: str, side: str) -> str:
    text = quoted(" ".join(" ".join(records[0].cells).split()))
    return (
        f"{source}: skipped {counted(len(records), 'line')} of text {side} the table (line {records[0].line}: {text})"
    )


def _known_numbers(records: Sequence[Record]) -> slice | None:
    """Where the numbers are, if the first row heads a map, a labelled matrix or a list of pairs."""
    names = [cell.strip() for cell in records[0].cells] if records else [""]
    if is_pair_header(names):
        return slice(2, 3)
    if axes := axis_columns(names):
        return slice(min(axes), max(axes) + 1)
    first = None if names[0] else first_distance_column(names, [cells[0].strip() for _, cells in records[1:]])
    return None if first is None else slice(first, None)


def _names(sample: Sample, header: int, options: Reading) -> list[str]:
    """A name for each column. R's write.table has none for the row names."""
    names = cleaned(header_cells(sample, header))
    count = trimmed_length(names)
    if sample.triangle_start is not None:
        # A corner that has a name of its own is followed by the first row's id, in a header a field longer.
        first_id = sample.records[header + 1].cells[0].strip()
        has_ids = np.isinf(sample.values[header + 1 :, 0]).all()
        lacks_corner = has_ids and names[0] and (names[0] == first_id or count < sample.needed)
        return padded(["", *names] if lacks_corner else names, sample.width)
    if count == sample.needed - 1 and len(names) < sample.width and sample.starts_with_names(header + 1):
        names = ["", *names]
    elif count > sample.width or len(names) < sample.needed:
        line, row = sample.records[header].line, sample.records[header + 1].line
        raise DataError(
            f"{sample.source}: the header on line {line} has {counted(count, 'field')}, but the rows from line {row} "
            f"have {sample.needed:,}. Correct it, or give --sep or {options.skipping(line)}"
        )
    return padded(names, sample.width)[: sample.width]


def _written_columns(
    sample: Sample, start: int, names: list[str] | None, expected: Expected, qiime: QiimeTable | None
) -> tuple[int, ...]:
    """The columns that may turn out to be ids, labels or otherwise carried, so that 007 and NA must stay so."""
    values = sample.values[start:][sample.fits[start:]]
    with_words = set(np.flatnonzero(np.isinf(values).any(axis=0)).tolist())
    require_few_text_columns(len(with_words), sample.source)
    ids = cleaned([cells[0] for _, cells in sample.records[start:]])
    if names and (first := first_distance_column(names, ids)):
        after = range(max(sample.needed, first + len(ids)), sample.width)
        return tuple(sorted({*range(first), *with_words, *after}))

    is_filled = sample.filled[start:].any(axis=0)
    is_named = np.array(list(map(bool, names))) if names else False
    columns = np.flatnonzero(is_filled | is_named).tolist()  # unnamed empty columns have no position
    asked = expected.as_text(names and [names[column] for column in columns], len(columns))
    written = with_words | {columns[place] for place in asked}
    written |= {column for column in (columns[0], columns[-1]) if not _has_fractions(values[:, column])}
    written |= _columns_of_codes(sample, start)
    written |= set(np.flatnonzero(~is_filled)[:MOST_EMPTY_COLUMNS].tolist())
    written |= {column for column, kind in (qiime.column_kinds if qiime else {}).items() if kind == "categorical"}
    return tuple(sorted(column for column in written if column < sample.width))


def _has_fractions(values: Floats) -> bool:
    return bool((values[np.isfinite(values)] % 1).any())


def _columns_of_codes(sample: Sample, start: int) -> set[int]:
    """Digits that a float would not give back: those with a zero first, and very long ones."""
    return {
        column
        for _, cells in sample.records[start:]
        for column, cell in enumerate(cells[:COLUMNS_FOR_MARKS])
        if cell.isdecimal() and len(cell) > 1 and (cell[0] == "0" or len(cell) > EXACT_DIGITS)
    }
