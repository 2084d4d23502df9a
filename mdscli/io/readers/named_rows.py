"""Lines that hold a name and a run of numbers, as in PHYLIP, the ordination format and word vectors."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.io.readers.request import Request
from mdscli.io.text.cells import Notation, cleaned
from mdscli.io.text.runs import parse_runs
from mdscli.memory import GrowingArray
from mdscli.model.arrays import Floats
from mdscli.model.sheet import Sheet

BATCH_SIZE = 1 << 21  # characters that are parsed in one call


class NamedRow(NamedTuple):
    line: int
    name: str
    values: str  # with one tab between each two


class NamedRows(NamedTuple):
    lines: list[int]
    names: list[str]
    values: Floats  # of all rows, end to end; on disk if they outgrow the memory budget

    def located(self, sheet: Sheet) -> Sheet:
        """So that later messages name a row by its line."""
        return replace(sheet, lines=np.array(self.lines), row_word="line")


def read_named_rows(rows: Iterable[NamedRow], request: Request) -> NamedRows:
    lines, names = list[int](), list[str]()

    def batches() -> Iterator[list[NamedRow]]:
        batch, size = list[NamedRow](), 0
        for row in rows:
            lines.append(row.line)
            names.append(row.name)
            if row.values:
                batch.append(row)
                size += len(row.values)
            if size > BATCH_SIZE:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    values = GrowingArray(1, request.workers.memory / 2)
    for numbers in request.workers.map(partial(_numbers, request), batches(), "Reading"):
        values.append(numbers[:, None])
    return NamedRows(lines, cleaned(names), values.finish()[:, 0])


def _numbers(request: Request, rows: list[NamedRow]) -> Floats:
    notation = Notation(na=request.reading.na)
    try:
        return parse_runs([row.values.encode() for row in rows], "\t", notation)[0]
    except ValueError:  # cell by cell, every spelling of a missing value is known, and a bad one can be named
        return np.concatenate([_row_numbers(row, notation, request.source) for row in rows])


def _row_numbers(row: NamedRow, notation: Notation, source: str) -> Floats:
    cells = row.values.split("\t")
    numbers = notation.numbers(cells)
    if np.isinf(numbers).any():
        word = cells[np.isinf(numbers).argmax()]
        raise DataError(
            f"{source}, line {row.line}: {quoted(word)} is not a finite number. "
            "Correct it, or give it to --na if it marks a missing value"
        )
    return numbers
