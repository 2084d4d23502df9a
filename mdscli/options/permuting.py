"""How a p-value is found."""

from dataclasses import dataclass

from mdscli.options.groups import Group, option
from mdscli.options.rules import COLUMN, ColumnName, whole

MOST_PERMUTATIONS = 10_000_000


@dataclass(frozen=True)
class Permuting(Group):
    section = "Permutations"

    permutations: int = option(999, whole(0, MOST_PERMUTATIONS), "How many give each p; 0 gives none.")
    strata: ColumnName | None = option(None, COLUMN, "Permute only within these blocks.")
    subject: ColumnName | None = option(
        None, COLUMN, "For repeated measures: the animal, person or plot that each row is of."
    )

    @property
    def columns(self) -> tuple[ColumnName, ...]:
        """Those that describe the study's design, and so are never features."""
        return tuple(column for column in (self.strata, self.subject) if column is not None)
