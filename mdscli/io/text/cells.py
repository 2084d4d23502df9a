"""What one cell means: a number, a missing value or text."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.model.arrays import Floats
from mdscli.model.sheet import MISSING, Sheet

WORD = math.inf  # stands for any cell that is neither a finite number nor missing

FORMULA = re.compile(r"[=@]|[+-][^(|!]*[(|!]")


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    thousands: str = ""
    na: tuple[str, ...] = ()  # more words for a missing value

    @cached_property
    def missing(self) -> frozenset[str]:
        return MISSING | {word.lower() for word in self.na}

    def numbers(self, cells: Sequence[str]) -> Floats:
        """NaN for a missing cell and an infinity for a word."""
        text = "\0".join(cells)
        if (plain := self._plain(text)) != text:
            cells = plain.split("\0")
        values: list[float] = []
        rest = map(float, cells)
        while len(values) < len(cells):
            try:
                values.extend(rest)
            except ValueError:
                values.append(math.nan if cells[len(values)].strip().lower() in self.missing else WORD)
        return np.fromiter(values, float, len(values))

    def _plain(self, text: str) -> str:
        if self.thousands:
            mark = {" ": r"\s", "'": "['’]"}.get(self.thousands, re.escape(self.thousands))
            text = re.sub(rf"(?<=\d){mark}(?=\d{{3}}(?!\d))", "", text)
        if self.decimal == ",":
            text = text.replace(".", "x").replace(",", ".")
        text = text.replace("−", "-").replace("－", "-").replace("．", ".")
        return text.replace("_", "x")  # float() would read the name 1_2 as twelve


def is_whole(values: Floats) -> bool:
    """Whether there are numbers, and all are whole."""
    present = values[np.isfinite(values)]
    return bool(present.size and (present == np.rint(present)).all())


def empty(source: str) -> DataError:
    return DataError(f"{source} is empty: it has no rows of data")


def not_a_number(where: str, column: str, cell: str) -> DataError:
    marks = " If it is one, give --decimal or --thousands." if re.fullmatch(r"[-+\d.,'’\s]{3,}", cell) else ""
    return DataError(
        f"{where}, column {column}: {quoted(cell)} is not a finite number.{marks} "
        "Correct it, or keep the column out of the features with --exclude, --id or --label."
    )


def require_numbers(sheet: Sheet, columns: Iterable[int]) -> None:
    for column in columns:
        if column in sheet.strays or (column in sheet.text_columns and column not in sheet.boolean_columns):
            cells = sheet.text(column)
            row = sheet.strays.get(column, int(np.isinf(Notation().numbers(cells)).argmax()))
            raise not_a_number(sheet.where(row), column_title(sheet.names, column), cells[row])


def column_title(names: Sequence[str] | None, column: int) -> str:
    return quoted(names[column]) if names and column < len(names) and names[column] else str(column + 1)


def shielded(text: str) -> str:
    """Text that a spreadsheet would run goes behind an apostrophe."""
    return "'" + text if FORMULA.match(text) else text


def escaped(texts: Sequence[str], sep: str) -> Sequence[str]:
    """Cells that CSV readers and spreadsheets both take as text."""
    joined = "".join(texts)
    if not any(mark in joined for mark in f'{sep}"\n\r=@(|!'):
        return texts
    needs_quotes = re.compile(f'[{sep}"\n\r]').search
    cells = {text: shielded(text) for text in set(texts)}
    cells = {text: '"' + cell.replace('"', '""') + '"' if needs_quotes(cell) else cell for text, cell in cells.items()}
    return [cells[text] for text in texts]


def cleaned(cells: Sequence[str]) -> list[str]:
    """Without surrounding blanks, and without the apostrophe that `shielded` adds."""
    texts = list(map(str.strip, cells))
    if "'" not in "".join(texts):
        return texts
    return [text[1:] if text.startswith("'") and FORMULA.match(text, 1) else text for text in texts]
