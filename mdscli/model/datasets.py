"""An input whose columns have their roles."""

from dataclasses import dataclass, field
from functools import cached_property
from unicodedata import normalize

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.model.arrays import Floats, Ints
from mdscli.model.sheet import Sheet


def id_keys(ids: list[str]) -> list[str]:
    """For matching: é is one name whether it is stored as one character or, as on macOS, as two."""
    return ids if "".join(ids).isascii() else [normalize("NFC", name) for name in ids]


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
