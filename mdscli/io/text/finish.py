"""The last step of every sheet: telling which of the columns that were kept as written are text."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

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


class _Typed(NamedTuple):
    kind: Literal["numbers", "text", "boolean"]
    values: Floats | None  # an infinity for each word; None if there seem to be only words


def with_text(sheet: Sheet, texts: dict[int, list[str]], notation: Notation) -> Sheet:
    """The sheet with these columns as written, and with whatever numbers they hold."""
    typed = {column: _typed(cells, notation) for column, cells in texts.items() if column not in sheet.text_columns}
    numbers, strays = {}, {}
    for column, (kind, values) in typed.items():
        if values is not None:
            is_word = np.isinf(values)
            numbers[column] = np.where(is_word, np.nan, values)
            if kind == "numbers" and is_word.any():
                strays[column] = int(is_word.argmax())
    return replace(
        _with_numbers(sheet, numbers),
        frame=text_frame(texts),
        text_columns=sheet.text_columns | {column for column in typed if typed[column].kind != "numbers"},
        boolean_columns=frozenset(column for column in typed if typed[column].kind == "boolean"),
        strays=strays,
        missing=notation.missing,
    )


def _typed(cells: list[str], notation: Notation) -> _Typed:
    """A long column is judged by cells from all over it, since trying every id as a number would be slow."""
    spread = cells[:: len(cells) // CELLS_TO_JUDGE + 1]
    values = notation.numbers(spread)
    if np.count_nonzero(np.isfinite(values)) > np.count_nonzero(np.isinf(values)):
        return _Typed("numbers", values if len(spread) == len(cells) else notation.numbers(cells))
    sample = _sample(spread, cells, notation)
    if sample and all(cell.lower() in _TRUTH for cell in sample):
        truth = {cell: _TRUTH.get(cell.lower(), math.nan) for cell in set(cells)}
        return _Typed("boolean", np.fromiter(map(truth.__getitem__, cells), float, len(cells)))
    if not _holds_text(sample, notation):
        return _Typed("numbers", notation.numbers(cells))
    return _Typed("text", notation.numbers(cells) if np.isfinite(values).any() else None)


def _sample(spread: list[str], cells: list[str], notation: Notation) -> list[str]:
    """Those of `spread` that are not missing. If they hardly vary, each exception among `cells` is added."""
    sample = [cell for cell in spread if cell.lower() not in notation.missing]
    seen = set(sample)
    if len({cell.lower() for cell in seen}) <= MOST_MARKS:
        sample += sorted(cell for cell in set(cells) - seen if cell.lower() not in notation.missing)
    return sample


def _holds_text(cells: Sequence[str], notation: Notation) -> bool:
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
    return replace(sheet, block=block, places=places)


def without_blank_columns(sheet: Sheet) -> Sheet:
    """Columns that have neither a name nor a cell are only a spreadsheet's margins."""
    unnamed = [column for column in sheet.written if not (sheet.names and sheet.names[column])]
    blank = {column for column in unnamed if not any(sheet.text(column))}
    if len(blank) == sheet.width:
        raise empty(sheet.source)
    return sheet.select([column for column in range(sheet.width) if column not in blank]) if blank else sheet
