"""The id and the label, where no option names them. A doubt is an error that names the option."""

from collections.abc import Sequence

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.io.columns.names import named_like_id, named_like_key, named_like_label
from mdscli.io.text.cells import is_whole
from mdscli.model.arrays import Floats
from mdscli.model.sheet import Sheet

MOST_CLASSES = 20
ROWS_PER_CLASS = 5
NEARLY_ALL = 0.9


def find_id(sheet: Sheet, free: list[int], decided: set[int]) -> int | None:
    """`free` columns have no role yet. Those that are `decided` are no features anyway, so they raise no doubt."""
    if sheet.names and (named := _id_by_name(sheet, sheet.names, free)) is not None:
        return named
    if 0 not in free or sheet.bare or sheet.numbers.shape[1] == 1:
        return None
    if 0 in sheet.worded:
        name = sheet.names[0].lower() if sheet.names else ""
        is_label = named_like_label(name) and name != "species"  # rows are often one a species
        return 0 if hardly_repeats(sheet.text(0)) and not is_label else None
    first, others = sheet.numbers[:, 0], sheet.numbers[:, 1:].T
    if counts_rows(first):
        return None if any(map(counts_rows, others)) else 0
    if not sheet.names and 0 not in decided and looks_like_serials(first, others):
        raise DataError(
            f"{sheet.source}: column 1 holds whole numbers that hardly repeat. "
            "Give --id 1 if they are serial numbers, or --no-id if they are a feature"
        )
    return None


def _id_by_name(sheet: Sheet, names: list[str], free: list[int]) -> int | None:
    ids = [column for column in free if named_like_id(names[column])]
    # Row numbers that a program put first give way to a column that is called the id.
    if not names[0] and 0 in free and not (ids and counts_rows(sheet.numbers[:, 0])):
        return 0
    keys = [column for column in free if named_like_key(names[column])]
    distinct = (column for column in (*ids, *keys) if hardly_repeats(sheet.text(column)))
    return next(distinct, ids[0] if ids else None)


def find_label(sheet: Sheet, free: list[int], decided: set[int]) -> int | None:
    for column in free:
        if sheet.names and named_like_label(sheet.names[column]):
            return column
    if worded := [column for column in free if column in sheet.worded]:
        return max(worded, key=lambda column: (column not in decided, not is_mostly_blank(sheet.text(column)), column))
    open_columns = [column for column in free if column not in decided]
    if sheet.bare or not free or (open_columns == free and len(free) == 1):
        return None
    last: int = sheet.numbers.shape[1] - 1
    first = [] if sheet.names or free[0] > 1 else free[:1]  # it may follow the id
    for column in [last] * (last in free) + first:
        if not looks_like_classes(sheet.numbers[:, column]):
            continue
        alone = not any(looks_like_classes(sheet.numbers[:, other]) for other in open_columns if other != column)
        if alone and not sheet.names:
            return column
        if column == last and column not in decided and (alone or not sheet.names):
            raise _class_or_feature(sheet, last)
    return None


def _class_or_feature(sheet: Sheet, column: int) -> DataError:
    name = sheet.names[column] if sheet.names else ""
    typed = name if name.isidentifier() else quoted(name) if name else column + 1
    return DataError(
        f"{sheet.source}: the last column{f', {quoted(name)},' if name else ''} holds a few whole numbers. "
        f"Give --label {typed} if they are classes, or --no-label if they are a feature"
    )


def hardly_repeats(values: Sequence[object] | Floats) -> bool:
    sample = values[:20_000]
    return len(set(sample)) >= NEARLY_ALL * len(sample)


def is_mostly_blank(cells: list[str]) -> bool:
    return 2 * cells.count("") > len(cells)


def counts_rows(values: Floats) -> bool:
    """1, 2, 3, ... A run that starts elsewhere needs to be longer to be no accident."""
    if len(values) < 3 or values[1] - values[0] != 1 or not (values[0] in (0, 1) or len(values) > 4):
        return False
    return is_whole(values[:1]) and bool((np.diff(values) == 1).all())


def looks_like_serials(values: Floats, others: Floats) -> bool:
    """Whole numbers that hardly repeat, with no other column of that kind and size."""
    values = values[:1000]
    if len(values) < 5 or not is_whole(values) or not hardly_repeats(values):
        return False
    varied = (other for other in others[:, :1000] if is_whole(other) and 2 * len(set(other)) > len(other))
    return not any(10 * np.nanmax(np.abs(other)) > np.nanmax(np.abs(values)) for other in varied)


def looks_like_classes(values: Floats) -> bool:
    """A few whole numbers, each often repeated."""
    most = min(MOST_CLASSES, len(values) // ROWS_PER_CLASS)
    parts = (part[~np.isnan(part)] for part in (values[:200], values))  # most columns fail on their start
    few = all(is_whole(part) and len(set(part.tolist())) <= most for part in parts)
    return few and bool(np.nanmax(values) > np.nanmin(values))
