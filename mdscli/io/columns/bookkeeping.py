"""Whole numbers that keep the books and measure nothing: serial numbers, judges, replicates."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from mdscli.io.columns import patterns
from mdscli.io.columns.names import numbered_alike
from mdscli.io.columns.peers import has_peer_in_range, has_peer_in_size, is_one_of_several_rankings
from mdscli.io.columns.vocabulary import Named
from mdscli.io.text.cells import is_whole
from mdscli.model.arrays import Floats
from mdscli.model.sheet import Sheet

# Among thousands of genes some would show any pattern by chance, and nobody keeps the books in their midst.
EDGE_COLUMNS = 15
FEWEST_ROWS = 5  # fewer values show no pattern
NARROW = 0.01  # student numbers share their first digits, as few measurements do
SCATTER = 10  # times the range that numbering the rows would need
YEARS = (1900, 2100)


class Finding(Enum):
    NUMBERING = auto()  # carried, since the name or a count of the rows says so
    PATTERN = auto()  # carried with a warning, since only its values say so
    DOUBTFUL = auto()  # the user must say
    CALENDAR = auto()  # measured, with a warning
    DESIGN = auto()  # the same: it may be a dose or a score as well as a judge or a serial number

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
    # Values mark a column only if they set it apart. A grid is all pattern.
    return {column: each for column, each in findings.items() if each in (Finding.NUMBERING, Finding.CALENDAR)}


def _examine(sheet: Sheet, names: list[str], column: int, is_leading: bool) -> Finding | None:
    """A plain name decides, a vague one lowers the evidence that is needed, and otherwise the values speak."""
    name, values = names[column], _possible_numbering(sheet, column)
    if values is None:
        return None
    is_calendar = Named.CALENDAR.fits(name)
    # The counter may come second: R gives its row numbers no name, and on reading them back the name X.
    if (column == 0 or not names[0]) and patterns.counts_rows(values) and (values[0] <= 1 or is_calendar):
        return Finding.NUMBERING
    if Named.NUMBERING.fits(name):
        may_be_a_count = Named.UNIT.fits(name) and _is_scattered(values) and has_peer_in_size(sheet, column)
        return Finding.DOUBTFUL if may_be_a_count else Finding.NUMBERING  # Rep beside Dem
    if is_calendar:
        return Finding.CALENDAR
    if Named.QUANTITY.fits(name) or _is_one_of_a_series(names, column):
        return None
    if _has_leading_zeros(sheet, column):
        return Finding.NUMBERING
    if Named.PERHAPS_NUMBERING.fits(name):
        return _with_telling_name(values, column == 0 or (is_leading and patterns.hardly_repeats(values)))
    return _by_values(sheet, column, values, is_leading) if len(values) >= FEWEST_ROWS else None


def _is_one_of_a_series(names: list[str], column: int) -> bool:
    """As Q7 is beside Q8, or x beside y."""
    has_letters = Named.VARIABLE.fits(names[column]) and sum(len(name) == 1 for name in names) > 1
    return has_letters or numbered_alike(names, column)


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
    if values.max() <= 1:
        return None  # present or absent
    signs = (patterns.counts_upwards, patterns.avoids_repeats, patterns.are_long_codes, patterns.follows_a_design)
    if any(sign(values) for sign in signs) or patterns.is_balanced(values):
        return Finding.NUMBERING
    return Finding.DOUBTFUL if stands_like_an_id or patterns.rises(values) else None


def _by_values(sheet: Sheet, column: int, values: Floats, is_leading: bool) -> Finding | None:
    """A count of the rows or their groups is plain. A weaker sign is a doubt only where ids and designs stand."""
    if is_one_of_several_rankings(sheet, column):
        return None
    if patterns.counts_rows(values) or patterns.counts_with_gaps(values):
        return Finding.PATTERN
    is_narrow = np.ptp(values) < NARROW * values.min()
    if (is_leading or is_narrow) and patterns.are_long_codes(values) and not has_peer_in_size(sheet, column):
        return Finding.DOUBTFUL
    if YEARS[0] <= values.min() < values.max() <= YEARS[1] and not patterns.hardly_repeats(values):
        return Finding.CALENDAR
    if patterns.avoids_repeats(values):
        return Finding.PATTERN if is_leading else Finding.DOUBTFUL
    if values.min() > 0 and patterns.numbers_its_groups(values):
        return Finding.PATTERN
    if values.min() > 0 and patterns.follows_a_design(values):
        counts_its_levels = values.max() == len(np.unique(values))
        return Finding.PATTERN if counts_its_levels else Finding.DOUBTFUL if is_leading else Finding.DESIGN
    # A table of scores may be sorted by its first.
    if is_leading and patterns.rises(values):
        return Finding.DESIGN if has_peer_in_range(sheet, column) else Finding.DOUBTFUL
    if is_leading and patterns.stands_in_blocks(values):
        return None if has_peer_in_range(sheet, column) else Finding.DOUBTFUL
    return None


def _without_header(sheet: Sheet, columns: Sequence[int]) -> dict[int, Finding]:
    """Only the first column can be told from the others then."""
    if not columns or columns[0] != 0 or sheet.width == 1:
        return {}
    values = sheet.column(0)
    if patterns.counts_rows(values):
        has_twin = any(patterns.counts_rows(sheet.column(other)) for other in columns[1:EDGE_COLUMNS])
        return {} if has_twin else {0: Finding.NUMBERING}
    is_serial = len(values) >= FEWEST_ROWS and is_whole(values) and patterns.hardly_repeats(values)
    if is_serial and (patterns.counts_with_gaps(values) or not has_peer_in_size(sheet, 0)):
        return {0: Finding.DOUBTFUL}
    return {}
