"""The values that travel between the stages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from mdscli.errors import DataError, UsageError, listed, quoted

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Index = slice | Ints
Tile = tuple[slice, slice]
Report = dict[str, Any]

MISSING = frozenset({"", "na", "n/a", "nan", "null", "?", "#n/a"})


def spans(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def upper_tiles(count: int, size: int) -> Iterator[Tile]:
    """The tiles on and above the diagonal of a square matrix."""
    sides = spans(count, size)
    return ((rows, columns) for start, rows in enumerate(sides) for columns in sides[start:])


def axis_names(k: int) -> list[str]:
    return [f"MDS{axis}" for axis in range(1, k + 1)]


def explained_shares(report: Report) -> list[float]:
    """Each axis's share, where that means something: negative eigenvalues can push the sum past 100%."""
    shares: list[float] = report.get("explained", [])
    return shares if sum(shares) <= 1 + 1e-9 and not report.get("aligned") else []


def number_text(value: float) -> str:
    return "" if value != value else repr(value).removesuffix(".0")


def id_keys(ids: list[str]) -> list[str]:
    """For matching: é is one name whether it is stored as one character or, as on macOS, as two."""
    return ids if "".join(ids).isascii() else [normalize("NFC", name) for name in ids]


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


@dataclass
class Log:
    """What the stages inferred and what they warn of, for the caller to show."""

    notes: list[str] = field(default_factory=list)  # on how the input was read
    summary: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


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


@dataclass(frozen=True)
class Rows:
    """Who the rows are. This goes around the numerics and rejoins them at the output."""

    count: int
    given_ids: list[str] | None = None
    id_name: str = "id"
    carried: dict[str, list[str]] = field(default_factory=dict)  # the label comes first
    label: str | None = None

    @cached_property
    def ids(self) -> list[str]:
        return self.given_ids or list(map(str, range(1, self.count + 1)))

    def ids_of(self, rows: Ints) -> list[str]:
        return [self.given_ids[row] if self.given_ids else str(row + 1) for row in rows.tolist()]

    def require_distinct(self, source: str) -> None:
        self.find([], source)

    def find(self, ids: list[str], source: str) -> Ints:
        """The row that has each of these ids, or -1."""
        keys = id_keys(self.ids)
        rows = {key: row for row, key in enumerate(keys)}
        if len(rows) < self.count:
            repeated = next(key for row, key in enumerate(keys) if rows[key] != row)
            raise DataError(f"{source}: the id {quoted(repeated)} repeats, so rows cannot be matched by id")
        return np.array([rows.get(key, -1) for key in id_keys(ids)], int)


@dataclass(frozen=True)
class Dataset:
    """An input whose columns have their roles."""

    sheet: Sheet
    names: list[str]  # of the sheet's columns
    rows: Rows
    values: Floats  # numeric features, or the square matrix

    def roles(self) -> dict[str, str]:
        """The id's and label's columns, as another file of the same kind would call them."""
        named = {"id": self.rows.given_ids and self.rows.id_name, "label": self.rows.label}
        columns = {role: self.names.index(str(name)) for role, name in named.items() if name in self.names}
        return {role: self.names[column] if self.sheet.names else f"V{column + 1}" for role, column in columns.items()}


@dataclass(frozen=True)
class Table(Dataset):
    features: list[str]
    categories: dict[str, list[str]]  # text features, which only Gower's distance uses
    is_map: bool  # the features are MDS1, MDS2, ...


@dataclass(frozen=True)
class Matrix(Dataset):
    """Values as the file has them: perhaps one half only, perhaps similarities."""


@dataclass(frozen=True)
class Step:
    """A transform, with whatever it learnt from the fitted rows."""

    name: str
    learnt: Floats


@dataclass(frozen=True)
class Recipe:
    """How input columns become the rows that a metric compares."""

    features: list[str]
    metric: str | None  # None: the columns are distances already
    power: float = 2.0
    missing: str = "drop"
    steps: tuple[Step, ...] = ()
    levels: dict[str, list[str]] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)  # the columns that were the id and the label


@dataclass(frozen=True)
class Placement:
    """How a row finds its place on a fitted map: a rule, then `@ turn + shift`."""

    rule: str
    arrays: dict[str, Floats]
    turn: Floats
    shift: Floats


@dataclass(frozen=True)
class Embedding:
    """Coordinates for every input row: NaN where a row was left out."""

    rows: Rows
    points: Floats
    report: Report
    point_stress: Floats | None = None


@dataclass(frozen=True)
class SavedMap:
    """Everything that placing new rows needs."""

    embedding: Embedding
    recipe: Recipe
    placement: Placement
    reference: Floats  # prepared rows that new rows are measured against
