"""An input whose columns have their roles."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.model.arrays import Features, Floats, Ints
from mdscli.model.column import Column, text_keys
from mdscli.model.sheet import Sheet, find_column
from mdscli.options.rules import ColumnName


@dataclass(frozen=True, eq=False)
class Rows:
    """Who the rows are. This goes around the numerics and rejoins them at the output."""

    count: int
    given_ids: Sequence[str] | None = None
    id_name: str = "id"
    carried: dict[str, list[str]] = field(default_factory=dict)  # the label comes first
    label: str | None = None
    metadata: dict[str, Column] = field(default_factory=dict)  # kept apart, so that a page holds none of it unasked

    @property
    def written(self) -> dict[str, list[str]]:
        """The text columns of an output table."""
        return self.carried | {name: column.cells for name, column in self.metadata.items()}

    def take(self, rows: Ints) -> Self:
        """Those rows, under the ids or numbers that they have here."""
        picks = rows.tolist()
        return replace(
            self,
            count=len(picks),
            given_ids=self.ids_of(rows),
            carried={name: [cells[row] for row in picks] for name, cells in self.carried.items()},
            metadata={name: column.take(rows) for name, column in self.metadata.items()},
        )

    @cached_property
    def ids(self) -> list[str]:
        return list(self.given_ids[:] if self.given_ids else map(str, range(1, self.count + 1)))

    def ids_of(self, rows: Ints) -> list[str]:
        return [self.given_ids[row] if self.given_ids else str(row + 1) for row in rows.tolist()]

    def require_distinct(self, source: str) -> None:
        self.find([], source)

    def find(self, ids: list[str], source: str) -> Ints:
        """The row that has each of these ids, or -1."""
        keys = text_keys(self.ids)
        rows = {key: row for row, key in enumerate(keys)}
        if len(rows) < self.count:
            repeated = next(key for row, key in enumerate(keys) if rows[key] != row)
            raise DataError(f"{source}: the id {quoted(repeated)} repeats, so rows cannot be matched by id")
        return np.array([rows.get(key, -1) for key in text_keys(ids)], int)


@dataclass(frozen=True, eq=False)
class Dataset:
    """An input whose columns have their roles."""

    sheet: Sheet
    names: list[str]  # of the sheet's columns
    rows: Rows

    def column(self, wanted: ColumnName, option: str) -> Column:
        """Any column of the input or its metadata. Metadata has the last word on a name."""
        rows = self.rows
        others = [name for name in (rows.id_name, *rows.written) if name not in self.names]
        names = [*self.names, *others]
        place = find_column(names, wanted, option)
        name = names[place]
        by_position = str(wanted).strip().isdecimal() and str(wanted).strip() != name
        if name in rows.metadata and not (by_position and place < len(self.names)):
            return rows.metadata[name]
        if name == rows.id_name and (rows.given_ids or name not in self.names):
            return Column(name, rows.ids)
        if place >= len(self.names):
            return Column(name, rows.carried[name])
        return self._own_column(place)

    def _own_column(self, place: int) -> Column:
        sheet, name = self.sheet, self.names[place]
        is_feature = isinstance(self, Table) and not self.is_map and name in (*self.features, *self.categories)
        written = sheet.text(place) if place in sheet.written else None
        is_numeric = place not in sheet.text_columns and place not in sheet.strays
        parsed = sheet.column(place) if is_numeric else None
        return Column(name, written, parsed, sheet.column_kinds.get(place), is_feature)

    def roles(self) -> dict[str, str]:
        """The id's and label's columns, as another file of the same kind would call them."""
        named = {"id": self.rows.given_ids and self.rows.id_name, "label": self.rows.label}
        columns = {role: self.names.index(str(name)) for role, name in named.items() if name in self.names}
        return {role: self.names[column] if self.sheet.names else f"V{column + 1}" for role, column in columns.items()}


@dataclass(frozen=True, eq=False)
class Table(Dataset):
    values: Features  # the numeric features
    features: list[str]
    categories: dict[str, list[str]]  # text features, which only Gower's distance uses
    is_map: bool  # the features are MDS1, MDS2, ...


@dataclass(frozen=True, eq=False)
class Matrix(Dataset):
    """Values as the file has them: perhaps one half only, perhaps similarities."""

    values: Floats  # square
    weights: Floats | None = None  # of the pairs, in the same layout
