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
MOST_MARKS_OFFERED = 3  # for --na
LONGEST_MARK = 30
EXACT_DIGITS = 15  # that a float keeps

FORMULA = re.compile(r"[=@]|[+-][^(|!]*[(|!]")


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
        plain = self._plain(text)
        rest = map(float, cells if plain == text else plain.split("\0"))
        values: list[float] = []
        while len(values) < len(cells):
            try:
                values.extend(rest)  # as far as the next word, and on from there in the next round
            except ValueError:
                values.append(WORD)
        numbers = np.fromiter(values, float, len(values))
        words = np.flatnonzero(np.isinf(numbers)).tolist()
        numbers[[cell for cell in words if cells[cell].strip().lower() in self.missing]] = np.nan
        return numbers

    def _plain(self, text: str) -> str:
        if self.thousands:
            mark = {" ": r"\s", "'": "['’]"}.get(self.thousands, re.escape(self.thousands))
            text = re.sub(rf"(?<=\d){mark}(?=\d{{3}}(?!\d))", "", text)
        if self.decimal != ".":
            text = text.replace(".", "x").replace(self.decimal, ".")
        text = text.replace("−", "-").replace("－", "-").replace("．", ".")
        text = text.replace("\0\0", "\0nan\0").replace("\0\0", "\0nan\0")  # which spares an exception for each gap
        return text.replace("_", "x")  # float() would read the name 1_2 as twelve


def is_whole(values: Floats) -> bool:
    """Whether there are numbers, and all are whole."""
    present = values[np.isfinite(values)]
    return bool(present.size and (present == np.rint(present)).all())


def empty(source: str) -> DataError:
    return DataError(f"{source} is empty: it has no rows of data")


def not_a_number(where: str, column: str, cell: str, marks: Sequence[str] = (), is_feature: bool = True) -> DataError:
    """`marks` are the words that --na would have to name."""
    advice = "Correct it"
    if re.fullmatch(r"[-+\d.,'’\s]+", cell) and re.search(r"\d[.,'’\s]\d", cell):
        advice = "If it is one, give --decimal or --thousands. Otherwise correct it"
    elif marks:
        advice = f"Give --na {shlex.quote(','.join(marks))} if it means a missing value. Otherwise correct it"
    if is_feature:
        advice += ", or keep the column out of the features with --exclude, --id or --label"
    return DataError(f"{where}, column {column}: {quoted(cell)} is not a finite number. {advice}.")


def require_numbers(sheet: Sheet, columns: Iterable[int], are_features: bool = True) -> None:
    with_words = sheet.strays.keys() | (sheet.text_columns - sheet.boolean_columns)
    if faulty := [column for column in columns if column in with_words]:
        column = faulty[0]
        row = next(iter(sheet.word_rows(column)), 0)
        title = column_title(sheet.names, column)
        raise not_a_number(sheet.where(row), title, sheet.text(column)[row], _marks(sheet, faulty), are_features)


def _marks(sheet: Sheet, columns: Iterable[int]) -> list[str]:
    """The words among these columns' numbers if they are few, such as ND, and those that --na names already."""
    words: dict[str, str] = {}
    for column in columns:
        cells = sheet.text(column)
        words |= {cells[row].lower(): cells[row] for row in sheet.word_rows(column)}
        if len(words) > MOST_MARKS_OFFERED:
            return []
    can_be_typed = all("," not in word and word.isprintable() and len(word) <= LONGEST_MARK for word in words)
    return [*sorted(sheet.missing - MISSING), *words.values()] if can_be_typed else []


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
