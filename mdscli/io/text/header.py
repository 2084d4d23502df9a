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
        return _above_text(sample, rows[0], is_wanted=bool(options.header))

    first_numbers = next((row for row in rows if sample.numbers[row] and not sample.words[row]), rows[-1])
    of_words = [row for row in range(first_numbers) if sample.words[row] > sample.numbers[row]]
    if (header := _header_of_words(sample, of_words, bool(options.transpose))) is not None:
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


def _header_of_words(sample: Sample, of_words: list[int], transpose: bool) -> int | None:
    """Of the rows of words above the numbers, the last. Where samples are in columns, the later ones describe them."""
    # Between blanks, a long row of words is prose. Between delimiters it is a header that does not fit.
    could_fit = _is_as_long_as_table if sample.sep == BLANKS else _is_long_enough
    rows = [row for row in of_words if not sample.is_comment[row]]
    headers = [row for row in rows if sample.mostly_filled[row] and could_fit(sample, row)]
    if not headers:
        return None
    if transpose:
        return headers[0]
    _refuse_second_header(sample, headers, rows)
    return headers[-1]


def _refuse_second_header(sample: Sample, headers: list[int], of_words: list[int]) -> None:
    """Another header directly above the last one, or a row of units below it."""
    lines = [record.line for record in sample.records]
    header = headers[-1]
    above = headers[-2] if len(headers) > 1 else None
    if above is not None and lines[above] + 1 == lines[header] and sample.trimmed_lengths[above] <= sample.width:
        upper, lower = lines[above], lines[header]
    elif of_words[-1] > header:
        upper, lower = lines[header], lines[of_words[of_words.index(header) + 1]]
    else:
        return
    raise DataError(
        f"{sample.source}: lines {upper} and {lower} both hold names or units, not numbers. "
        f"Keep one as the header: --skip-lines {lower} or --skip-lines {upper}"
    )


def _commented_header(sample: Sample, of_words: list[int]) -> int | None:
    """The last comment that has a word for each column."""
    comments = [row for row in of_words if sample.is_comment[row] and sample.mostly_filled[row]]
    return next((row for row in reversed(comments) if _is_as_long_as_table(sample, row)), None)


def _above_text(sample: Sample, fallback: int, is_wanted: bool) -> Top:
    """In a table of text, values come again further down their column, and names do not."""
    lacks_corner = (sample.trimmed_lengths == sample.needed - 1) & (sample.needed > 2)
    rows = np.flatnonzero(sample.mostly_filled & (sample.fits | lacks_corner)).tolist()
    first = rows[0] if rows else fallback
    cells = sample.records[first].cells[: sample.needed]
    recurring = sum(cell.strip() in sample.cells(column, first + 1) for column, cell in enumerate(cells))
    return Top(first, first + 1) if is_wanted or 2 * recurring <= len(cells) else Top(None, first)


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
