"""Rows for a saved map, which settles the features: they are matched by name."""

import re
from dataclasses import replace

import numpy as np

from mdscli.errors import DataError, UsageError, counted, listed
from mdscli.io.columns.choices import Choices
from mdscli.io.columns.inference import Inference
from mdscli.io.columns.names import column_names
from mdscli.io.columns.ranks import at_rank
from mdscli.io.columns.roles import as_table, carried_columns, table_of, with_only_numbers
from mdscli.io.columns.samples import column_of_genes_or_taxa
from mdscli.io.columns.settled import Settled
from mdscli.model.arrays import Features, Ints
from mdscli.model.column import text_keys
from mdscli.model.datasets import Table
from mdscli.model.log import Log
from mdscli.model.maps import SavedMap
from mdscli.model.recipe import Recipe
from mdscli.model.sheet import Sheet
from mdscli.options import Roles

ABSENT = -1


def written_columns(recipe: Recipe, roles: Roles, names: list[str] | None, width: int) -> set[int]:
    """The columns that must be read as written, since they are not among the map's numeric features."""
    if names is None:
        return set(range(width)) if recipe.levels else carried_columns(roles, names, width)
    numeric = set(recipe.features) - set(recipe.levels)
    return {column for column, name in enumerate(names) if name not in numeric}


def as_new_rows(sheet: Sheet, saved: SavedMap, roles: Roles, log: Log) -> Table:
    recipe, old = saved.recipe, saved.embedding.rows
    if recipe.metric is None:
        old.require_distinct("the map")
    elif roles.rank or _lists_only_what_was_found(sheet, roles):
        table = with_only_numbers(as_table(sheet, roles, log, from_table=True))
        return _with_zeros(at_rank(table, roles.rank, log), recipe, log)
    names = column_names(sheet, log)
    features = _feature_columns(sheet, names, saved)
    # Distances to old rows that were no landmarks are not needed, and not worth carrying. Nor are other vectors.
    old_ids = set(old.ids if recipe.metric is None else ())
    hidden = [column for column, name in enumerate(names) if name in old_ids]
    hidden += [*(sheet.features or ()), *(column for columns in sheet.vectors.values() for column in columns)]
    choices = _as_in_the_map(Choices.of(sheet, names, roles), roles, recipe, names, {*features, *hidden})
    if {choices.id, choices.label}.intersection(features):
        raise UsageError("--id and --label cannot name one of the map's features")
    named = Inference(sheet, names, roles, choices, Settled(features, hidden=hidden)).id_and_label()
    numeric = len(features) - len(recipe.levels)  # a recipe lists its text features last
    table = with_only_numbers(table_of(sheet, names, named, features[:numeric], features[numeric:], hidden))
    return replace(table, categories=dict(zip(recipe.levels, table.categories.values(), strict=True)))


def _as_in_the_map(choices: Choices, roles: Roles, recipe: Recipe, names: list[str], taken: set[int]) -> Choices:
    """The columns that were the map's id and label are so again, unless an option says otherwise."""
    before = {role: names.index(name) for role, name in recipe.roles.items() if name in names}
    before = {role: column for role, column in before.items() if column not in {*taken, choices.id, choices.label}}
    if choices.id is None and not roles.no_id:
        choices = replace(choices, id=before.get("id"))
    if choices.label is None and not roles.no_label:
        choices = replace(choices, label=before.get("label"))
    return choices


def _feature_columns(sheet: Sheet, names: list[str], saved: SavedMap) -> list[int]:
    """Order decides only where there are no names to go by."""
    wanted, old = saved.recipe.features, saved.embedding.rows
    is_matrix = saved.recipe.metric is None
    if sheet.names is None:
        columns = [column for column in range(len(names)) if column not in sheet.text_columns]
        if is_matrix and len(columns) == old.count:
            return [columns[row] for row in old.find(wanted, "the map")]
        positional = all(re.fullmatch(r"V\d+", name) for name in wanted)
        if not is_matrix and (sheet.bare or positional) and len(names) == len(wanted):
            # A recipe lists its text features last, wherever they stood.
            names = sorted(wanted, key=lambda name: int(name[1:])) if positional else wanted
        elif sheet.bare:
            needed = old.count if is_matrix else len(wanted)
            raise DataError(f"{sheet.source} has {counted(len(names), 'column')}, but the map needs {needed:,}")
    places = _places(wanted, names, any_case=not is_matrix)
    if absent := [wanted[place] for place in np.flatnonzero(places == ABSENT)]:
        what = counted(len(absent), "id" if is_matrix else "feature")
        advice = _layout_advice(sheet, wanted[0])
        raise DataError(f"{sheet.source} has no column for {what} of the map: {listed(absent)}{advice}")
    return [int(place) for place in places]


def _layout_advice(sheet: Sheet, feature: str) -> str:
    """For a file that has the map's features down its first column."""
    mentions = sheet.text(0).count(feature)
    if mentions > 1:
        return ". It needs a row for each new point and a column for each of those, not a list of pairs or values"
    if mentions or column_of_genes_or_taxa(sheet) is not None:
        return ". If its samples are in columns, give --transpose"
    return ""


def _places(wanted: list[str], names: list[str], any_case: bool) -> Ints:
    """Where each wanted name stands among the names. Letter case counts only if it tells two names apart."""
    wanted, names = text_keys(wanted), text_keys(names)
    if any_case and not set(wanted) <= set(names):
        folded = [[name.casefold() for name in each] for each in (wanted, names)]
        if all(len(set(each)) == len(each) for each in folded):
            wanted, names = folded
    places = {name: place for place, name in enumerate(names)}
    return np.array([places.get(name, ABSENT) for name in wanted])


def _lists_only_what_was_found(sheet: Sheet, roles: Roles) -> bool:
    """A table of counts leaves out the taxa that none of its samples has. Elsewhere an absent column is a mistake."""
    if sheet.names is None:
        return False
    if not isinstance(sheet.block, np.ndarray):
        return True
    return roles.genes_or_taxa and not (sheet.block < 0).any()


def _with_zeros(table: Table, recipe: Recipe, log: Log) -> Table:
    """The map's features, with zeros for those that are absent, and then the features that the map lacks."""
    source, wanted = table.sheet.source, recipe.features
    places = _places(wanted, table.features, any_case=True)
    absent = [wanted[place] for place in np.flatnonzero(places == ABSENT)]
    if len(absent) == len(wanted) or recipe.levels:
        rank = " If the map was fitted with --rank, give that here too." if ";" in "".join(wanted) else ""
        raise DataError(
            f"{source} does not have the map's features, {listed(wanted, 3)}; "
            f"its own are {listed(table.features, 3)}.{rank}"
        )
    if absent:
        log.warnings.append(
            f"{source} lacks {len(absent):,} of the map's {len(wanted):,} features, which count as 0: {listed(absent)}"
        )
    extra = np.setdiff1d(np.arange(len(table.features)), places)
    values = _rearranged(table.values, np.concatenate([places, extra]))
    return replace(table, values=values, features=[*wanted, *(table.features[place] for place in extra)])


def _rearranged(values: Features, places: Ints) -> Features:
    """Those columns. ABSENT, as an index, is the column of zeros that is put last."""
    zeros = np.zeros((values.shape[0], 1))
    if isinstance(values, np.ndarray):
        return np.hstack([values, zeros])[:, places]
    from scipy.sparse import csr_array, hstack

    return csr_array(hstack([values, csr_array(zeros)]))[:, places].sorted_indices()
