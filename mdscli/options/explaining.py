"""What the axes mean: columns that are fitted to a finished map."""

from dataclasses import dataclass

from mdscli.options.groups import Group, option
from mdscli.options.rules import COLUMNS, FLAG, ColumnNames, whole


@dataclass(frozen=True)
class Explaining(Group):
    section = "What the map means"

    arrows: ColumnNames = option((), COLUMNS, "Fit these numeric columns to the map, as arrows.")
    biplot: int | None = option(None, whole(1), "Arrows for the N features that fit the map best.")
    species: int | None = option(None, whole(1), "Place the N most abundant features at their weighted means.")
    test: bool = option(False, FLAG, "Put PERMANOVA's R² and p for the groups in the caption.")
