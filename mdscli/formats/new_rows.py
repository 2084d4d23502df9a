"""Reading rows for a saved map, which settles the features: they are matched by name."""

import re
from dataclasses import replace

from mdscli.errors import DataError, counted, listed
from mdscli.formats.footer import refuse_totals
from mdscli.formats.layout import Expected
from mdscli.formats.roles import assign_roles, carried_columns, column_names
from mdscli.formats.sheets import read_sheet
from mdscli.model import Log, SavedMap, Sheet, Table
from mdscli.settings import Settings
from mdscli.workers import Workers


def read_new_rows(data: object, saved: SavedMap, settings: Settings, workers: Workers, log: Log) -> Table:
    recipe, old = saved.recipe, saved.embedding.rows
    if recipe.metric is None:
        old.positions("the map")
    numeric = set(recipe.features) - set(recipe.levels)

    def as_text(names: list[str] | None, width: int) -> set[int]:
        if names is None:
            return carried_columns(settings, names, width) | {*range(width if recipe.levels else 0)}
        return {column for column, name in enumerate(names) if name not in numeric}

    sheet = read_sheet(data, settings, Expected(as_text, frozenset(recipe.features)), workers, log)
    names = column_names(sheet, Log())
    features = _matching(sheet, names, saved)
    if not sheet.bare:
        refuse_totals(sheet)
    # Distances to old rows that were no landmarks are not needed, and not worth carrying.
    unused = set(old.ids) - set(features) if recipe.metric is None else set()
    roles = {
        role: name
        for role, name in (("id", old.id_name), ("label", old.label))
        if name in names and name not in features and not {role, f"no_{role}"} & settings.given
    }
    worded = {
        names.index(name) for name, feature in zip(features, recipe.features, strict=True) if feature in recipe.levels
    }
    sheet = replace(
        sheet, worded=sheet.worded | worded, strays={c: row for c, row in sheet.strays.items() if c not in worded}
    )
    for column in sheet.worded - worded:
        if names[column] in features:  # in a row or two, a mistyped number passes for a column of text
            sheet.strays[column] = 0
    chosen = replace(settings, given=settings.given | {"features"}, features=features, metric="gower", **roles)  # type: ignore[arg-type]
    table = assign_roles(sheet, chosen, log)
    if len(table.features) + len(table.categories) < len(features):
        raise DataError("--id and --label cannot name one of the map's features")
    carried = {name: cells for name, cells in table.rows.carried.items() if name not in unused}
    rows = replace(table.rows, carried=carried, label=table.rows.label if table.rows.label in carried else None)
    return replace(table, rows=rows, categories=dict(zip(recipe.levels, table.categories.values(), strict=True)))


def _matching(sheet: Sheet, names: list[str], saved: SavedMap) -> list[str]:
    """The input's names for the map's features. Order decides only where there are no names to go by."""
    wanted, source = saved.recipe.features, sheet.source
    unnamed_map = all(re.fullmatch(r"V\d+", name) for name in wanted)
    if sheet.names is None and saved.recipe.metric is None:
        columns = [name for column, name in enumerate(names) if column not in sheet.worded]
        if len(columns) == saved.embedding.rows.count:
            by_id = dict(zip(saved.embedding.rows.ids, columns, strict=True))
            return [by_id[name] for name in wanted]
    elif sheet.names is None and (sheet.bare or unnamed_map) and len(names) == len(wanted):
        return names
    present = set(names)
    if absent := [name for name in wanted if name not in present]:
        what = "feature" if saved.recipe.metric else "id"
        raise DataError(f"{source} has no column for {counted(len(absent), what)} of the map: {listed(absent)}")
    if sheet.bare:
        raise DataError(
            f"{source} has {counted(len(names), 'column')}, but the map has {counted(len(wanted), 'feature')}"
        )
    return wanted
