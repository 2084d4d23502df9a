"""Features that need no inferring, since an option, the format or the header says which they are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, listed
from mdscli.io.columns.axes import axis_columns, foreign_axes
from mdscli.io.columns.choices import Choices
from mdscli.io.columns.names import shell_word
from mdscli.model.sheet import Sheet
from mdscli.options import Roles


class Settled(NamedTuple):
    features: Sequence[int] = ()  # none, if they are to be inferred
    is_map: bool = False
    hidden: Sequence[int] = ()  # not worth carrying, unless they are measured


def settled_features(sheet: Sheet, choices: Choices, roles: Roles, from_table: bool) -> Settled:
    """With `from_table`, coordinates are features to be fitted anew."""
    if sheet.features is not None:
        is_map = sheet.kind == "coordinates" and not from_table
        return Settled(choices.features or sheet.features, is_map, sheet.features)
    if sheet.bare:
        return Settled(choices.features or range(sheet.width))
    if sheet.vectors:
        spread = [column for columns in sheet.vectors.values() for column in columns]
        return Settled(choices.features or _only_vector(sheet, choices), hidden=spread)
    if axes := axis_columns(sheet.names):
        return Settled(choices.features or axes, not from_table, _point_stress_column(sheet, axes))
    if roles.foreign_maps and not from_table and not choices.included:
        for axes in foreign_axes(sheet.names):
            if sheet.text_columns.isdisjoint(axes) and set(choices.features) <= set(axes):
                return Settled(choices.features or axes, is_map=True)
    return Settled(choices.features)


def _only_vector(sheet: Sheet, choices: Choices) -> Sequence[int]:
    excluded = set(choices.excluded)
    names = [name for name, columns in sheet.vectors.items() if not excluded.issuperset(columns)]
    if len(names) > 1:
        raise DataError(
            f"{sheet.source} has vectors in several columns: {listed(names)}. "
            f"Choose among them, as with --features {shell_word(names[0])}"
        )
    return sheet.vectors[names[0]] if names else ()


def _point_stress_column(sheet: Sheet, axes: list[int]) -> list[int]:
    """It describes the map that is being read, so it is neither that map's label nor worth carrying on."""
    column = axes[-1] + 1
    is_named = sheet.names is not None and sheet.names[column : column + 1] == ["stress"]
    return [column] if is_named and 0 < np.nansum(sheet.column(column)) < 1.001 else []  # shares of the whole
