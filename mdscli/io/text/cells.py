"""What one cell means: a number, a missing value or text."""

import math
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.model.arrays import Floats
from mdscli.model.sheet import MISSING, Sheet, number_text

WORD = math.inf  # stands for any cell that is neither a finite number nor missing
NO_MARK = "\x01"  # as the decimal mark: only whole numbers are numbers
EXACT_DIGITS = 15  # that a float keeps

FORMULA = re.compile(r"[=@]|[+-][^(|!]*[(|!]")
_COULD_MEAN_MISSING = re.compile(r"(?![-+]?inf)([^\d,]{1,20}|#DIV/0!)", re.IGNORECASE)  # ND, n.d., -, <LOD


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    thousands: str = ""
    na: tuple[str, ...] = ()  # more words for a missing value

    @cached_property
    def missing(self) -> frozenset[str]:
        return MISSING | {word.lower() for word in self.na}

    @cached_property
    def usual_missing(self) -> list[str]:
        """As tools spell them, for pandas. Any other letter case is understood too, but more slowly."""
        return ["", "NA", "N/A", "NaN", "nan", "null", "NULL", "?", "#N/A", *self.na]

    def text(self, value: float) -> str:
        """What `numbers` reads as this value."""
        return number_text(value).replace(".", self.decimal)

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
        if self.decimal != ".":
            text = text.replace(".", "x").replace(self.decimal, ".")
        text = text.replace("−", "-").replace("－", "-").replace("．", ".")
        return text.replace("_", "x")  # float() would read the name 1_2 as twelve


def is_whole(values: Floats) -> bool:
    """Whether there are numbers, and all are whole."""
    present = values[np.isfinite(values)]
    return bool(present.size and (present == np.rint(present)).all())


def empty(source: str) -> DataError:
    return DataError(f"{source} is empty: it has no rows of data")


def not_a_number(where: str, column: str, cell: str) -> DataError:
    advice = "Correct it"
    if re.fullmatch(r"[-+\d.,'’\s]{3,}", cell) and re.search(r"\d[.,'’\s]", cell):
        advice = "If it is one, give --decimal or --thousands. Otherwise correct it"
    elif _COULD_MEAN_MISSING.fullmatch(cell):
        advice = f"If it means a missing value, give --na {shlex.quote(cell)} and run again. Otherwise correct it"
    return DataError(
        f"{where}, column {column}: {quoted(cell)} is not a finite number. "
        f"{advice}, or keep the column out of the features with --exclude, --id or --label."
    )


def require_numbers(sheet: Sheet, columns: Iterable[int]) -> None:
    with_words = sheet.strays.keys() | (sheet.text_columns - sheet.boolean_columns)
    column = next((column for column in columns if column in with_words), None)
    if column is not None:
        row = sheet.strays[column] if column in sheet.strays else next(iter(sheet.word_rows(column)), 0)
        raise not_a_number(sheet.where(row), column_title(sheet.names, column), sheet.text(column)[row])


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
