"""What a table's columns are for."""

from dataclasses import dataclass

from mdscli.options.groups import Group, option
from mdscli.options.rules import COLUMN, COLUMNS, FLAG, ColumnName, ColumnNames


@dataclass(frozen=True)
class Roles(Group):
    section = "Columns (COL is a name, or a position from 1)"

    id: ColumnName | None = option(None, COLUMN, "The column that names the rows.")
    no_id: bool = option(False, FLAG, "Number the rows instead.")
    label: ColumnName | None = option(None, COLUMN, "The column of groups, which colours a figure.", common=True)
    no_label: bool = option(False, FLAG, "Take no column as the label.")
    features: ColumnNames = option((), COLUMNS, "The columns to measure by, such as 2-5,mass. Default: all numeric.")
    exclude: ColumnNames = option((), COLUMNS, "Columns to carry along but not measure by.")

    # Not options: what the rest of the run needs of the columns.
    text_features: bool = False  # the metric can measure text
    reserved: tuple[ColumnName, ...] = ()  # never features, and perhaps not in this file at all

    def __post_init__(self) -> None:
        for role in ("id", "label"):
            if role in self.given:
                self.forbid([f"no_{role}"], f"contradicts --{role}")
