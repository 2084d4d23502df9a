"""The last step of every sheet: telling which of the columns that were kept as written are text."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdscli.io.text.cells import Notation, empty
from mdscli.memory import release
from mdscli.model.arrays import Floats, spans
from mdscli.model.sheet import NO_PLACE, Sheet, text_frame

MOST_MARKS = 2  # so few different words among numbers are marks, such as ND, and not the names of groups
CELLS_TO_JUDGE = 1000
CELLS_AT_ONCE = 1 << 21

_TRUTH = {"true": 1.0, "false": 0.0, "t": 1.0, "f": 0.0}
# A number with a unit or a sign of money, rounding or censoring: 12%, $5, <0.5, (3.2), 1 234, 1'234, 5.1cm, 12 kg
_DECORATED = re.compile(
    r"[-+−(<>≤≥~=']*\s?[$€£¥₹]?\s?[-+−]?\.?\d[\d.,'’\s]*[-%‰$€£¥₹)*]?|[-+]?\d+([.,]\d+\s?|\s)[^\W\d]{1,4}"
)
_DATE = re.compile(r"\d{1,4}\.\d{1,2}\.\d{1,4}")


def with_text(sheet: Sheet, texts: dict[int, list[str]], notation: Notation) -> Sheet:
    """The sheet with these columns as written, and with whatever numbers they hold."""
    text_columns, booleans, strays, numbers = set(sheet.text_columns), set(), {}, {}
    for column, cells in texts.items():
        if column in sheet.text_columns:
            continue
        sample = _sample(cells, notation)
        if sample and all(cell.lower() in _TRUTH for cell in sample):
            text_columns.add(column)
            booleans.add(column)
            numbers[column] = np.array([_TRUTH.get(cell.lower(), math.nan) for cell in cells])
            continue
        if holds_text(sample, notation):
            text_columns.add(column)
            if np.isinf(notation.numbers(sample)).all():
                continue
        values = notation.numbers(cells)
        words = np.isinf(values)
        if words.any() and column not in text_columns:
            strays[column] = int(words.argmax())
        numbers[column] = np.where(words, np.nan, values)
    return replace(
        _with_numbers(sheet, numbers),
        frame=text_frame(texts),
        text_columns=frozenset(text_columns),
        boolean_columns=frozenset(booleans),
        strays=strays,
        missing=notation.missing,
    )


def _sample(cells: list[str], notation: Notation) -> list[str]:
    """Cells from all over a column that are not missing. Where they hardly vary, no exception is overlooked."""
    sample = [cell for cell in cells[:: len(cells) // CELLS_TO_JUDGE + 1] if cell.lower() not in notation.missing]
    seen = set(sample)
    if len({cell.lower() for cell in seen}) <= MOST_MARKS:
        sample += sorted(cell for cell in set(cells) - seen if cell.lower() not in notation.missing)
    return sample


def holds_text(cells: Sequence[str], notation: Notation) -> bool:
    """Whether cells that are not missing are text, rather than numbers with something wrong among them."""
    words = [cell for cell, value in zip(cells, notation.numbers(cells), strict=True) if math.isinf(value)]
    different_words = len(set(words))
    different_numbers = len(set(cells)) - different_words
    if 2 * len(words) <= len(cells) or different_numbers > different_words:
        return False
    if different_numbers and different_words <= MOST_MARKS:
        return False
    decorated = [word for word in words if _DECORATED.fullmatch(word) and not _DATE.fullmatch(word)]
    if 2 * len(decorated) <= len(words):
        return True
    # A few doses or bands, such as "10 mg" or "<30", are groups. Sums of money and percentages never are.
    are_bands = all(word[-1].isalpha() or word[0] in "<>≤≥" for word in decorated)
    return are_bands and not different_numbers and 3 * len(set(decorated)) <= len(decorated)


def _with_numbers(sheet: Sheet, numbers: dict[int, Floats]) -> Sheet:
    """A text file's block has a place for every column. A frame's is the caller's, so there they go into a copy."""
    if not numbers:
        return sheet
    block = sheet.block
    assert isinstance(block, np.ndarray)
    if sheet.places is None:
        for rows in spans(sheet.height, max(1, CELLS_AT_ONCE // sheet.width)):
            for column, values in numbers.items():
                block[rows, column] = values[rows]
            release(block)
        return sheet
    columns = sorted({*np.flatnonzero(sheet.places != NO_PLACE).tolist(), *numbers})
    block = np.array([numbers[column] if column in numbers else sheet.column(column) for column in columns]).T
    places = np.full(sheet.width, NO_PLACE)
    places[columns] = np.arange(len(columns))
    return replace(sheet, block=block, places=places, complete=False)


def without_blank_columns(sheet: Sheet) -> Sheet:
    """Columns that have neither a name nor a cell are only a spreadsheet's margins."""
    unnamed = [column for column in sheet.written if not (sheet.names and sheet.names[column])]
    blank = {column for column in unnamed if not any(sheet.text(column))}
    if len(blank) == sheet.width:
        raise empty(sheet.source)
    return sheet.select([column for column in range(sheet.width) if column not in blank]) if blank else sheet
