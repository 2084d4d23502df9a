"""A file's first rows, and the facts about them that its layout is decided from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from mdscli.io.text.cells import Notation, is_whole
from mdscli.io.text.records import FEWEST_LINES, Record, trimmed_length

MOST_ROWS, MOST_CELLS = 300, 50_000


def first_records(records: Iterable[Record]) -> list[Record]:
    kept, cells = [], 0
    for record in records:
        if not record.cells[0].startswith("#q2:"):
            kept.append(record)
            cells += len(record.cells)
        if len(kept) == MOST_ROWS or (cells > MOST_CELLS and len(kept) >= FEWEST_LINES):
            break
    return kept


def squeezed(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


class Sample:
    def __init__(self, records: Sequence[Record], sep: str, notation: Notation) -> None:
        values = [notation.numbers(record.cells) for record in records]
        amounts = [int(np.isfinite(row).sum()) for row in values]
        self.triangle_start = _triangle_start(records, amounts)
        if sep == "\t" and self.triangle_start is None and _tabs_repeat(records, amounts):
            records = [Record(line, squeezed(cells)) for line, cells in records]
            values = [notation.numbers(record.cells) for record in records]
        self.records = records
        self.lengths = np.array([len(record.cells) for record in records])
        self.trimmed = np.array([trimmed_length(record.cells) for record in records])
        self.hashed = np.array([record.cells[0].startswith("#") for record in records])

        # The table is as wide as the rows that hold most of the numbers; of equals, the earlier.
        votes = Counter[int]()
        for length, amount, hashed in zip(self.lengths.tolist(), amounts, self.hashed, strict=True):
            votes[length] += 1 if hashed and not amount else 2 + 100 * bool(amount) + min(amount, length)
        self.width = max(votes, key=lambda length: votes[length])
        if self.triangle_start is not None:
            self.width = int(self.lengths[self.triangle_start :].max())
        self.needed = int(self.trimmed[self.lengths == self.width].max())  # without trailing separators
        self.fits = (self.lengths >= self.needed) & (self.trimmed <= self.width)

        self.values = np.full((len(records), self.width), np.nan)
        self.filled = np.zeros(self.values.shape, bool)
        for row, (record, numbers) in enumerate(zip(records, values, strict=True)):
            self.values[row, : len(numbers)] = numbers[: self.width]
            self.filled[row] = ~np.isnan(self.values[row])
            for column in np.flatnonzero(np.isnan(numbers[: self.width])).tolist():
                self.filled[row, column] = bool(record.cells[column].strip())
        used = self.filled[self.fits].any(axis=0)
        self.first = int(used.argmax())  # a spreadsheet's table may not start in column A
        self.full = (2 * self.filled.sum(axis=1) >= used.sum()) & (self.filled.sum(axis=1) >= min(used.sum(), 2))

        words, numbers = np.isinf(self.values), np.isfinite(self.values)
        in_column = words[self.fits].sum(axis=0)
        self.numeric = (in_column <= numbers[self.fits].sum(axis=0)) | (in_column < min(self.fits.sum(), 2))
        self.words, self.numbers = words[:, self.numeric].sum(axis=1), numbers[:, self.numeric].sum(axis=1)

    def cells(self, column: int, start: int) -> list[str]:
        """One column of the regular rows from `start` on."""
        rows = zip(self.records[start:], self.fits[start:], strict=True)
        return [cells[column].strip() for (_, cells), fits in rows if fits and column < len(cells)]

    def starts_with_names(self, start: int) -> bool:
        """Whether the first column could be row names."""
        cells = self.cells(self.first, start)
        numbers = self.values[start:, self.first]
        distinct = bool(cells) and all(cells) and 2 * len(set(cells)) > len(cells)
        return distinct and (not self.numeric[self.first] or is_whole(numbers))


def _triangle_start(records: Sequence[Record], amounts: Sequence[int]) -> int | None:
    """The first of the rows whose lengths step by one to the end of the sample."""
    lengths = [trimmed_length(record.cells) for record in records]
    for step in (1, -1):
        breaks = [row for row, (a, b) in enumerate(pairwise(lengths), 1) if b - a != step]
        start = breaks[-1] if breaks else 0
        # Each row is numbers after at most a name, which tells a triangle from a title above a header.
        while start < len(lengths) and amounts[start] < lengths[start] - 1:
            start += 1
        rows = len(lengths) - start
        above = sum(amount > 0 for amount in amounts[:start])
        if above <= 1 and (rows >= 3 or (rows == 2 and lengths[start:] == amounts[start:] == [1, 2])):
            return start
    return None


def _tabs_repeat(records: Sequence[Record], amounts: Sequence[int]) -> bool:
    rows = [record.cells for record, amount in zip(records, amounts, strict=True) if amount > 1]
    return len({len(cells) for cells in rows}) > 1 and len({len(squeezed(cells)) for cells in rows}) == 1
