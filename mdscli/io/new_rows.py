"""Reading rows for a saved map, which settles the features: they are matched by name."""

import re
from dataclasses import replace

from mdscli.errors import DataError, UsageError, counted, listed
from mdscli.io.columns.names import column_names
from mdscli.io.columns.roles import carried_columns, find_roles, table_of
from mdscli.io.sheets import read_sheet
from mdscli.io.text.footer import refuse_totals
from mdscli.io.text.layout import Expected
from mdscli.model.datasets import Table, id_keys
from mdscli.model.log import Log
from mdscli.model.maps import SavedMap
from mdscli.model.sheet import Sheet
from mdscli.settings import Settings
from mdscli.workers import Workers


def read_new_rows(data: object, saved: SavedMap, settings: Settings, workers: Workers, log: Log) -> Table:
    recipe, old = saved.recipe, saved.embedding.rows
    if recipe.metric is None:
        old.require_distinct("the map")
    numeric = set(recipe.features) - set(recipe.levels)

    def as_text(names: list[str] | None, width: int) -> set[int]:
        if names is None:
            return set(range(width)) if recipe.levels else carried_columns(settings, names, width)
        return {column for column, name in enumerate(names) if name not in numeric}

    sheet = read_sheet(data, settings, Expected(as_text, frozenset(recipe.features)), workers, log)
    if not sheet.bare:
        refuse_totals(sheet)
    names = column_names(sheet, log)
    features = _feature_columns(sheet, names, saved)
    # Distances to old rows that were no landmarks are not needed, and not worth carrying.
    old_ids = set(old.ids if recipe.metric is None else ())
    hidden = {column for column, name in enumerate(names) if name in old_ids}
    taken = {*features, *hidden}
    for role, name in recipe.roles.items():
        if name in names and names.index(name) not in taken and not {role, f"no_{role}"} & settings.given:
            settings = replace(settings, **{role: name})  # type: ignore[arg-type]
    roles = find_roles(sheet, names, settings, taken, set())
    if set(roles) & set(features):
        raise UsageError("--id and --label cannot name one of the map's features")
    table = table_of(sheet, names, roles, features[: len(numeric)], features[len(numeric) :], hidden)
    return replace(table, categories=dict(zip(recipe.levels, table.categories.values(), strict=True)))


def _feature_columns(sheet: Sheet, names: list[str], saved: SavedMap) -> list[int]:
    """Order decides only where there are no names to go by."""
    wanted, old = saved.recipe.features, saved.embedding.rows
    is_matrix = saved.recipe.metric is None
    if sheet.names is None:
        columns = [column for column in range(len(names)) if column not in sheet.worded]
        if is_matrix and len(columns) == old.count:
            return [columns[row] for row in old.find(wanted, "the map")]
        positional = all(re.fullmatch(r"V\d+", name) for name in wanted)
        if not is_matrix and (sheet.bare or positional) and len(names) == len(wanted):
            # A recipe lists its text features last, wherever they stood.
            names = sorted(wanted, key=lambda name: int(name[1:])) if positional else wanted
        elif sheet.bare:
            needed = old.count if is_matrix else len(wanted)
            raise DataError(f"{sheet.source} has {counted(len(names), 'column')}, but the map needs {needed:,}")
    places = {name: column for column, name in enumerate(id_keys(names))}
    wanted, folded = id_keys(wanted), {name.casefold(): column for name, column in places.items()}
    if not is_matrix and len(folded) == len(places) and len({name.casefold() for name in wanted}) == len(wanted):
        places = {name: folded[name.casefold()] for name in wanted if name.casefold() in folded}  # case cannot matter
    if absent := [name for name in wanted if name not in places]:
        what = counted(len(absent), "id" if is_matrix else "feature")
        raise DataError(f"{sheet.source} has no column for {what} of the map: {listed(absent)}")
    return [places[name] for name in wanted]
