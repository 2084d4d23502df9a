"""Whole numbers that keep the books and measure nothing: serial numbers, judges, replicates."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

import numpy as np

from mdscli.io.columns import patterns
from mdscli.io.columns.names import numbered_alike
from mdscli.io.columns.vocabulary import Named
from mdscli.io.text.cells import is_whole
from mdscli.model.arrays import Floats
from mdscli.model.sheet import Sheet

# Among thousands of genes some would show any pattern by chance, and nobody keeps the books in their midst.
EDGE_COLUMNS = 15
FEWEST_ROWS = 5  # fewer values show no pattern
PEER_RATIO = 20  # numbers within this factor are of about one size
NARROW = 0.01  # student numbers share their first digits, as few measurements do
SCATTER = 10  # times the range that numbering the rows would need
YEARS = (1900, 2100)


class Finding(Enum):
    NUMBERING = auto()  # carried, since the name or a count of the rows says so
    PATTERN = auto()  # carried with a warning, since only its values say so
    DOUBTFUL = auto()  # the user must say
    CALENDAR = auto()  # measured, with a warning
    DESIGN = auto()  # the same: it may be a dose as well as a judge

    @property
    def is_carried(self) -> bool:
        return self in (Finding.NUMBERING, Finding.PATTERN)


def find_bookkeeping(sheet: Sheet, columns: Sequence[int]) -> dict[int, Finding]:
    """Those of these numeric columns that may be no measurements."""
    if sheet.names is None:
        return _without_header(sheet, columns)
    suspects = {*columns[:EDGE_COLUMNS], *columns[-EDGE_COLUMNS:], *Named.NUMBERING.among(sheet.names, columns)}
    findings: dict[int, Finding] = {}
    is_leading = True  # no measurement stands before it
    for column in sorted(suspects):
        finding = _examine(sheet, sheet.names, column, is_leading)
        if finding and is_whole(sheet.column(column)):
            findings[column] = finding
        else:
            is_leading = False
    if len(findings) < len(columns):
        return findings
    # Values mark a column only if they set it apart. A table of ranks, or a grid, is all pattern.
    return {column: each for column, each in findings.items() if each in (Finding.NUMBERING, Finding.CALENDAR)}


def _examine(sheet: Sheet, names: list[str], column: int, is_leading: bool) -> Finding | None:
    """A plain name decides, a vague one lowers the evidence that is needed, and otherwise the values speak."""
    name, values = names[column], _possible_numbering(sheet, column)
    if values is None:
        return None
    is_calendar = Named.CALENDAR.fits(name)
    # The counter may come second: R gives its row numbers no name, and on reading them back the name X.
    is_counter = (column == 0 or not names[0]) and patterns.counts_rows(values) and (values[0] <= 1 or is_calendar)
    if Named.UNIT.fits(name) and _is_scattered(values) and _has_peer(sheet, column):
        return Finding.DOUBTFUL  # Rep beside Dem
    if is_counter or Named.NUMBERING.fits(name):
        return Finding.NUMBERING
    if is_calendar:
        return Finding.CALENDAR
    if Named.QUANTITY.fits(name) or Named.VARIABLE.fits(name) or numbered_alike(names, column):
        return None
    if _has_leading_zeros(sheet, column):
        return Finding.NUMBERING
    if Named.PERHAPS_NUMBERING.fits(name):
        return _with_telling_name(values, column == 0 or (is_leading and patterns.hardly_repeats(values)))
    is_narrow = np.ptp(values) < NARROW * values.min()
    if (is_leading or is_narrow) and patterns.are_long_codes(values) and not _has_peer(sheet, column):
        return Finding.PATTERN if patterns.counts_with_gaps(values) else Finding.DOUBTFUL
    if YEARS[0] <= values.min() < values.max() <= YEARS[1] and not patterns.hardly_repeats(values):
        return Finding.CALENDAR
    finding = _by_values(values, is_leading)
    if finding is None and is_leading and _is_sorted_by_group(sheet, column, values):
        return Finding.DOUBTFUL
    return finding


def _possible_numbering(sheet: Sheet, column: int) -> Floats | None:
    """The values that are present, if they start as whole numbers and none is negative. Many zeros mark a count."""
    if (np.nan_to_num(sheet.head(patterns.HEAD).column(column)) % 1).any():
        return None
    values = np.ascontiguousarray(sheet.column(column))
    if np.isnan(values.min()):
        values = values[~np.isnan(values)]
    return values if values.size and values.min() >= 0 and 2 * (values == 0).sum() <= len(values) else None


def _is_scattered(values: Floats) -> bool:
    """Different numbers in no order, over a range far wider than numbering the rows would need."""
    is_wide = bool(np.ptp(values) > SCATTER * len(values))
    return is_wide and patterns.hardly_repeats(values) and not patterns.rises(values)


def _has_leading_zeros(sheet: Sheet, column: int) -> bool:
    cells = sheet.head(patterns.HEAD).text(column) if column in sheet.written else []
    return any(len(cell) > 1 and cell[0] == "0" and cell.isdecimal() for cell in cells)


def _with_telling_name(values: Floats, stands_like_an_id: bool) -> Finding | None:
    """Under a name such as `No`, `index` or `block`, less evidence will do."""
    signs = (patterns.counts_upwards, patterns.avoids_repeats, patterns.are_long_codes, patterns.follows_a_design)
    if any(sign(values) for sign in signs) or patterns.is_balanced(values):
        return Finding.NUMBERING
    return Finding.DOUBTFUL if stands_like_an_id or patterns.rises(values) else None


def _by_values(values: Floats, is_leading: bool) -> Finding | None:
    if len(values) < FEWEST_ROWS:
        return None
    if patterns.counts_rows(values) or patterns.counts_with_gaps(values):
        return Finding.PATTERN
    if patterns.avoids_repeats(values):
        return Finding.PATTERN if is_leading else Finding.DOUBTFUL
    if is_leading and patterns.rises(values):
        return Finding.DOUBTFUL
    if values.min() == 0:
        return None
    if patterns.numbers_its_groups(values):
        return Finding.PATTERN
    if not patterns.follows_a_design(values):
        return None
    if values.max() == len(np.unique(values)):  # 1, 2, 3, ...
        return Finding.PATTERN
    return Finding.DOUBTFUL if is_leading else Finding.DESIGN


def _is_sorted_by_group(sheet: Sheet, column: int, values: Floats) -> bool:
    """1 1 1 2 2 3 3 3 3, unless other columns are on the same scale: a table of ratings may be sorted by one."""
    if values[0] != 1 or len(values) < patterns.FEWEST_IN_DESIGN or not patterns.counts_upwards(values):
        return False
    return not any(is_whole(other) and np.nanmax(other) == values[-1] for other in _neighbours(sheet, column))


def _neighbours(sheet: Sheet, column: int) -> Iterator[Floats]:
    head = sheet.head(patterns.HEAD)
    return (head.column(other) for other in range(min(sheet.width, EDGE_COLUMNS)) if other != column)


def _has_peer(sheet: Sheet, column: int) -> bool:
    """Whether another column holds varied whole numbers of about the same size, as eastings beside northings do."""
    size = np.nanmax(np.abs(sheet.head(patterns.HEAD).column(column)), initial=0)
    varied = (other for other in _neighbours(sheet, column) if is_whole(other) and 2 * len(set(other)) > len(other))
    return any(PEER_RATIO * np.nanmax(np.abs(other)) > size for other in varied)


def _without_header(sheet: Sheet, columns: Sequence[int]) -> dict[int, Finding]:
    """Only the first column can be told from the others then."""
    if not columns or columns[0] != 0 or sheet.width == 1:
        return {}
    values = sheet.column(0)
    if patterns.counts_rows(values):
        has_twin = any(patterns.counts_rows(sheet.column(other)) for other in columns[1:EDGE_COLUMNS])
        return {} if has_twin else {0: Finding.NUMBERING}
    is_serial = len(values) >= FEWEST_ROWS and is_whole(values) and patterns.hardly_repeats(values)
    if is_serial and (patterns.counts_with_gaps(values) or not _has_peer(sheet, 0)):
        return {0: Finding.DOUBTFUL}
    return {}
