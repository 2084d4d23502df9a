"""The reader's front door: any input becomes a Table or a Matrix."""

from functools import partial

from mdscli.io.columns.doubts import refuse_columns_beside_taxa
from mdscli.io.columns.ranks import at_rank
from mdscli.io.columns.roles import as_table, carried_columns, with_only_numbers
from mdscli.io.columns.samples import refuse_samples_in_columns, with_samples_in_rows
from mdscli.io.columns.totals import refuse_total_columns, refuse_total_rows
from mdscli.io.matrices.find import find_matrix
from mdscli.io.matrices.pair_columns import name_columns
from mdscli.io.new_rows import as_new_rows, written_columns
from mdscli.io.rows.joins import Joins
from mdscli.io.sheets import read_sheet
from mdscli.io.text.layout import Expected
from mdscli.model.datasets import Matrix, Table
from mdscli.model.log import Log
from mdscli.model.maps import SavedMap
from mdscli.options import Options, Roles
from mdscli.workers import Workers


def read_dataset(data: object, options: Options, workers: Workers, log: Log) -> Table | Matrix:
    """Reads the cells, gives the columns their roles, and joins what other files say about the rows."""
    reading, matrices = options.reading, options.matrices
    joins = Joins.read(options.joining, reading.encoding, workers, log, reading.na)
    roles = joins.own_roles(options.roles)
    expected = Expected(
        partial(_written_columns, options, roles),
        may_be_matrix=matrices.from_ in (None, "matrix"),
        has_id=roles.id is not None,
    )
    sheet = read_sheet(data, reading, expected, workers, log)
    sheet, roles = with_samples_in_rows(sheet, reading.transpose, joins.own_roles(options.roles, sheet.names), log)

    matrix = find_matrix(sheet, matrices, roles, len(joins.ids) if joins.ids else None, workers.memory, log)
    if matrix is not None:
        return joins.applied(matrix, options.roles, workers.memory, log)
    if reading.transpose is None:
        refuse_samples_in_columns(sheet)
    with joins.adding_its_columns():
        table = as_table(sheet, roles, log, matrices.from_ == "table")
    table = joins.applied(table, options.roles, workers.memory, log)
    # The values are judged last, as --where is one way to leave out a faulty row or a total.
    table = at_rank(with_only_numbers(table), roles.rank, log)
    refuse_total_rows(table, roles, options)
    refuse_total_columns(table, roles)
    refuse_columns_beside_taxa(table, roles)
    return table


def _written_columns(options: Options, roles: Roles, names: list[str] | None, width: int) -> set[int]:
    """The columns that must be kept as they are written, so that 007 stays 007."""
    before_transposing = Roles() if options.reading.transpose else roles
    return name_columns(options.matrices, names, width) or carried_columns(before_transposing, names, width)


def read_rows_for_map(data: object, saved: SavedMap, options: Options, workers: Workers, log: Log) -> Table:
    reading = options.reading
    joins = Joins.read(options.joining, reading.encoding, workers, log, reading.na)
    roles = joins.own_roles(options.roles)
    written = partial(carried_columns, Roles()) if reading.transpose else partial(written_columns, saved.recipe, roles)
    expected = Expected(written, frozenset(saved.recipe.features), has_id=roles.id is not None)
    sheet = read_sheet(data, reading, expected, workers, log)
    sheet, roles = with_samples_in_rows(sheet, reading.transpose, joins.own_roles(options.roles, sheet.names), log)
    table = joins.applied(as_new_rows(sheet, saved, roles, log), options.roles, workers.memory, log)
    refuse_total_rows(table, roles, options)
    return table
