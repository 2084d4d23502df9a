"""What a table's columns are for."""

from dataclasses import dataclass

from mdscli.options.groups import Group, option
from mdscli.options.rules import COLUMN, COLUMNS, FLAG, ColumnName, ColumnNames, choice

RANKS = ("kingdom", "phylum", "class", "order", "family", "genus", "species", "strain")
_RANK = choice(*RANKS, aliases={"domain": "kingdom", "sgb": "strain"}, metavar="RANK")


@dataclass(frozen=True)
class Roles(Group):
    section = "Columns (COL is a name, or a position from 1)"

    id: ColumnName | None = option(None, COLUMN, "The column that names the rows.")
    no_id: bool = option(False, FLAG, "Number the rows instead.")
    label: ColumnName | None = option(None, COLUMN, "The column of groups, which colours a figure.", common=True)
    no_label: bool = option(False, FLAG, "Take no column as the label.")
    features: ColumnNames = option((), COLUMNS, "The columns to measure by, such as 2-5,mass. Default: all numeric.")
    include: ColumnNames = option((), COLUMNS, "Columns to measure by as well, whatever was inferred.")
    exclude: ColumnNames = option((), COLUMNS, "Columns to carry along but not measure by.")
    no_totals: bool = option(False, FLAG, "No row or column sums up the others.")
    rank: str | None = option(None, _RANK, "Measure by the taxa of this rank: {choices}.")

    # Not options: what the rest of the run knows or needs of the columns.
    text_features: bool = False  # the metric can measure text
    reserved: tuple[ColumnName, ...] = ()  # never features, and perhaps not in this file at all
    labelled_elsewhere: bool = False  # by --labels or the metadata
    foreign_maps: bool = True  # another tool's numbered axes are coordinates, and not features like any others
    genes_or_taxa: bool = False  # the columns are such, so none of them keeps the books
    # What --include and --exclude named in the metadata, or in the header before --transpose; in lower case.
    found_elsewhere: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        for role in ("id", "label"):
            if role in self.given:
                self.forbid([f"no_{role}"], f"contradicts --{role}")
