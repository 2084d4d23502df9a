"""Which of a file's first rows is the header, and where the data starts."""

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.io.columns.names import axis_columns, is_pair_header, names_a_role
from mdscli.io.text.cells import is_whole
from mdscli.io.text.records import BLANKS
from mdscli.io.text.sample import Sample
from mdscli.model.arrays import Floats, Mask
from mdscli.options.reading import Reading


def find_header(sample: Sample, sep: str, source: str, options: Reading, only_text: bool) -> tuple[int | None, int]:
    """The header's index in the sample, if there is one, and that of the first row of data."""
    top = sample.records[0].cells
    if options.header is not False and (own_numbers(top, sample.cells(0, 1)) or is_pair_header(top)):
        return 0, 1
    if sample.triangle_start is not None and not only_text:
        return _triangle_header(sample, sample.triangle_start, options.header)
    comments = _comments(sample)
    rows = np.flatnonzero(sample.full & ~comments).tolist() or [int(np.argmin(comments))]
    if options.header is False:
        return None, _first_data(sample, next((row for row in rows if sample.fits[row]), rows[0]), comments)
    if only_text or not sample.numbers[sample.fits].any():
        rows = [
            row
            for row in np.flatnonzero(sample.full).tolist()
            if sample.fits[row] or sample.trimmed[row] == sample.needed - 1 > 1
        ] or rows
        found = options.header or not _recurs(sample, rows[0])
        return (rows[0], rows[0] + 1) if found else (None, rows[0])

    solid = next((row for row in rows if sample.numbers[row] and not sample.words[row]), rows[-1])
    wordy = [row for row in range(solid) if sample.full[row] and sample.words[row] > sample.numbers[row]]
    heads = [row for row in wordy if _could_be_header(sample, row, sep) and not comments[row]]
    if heads:
        if not options.transpose:
            _refuse_second_header(sample, heads, solid, comments, source)
        header = heads[0] if options.transpose else heads[-1]
        return header, header + 1
    first = next((row for row in rows if _could_be_header(sample, row, BLANKS)), solid)
    commented = [row for row in wordy if comments[row] and _could_be_header(sample, row, BLANKS)]
    if commented:
        return commented[-1], _first_data(sample, first, comments)
    if options.header or _is_numeric_header(sample, first, source):
        return first, first + 1
    return None, _first_data(sample, first, comments)


def own_numbers(cells: list[str], ids: list[str]) -> slice | None:
    """Where the numbers are, if this is the header of a map or a labelled matrix. Then nothing needs inferring."""
    names = [cell.strip() for cell in cells]
    if axes := axis_columns(names):
        return slice(min(axes), max(axes) + 1)
    first = None if names[0] else first_distance_column(names, ids)
    return None if first is None else slice(first, None)


def first_distance_column(names: list[str], ids: list[str]) -> int | None:
    """Where the header starts to repeat the rows' ids."""
    starts = (column for column in range(1, len(names)) if len(ids) > 1 and names[column] == ids[0])
    return next((column for column in starts if names[column : column + len(ids)] == ids), None)


def _comments(sample: Sample) -> Mask:
    """Lines that start with #, except rows whose first cell does: #12, #N/A."""
    spaced = np.array([cells[0][:2].strip() == "#" for _, cells in sample.records])
    is_row = sample.fits & (sample.numbers > sample.words) & ~spaced
    return np.asarray(sample.hashed & ~is_row)


def header_cells(sample: Sample, row: int, sep: str) -> list[str]:
    """Without the "# " that numpy's savetxt puts first."""
    first, *rest = sample.records[row].cells
    return rest if first == "#" and sep == BLANKS else [first.removeprefix("# "), *rest]


def _could_be_header(sample: Sample, row: int, sep: str) -> bool:
    """Between blanks, a long row of words is prose. Between delimiters it is a header that does not fit."""
    length = len(header_cells(sample, row, sep)) - (sample.lengths[row] - sample.trimmed[row])
    return bool(sample.lengths[row] >= sample.needed - 1 and (length <= sample.width or sep != BLANKS))


