"""What the user is asked or told about columns that may be no measurements."""

from itertools import takewhile

from mdscli.errors import DataError, listed, quoted
from mdscli.io.columns.bookkeeping import Finding
from mdscli.io.columns.choices import Choices
from mdscli.io.columns.names import as_typed
from mdscli.io.columns.patterns import hardly_repeats
from mdscli.io.columns.vocabulary import is_gene_or_taxon, mostly_genes_or_taxa
from mdscli.model.datasets import Table
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options import Roles

FEWEST_TAXA = 5
MOST_BESIDE_TAXA = 100  # on either side

_WARNINGS = {
    Finding.PATTERN: "not measured, as it only numbers the rows or their groups: {titles}. {include} measures it",
    Finding.DESIGN: "measured, though it only rises or repeats in a fixed pattern: {titles}. {exclude} leaves it out",
    Finding.CALENDAR: "measured, though it looks like part of a date: {titles}. {exclude} leaves it out",
}


def refuse_doubts(sheet: Sheet, names: list[str], findings: dict[int, Finding], roles: Roles, has_id: bool) -> None:
    columns = [column for column, finding in findings.items() if finding is Finding.DOUBTFUL]
    if not columns:
        return
    titles = listed([quoted(names[column]) for column in columns])
    subject = f"the column {titles} holds" if len(columns) == 1 else f"the columns {titles} hold"
    carry = as_typed("--exclude", names, columns, roles.exclude)
    measure = as_typed("--include", names, columns, roles.include)
    if not has_id and not roles.no_id and len(columns) == 1 and hardly_repeats(sheet.column(columns[0])):
        carry = as_typed("--id", names, columns)
        if sheet.names is None:
            subject, carry, measure = "column 1 holds", "--id 1", "--no-id"
    raise DataError(
        f"{sheet.source}: {subject} whole numbers that may only number the rows or their groups. "
        f"Give {carry} if they do, or {measure} if they are measurements"
    )


def warn_of_findings(names: list[str], findings: dict[int, Finding], roles: Roles, log: Log) -> None:
    for kind, text in _WARNINGS.items():
        if columns := [column for column, finding in findings.items() if finding is kind]:
            warning = text.format(
                titles=listed([quoted(names[column]) for column in columns]),
                include=as_typed("--include", names, columns, roles.include),
                exclude=as_typed("--exclude", names, columns, roles.exclude),
            )
            log.warnings.append(warning)


def refuse_columns_beside_taxa(table: Table, roles: Roles) -> None:
    """Numbers before or after a block of genes or taxa may describe the samples, as those of QIIME 2's bar plots do."""
    if roles.features or roles.text_features or roles.genes_or_taxa or roles.rank or table.sheet.features is not None:
        return
    features = table.features
    before, after = (
        list(takewhile(lambda name: not is_gene_or_taxon(name), side[:MOST_BESIDE_TAXA]))
        for side in (features, features[::-1])
    )
    taxa = features[len(before) : len(features) - len(after)]
    if len(taxa) < FEWEST_TAXA or not (before or after) or not mostly_genes_or_taxa(taxa, share=1):
        return
    included = Choices.of(table.sheet, table.names, roles).included
    if columns := sorted(set(map(table.names.index, before + after)).difference(included)):
        raise DataError(
            f"{table.sheet.source} has {listed([quoted(table.names[column]) for column in columns])} beside genes or "
            f"taxa. Give {as_typed('--exclude', table.names, columns, roles.exclude)} to measure only those, "
            f"or {as_typed('--include', table.names, columns, roles.include)} to measure all"
        )
