"""The columns that a map is drawn with."""

from dataclasses import dataclass, field, fields, replace
from typing import Self

from mdscli.model.arrays import Ints
from mdscli.model.column import Column


@dataclass(frozen=True, eq=False)
class Columns:
    """Each was chosen by the option of its name."""

    color: Column | None = None
    shape: Column | None = None
    group: Column | None = None
    facet: Column | None = None
    path: Column | None = None
    order: Column | None = None
    hover: list[Column] = field(default_factory=list)

    def take(self, rows: Ints) -> Self:
        chosen = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "hover"}
        taken = {name: column.take(rows) for name, column in chosen.items() if column is not None}
        return replace(self, hover=[column.take(rows) for column in self.hover], **taken)
