"""The reader's front door: any input becomes a Table or a Matrix."""

from functools import partial

from mdscli.io.columns.names import is_pair_header
from mdscli.io.columns.roles import as_table, carried_columns
from mdscli.io.columns.samples import refuse_samples_in_columns, with_samples_in_rows
from mdscli.io.columns.totals import refuse_total_columns, refuse_total_rows
from mdscli.io.matrices.pairs import find_pairs
from mdscli.io.matrices.square import find_matrix
from mdscli.io.new_rows import as_new_rows, written_columns
from mdscli.io.rows.joins import Joins
from mdscli.io.sheets import read_sheet
from mdscli.io.text.layout import Expected
from mdscli.model.datasets import Matrix, Table
from mdscli.model.log import Log
from mdscli.model.maps import SavedMap
from mdscli.options import Options, Roles
from mdscli.settings import Settings
from mdscli.workers import Workers


def read_dataset(data: object, options: Options, workers: Workers, log: Log) -> Table | Matrix:
    settings = Settings.merged(options)
    joins = Joins.read(settings, settings.encoding, workers, log)
    own = joins.own_roles(settings)
    sheet = read_sheet(data, own, Expected(partial(_written_columns, own), as_it_lies=True), workers, log)
    sheet, roles = with_samples_in_rows(sheet, settings.transpose, own, log)
    matrix = find_pairs(sheet, own, workers.memory)
    matrix = matrix or find_matrix(sheet, own, len(joins.ids) if joins.ids else None, workers.memory, log)
    if matrix is not None:
        return joins.applied(matrix, settings, workers.memory, log)
    if settings.transpose is None:
        refuse_samples_in_columns(sheet)
    table = joins.applied(as_table(sheet, roles, log, settings.from_ == "table"), settings, workers.memory, log)
    refuse_total_rows(table, roles, options)
    refuse_total_columns(table, roles)
    return table


def _written_columns(settings: Settings, names: list[str] | None, width: int) -> set[int]:
    if settings.from_ == "pairs" or (is_pair_header(names) and settings.from_ != "table"):
        return set(range(width)) - {2}
    return carried_columns(Roles() if settings.transpose else settings, names, width)


def read_rows_for_map(data: object, saved: SavedMap, options: Options, workers: Workers, log: Log) -> Table:
    reading = options.reading
    joins = Joins.read(options.joining, reading.encoding, workers, log)
    roles = joins.own_roles(options.roles)
    written = partial(carried_columns, Roles()) if reading.transpose else partial(written_columns, saved.recipe, roles)
    expected = Expected(written, frozenset(saved.recipe.features), has_id=roles.id is not None, as_it_lies=True)
    sheet = read_sheet(data, reading, expected, workers, log)
    sheet, roles = with_samples_in_rows(sheet, reading.transpose, roles, log)
    table = joins.applied(as_new_rows(sheet, saved, roles, log), options.roles, workers.memory, log)
    refuse_total_rows(table, roles, options)
    return table
