"""The stop for totals. Measured with the rest, they would pull the whole map towards themselves."""

import math

import numpy as np

from mdscli.errors import DataError, counted, listed, quoted
from mdscli.io.columns.choices import Choices
from mdscli.io.columns.names import as_typed, numbered_alike, shell_word
from mdscli.io.columns.sums import is_sum_of_neighbours, is_summary, sizes_of
from mdscli.io.columns.total_rows import RowName, find_total_rows
from mdscli.io.columns.vocabulary import Named
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Table
from mdscli.options import Options, Roles

MOST_LISTED = 20
LARGEST_COLUMNS = 10
ROWS_TO_JUDGE = 100
FEWEST_TELLING_ROWS = 5


def refuse_total_rows(table: Table, roles: Roles, options: Options) -> None:
    """It comes after --where, which is one way to leave totals out."""
    values = _suspect_values(table, roles)
    found = {} if values is None else find_total_rows(table.sheet, values)
    if not found:
        return
    first, name = next(iter(found.items()))
    subject = quoted(name.text) if name else "this row"
    others = (
        f", as {'does' if len(found) == 2 else 'do'} {counted(len(found) - 1, 'more row')}" if len(found) > 1 else ""
    )
    raise DataError(
        f"{table.sheet.where(first)}: {subject} sums up the others{others}. "
        f"{_way_without(table, found, options)}, or give --no-totals if there are no totals"
    )


def refuse_total_columns(table: Table, roles: Roles) -> None:
    values = _suspect_values(table, roles)
    if values is None or roles.features or roles.rank or len(table.features) < 3:
        return
    choices = Choices.of(table.sheet, table.names, roles)
    totals = {table.features[place] for place in _total_columns(values, table.features)}
    columns = [column for column, name in enumerate(table.names) if name in totals and column not in choices.included]
    if columns:
        titles = listed([quoted(table.names[column]) for column in columns])
        subject = f"the column {titles} sums" if len(columns) == 1 else f"the columns {titles} sum"
        raise DataError(
            f"{table.sheet.source}: {subject} up the others. "
            f"Give {as_typed('--exclude', table.names, columns, roles.exclude)}, "
            "or --no-totals if there are no totals"
        )


def _suspect_values(table: Table, roles: Roles) -> Floats | None:
    """Arrays, vectors, coordinates and formats that say which columns are features have no room for totals."""
    sheet, values = table.sheet, table.values
    if roles.no_totals or sheet.bare or sheet.vectors or sheet.features is not None or table.is_map:
        return None
    return values if isinstance(values, np.ndarray) and values.size else None


def _total_columns(values: Floats, names: list[str]) -> list[int]:
    """Those that are named so and add up, and those among the largest that add up exactly."""
    lines = values[:: len(values) // ROWS_TO_JUDGE + 1].T
    sizes = sizes_of(lines)
    named = {*Named.TOTAL.among(names, range(len(names))), *Named.MEAN.among(names, range(len(names)))}
    largest = np.argsort(-sizes)[:LARGEST_COLUMNS].tolist()
    totals = [
        place
        for place in sorted({*named, *(place for place in largest if not numbered_alike(names, place))})
        if is_sum_of_neighbours(lines, sizes, place, place in named, FEWEST_TELLING_ROWS)
    ]
    # A grand total has subtotals between its parts, and a mean is no sum.
    parts = np.delete(lines, sorted({*named, *totals}), axis=0) if named else lines
    return totals + [place for place in named if _sums_up_all(names[place], lines[place], parts)]


def _sums_up_all(name: str, claimed: Floats, parts: Floats) -> bool:
    """A column that is called just Total may also count what the table leaves out."""
    exceeds = name.lower() == "total" and len(parts) > 2 and bool((claimed >= np.nansum(parts, axis=0)).all())
    return exceeds or is_summary(name, claimed, parts)


def _way_without(table: Table, found: dict[int, RowName | None], options: Options) -> str:
    """By their lines where the file has such, or else by their names."""
    sheet, them = table.sheet, "it" if len(found) == 1 else "them"
    if sheet.row_word == "line" and len(found) <= MOST_LISTED:
        spans = [*options.reading.skip_lines, *((sheet.line(row), sheet.line(row)) for row in found)]
        if sheet.height - 1 in found and not options.joining.where:
            spans[-1] = (spans[-1][0], math.inf)
        return f"Leave {them} out with --skip-lines {','.join(_span_text(*span) for span in sorted(spans))}"
    names = [name for name in found.values() if name]
    if len(names) < len(found) or len({name.column for name in names}) > 1 or any("," in name.text for name in names):
        return f"Remove {them}"
    condition = f"{table.names[names[0].column]}!={','.join(dict.fromkeys(name.text for name in names))}"
    return f"Leave {them} out with --where {shell_word(condition)}"


def _span_text(first: int, last: float) -> str:
    return str(first) if first == last else f"{first}-{'' if math.isinf(last) else int(last)}"
