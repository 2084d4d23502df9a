"""Sheets from arrays and DataFrames, and the last step of every sheet: telling text from numbers."""

from dataclasses import replace
from typing import Any

import numpy as np

from mdscli.errors import DataError
from mdscli.io.columns.names import named_like_id
from mdscli.io.text.cells import Notation, cleaned, column_title, holds_text, not_a_number
from mdscli.io.text.layout import empty
from mdscli.memory import release
from mdscli.model.arrays import spans
from mdscli.model.sheet import Sheet
from mdscli.settings import Settings


def finished_sheet(sheet: Sheet, notation: Notation) -> Sheet:
    """Fill in the numbers of the columns that were kept as text, and drop the unnamed empty ones."""
    texts = sheet.texts
    worded = sheet.worded | {column for column, cells in texts.items() if holds_text(cells, notation)}
    strays = {}
    for column in texts.keys() - worded:
        values = notation.numbers(texts[column])
        if (words := np.isinf(values)).any():
            strays[column], values[words] = int(words.argmax()), np.nan
        for rows in spans(len(values), max(1, (1 << 21) // sheet.numbers.shape[1])):
            sheet.numbers[rows, column] = values[rows]
            release(sheet.numbers)
    width = sheet.numbers.shape[1]
    blank = {column for column, cells in texts.items() if not any(cells) and not (sheet.names and sheet.names[column])}
    kept = [column for column in range(width) if column not in blank]
    if not kept:
        raise empty(sheet.source)
    place = {column: new for new, column in enumerate(kept)}
    return replace(
        sheet,
        names=sheet.names and [sheet.names[column] for column in kept],
        numbers=sheet.columns(kept),
        texts={place[column]: cells for column, cells in texts.items() if column in place},
        worded=frozenset(place[column] for column in worded),
        strays={place[column]: row for column, row in strays.items()},
    )


def sheet_from_npy(path: str, settings: Settings) -> Sheet:
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (OSError, ValueError, EOFError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not a whole .npy file of numbers"
        raise DataError(f"cannot read {path}: {reason}") from None
    return sheet_from_array(array, settings, path)


def sheet_from_array(data: object, settings: Settings, source: str = "the array") -> Sheet:
    try:
        array = data.toarray() if hasattr(data, "toarray") else np.asanyarray(data)
        if array.dtype.kind not in "biufO":
            raise TypeError
        numbers = np.asarray(np.ma.filled(array.astype(float), np.nan) if hasattr(array, "mask") else array, float)
    except (TypeError, ValueError):
        raise DataError(f"{source} must hold real numbers only; text columns need a CSV file or a DataFrame") from None
    if numbers.ndim != 2:
        raise DataError(f"{source} has the shape {numbers.shape}, where rows and columns are needed")
    return _checked(Sheet(source, None, numbers.T if settings.transpose else numbers, bare=True))


def sheet_from_frame(frame: Any, settings: Settings) -> Sheet:
    import pandas as pd

    frame = pd.DataFrame(frame.T.infer_objects() if settings.transpose else frame)
    if frame.empty:
        raise empty("the DataFrame")
    names, unnamed = [str(name).strip() for name in frame.columns], isinstance(frame.columns, pd.RangeIndex)
    if _index_names_rows(frame, names, settings):
        names.insert(0, str(frame.index.name or ""))
        frame = frame.set_axis(frame.index.to_flat_index()).set_axis(range(1, len(names)), axis=1).reset_index(names=0)
    kinds = ["categories" if isinstance(dtype, pd.CategoricalDtype) else dtype.kind for dtype in frame.dtypes]
    numeric = [column for column, kind in enumerate(kinds) if kind in ("i", "u", "f")]
    values = frame.iloc[:, numeric].to_numpy(float, na_value=np.nan)
    # Whole numbers past 2**53, such as long ids, do not survive as floats.
    long = {
        column for column, row in zip(numeric, values.T, strict=True) if kinds[column] != "f" and row.max() >= 2**53
    }
    cells = {column: frame.iloc[:, column] for column in sorted({*range(len(kinds))} - {*numeric} | long)}
    texts = {column: cleaned(each.astype(str).where(each.notna(), "").tolist()) for column, each in cells.items()}
    numbers = values
    if texts:
        numbers = np.empty(frame.shape, order="F")
        numbers.T[numeric], numbers.T[list(texts)] = values.T, np.nan
    classes = frozenset(column for column, kind in enumerate(kinds) if kind == "categories")
    bare = unnamed and not texts and bool(names[0])
    sheet = _checked(Sheet("the DataFrame", None if bare else names, numbers, texts, classes, bare=bare))
    return finished_sheet(sheet, Notation())


def _index_names_rows(frame: Any, names: list[str], settings: Settings) -> bool:
    """Any index but the default one, unless it is only the row numbers that filtering left beside an id column."""
    index = frame.index
    if index.name is not None or index.dtype.kind not in "iu":
        return True
    if (index == np.arange(len(index))).all():
        return False
    return settings.id is None and not any(map(named_like_id, names))


def _checked(sheet: Sheet) -> Sheet:
    if not sheet.numbers.size:
        raise empty(sheet.source)
    for rows in spans(len(sheet.numbers), max(1, (1 << 19) // sheet.numbers.shape[1])):
        if (infinite := np.isinf(sheet.numbers[rows])).any():
            row, column = np.argwhere(infinite)[0].tolist()
            raise not_a_number(sheet.where(rows.start + row), column_title(sheet.names, column), "inf")
        release(sheet.numbers)
    return sheet
