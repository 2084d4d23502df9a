"""Who a matrix's rows are."""

from dataclasses import replace

import numpy as np

from mdscli.errors import UsageError
from mdscli.io.columns.choices import given_column
from mdscli.io.columns.inference import IdAndLabel
from mdscli.io.columns.names import column_names
from mdscli.io.columns.roles import role_names, rows_of
from mdscli.io.matrices.parts import Parts
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Matrix, Rows
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options import Roles


def with_rows(sheet: Sheet, parts: Parts, square: Floats, ids: list[str] | None, roles: Roles, log: Log) -> Matrix:
    """The columns beside the distances are carried, and the first of them is the label."""
    side = _side_sheet(sheet, parts, ids, len(square))
    names = column_names(side, log)
    if given_column(side, names, roles, "id") not in (None, 0):
        raise UsageError(f"--id does not apply: the rows of the matrix in {sheet.source} are named already")
    label = given_column(side, names, roles, "label")
    if label is None and side.width > 1 and not roles.no_label:
        label = 1
    if side.names is None:
        names = role_names(names, IdAndLabel(0, label))
    rows = rows_of(side, names, IdAndLabel(0, label), range(1, side.width))
    return Matrix(side, names, replace(rows, given_ids=ids), square)


def _side_sheet(sheet: Sheet, parts: Parts, ids: list[str] | None, count: int) -> Sheet:
    """The ids, then the columns that hold no distances, unless a triangle left out a row that they would need."""
    others = sorted(set(range(sheet.width)) - {*parts.columns, parts.id_column}) if count == sheet.height else []
    kind = "matrix" if sheet.triangle else sheet.kind  # so that no message offers --from table
    if ids is None and not others:  # without text, pandas need not be loaded
        return Sheet(sheet.source, None, np.arange(1.0, count + 1)[:, None], kind=kind)
    header = None
    if sheet.names is not None:
        corner = "" if parts.id_column is None else sheet.names[parts.id_column]
        header = [corner, *(sheet.names[column] for column in others)]
    side = Sheet.of_text(sheet.source, header, [ids or Rows(count).ids, *map(sheet.text, others)])
    return replace(side, kind=kind)
