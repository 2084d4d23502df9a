"""Lists of pairs: two names and a distance on each row."""

from itertools import chain

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.io.columns.names import is_pair_header
from mdscli.io.text.cells import is_whole, require_numbers
from mdscli.memory import require_memory
from mdscli.model.datasets import Matrix, Rows, id_keys
from mdscli.model.sheet import Sheet
from mdscli.settings import Settings


def find_pairs(sheet: Sheet, settings: Settings, budget: int) -> Matrix | None:
    if settings.from_ == "pairs" or (settings.from_ != "table" and is_pair_header(sheet.names)):
        return _as_matrix(sheet, budget)
    if settings.from_ is None and settings.id is None and _looks_like_pairs(sheet):
        first, second, _ = _pair_columns(sheet)
        raise DataError(
            f"{sheet.source}: columns {first + 1} and {second + 1} draw on the same names, as in a list of pairs and "
            "their distances. Say which it is with --from pairs or --from table"
        )
    return None


def _pair_columns(sheet: Sheet) -> tuple[int, int, int]:
    """The first three, unless row numbers or the distance stand before two columns of names."""
    if 0 in sheet.worded or not {1, 2} <= sheet.worded:
        return 0, 1, 2
    return 1, 2, 3 if sheet.numbers.shape[1] > 3 else 0


def _looks_like_pairs(sheet: Sheet) -> bool:
    count, width = sheet.numbers.shape
    *ends, value = _pair_columns(sheet)
    if width < 3 or count < 3 or sheet.bare or sheet.triangle or value in sheet.worded:
        return False
    named = {*ends} <= sheet.worded
    if not named and not (width <= 5 and all(is_whole(sheet.numbers[:100, column]) for column in ends)):
        return False
    first, second = (sheet.text(column) if named else sheet.numbers[:, column].tolist() for column in ends)
    left, right = set[object](first), set[object](second)
    size = len(left | right)
    complete = count in (size * (size - 1) // 2, size * (size + 1) // 2, size * (size - 1), size * size)
    if 2 * len(left & right) < min(len(left), len(right)) or not (named or complete):
        return False
    distinct = len(set(zip(first, second, strict=True)))
    if named:  # categories such as yes and no also share their names, but their pairs repeat
        return distinct > 0.9 * count and first != second
    selves = sheet.numbers[sheet.numbers[:, 0] == sheet.numbers[:, 1], value]
    return distinct == count and size > 3 and not selves.any()


def _as_matrix(sheet: Sheet, budget: int) -> Matrix:
    if sheet.numbers.shape[1] < 3:
        raise DataError(f"{sheet.source}: a list of pairs needs three columns: two names and a distance")
    *columns, value = _pair_columns(sheet)
    require_numbers(sheet, [value])
    ends = [id_keys(sheet.text(column)) for column in columns]
    ids = list(dict.fromkeys(chain.from_iterable(zip(*ends, strict=True))))
    if "" in ids:
        raise DataError(f"{sheet.where(min(names.index('') for names in ends if '' in names))}: a name is missing")
    what = f"a matrix of the {len(ids):,} names in {sheet.source}"
    require_memory(8 * len(ids) ** 2, budget, what, "Raise --memory, or start from features with --landmarks.")
    place = {name: row for row, name in enumerate(ids)}
    first, second = (np.fromiter(map(place.__getitem__, names), int, len(names)) for names in ends)
    values = sheet.numbers[:, value]
    square = np.full((len(ids), len(ids)), np.nan)
    square[first, second] = values
    kept = square[first, second]
    for row in np.flatnonzero((kept != values) & ~np.isnan(values))[:1]:
        raise DataError(
            f"{sheet.where(row)}: the pair {quoted(ends[0][row])} and {quoted(ends[1][row])} "
            f"comes twice, with {values[row]:g} and {kept[row]:g}"
        )
    names = Sheet(sheet.source, ["id"], np.full((len(ids), 1), np.nan), {0: ids}, frozenset({0}))
    return Matrix(names, ["id"], Rows(len(ids), ids), square)
