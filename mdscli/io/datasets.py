"""The reader's front door: any input becomes a Table or a Matrix."""

from functools import partial

from mdscli.io.columns.names import axis_columns
from mdscli.io.columns.roles import as_table, carried_columns
from mdscli.io.matrices.pairs import find_pairs
from mdscli.io.matrices.square import find_matrix
from mdscli.io.new_rows import read_new_rows
from mdscli.io.rows.joins import Joins
from mdscli.io.sheets import read_sheet
from mdscli.io.text.footer import refuse_totals
from mdscli.io.text.layout import Expected
from mdscli.model.datasets import Matrix, Table
from mdscli.model.log import Log
from mdscli.model.maps import SavedMap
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


def read_rows_for_map(data: object, saved: SavedMap, options: Options, workers: Workers, log: Log) -> Table:
    settings = Settings.merged(options)
    joins = Joins.read(options.joining, options.reading.encoding, workers, log)
    table = read_new_rows(data, saved, joins.own_roles(settings), workers, log)
    return joins.applied(table, options.roles, workers.memory, log)
