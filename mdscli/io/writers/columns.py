"""The columns of a table of coordinates, whatever its format."""

import re
from typing import NamedTuple

import numpy as np

from mdscli.io.columns.names import free_name
from mdscli.model.arrays import Floats
from mdscli.model.log import Log
from mdscli.model.maps import Embedding, axis_names


class OutputColumns(NamedTuple):
    id_name: str
    names: list[str]  # of the numeric columns
    values: Floats
    carried: dict[str, list[str]]

    @property
    def header(self) -> list[str]:
        return [self.id_name, *self.names, *self.carried]


def output_columns(embedding: Embedding, log: Log) -> OutputColumns:
    """The id, the axes, and the carried columns under names that are free."""
    names, values = axis_names(embedding.points.shape[1]), embedding.points
    if embedding.point_stress is not None:
        names, values = [*names, "stress"], np.column_stack([values, embedding.point_stress])
    id_name = free_name(embedding.rows.id_name, set(names))
    written = embedding.rows.written
    taken, carried = {id_name, *names}, {}
    for name, cells in written.items():
        # A carried MDS3 beside two axes would be read back as a third.
        clashes = name in taken or re.fullmatch(r"MDS\d+", name)
        free = free_name(name, {*taken, *written}) if clashes else name
        if clashes:
            log.warnings.append(f"the column {name!r} is written as {free!r}, as the output has that name already")
        carried[free] = cells
    return OutputColumns(id_name, names, values, carried)
