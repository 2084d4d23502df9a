"""The reader's front door: any input becomes a Table or a Matrix."""

from functools import partial

from mdscli.io.columns.names import axis_columns, column_names, named_like_id
from mdscli.io.columns.roles import Roles, as_table, carried_columns, rows_of
from mdscli.io.matrices.pairs import find_pairs
from mdscli.io.matrices.square import find_matrix
from mdscli.io.rows.joins import Joins
from mdscli.io.sheets import read_sheet
from mdscli.io.text.footer import refuse_totals
from mdscli.io.text.layout import Expected
from mdscli.model.datasets import Dataset, Matrix, Table
from mdscli.model.log import Log
from mdscli.options import Options
from mdscli.settings import Settings
from mdscli.workers import Workers


def read_dataset(data: object, options: Options | Settings, workers: Workers, log: Log) -> Table | Matrix:
    settings = Settings.merged(options) if isinstance(options, Options) else options
    joins = Joins.read(settings, settings.encoding, workers, log)
    own = joins.own_roles(settings)
    sheet = read_sheet(data, own, Expected(partial(carried_columns, own)), workers, log)
    dataset: Table | Matrix | None = find_pairs(sheet, own, workers.memory)
    dataset = dataset or find_matrix(sheet, own, len(joins.ids) if joins.ids else None, workers.memory, log)
    if dataset is None:
        if not sheet.bare and not axis_columns(sheet.names):
            refuse_totals(sheet)
        dataset = as_table(sheet, own, log)
    return joins.applied(dataset, settings, workers.memory, log)


def read_metadata(data: object, encoding: str, workers: Workers, log: Log) -> Dataset:
    """A table of anything about the rows: it has a header, and the id is named so or comes first."""
    side = Log(warnings=log.warnings)
    settings = Settings(header=True, decimal=".", encoding=encoding, from_="table")
    sheet = read_sheet(data, settings, Expected(lambda names, width: set(range(width)), only_text=True), workers, side)
    names = column_names(sheet, log)
    id_column = next((column for column, name in enumerate(names) if named_like_id(name)), 0)
    return Dataset(sheet, names, rows_of(sheet, names, Roles(id_column, None), []))
