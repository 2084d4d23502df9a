"""What other files say about the rows, and which rows to keep."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from mdscli.options.groups import Group, option
from mdscli.options.rules import COLUMN, FILE, LIST, TABLE, ColumnName, Path, Rule, repeated, require

_COMPARISON = re.compile(r"(!=|<=|>=|==?|<|>)")


class Condition(NamedTuple):
    column: str
    comparison: str  # =, !=, <, <=, > or >=
    value: str

    def __str__(self) -> str:
        return "".join(self)


def _condition(text: str) -> Condition:
    column, comparison, value = (part.strip() for part in _COMPARISON.split(text, maxsplit=1))
    require(column)
    return Condition(column, comparison.replace("==", "="), value)


_CONDITION = Rule("TEST", "a test such as site=gut,skin or 'depth>10'", _condition)


@dataclass(frozen=True)
class Joining(Group):
    section = "Rows and metadata"

    metadata: Any = option(None, TABLE, "More columns, joined by id.", common=True)
    metadata_id: ColumnName | None = option(None, COLUMN, "The metadata's column of ids. Default: inferred.")
    labels: Any = option(None, LIST, "A label for each row, by order: one a line.")
    ids: Path | None = option(None, FILE, "Names for a file that has none, one a line.")
    where: tuple[Condition, ...] = option(
        (), repeated(_CONDITION), "Keep only the rows with COL=A,B, COL!=A,B, COL<N or COL>=N. It may be repeated."
    )

    def __post_init__(self) -> None:
        if self.metadata is None:
            self.forbid(["metadata_id"], "needs --metadata")
