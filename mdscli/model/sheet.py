"""An input's cells, before any column has a role."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from mdscli.errors import UsageError, listed, quoted
from mdscli.model.arrays import Floats, Ints

MISSING = frozenset({"", "na", "n/a", "nan", "null", "?", "#n/a"})


def number_text(value: float) -> str:
    return "" if value != value else repr(value).removesuffix(".0")


def find_column(names: Sequence[str], wanted: str | int, option: str) -> int:
    """The index of a column given by name or, failing that, by position from 1."""
    text = str(wanted).strip()
    if text in names:
        return names.index(text)
    if text.isdecimal() and 1 <= int(text) <= len(names):
        return int(text) - 1
    close = get_close_matches(text, names[:5000], n=1)
    hint = f" Did you mean {quoted(close[0])}?" if close else ""
    raise UsageError(f"{option}: there is no column {quoted(text)}.{hint} Columns: {listed(names, 20)}")


@dataclass(frozen=True)
class Sheet:
    """Parsed cells, before any column has a role."""

    source: str
    names: list[str] | None  # the header, if there is one
    numbers: Floats  # every column; NaN where a cell is not a number
    texts: dict[int, list[str]] = field(default_factory=dict)  # the columns that may be carried, as written
    worded: frozenset[int] = frozenset()  # columns of text rather than numbers
    strays: dict[int, int] = field(default_factory=dict)  # the row of the first word in a column of numbers
    lines: Ints | None = None  # each row's line in a text file
    triangle: bool = False  # the rows' lengths step by one
    phylip: bool = False  # a count line says that it is a matrix, with names
    bare: bool = False  # an array: nothing but numbers

    def text(self, column: int) -> list[str]:
        if column in self.texts:
            return self.texts[column]
        return [number_text(value) for value in self.numbers[:, column].tolist()]

    def columns(self, wanted: Sequence[int]) -> Floats:
        """Their numbers; not a copy, if they stand side by side."""
        first = wanted[0] if wanted else 0
        adjacent = list(wanted) == list(range(first, first + len(wanted)))
        return self.numbers[:, first : first + len(wanted)] if adjacent else self.numbers[:, wanted]

    def where(self, row: int) -> str:
        return f"{self.source}, " + (f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}")
