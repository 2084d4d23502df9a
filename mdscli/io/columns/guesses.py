"""The id and the label, where no option names them."""

from collections.abc import Collection, Sequence

from mdscli.errors import DataError, quoted
from mdscli.io.columns.names import as_typed
from mdscli.io.columns.patterns import LONG_HEAD, counts_rows, hardly_repeats, looks_like_classes
from mdscli.io.columns.peers import has_peer_in_range
from mdscli.io.columns.vocabulary import Named, named_like_id, named_like_key
from mdscli.io.text.cells import is_whole
from mdscli.model.sheet import Sheet


def find_id(sheet: Sheet, free: Sequence[int], serials: Collection[int]) -> int | None:
    """`free` columns have no role yet. The `serials` among them are whole numbers that measure nothing."""
    names = sheet.names or [""] * sheet.width
    keys = [column for column in free if named_like_key(names[column])]
    ids = [column for column in keys if named_like_id(names[column])]
    has_row_names = sheet.names is not None and not names[0] and 0 in free
    # Row numbers that a program put first give way to a column that is called the id.
    if has_row_names and not (ids and counts_rows(sheet.column(0))):
        return _names_after(sheet, 0, free)
    for column in (*ids, *keys):
        if _hardly_repeats(sheet, column):
            return column
    if ids:
        return ids[0]
    if 0 in free and _holds_names(sheet, 0):
        return 0
    for column in free:
        if column in serials and _hardly_repeats(sheet, column):
            return _names_after(sheet, column, free)
    return None


def _hardly_repeats(sheet: Sheet, column: int) -> bool:
    return hardly_repeats(sheet.head(LONG_HEAD).text(column))


def _holds_names(sheet: Sheet, column: int) -> bool:
    name = sheet.names[column] if sheet.names else ""
    is_label = Named.LABEL.fits(name) and name.lower() != "species"  # rows are often one a species
    return column in sheet.text_columns and not is_label and _hardly_repeats(sheet, column)


def _names_after(sheet: Sheet, counter: int, free: Sequence[int]) -> int:
    """Names say more than the numbers before them, provided that they tell all the rows apart."""
    names = counter + 1
    if counter in sheet.text_columns or names not in free or not _holds_names(sheet, names):
        return counter
    cells = set(sheet.text(names))
    return names if len(cells) == sheet.height and "" not in cells else counter


def find_label(sheet: Sheet, free: Sequence[int], texts: Sequence[int], excluded: Collection[int]) -> int | None:
    """A column that is named like one, or else the last of text. `excluded` ones and free text come after the rest."""
    named = Named.LABEL.among(sheet.names, free) if sheet.names else []
    head = sheet.head(LONG_HEAD)
    texts = sorted(texts, key=lambda column: (column in excluded, hardly_repeats(head.text(column)), -column))
    return next((column for column in (*named, *texts) if not is_mostly_empty(sheet, column)), None)


def label_of_own_map(sheet: Sheet, free: Sequence[int]) -> int | None:
    """mdscli writes the label first. Without one, that place may hold notes or serial numbers."""
    if not free or is_mostly_empty(sheet, free[0]):
        return None
    is_serial = (
        free[0] not in sheet.text_columns and is_whole(sheet.column(free[0])) and _hardly_repeats(sheet, free[0])
    )
    return None if is_serial else free[0]


def is_mostly_empty(sheet: Sheet, column: int) -> bool:
    cells = sheet.text(column)
    sample = cells[:: len(cells) // LONG_HEAD * 2 + 1]
    return 2 * sum(cell.lower() in sheet.missing for cell in sample) > len(sample)


def find_numbered_classes(sheet: Sheet, names: list[str], free: Sequence[int], measured: Sequence[int]) -> int | None:
    """A label of whole numbers, in the last column or, without a header, the first. A doubt is an error."""
    if not free or (len(free) == 1 and len(measured) == 1):
        return None
    last = sheet.width - 1
    candidates = [last] if last in free else []
    if sheet.names is None and free[0] <= 1:  # it may follow the id
        candidates.append(free[0])
    for column in candidates:
        if not looks_like_classes(sheet.column(column)) or is_mostly_empty(sheet, column):
            continue
        has_like = any(looks_like_classes(sheet.column(other)) for other in measured if other != column)
        is_alone = not has_like and not has_peer_in_range(sheet, column)
        if is_alone and sheet.names is None:
            return column
        name = names[column]  # "age" is a quantity, but "age group" is not
        is_quantity = name.isalpha() and (Named.QUANTITY.fits(name) or Named.CALENDAR.fits(name))
        if column == last and column in measured and (is_alone or sheet.names is None) and not is_quantity:
            title = f", {quoted(names[last])}," if sheet.names else ""
            label = as_typed("--label", names, [last]) if sheet.names else f"--label {last + 1}"
            raise DataError(
                f"{sheet.source}: the last column{title} holds a few whole numbers. "
                f"Give {label} if they are classes, or --no-label if they are a feature"
            )
    return None
