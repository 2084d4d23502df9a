"""The header again among the rows, as `cat` leaves it. A header of numbers would otherwise pass for a row."""

import numpy as np

from mdscli.errors import DataError
from mdscli.io.text.cells import Notation
from mdscli.model.arrays import Mask
from mdscli.model.sheet import Sheet
from mdscli.options.reading import Reading

COLUMNS_TO_COMPARE = 50


def refuse_repeated_header(sheet: Sheet, notation: Notation, options: Reading) -> None:
    if sheet.names is None or sheet.width < 2:
        return
    names = sheet.names[:COLUMNS_TO_COMPARE]
    numbers = notation.numbers(names)
    words = np.flatnonzero(np.isinf(numbers)).tolist()
    if not sheet.written.issuperset(words):
        return  # a word among the rows would have kept its column as written
    is_header = np.ones(sheet.height, bool)
    matches_anywhere = np.zeros(sheet.height, bool)
    for column in reversed(range(len(names))):
        matches = (
            sheet.column(column) == numbers[column]
            if np.isfinite(numbers[column])
            else _spells(sheet, column, names[column])
        )
        is_header &= matches
        matches_anywhere |= matches
        if not is_header.any():
            return
    # Under the header 1,2,3 a row of ratings may be just that, but then other rows have those numbers too.
    if np.isfinite(numbers).all() and (matches_anywhere != is_header).any():
        return
    lines = [sheet.line(row) for row in np.flatnonzero(is_header).tolist()]
    raise DataError(
        f"{sheet.source}, line {lines[0]} is the header again, as when files are joined. "
        f"Leave it out with {options.skipping(*lines)}"
    )


def _spells(sheet: Sheet, column: int, name: str) -> Mask:
    """A joined file brings its byte order mark along, and behind that a quote is not taken as one."""
    spellings = {name, f"\ufeff{name}", f'\ufeff"{name}"'}
    return np.fromiter(map(spellings.__contains__, sheet.text(column)), bool, sheet.height)
