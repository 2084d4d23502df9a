"""Which decimal mark and which thousands mark a file uses."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mdscli.errors import DataError, quoted
from mdscli.io.text.cells import Notation
from mdscli.options.reading import Reading

_MARKED = r"[-+−]?[\d.,'’\s]*[.,'’\s]\d+(?:[eE][-+]?\d+)?"
_HUNDREDS = r"[1-9]\d\d"
_TELLING = re.compile(f"{_MARKED}|{_HUNDREDS}")
# Digits in groups of three, or of two as in India, and the fraction that may follow them.
_GROUPED = {
    mark: re.compile(rf"[-+−]?[1-9]\d{{0,2}}(?:{pattern}\d\d)*(?:{pattern}\d{{3}})+{fraction}")
    for mark, pattern, fraction in (
        (",", ",", r"(?:\.\d+)?"),
        (".", r"\.", r"(?:,\d+)?"),
        (" ", r"\s", r"(?:[.,]\d+)?"),
        ("'", "['’]", r"(?:[.,]\d+)?"),
    )
}


class Cell(NamedTuple):
    line: int
    column: int
    text: str


def is_telling(text: str) -> bool:
    """Whether a cell bears on the marks: a number that has one, or one that is just too small for thousands."""
    return _TELLING.fullmatch(text) is not None


def has_mark(text: str) -> bool:
    return any(mark in text for mark in ".,' ’\u00a0\u202f")


class Marks:
    """What the telling cells that were seen so far say, and the options."""

    def __init__(self, cells: Iterable[Cell], sep: str, options: Reading) -> None:
        self.cells, self.sep, self.options = list(cells), sep, options
        self.is_given = bool(options.decimal) or options.thousands in (".", ",")
        self.commas = [cell for cell in self.cells if "," in cell.text]
        self.points = [cell for cell in self.cells if "." in cell.text]
        self.thousands = options.thousands or self._certain_thousands()

    def with_cells(self, cells: Iterable[Cell]) -> "Marks":
        return Marks([*self.cells, *cells], self.sep, self.options)

    @property
    def notation(self) -> Notation:
        """The likeliest reading."""
        options = self.options
        if self.is_given:
            decimal = options.decimal or ("," if options.thousands == "." else ".")
            return Notation(decimal, options.thousands or "", options.na)
        if self.thousands == ",":
            return Notation(".", ",", options.na)
        if self.commas and _could_be_thousands(self.points, "."):
            return Notation(",", self.thousands or ".", options.na)
        return Notation(
            "," if self.commas and len(self.commas) >= len(self.points) else ".", self.thousands, options.na
        )

    @property
    def doubtful(self) -> tuple[Cell, str] | None:
        """A cell whose mark could be either kind, and that mark."""
        if self.is_given or self.thousands:
            return None
        if _could_be_thousands(self.commas, ","):
            return self.commas[0], ","
        is_european = self.sep == ";" or (self.sep == "\t" and self._mixes_points_and_hundreds())
        if is_european and not self.commas and _could_be_thousands(self.points, "."):
            return self.points[0], "."
        return None

    @property
    def is_settled(self) -> bool:
        """Whether later rows can no longer change the decimal mark."""
        return self.is_given or (bool(self.commas or self.points) and not self.doubtful)

    def require_no_doubt(self, source: str) -> None:
        if self.doubtful:
            cell, mark = self.doubtful
            raise DataError(
                f"{source}, line {cell.line}: is the {'comma' if mark == ',' else 'point'} in {quoted(cell.text)} a "
                f"thousands mark or a decimal mark? Say which with --thousands {mark} or --decimal {mark}"
            )

    def _certain_thousands(self) -> str:
        """A mark that can be nothing else: the comma in 1,234.5 or 1,234,567, a blank or an apostrophe."""
        has_second_mark = any("." in cell.text or cell.text.count(",") > 1 for cell in self.commas)
        if has_second_mark and _could_be_thousands(self.commas, ","):
            return ","
        texts = [cell.text for cell in self.cells if not cell.text.isascii() or " " in cell.text or "'" in cell.text]
        return next((mark for mark in " '" if any(map(_GROUPED[mark].fullmatch, texts))), "")

    def _mixes_points_and_hundreds(self) -> bool:
        """Three fixed decimals would give 987.000 beside 1.234, and never a bare 987."""
        with_points = {cell.column for cell in self.points}
        return any(cell.column in with_points and cell.text.isdecimal() for cell in self.cells)


def _could_be_thousands(cells: Sequence[Cell], mark: str) -> bool:
    return bool(cells) and all(_GROUPED[mark].fullmatch(cell.text) for cell in cells)
