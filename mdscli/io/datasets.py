"""The reader's front door: any input becomes a Table or a Matrix."""

from dataclasses import replace
from functools import partial

from mdscli.errors import DataError, UsageError, counted
from mdscli.io.columns.names import axis_columns, column_names, named_like_id
from mdscli.io.columns.roles import Roles, as_table, carried_columns, rows_of
from mdscli.io.matrices.pairs import find_pairs
from mdscli.io.matrices.square import find_matrix
from mdscli.io.sheets import read_sheet
from mdscli.io.streams import open_text
from mdscli.io.text.footer import refuse_totals
from mdscli.io.text.layout import Expected
from mdscli.model.datasets import Dataset, Matrix, Table
from mdscli.model.log import Log
from mdscli.options.rules import Path
from mdscli.settings import Settings
from mdscli.workers import Workers


def read_dataset(data: object, settings: Settings, workers: Workers, log: Log) -> Table | Matrix:
    ids = None if settings.ids is None else _read_ids(settings.ids, settings.encoding)
    sheet = read_sheet(data, settings, Expected(partial(carried_columns, settings)), workers, log)
    dataset: Table | Matrix | None = find_pairs(sheet, settings, workers.memory)
    dataset = dataset or find_matrix(sheet, settings, len(ids) if ids else None, workers.memory, log)
    if dataset is None:
        if not sheet.bare and not axis_columns(sheet.names):
            refuse_totals(sheet)
        dataset = as_table(sheet, settings, log)
    if ids is None:
        return dataset
    if dataset.rows.given_ids is not None:
        raise UsageError(f"--ids is for files without names, and {sheet.source} has its own")
    if len(ids) != dataset.rows.count:
        raise DataError(
            f"{settings.ids} has {counted(len(ids), 'name')}, "
            f"but {sheet.source} has {counted(dataset.rows.count, 'row')}"
        )
    return replace(dataset, rows=replace(dataset.rows, given_ids=ids))


def _read_ids(path: Path, encoding: str) -> list[str]:
    """One name a line: the last field, as in PLINK's .id files."""
    with open_text(path, encoding) as stream:
        lines = [line.strip() for line in stream if line.strip() and not line.startswith(("#FID", "#IID"))]
    for sep in ("\t", ",", None):
        fields = [line.split(sep) for line in lines]
        if len({len(row) for row in fields}) == 1 and len(fields[0]) > 1:
            names = [row[-1].strip() for row in fields]
            return names if sep or len(set(names)) == len(names) else lines
    return lines


def read_metadata(data: object, encoding: str, workers: Workers, log: Log) -> Dataset:
    """A table of anything about the rows: it has a header, and the id is named so or comes first."""
    side = Log(warnings=log.warnings)
    settings = Settings(header=True, decimal=".", encoding=encoding, from_="table")
    sheet = read_sheet(data, settings, Expected(lambda names, width: set(range(width)), only_text=True), workers, side)
    names = column_names(sheet, log)
    id_column = next((column for column, name in enumerate(names) if named_like_id(name)), 0)
    return Dataset(sheet, names, rows_of(sheet, names, Roles(id_column, None), []), sheet.numbers)
