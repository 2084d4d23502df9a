"""The stop for totals. Measured with the rest, they would pull the whole map towards themselves."""

import math

import numpy as np

from mdscli.errors import DataError, listed, quoted
from mdscli.io.columns.choices import Choices
from mdscli.io.columns.names import as_typed, shell_word
from mdscli.io.columns.total_columns import find_total_columns
from mdscli.io.columns.total_rows import RowName, find_total_rows
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Table
from mdscli.options import Options, Roles
from mdscli.options.reading import skip_lines_advice

MOST_LISTED = 20
_NONE = "--no-totals if there are no totals"


def refuse_total_rows(table: Table, roles: Roles, options: Options) -> None:
    """It comes after --where, which is one way to leave totals out."""
    values = _suspect_values(table, roles)
    found = {} if values is None else find_total_rows(table.sheet, values)
    if not found:
        return
    first, name = next(iter(found.items()))
    subject = quoted(name.text) if name else "this row"
    verb, them = ("sums", "it") if len(found) == 1 else (f"and {len(found) - 1:,} more sum", "them")
    option = _option_without(table, found, roles, options)
    advice = f"Leave {them} out with {option}" if option else f"Remove {them}"
    raise DataError(f"{table.sheet.where(first)}: {subject} {verb} up the others. {advice}, or give {_NONE}")


def refuse_total_columns(table: Table, roles: Roles) -> None:
    """Columns that an option has asked for are measured as they are."""
    values = _suspect_values(table, roles)
    if values is None or roles.features or roles.rank or len(table.features) < 3:
        return
    totals = {table.features[place] for place in find_total_columns(values, table.features)}
    included = Choices.of(table.sheet, table.names, roles).included if totals else []
    if columns := [column for column, name in enumerate(table.names) if name in totals and column not in included]:
        titles = listed([quoted(table.names[column]) for column in columns])
        subject = f"the column {titles} sums" if len(columns) == 1 else f"the columns {titles} sum"
        exclude = as_typed("--exclude", table.names, columns, roles.exclude)
        raise DataError(f"{table.sheet.source}: {subject} up the others. Give {exclude}, or {_NONE}")


def _suspect_values(table: Table, roles: Roles) -> Floats | None:
    """Arrays, vectors, coordinates and formats that say which columns are features have no place for totals."""
    sheet, values = table.sheet, table.values
    if roles.no_totals or sheet.bare or sheet.vectors or sheet.features is not None or table.is_map:
        return None
    return values if isinstance(values, np.ndarray) and values.size else None


def _option_without(table: Table, found: dict[int, RowName | None], roles: Roles, options: Options) -> str | None:
    """The option that leaves these rows out: by their lines where the file has such, or else by their names."""
    sheet = table.sheet
    if (
        sheet.row_word == "column"
        and table.rows.given_ids
        and not any(table.rows.ids[row].isdecimal() for row in found)
    ):
        return as_typed("--exclude", table.rows.ids, list(found), roles.exclude)
    if sheet.row_word == "line" and len(found) <= MOST_LISTED:
        spans = [(sheet.line(row), float(sheet.line(row))) for row in found]
        if sheet.height - 1 in found and not options.joining.where:
            spans[-1] = (spans[-1][0], math.inf)
        return skip_lines_advice(*options.reading.skip_lines, *spans)
    names = [name for name in found.values() if name and "," not in name.text]
    if len(names) < len(found) or len({name.column for name in names}) > 1:
        return None
    words = ",".join(dict.fromkeys(name.text for name in names))
    return f"--where {shell_word(f'{table.names[names[0].column]}!={words}')}"
