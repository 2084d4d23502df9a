"""A file's first rows, and the facts about them that its layout is decided from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from mdscli.io.text.cells import Notation, is_whole
from mdscli.io.text.chunks import FEWEST_LINES
from mdscli.io.text.records import Record, trimmed_length, without_blanks
from mdscli.model.arrays import Mask

MOST_ROWS = 300
MOST_CELLS = 50_000
VOTES_FOR_NUMBERS = 100  # a row that holds numbers outweighs many lines of prose


def first_records(records: Iterable[Record]) -> list[Record]:
    kept, cells = [], 0
    for record in records:
        kept.append(record)
        cells += len(record.cells)
        if len(kept) == MOST_ROWS or (cells > MOST_CELLS and len(kept) >= FEWEST_LINES):
            break
    return kept


class Sample:
    """Its arrays have an entry for each row, for each column, or for each cell."""

    def __init__(self, records: Sequence[Record], sep: str, notation: Notation, source: str) -> None:
        self.sep, self.source = sep, source
        values = [notation.numbers(record.cells) for record in records]
        counts = [int(np.isfinite(row).sum()) for row in values]
        self.triangle_start = _triangle_start(records, counts)
        if sep == "\t" and self.triangle_start is None and _tabs_repeat(records, counts):
            records = [Record(line, without_blanks(cells)) for line, cells in records]
            values = [notation.numbers(record.cells) for record in records]
        self.records = records

        # The table's shape, and the rows that have it.
        self.lengths = np.array([len(record.cells) for record in records])
        self.trimmed_lengths = np.array([trimmed_length(record.cells) for record in records])
        if self.triangle_start is None:
            self.width = _usual_length(records, counts)
        else:
            self.width = int(self.lengths[self.triangle_start :].max())
        self.needed = int(self.trimmed_lengths[self.lengths == self.width].max())  # without trailing separators
        self.fits: Mask = (self.lengths >= self.needed) & (self.trimmed_lengths <= self.width)

        # Each cell: a number, NaN if missing or an infinity for a word; and whether anything is written in it.
        self.values = np.full((len(records), self.width), np.nan)
        self.filled = np.zeros(self.values.shape, bool)
        for row, (record, numbers) in enumerate(zip(records, values, strict=True)):
            self.values[row, : len(numbers)] = numbers[: self.width]
            self.filled[row] = ~np.isnan(self.values[row])
            if np.isnan(numbers).any():  # NA is written, and an empty cell is not
                self.filled[row, : len(numbers)] = list(map(bool, map(str.strip, record.cells[: self.width])))
        in_use = self.filled[self.fits].any(axis=0)
        self.first_column = int(in_use.argmax())  # a spreadsheet's table may not start in column A
        cells_filled = self.filled.sum(axis=1)
        self.mostly_filled: Mask = (2 * cells_filled >= in_use.sum()) & (cells_filled >= min(in_use.sum(), 2))

        # The columns of numbers, and what each row has in them: words there are the sign of a header.
        is_word, is_number = np.isinf(self.values), np.isfinite(self.values)
        words = is_word[self.fits].sum(axis=0)
        self.numeric: Mask = (words <= is_number[self.fits].sum(axis=0)) | (words < min(self.fits.sum(), 2))
        self.numbers = (is_number & self.numeric).sum(axis=1)
        self.words = self._without_marks(is_word & self.numeric).sum(axis=1)
        self.is_comment = self._comments()

    def cells(self, column: int, start: int) -> list[str]:
        """One column of the regular rows from `start` on."""
        rows = zip(self.records[start:], self.fits[start:], strict=True)
        return [cells[column].strip() for (_, cells), fits in rows if fits and column < len(cells)]

    def starts_with_names(self, start: int) -> bool:
        """Whether the first column could be row names, from the row `start` on."""
        cells = self.cells(self.first_column, start)
        are_distinct = bool(cells) and all(cells) and 2 * len(set(cells)) > len(cells)
        return are_distinct and (
            not self.numeric[self.first_column] or is_whole(self.values[start:, self.first_column])
        )

    def _without_marks(self, is_word: Mask) -> Mask:
        """A word that comes again beside numbers further down, as ND does, is a mark and names no column."""
        beside_numbers = self.fits & (self.numbers > 0) & is_word.any(axis=1)
        last_use = {
            self.records[row].cells[column].strip(): row
            for row, column in np.argwhere(is_word & beside_numbers[:, None])
        }
        is_name = is_word.copy()
        for row, column in np.argwhere(is_word) if last_use else ():
            cells = self.records[row].cells
            later = last_use.get(cells[column].strip(), row)
            is_name[row, column] = later <= row or self.records[later].cells == cells  # a header may come twice
        return is_name

    def _comments(self) -> Mask:
        """Lines that start with #, except rows whose first cell does: #12, #N/A."""
        has_hash = np.array([cells[0].startswith("#") for _, cells in self.records])
        has_lone_hash = np.array([starts_with_lone_hash(cells) for _, cells in self.records])
        is_row = self.fits & (self.numbers > self.words) & ~has_lone_hash
        return np.asarray(has_hash & ~is_row)


def starts_with_lone_hash(cells: Sequence[str]) -> bool:
    return cells[0][:2].strip() == "#"


def _usual_length(records: Sequence[Record], counts: Sequence[int]) -> int:
    """The length of the rows that hold most of the numbers; of equals, the earlier."""
    votes = Counter[int]()
    for (_, cells), numbers in zip(records, counts, strict=True):
        if numbers:
            votes[len(cells)] += VOTES_FOR_NUMBERS + min(numbers, len(cells))
        else:
            votes[len(cells)] += 1 if cells[0].startswith("#") else 2
    return max(votes, key=lambda length: votes[length])


def _triangle_start(records: Sequence[Record], counts: Sequence[int]) -> int | None:
    """The first of the rows whose lengths step by one to the end of the sample."""
    lengths = [trimmed_length(record.cells) for record in records]
    for step in (1, -1):
        breaks = [row for row, (above, below) in enumerate(pairwise(lengths), 1) if below - above != step]
        start = breaks[-1] if breaks else 0
        # Each row is numbers after at most a name, which tells a triangle from a title above a header.
        while start < len(lengths) and counts[start] < lengths[start] - 1:
            start += 1
        rows_of_numbers_above = sum(count > 0 for count in counts[:start])
        is_smallest_triangle = lengths[start:] == counts[start:] == [1, 2]
        if rows_of_numbers_above <= 1 and (len(lengths) - start >= 3 or is_smallest_triangle):
            return start
    return None


def _tabs_repeat(records: Sequence[Record], counts: Sequence[int]) -> bool:
    """Whether the rows of numbers are uneven, but even once repeated tabs count as one."""
    rows = [record.cells for record, numbers in zip(records, counts, strict=True) if numbers > 1]
    return len({len(cells) for cells in rows}) > 1 and len({len(without_blanks(cells)) for cells in rows}) == 1
