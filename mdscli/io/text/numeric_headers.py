"""Headers that hold numbers: years, wavelengths, numbered sites, or a matrix's ids."""

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.io.columns.headers import known_header
from mdscli.io.columns.vocabulary import names_a_role
from mdscli.io.text.cells import is_whole
from mdscli.io.text.sample import Sample
from mdscli.model.arrays import Floats, Mask

NAMES_SHOWN = 8
STEP_TOLERANCE = 1e-3
LONG_SERIES = 5  # so many even steps are no accident


def is_numeric_header(sample: Sample, row: int) -> bool:
    """Whether the first row is a header although it holds numbers. A doubt is an error."""
    line, cells = sample.records[row]
    names = [cell.strip() for cell in cells[sample.first_column :]]
    corner = names[0] if names else ""
    if (not corner or not sample.fits[row]) and sample.starts_with_names(row + 1):
        return True
    ids = sample.cells(sample.first_column, row + 1)
    corner_is_word = np.isinf(sample.values[row, sample.first_column])
    if corner_is_word and (known_header(names) or first_distance_column(names, ids) == 1):
        return True
    if not sample.fits[row] or not ids:
        return False
    columns = sample.numeric & np.isfinite(sample.values[row])
    is_series = _is_series(sample.values[row, columns], sample.values[row + 1 :, columns])
    if is_series and sample.words[row]:
        return True  # as data, its word would be an error
    if is_series or sample.words[row] or _has_name_of_role(sample, row):
        raise DataError(
            f"{sample.source}, line {line}: is {quoted(', '.join(names[:NAMES_SHOWN]))} a header or a row of data? "
            "Say which with --header or --no-header"
        )
    return False


def first_distance_column(names: list[str], ids: list[str]) -> int | None:
    """Where the header starts to repeat the rows' ids, as a matrix's does."""
    if len(ids) < 2 or not any(ids):
        return None
    starts = (column for column in range(1, len(names)) if names[column] == ids[0])
    return next((column for column in starts if names[column : column + len(ids)] == ids), None)


def _has_name_of_role(sample: Sample, row: int) -> bool:
    """A word such as "id" or "class", which does not come again below it."""
    words = {
        column: sample.records[row].cells[column].strip()
        for column in np.flatnonzero(np.isinf(sample.values[row])).tolist()
    }
    return any(names_a_role(word) and word not in sample.cells(column, row + 1) for column, word in words.items())


@np.errstate(all="ignore")
def _is_series(first: Floats, below: Floats) -> bool:
    """Numbers that step evenly, or climb far above the rest, as no other row does."""
    steps, present = np.diff(first), below[np.isfinite(below)]
    if not steps.size or not present.size or not ((steps > 0).all() or (steps < 0).all()):
        return False
    if first.min() > present.max() + np.ptp(present) and len(below) > 1:
        return True
    if len(first) < 3 or not _step_evenly(first[None])[0]:
        return False
    below = np.where(np.isinf(below), np.nan, below)
    is_matrix_row = np.array_equal(first[1 : len(below) + 1], below[: len(first) - 1, 0])
    if is_matrix_row or _step_evenly(below).any():
        return False
    is_out_of_range = first.min() < present.min() or first.max() > present.max()
    return bool(len(first) >= LONG_SERIES or is_out_of_range or (is_whole(first) and not is_whole(present)))


def _step_evenly(rows: Floats) -> Mask:
    steps = np.diff(rows, axis=1)
    return np.asarray(np.isclose(steps, steps[:, :1], rtol=STEP_TOLERANCE, atol=0).all(axis=1) & (steps[:, 0] != 0))
