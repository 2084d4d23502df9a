"""Which of a sheet's columns would hold the distances, if it were a matrix, and which the rows' ids."""

from typing import NamedTuple

import numpy as np

from mdscli.io.columns.patterns import counts_rows
from mdscli.io.columns.vocabulary import named_like_id
from mdscli.io.matrices.signs import CORNER
from mdscli.io.text.cells import is_whole
from mdscli.model.sheet import Sheet, number_text

MOST_ID_CANDIDATES = 5
# In a triangle of this many rows and this share of fractions, a column of whole numbers is no chance.
MANY_ROWS, MOSTLY_FRACTIONS = 10, 0.8


class Parts(NamedTuple):
    columns: list[int]  # those that hold distances, in the rows' order
    id_column: int | None


def parts_by_header(sheet: Sheet) -> Parts | None:
    """Where the header has the rows' ids, in their order or in another. That settles that it is a matrix."""
    names, count = sheet.names, sheet.height
    if names is None or not 1 < count < sheet.width:
        return None
    first_may_be_ids = 0 in sheet.written or number_text(float(sheet.head(1).column(0)[0])) in names
    if first_may_be_ids and names[-count:] == sheet.text(0):  # this way, ids may even repeat
        return Parts(list(range(sheet.width - count, sheet.width)), 0)
    candidates = sorted(sheet.text_columns | {0} if first_may_be_ids else sheet.text_columns)
    for id_column in candidates[:MOST_ID_CANDIDATES]:
        places = {name: column for column, name in enumerate(names) if column != id_column}
        ids = sheet.text(id_column)
        if len(set(ids)) == count and all(name in places for name in ids):
            columns = [places[name] for name in ids]
            if set(range(sheet.width)) - {*columns, id_column} <= sheet.text_columns:
                return Parts(columns, id_column)
    return None


def parts_by_content(sheet: Sheet) -> Parts:
    """All the columns of numbers, but for the first if it names the rows."""
    numeric = [column for column in range(sheet.width) if column not in sheet.text_columns]
    if _first_column_has_ids(sheet, len(numeric)):
        return Parts([column for column in numeric if column != 0], 0)
    return Parts(numeric, None)


def _first_column_has_ids(sheet: Sheet, numeric_width: int) -> bool:
    if 0 in sheet.text_columns or (sheet.names and (not sheet.names[0] or named_like_id(sheet.names[0]))):
        return True
    corner = sheet.head(CORNER).dense(range(min(sheet.width, CORNER)))
    first, rest = corner[:, 0], corner[:, 1:]
    if sheet.bare or not is_whole(first) or len(set(first)) < len(first):
        return False
    # Distinct whole numbers are ids if they make one column too many, or stand out among a triangle's fractions.
    if numeric_width == sheet.height + 1:
        return True
    is_fraction = rest[~np.isnan(rest)] % 1 != 0
    if not sheet.triangle or not is_fraction.any():
        return False
    return counts_rows(first) or bool(sheet.height >= MANY_ROWS and is_fraction.mean() > MOSTLY_FRACTIONS)