def _first_data(sample: Sample, row: int, comments: Mask) -> int:
    """Rows with many missing values may stand above the first full one."""
    while row and not comments[row - 1] and sample.numbers[row - 1] > sample.words[row - 1]:
        if not (sample.fits[row - 1] or sample.numeric[sample.first]):
            break
        row -= 1
    return row


def _triangle_header(sample: Sample, start: int, wanted: bool | None) -> tuple[int | None, int]:
    if not sample.filled[start, 0] and sample.filled[start + 1 :, 0].all():
        return start, start + 1  # an empty corner: the header only happens to continue the steps
    above = start - 1
    found = start > 0 and wanted is not False and sample.trimmed[above] >= sample.trimmed[start:].max() - 1 > 0
    return (above if found else None), start


def _recurs(sample: Sample, row: int) -> bool:
    """In a table of text, values come again further down their column, and names do not."""
    cells = sample.records[row].cells[: sample.needed]
    return 2 * sum(cell.strip() in sample.cells(column, row + 1) for column, cell in enumerate(cells)) > len(cells)


def _refuse_second_header(sample: Sample, heads: list[int], solid: int, comments: Mask, source: str) -> None:
    lines = [record.line for record in sample.records]
    header = heads[-1]
    below = [row for row in range(header + 1, solid) if sample.words[row] > sample.numbers[row] and not comments[row]]
    if len(heads) > 1 and lines[heads[-2]] + 1 == lines[header] and sample.trimmed[heads[-2]] <= sample.width:
        upper, lower = lines[heads[-2]], lines[header]
    elif below:
        upper, lower = lines[header], lines[below[0]]
    else:
        return
    raise DataError(
        f"{source}: lines {upper} and {lower} both hold names or units, not numbers. "
        f"Keep one as the header: --skip-lines {lower} or --skip-lines {upper}"
    )


def _is_numeric_header(sample: Sample, row: int, source: str) -> bool:
    """Whether a first row that holds numbers is a header all the same: years, wavelengths, numbered sites."""
    line, cells = sample.records[row]
    corner = cells[sample.first].strip() if sample.first < len(cells) else ""
    if (not corner or not sample.fits[row]) and sample.starts_with_names(row + 1):
        return True
    names = [cell.strip() for cell in cells[sample.first :]]
    ids = sample.cells(sample.first, row + 1)
    has_corner = np.isinf(sample.values[row, sample.first])
    if has_corner and (corner == "#OTU ID" or first_distance_column(names, ids) == 1):
        return True
    if not sample.fits[row] or not ids:
        return False
    columns = sample.numeric & np.isfinite(sample.values[row])
    titles = _look_like_titles(sample.values[row, columns], sample.values[row + 1 :, columns])
    if titles and sample.words[row]:
        return True  # as data, its word would be an error
    roles = any(
        np.isinf(sample.values[row, column]) and names_a_role(name) and name not in sample.cells(column, row + 1)
        for column, name in enumerate(names[: sample.needed - sample.first], sample.first)
    )
    if titles or roles or sample.words[row]:
        raise DataError(
            f"{source}, line {line}: is {quoted(', '.join(names[:8]))} a header or a row of data? "
            "Say which with --header or --no-header"
        )
    return False


@np.errstate(all="ignore")
def _look_like_titles(first: Floats, below: Floats) -> bool:
    """Numbers that step evenly, or climb far above the rest, as no other row does."""
    steps, present = np.diff(first), below[np.isfinite(below)]
    if not steps.size or not present.size or not ((steps > 0).all() or (steps < 0).all()):
        return False
    if first.min() > present.max() + np.ptp(present) and len(below) > 1:
        return True
    if len(first) < 3 or not np.allclose(steps, steps[0], rtol=1e-3, atol=0):
        return False
    below = np.where(np.isinf(below), np.nan, below)
    is_matrix = np.array_equal(first[1 : len(below) + 1], below[: len(first) - 1, 0])
    others = np.diff(below, axis=1)
    alike = (np.isclose(others, others[:, :1], rtol=1e-3, atol=0).all(axis=1) & (others[:, 0] != 0)).any()
    outside = first.min() < present.min() or first.max() > present.max()
    return not (is_matrix or alike) and bool(len(first) > 4 or outside or (is_whole(first) and not is_whole(present)))
