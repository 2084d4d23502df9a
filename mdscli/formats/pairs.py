"""Lists of pairs: two names and a distance on each row."""

from itertools import chain

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.formats.cells import is_whole, not_a_number
from mdscli.formats.names import is_pair_header
from mdscli.memory import require_memory
from mdscli.model import Matrix, Rows, Sheet
from mdscli.settings import Settings


def find_pairs(sheet: Sheet, settings: Settings, budget: int) -> Matrix | None:
    if settings.from_ == "pairs" or (settings.from_ != "table" and is_pair_header(sheet.names)):
        return _as_matrix(sheet, budget)
    if settings.from_ is None and settings.id is None and _looks_like_pairs(sheet):
        raise DataError(
            f"{sheet.source}: columns 1 and 2 draw on the same names, as in a list of pairs and their distances. "
            "Say which it is with --from pairs or --from table"
        )
    return None


def _looks_like_pairs(sheet: Sheet) -> bool:
    count, width = sheet.numbers.shape
    if width < 3 or count < 3 or sheet.bare or sheet.triangle or 2 in sheet.worded:
        return False
    named = {0, 1} <= sheet.worded
    if not named and not (is_whole(sheet.numbers[:100, 0]) and is_whole(sheet.numbers[:100, 1]) and width <= 5):
        return False
    first, second = (sheet.text(column) if named else sheet.numbers[:, column].tolist() for column in (0, 1))
    left, right = set[object](first), set[object](second)
    if 2 * len(left & right) < min(len(left), len(right)):
        return False
    pairs = set(zip(first, second, strict=True))
    if named:  # categories such as yes and no also share their names, but their pairs repeat
        return len(pairs) > 0.9 * count and first != second
    size = len(left | right)
    selves = sheet.numbers[sheet.numbers[:, 0] == sheet.numbers[:, 1], 2]
    complete = count in (size * (size - 1) // 2, size * (size + 1) // 2, size * (size - 1), size * size)
    return len(pairs) == count and complete and size > 3 and not selves.any()


def _as_matrix(sheet: Sheet, budget: int) -> Matrix:
    if sheet.numbers.shape[1] < 3:
        raise DataError(f"{sheet.source}: a list of pairs needs three columns: two names and a distance")
    if 2 in sheet.strays or 2 in sheet.worded:
        row = sheet.strays.get(2, 0)
        raise not_a_number(sheet.where(row), "3", sheet.text(2)[row])
    ends = sheet.text(0), sheet.text(1)
    ids = list(dict.fromkeys(chain.from_iterable(zip(*ends, strict=True))))
    what = f"a matrix of the {len(ids):,} names in {sheet.source}"
    require_memory(8 * len(ids) ** 2, budget, what, "Raise --memory, or start from features with --landmarks.")
    place = {name: row for row, name in enumerate(ids)}
    first, second = (np.fromiter(map(place.__getitem__, names), int, len(names)) for names in ends)
    values = sheet.numbers[:, 2]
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
