"""An input's cells, before any column has a role."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from mdscli.errors import UsageError, listed, quoted
from mdscli.model.arrays import Features, Floats, Ints

if TYPE_CHECKING:
    import pandas as pd

MISSING = frozenset({"", "na", "n/a", "nan", "null", "?", "#n/a"})
NO_PLACE = -1  # of a column that has no numbers in the block

SheetKind = Literal["table", "matrix", "coordinates"]
ColumnKind = Literal["categorical", "numeric"]


def number_text(value: float) -> str:
    return "" if value != value else repr(value).removesuffix(".0")


class Spelt(Sequence[str]):
    """Numbers as text, each spelt only when it is asked for."""

    def __init__(self, numbers: Floats) -> None:
        self._numbers = numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        picked = self._numbers[index].tolist()
        return list(map(number_text, picked)) if isinstance(index, slice) else number_text(picked)


def find_column(names: Sequence[str], wanted: str | int, option: str) -> int:
    """The index of a column given by name, in any letter case where that is unique, or else by position from 1."""
    text = str(wanted).strip()
    if text in names:
        return names.index(text)
    if text.isdecimal() and 1 <= int(text) <= len(names):
        return int(text) - 1
    folded = text.casefold().split()  # a blank that does not break looks like any other
    alike = [column for column, name in enumerate(names) if name.casefold().split() == folded]
    if len(alike) == 1:
        return alike[0]
    close = get_close_matches(text, names[:5000], n=1)
    hint = f" Did you mean {quoted(close[0])}?" if close else ""
    raise UsageError(f"{option}: there is no column {quoted(text)}.{hint} Columns: {listed(names, 20)}")


def text_frame(columns: dict[int, list[str]]) -> "pd.DataFrame | None":
    """A sheet's frame. An array has none, which spares it the import of pandas."""
    if not columns:
        return None
    import pandas as pd

    cells = np.empty((len(columns), len(next(iter(columns.values())))), object)
    for place, column in enumerate(sorted(columns)):
        cells[place] = columns[column]
    return pd.DataFrame(cells.T, columns=sorted(columns), dtype=object, copy=False)


