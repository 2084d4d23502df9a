"""Every column of a table is the id, a feature, or carried. One carried column is the label."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, UsageError, listed, quoted
from mdscli.io.columns.guesses import find_id, find_label
from mdscli.io.columns.names import (
    axis_columns,
    column_names,
    find_columns,
    is_own_map,
    is_pair_header,
    named_like_key,
    named_like_total,
    names_a_role,
    positional_names,
)
from mdscli.io.text.cells import require_numbers
from mdscli.model.datasets import Rows, Table
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet, find_column
from mdscli.settings import Settings


class Roles(NamedTuple):
    id: int | None
    label: int | None


def carried_columns(settings: Settings, names: list[str] | None, width: int) -> set[int]:
    """The columns that their name or an option keeps out of the features, and so must be read as text."""
    everything = set(range(width))
    if settings.from_ == "pairs" or (is_pair_header(names) and settings.from_ != "table"):
        return everything - {2}
    if axes := axis_columns(names):
        return everything - set(axes)
    found = {column for column, name in enumerate(names or ()) if names_a_role(name) or (column, name) == (0, "")}
    names = names or positional_names(width)
    for wanted in filter(None, (settings.id, settings.label, settings.exclude)):
        with suppress(UsageError):  # it is raised once the columns are known for certain
            found |= set(find_columns(names, wanted, ""))
    with suppress(UsageError):
        found |= everything - set(find_columns(names, settings.features, "") or everything)
    return found


def as_table(sheet: Sheet, settings: Settings, log: Log) -> Table:
    names, axes = column_names(sheet, log), axis_columns(sheet.names)
    chosen = find_columns(names, settings.features, "--features") if "features" in settings.given else axes
    excluded = set(find_columns(names, settings.exclude, "--exclude"))
    hidden = _point_stress_column(sheet, axes)
    roles = find_roles(sheet, names, settings, {*chosen, *hidden}, excluded)
    features = [column for column in chosen or range(len(names)) if column not in excluded and column not in roles]
    if not chosen:
        features = _measurable(sheet, names, features, settings, log)
    worded = [column for column in features if column in sheet.worded]
    if worded and not settings.text_features:
        raise DataError(
            f"{sheet.source}: the column {quoted(names[worded[0]])} is text, which only --metric gower can use"
        )
    if not features:
        raise DataError(
            f"{sheet.source} has no numeric features among its columns: {listed(names)}. "
            "Check --sep and --decimal, or use --metric gower for text"
        )
    return table_of(sheet, names, roles, [column for column in features if column not in sheet.worded], worded, hidden)


def find_roles(sheet: Sheet, names: list[str], settings: Settings, taken: set[int], excluded: set[int]) -> Roles:
    """Options decide first. A map that mdscli wrote has both by position; elsewhere they are inferred."""
    id_column, label = (given_column(sheet, names, settings, role) for role in ("id", "label"))
    free = [column for column in range(len(names)) if column not in taken and column not in (id_column, label)]
    decided = set(free) if taken else excluded
    by_position = is_own_map(sheet.names)
    if id_column is None and not settings.no_id:
        id_column = (0 if 0 in free else None) if by_position else find_id(sheet, free, decided)
    free = [column for column in free if column != id_column]
    if label is None and not settings.no_label:
        label = next(iter(free), None) if by_position else find_label(sheet, free, decided)
    return Roles(id_column, label)


def given_column(sheet: Sheet, names: list[str], settings: Settings, role: str) -> int | None:
    wanted = getattr(settings, role)
    # Without a header, "id" and "label" name whichever columns are inferred for those roles.
    if wanted is None or (sheet.names is None and wanted == role):
        return None
    return find_column(names, wanted, f"--{role}")


def table_of(
    sheet: Sheet, names: list[str], roles: Roles, numeric: list[int], worded: list[int], hidden: set[int]
) -> Table:
    """Every column that is not mentioned is carried."""
    require_numbers(sheet, numeric)
    names = names if sheet.names else role_names(names, roles)
    carried = sorted({*range(len(names))} - {*roles, *numeric, *worded, *hidden})
    features, categories = (
        [names[column] for column in numeric],
        {names[column]: sheet.text(column) for column in worded},
    )
    rows = rows_of(sheet, names, roles, carried)
    return Table(
        sheet, names, rows, sheet.columns(numeric), features, categories, is_map=bool(axis_columns(sheet.names))
    )


def role_names(names: list[str], roles: Roles) -> list[str]:
    return [{roles.id: "id", roles.label: "label"}.get(column, name) for column, name in enumerate(names)]


def rows_of(sheet: Sheet, names: list[str], roles: Roles, carried: Sequence[int]) -> Rows:
    return Rows(
        len(sheet.numbers),
        None if roles.id is None else sheet.text(roles.id),
        "id" if roles.id is None else names[roles.id],
        {names[column]: sheet.text(column) for column in (roles.label, *carried) if column is not None},
        None if roles.label is None else names[roles.label],
    )


def _point_stress_column(sheet: Sheet, axes: list[int]) -> set[int]:
    """It describes the map that is being read, so it is neither that map's label nor worth carrying on."""
    column = axes[-1] + 1 if axes else 0
    named = column and sheet.names and sheet.names[column : column + 1] == ["stress"]
    return {column} if named and 0 < np.nansum(sheet.numbers[:, column]) < 1.001 else set()


def _measurable(sheet: Sheet, names: list[str], columns: list[int], settings: Settings, log: Log) -> list[int]:
    """Columns of numbers, and for Gower's distance of text too. Keys and empty columns are carried."""
    columns = [column for column in columns if settings.text_features or column not in sheet.worded]
    if sheet.names and not settings.no_id:
        columns = [column for column in columns if not named_like_key(names[column]) and (column or sheet.names[0])]
    suspects = {*np.flatnonzero(np.isnan(sheet.numbers[0])).tolist()} - sheet.worded - sheet.strays.keys()
    blank = {column for column in columns if column in suspects and np.isnan(sheet.numbers[:, column]).all()}
    if blank:
        log.warnings.append(f"{sheet.source}: no values, so not a feature: {listed([names[c] for c in sorted(blank)])}")
    columns = [column for column in columns if column not in blank]
    if len(columns) > 2 and named_like_total(names[columns[-1]]):
        *parts, total = sheet.numbers[:100, columns].T
        if np.allclose(np.nansum(parts, axis=0), total, rtol=0.01):
            log.warnings.append(f"{quoted(names[columns[-1]])} sums up the other features; --exclude leaves it out")
    return columns
