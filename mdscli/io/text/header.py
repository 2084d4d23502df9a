"""Which of a file's first rows is the header, and where the data starts."""

from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError
from mdscli.io.text.numeric_headers import is_numeric_header
from mdscli.io.text.records import BLANKS
from mdscli.io.text.sample import Sample
from mdscli.options.reading import Reading


class Top(NamedTuple):
    """Rows of the sample. Whatever stands above both is a title or a comment."""

    header: int | None
    first_data: int


def find_header(sample: Sample, options: Reading, only_text: bool = False) -> Top:
    """A header shows itself by words above columns of numbers. The other cases are tried after that."""
    if sample.triangle_start is not None and not only_text:
        return _above_triangle(sample, sample.triangle_start, options.header)
    rows = _table_rows(sample)
    if options.header is False:
        first = next((row for row in rows if sample.fits[row]), rows[0])
        return Top(None, _first_data(sample, first))
    if only_text or not sample.numbers[sample.fits].any():
        return _above_text(sample, rows[0], options)

    first_numbers = next((row for row in rows if sample.numbers[row] and not sample.words[row]), rows[-1])
    of_words = [row for row in range(first_numbers) if sample.words[row] > sample.numbers[row]]
    if (header := _header_of_words(sample, of_words, options)) is not None:
        return Top(header, header + 1)

    first = next((row for row in rows if _is_as_long_as_table(sample, row)), first_numbers)
    if (header := _commented_header(sample, of_words)) is not None:
        return Top(header, _first_data(sample, first))
    if options.header or is_numeric_header(sample, first):
        return Top(first, first + 1)
    return Top(None, _first_data(sample, first))


def header_cells(sample: Sample, row: int) -> list[str]:
    """Without the "# " that NumPy's savetxt puts first."""
    first, *rest = sample.records[row].cells
    return rest if first == "#" and sample.sep == BLANKS else [first.removeprefix("# "), *rest]


def _table_rows(sample: Sample) -> list[int]:
    """The rows that are neither comments nor, being mostly empty, titles. There is at least one."""
    rows: list[int] = np.flatnonzero(sample.mostly_filled & ~sample.is_comment).tolist()
    return rows or [int(np.argmin(sample.is_comment))]


def _is_long_enough(sample: Sample, row: int) -> bool:
    """For a header, which may lack the corner, as R's write.table has it."""
    return bool(sample.lengths[row] >= sample.needed - 1)


def _is_as_long_as_table(sample: Sample, row: int) -> bool:
    trailing_separators = sample.lengths[row] - sample.trimmed_lengths[row]
    return _is_long_enough(sample, row) and len(header_cells(sample, row)) - trailing_separators <= sample.width


def _header_of_words(sample: Sample, of_words: list[int], options: Reading) -> int | None:
    """Of the rows of words above the numbers, the last. Where samples are in columns, the later ones describe them."""
    # Between blanks, a long row of words is prose. Between delimiters it is a header that does not fit.
    could_fit = _is_as_long_as_table if sample.sep == BLANKS else _is_long_enough
    rows = [row for row in of_words if not sample.is_comment[row]]
    headers = [row for row in rows if sample.mostly_filled[row] and could_fit(sample, row)]
    if not headers:
        return None
    if options.transpose:
        return headers[0]
    if len(alike := _rows_like_header(sample, headers, rows)) > 1:
        raise _several_headers(sample, alike, options)
    return headers[-1]


def _rows_like_header(sample: Sample, headers: list[int], of_words: list[int]) -> list[int]:
    """The last header, those that stand directly above it, and any rows of units below it."""
    rows = [row for row in of_words if row >= headers[-1]]
    for above in reversed(headers[:-1]):
        is_adjacent = sample.records[above].line + 1 == sample.records[rows[0]].line
        if not is_adjacent or sample.trimmed_lengths[above] > sample.width:
            break
        rows.insert(0, above)
    return rows


def _several_headers(sample: Sample, rows: list[int], options: Reading) -> DataError:
    lines = [sample.records[row].line for row in rows]
    which = f"{lines[0]} and {lines[1]} both" if len(lines) == 2 else f"{lines[0]} to {lines[-1]} all"
    return DataError(
        f"{sample.source}: lines {which} hold names or units, not numbers. Keep one as the header: "
        f"the first with {options.skipping(*lines[1:])} or the last with {options.skipping(*lines[:-1])}"
    )


def _commented_header(sample: Sample, of_words: list[int]) -> int | None:
    """The last comment that has a word for each column."""
    comments = [row for row in of_words if sample.is_comment[row] and sample.mostly_filled[row]]
    return next((row for row in reversed(comments) if _is_as_long_as_table(sample, row)), None)


def _above_text(sample: Sample, fallback: int, options: Reading) -> Top:
    """In a table of text, values come again further down their column, and names do not."""
    lacks_corner = (sample.trimmed_lengths == sample.needed - 1) & (sample.needed > 2)
    is_filled = sample.mostly_filled | (sample.filled[:, 1:].all(axis=1) & (sample.width > 1))  # but for the corner
    rows = np.flatnonzero(is_filled & (sample.fits | lacks_corner)).tolist()
    first = rows[0] if rows else fallback
    filled = sample.filled[first : first + 2].sum(axis=1).tolist()
    are_headings = len(filled) == 2 and 1 < filled[0] <= filled[1] / 2  # each over a group of columns
    if options.header and are_headings:
        raise _several_headers(sample, [first, first + 1], options)
    cells = sample.records[first].cells[: sample.needed]
    recurring = sum(cell.strip() in sample.cells(column, first + 1) for column, cell in enumerate(cells))
    return Top(first, first + 1) if options.header or 2 * recurring <= len(cells) else Top(None, first)


def _above_triangle(sample: Sample, start: int, is_wanted: bool | None) -> Top:
    if not sample.filled[start, 0] and sample.filled[start + 1 :, 0].all():
        return Top(start, start + 1)  # an empty corner: the header only happens to continue the steps
    longest = sample.trimmed_lengths[start:].max()
    has_header = start > 0 and is_wanted is not False and sample.trimmed_lengths[start - 1] >= longest - 1 > 0
    return Top(start - 1 if has_header else None, start)


def _first_data(sample: Sample, row: int) -> int:
    """Rows with many missing values may stand above the first full one."""
    while row and _holds_data(sample, row - 1):
        row -= 1
    return row


def _holds_data(sample: Sample, row: int) -> bool:
    could_be_row = sample.fits[row] or sample.numeric[sample.first_column]
    return bool(could_be_row and not sample.is_comment[row] and sample.numbers[row] > sample.words[row])