@dataclass(frozen=True, eq=False)
class Sheet:
    """What every reader ends in. Columns are known by their position, from 0.

    Text is in a DataFrame. The numbers stand beside it in one block, which may be sparse or on disk, so that the
    features reach the numerics without a copy. A column can be in both, as an id such as 007 is.
    """

    source: str
    names: list[str] | None  # the header, if there is one
    block: Features  # NaN where a cell is not a number
    frame: "pd.DataFrame | None" = None  # cells as written, in columns labelled by their position, in order
    text_columns: frozenset[int] = frozenset()  # those that hold text rather than numbers
    boolean_columns: frozenset[int] = frozenset()  # text columns of TRUE and FALSE, whose numbers are 1 and 0
    strays: dict[int, int] = field(default_factory=dict)  # the row of the first word in a column of numbers
    places: Ints | None = None  # each column's place in the block, unless that is its position
    lines: Ints | None = None  # the number by which the user knows each row, unless they count from 1
    row_word: str = "row"  # what that number counts: a line, a row, or once transposed a column
    missing: frozenset[str] = MISSING  # the words for a missing value, in lower case

    # What the format itself settles.
    kind: SheetKind | None = None
    id_column: int | None = None
    features: Sequence[int] | None = None
    vectors: dict[str, range] = field(default_factory=dict)  # the columns into which a column of lists was spread
    column_kinds: dict[int, ColumnKind] = field(default_factory=dict)  # as #q2:types or a dtype declares them
    lineages: list[str] | None = None  # the taxonomy of each of the `features`
    has_index: bool = False  # column 0 is a DataFrame's index
    triangle: bool = False  # the rows' lengths step by one
    bare: bool = False  # an array: nothing but numbers

    @classmethod
    def of_text(cls, source: str, names: list[str] | None, columns: Sequence[list[str]]) -> Self:
        texts = dict(enumerate(columns))
        no_numbers = np.empty((len(columns[0]), 0))
        return cls(source, names, no_numbers, text_frame(texts), frozenset(texts), places=np.full(len(texts), NO_PLACE))

    @property
    def height(self) -> int:
        return int(self.block.shape[0])

    @property
    def width(self) -> int:
        return int(self.block.shape[1]) if self.places is None else len(self.places)

    @cached_property
    def written(self) -> frozenset[int]:
        """The columns whose cells are kept as they were written."""
        return frozenset(self._cells[0].tolist())

    @cached_property
    def _cells(self) -> tuple[Ints, Any]:
        """The frame's labels and a view of its cells, since a Series for each column is slow in a wide table."""
        if self.frame is None:
            return np.empty(0, int), None
        return self.frame.columns.to_numpy(), self.frame.to_numpy()

    def text(self, column: int) -> list[str]:
        labels, cells = self._cells
        place = labels.searchsorted(column)
        if place < len(labels) and labels[place] == column:
            texts: list[str] = cells[:, place].tolist()
            return texts
        return list(map(number_text, self.column(column).tolist()))

    def ids(self, column: int) -> Sequence[str]:
        """The same as `text`, for a column of which a job may need only a few cells."""
        return self.text(column) if column in self.written else Spelt(self.column(column))

    def column(self, column: int) -> Floats:
        """NaN where a cell is not a number."""
        place = column if self.places is None else self.places[column]
        if place != NO_PLACE and isinstance(self.block, np.ndarray):
            return self.block[:, place]
        return self.dense([column])[:, 0]

    def numbers(self, columns: Sequence[int]) -> Features:
        """Those columns, sparse if the block is. They are not a copy if they stand side by side."""
        places = self.places_of(columns)
        if not len(places):
            return np.empty((self.height, 0))
        if (places == NO_PLACE).any():
            values = np.full((self.height, len(places)), np.nan)
            values[:, places != NO_PLACE] = self.dense(np.array(columns)[places != NO_PLACE].tolist())
            return values
        if not (np.diff(places) == 1).all():
            return self.block[:, places]
        return self.block if len(places) == self.block.shape[1] else self.block[:, places[0] : places[-1] + 1]

    def dense(self, columns: Sequence[int]) -> Floats:
        values = self.numbers(columns)
        return values if isinstance(values, np.ndarray) else values.toarray()

    def places_of(self, columns: Sequence[int]) -> Ints:
        positions = np.asarray(columns, int)
        return positions if self.places is None else self.places[positions]

    def head(self, rows: int) -> Self:
        """The first rows, without a copy."""
        return replace(
            self,
            block=self.block[:rows],
            frame=None if self.frame is None else self.frame.iloc[:rows],
            strays={column: row for column, row in self.strays.items() if row < rows},
            lines=None if self.lines is None else self.lines[:rows],
        )

    def take(self, rows: Ints) -> Self:
        """Those rows, which messages still call by their old numbers."""
        part = replace(
            self,
            block=self.block[rows],
            frame=None if self.frame is None else self.frame.iloc[rows],
            lines=rows + 1 if self.lines is None else self.lines[rows],
        )
        words = {column: part.word_rows(column) for column in self.strays}
        return replace(part, strays={column: found[0] for column, found in words.items() if found})

    def select(self, columns: Sequence[int]) -> Self:
        """Those columns, without a copy of their numbers. What the format settled about the roles is dropped."""
        new = {old: position for position, old in enumerate(columns)}
        return replace(
            self,
            names=self.names and [self.names[column] for column in columns],
            places=self.places_of(columns),
            frame=text_frame({new[column]: self.text(column) for column in sorted(self.written & new.keys())}),
            text_columns=frozenset(new[column] for column in self.text_columns if column in new),
            boolean_columns=frozenset(new[column] for column in self.boolean_columns if column in new),
            strays={new[column]: row for column, row in self.strays.items() if column in new},
            column_kinds={new[column]: kind for column, kind in self.column_kinds.items() if column in new},
            id_column=None,
            features=None,
            vectors={},
        )

    def word_rows(self, column: int) -> list[int]:
        """The rows in which a column holds neither a number nor a missing value."""
        cells = self.text(column)
        return [
            row
            for row in np.flatnonzero(np.isnan(self.column(column))).tolist()
            if cells[row].lower() not in self.missing
        ]

    def line(self, row: int) -> int:
        return row + 1 if self.lines is None else int(self.lines[row])

    def where(self, row: int) -> str:
        return f"{self.source}, {self.row_word} {self.line(row)}"
