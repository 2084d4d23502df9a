"""Rows that sum up others: totals, subtotals, and footers of means and deviations."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np

from mdscli.io.columns.patterns import HEAD
from mdscli.io.columns.sums import is_sum_of_neighbours, is_summary, sizes_of, towers_over
from mdscli.io.columns.vocabulary import SUMMARY_HINT, names_a_summary
from mdscli.model.arrays import Floats, Ints
from mdscli.model.sheet import Sheet

EDGE_ROWS = 12  # a footer's length
MOST_SUSPECTS = 100
MOST_COLUMNS = 200  # that are added up to check a row
FEWEST_ROWS = 6  # among fewer, one is too often the sum of others by chance


class RowName(NamedTuple):
    column: int
    text: str


def find_total_rows(sheet: Sheet, values: Floats) -> dict[int, RowName | None]:
    """Each such row, with the cell that calls it so. A name alone is no proof: Total may be a firm, and SD a state."""
    values = values[:, :MOST_COLUMNS]
    named = _named_rows(sheet)
    names = {row: name for name, rows in named.items() for row in rows}
    found = _proved(named, values) if named else set()
    # A row such as Max or SE is taken on trust beside one that is proved.
    for neighbour, rows in ((-1, sorted(names)), (1, sorted(names, reverse=True))):
        for row in rows:
            if row + neighbour in found:
                found.add(row)
    return {row: names.get(row) for row in sorted(found or _unnamed_footer(sheet, values) or _nameless_totals(values))}


def _named_rows(sheet: Sheet) -> dict[RowName, list[int]]:
    named = defaultdict(list)
    for column in sorted({*sheet.text_columns - sheet.boolean_columns, *sheet.strays})[:MOST_COLUMNS]:
        cells = sheet.text(column)
        if words := _summary_words(cells):
            for row, cell in enumerate(cells):
                if cell.lower() in words:
                    named[RowName(column, cell)].append(row)
    # A name that two adjacent rows share is a class, such as "average" between "poor" and "good".
    return {name: rows for name, rows in named.items() if 1 not in np.diff(rows)}


def _summary_words(cells: list[str]) -> set[str]:
    """In lower case. One search through all the text is far quicker than a look at each of a million ids."""
    different = cells if 2 * len(set(cells[:HEAD])) > HEAD else set(cells)
    text = "\n".join(["", *different, ""]).lower()
    hinted = {
        text[text.rfind("\n", 0, hit.start()) + 1 : text.find("\n", hit.end())] for hit in SUMMARY_HINT.finditer(text)
    }
    edges = {cell.lower() for cell in (*cells[:EDGE_ROWS], *cells[-EDGE_ROWS:])}
    return set(filter(names_a_summary, edges | {cell for cell in hinted if not cell[-1:].isdigit()}))


def _proved(named: dict[RowName, list[int]], values: Floats) -> set[int]:
    """The rows under each name of which most do sum up the plain rows just above them, just below them, or all."""
    plain = np.delete(np.arange(len(values)), [row for rows in named.values() for row in rows])
    if len(plain) < 2:
        return set()
    runs = np.split(plain, np.flatnonzero(np.diff(plain) > 1) + 1)
    starts = [run[0] for run in runs]

    def sums_up(name: str, row: int, is_alone: bool) -> bool:
        below = int(np.searchsorted(starts, row))
        parts: list[Ints] = runs[max(below - 1, 0) : below + 1]
        if is_alone and not EDGE_ROWS <= row < len(values) - EDGE_ROWS:
            parts.append(plain)
            if towers_over(name, values[row], values[plain]):
                return True
        return any(is_summary(name, values[row], values[run]) for run in parts)

    found: set[int] = set()
    for name, rows in list(named.items())[-MOST_SUSPECTS:]:
        proofs = [sums_up(name.text, row, len(rows) == 1) for row in rows[:MOST_SUSPECTS]]
        if 2 * sum(proofs) > len(proofs):
            found.update(rows)
    return found


def _unnamed_footer(sheet: Sheet, values: Floats) -> range:
    """The last rows if they alone lack a name and one of them is the mean, as formulas under a table leave them."""
    if 0 not in sheet.written or len(values) < FEWEST_ROWS:
        return range(0)
    names = sheet.text(0)
    footer = range(names.index("") if "" in names else len(names), len(names))
    if len(footer) > min(EDGE_ROWS, footer.start) or any(names[footer.start :]):
        return range(0)
    return footer if any(is_summary("mean", values[row], values[: footer.start]) for row in footer) else range(0)


def _nameless_totals(values: Floats) -> list[int]:
    """If there is any total, the largest row is one, or the second largest beside a grand total."""
    if len(values) < FEWEST_ROWS:
        return []
    sizes = sizes_of(values)
    is_total = partial(is_sum_of_neighbours, values, sizes, is_named=False)
    if not any(map(is_total, np.argpartition(sizes, -2)[-2:].tolist())):
        return []
    return list(filter(is_total, np.argsort(-sizes)[:MOST_SUSPECTS].tolist()))
