"""Which columns of a sheet make a list of pairs: two of names, one of values, and perhaps one of weights."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np

from mdscli.errors import UsageError
from mdscli.io.columns.names import find_columns, positional_names
from mdscli.io.text.cells import is_whole
from mdscli.model.arrays import Ints, Mask
from mdscli.model.column import text_keys
from mdscli.model.sheet import Sheet, number_text
from mdscli.options import Matrices

OWN_HEADER = ["a", "b", "distance"]
LEADING = 8  # the names stand within so many columns of the start
NARROW = 5  # in a wider sheet, the weaker signs of a list are likelier to be chance
SAMPLED_ROWS = 2000
NEARLY_ALL = 0.9

_names_an_end = re.compile(r"(?i).*id[ _.]?[12ab]|source|target|from|to").fullmatch


class PairColumns(NamedTuple):
    first: int
    second: int
    value: int
    weight: int | None = None


@dataclass(frozen=True, eq=False)
class Ends:
    """The two names on each row, as positions in `ids`."""

    ids: list[str]  # in the order in which they first appear
    first: Ints
    second: Ints

    @classmethod
    def of(cls, sheet: Sheet, first: int, second: int) -> Self:
        import pandas as pd

        cells = np.empty((sheet.height, 2), object)
        cells[:, 0], cells[:, 1] = sheet.text(first), sheet.text(second)
        codes, spellings = pd.factorize(cells.ravel())
        places, ids = pd.factorize(np.array(text_keys(spellings.tolist()), object))
        return cls(ids.tolist(), places[codes[0::2]], places[codes[1::2]])

    @property
    def is_self(self) -> Mask:
        return np.equal(self.first, self.second)

    @property
    def share_names(self) -> bool:
        """At least half of the names in the column that has fewer are in the other too."""
        left, right = (np.bincount(side, minlength=len(self.ids)) > 0 for side in (self.first, self.second))
        return bool(2 * (left & right).sum() >= min(left.sum(), right.sum()))

    @property
    def has_a_unique_side(self) -> bool:
        """As in a table with ids, whose other column refers to them: a parent, or a manager."""
        return any(np.bincount(side).max() == 1 for side in (self.first, self.second))

    @cached_property
    def distinct_pairs(self) -> int:
        return len(np.unique(self.first * len(self.ids) + self.second))

    @property
    def is_complete(self) -> bool:
        """Every pair is there once: one way or both, with self-pairs or without."""
        return len(self.first) in _complete_lengths(len(self.ids)) and self.distinct_pairs == len(self.first)


def _complete_lengths(count: int) -> tuple[int, ...]:
    return math.comb(count, 2), math.comb(count + 1, 2), count * (count - 1), count * count


def named_columns(names: list[str], options: Matrices, has_index: bool = False) -> PairColumns:
    """Those that --pairs names."""
    columns = find_columns(names, options.pairs, "--pairs", has_index)
    if len(columns) not in (3, 4):
        raise UsageError("--pairs takes three different columns, A,B,VALUE, or four, A,B,VALUE,WEIGHT")
    return PairColumns(*columns)


def own_columns(names: list[str] | None) -> PairColumns | None:
    """Where the header starts with the names that mdscli writes, in any order."""
    first = [name.strip().lower() for name in (names or [])[:3]]
    return PairColumns(*map(first.index, OWN_HEADER)) if sorted(first) == OWN_HEADER else None


def name_columns(options: Matrices, names: list[str] | None, width: int) -> set[int]:
    """The columns to keep as they are written, if the input is declared to be a list of pairs."""
    if options.pairs:
        with suppress(UsageError):  # it is raised once the columns are known for certain
            return set(range(width)) - set(named_columns(names or positional_names(width), options)[2:])
    if options.from_ != "table" and (own := own_columns(names)):
        return set(range(width)) - {own.value}
    return set(range(width)) - {2} if options.from_ == "pairs" else set()


def usual_columns(sheet: Sheet) -> PairColumns:
    """The first three, unless row numbers or the value stand before two columns of names."""
    if 0 in sheet.text_columns or not {1, 2} <= sheet.text_columns:
        return PairColumns(0, 1, 2)
    return PairColumns(1, 2, 3 if sheet.width > 3 else 0)


def value_columns(sheet: Sheet, first: int, second: int) -> list[int]:
    """The columns of numbers: those after the names, then those before."""
    return [column for column in (*range(second + 1, sheet.width), *range(first)) if column not in sheet.text_columns]


def find_ends(sheet: Sheet) -> tuple[int, int, Ends] | None:
    """Two columns that draw on the same names as a list of pairs does, and their contents."""
    if sheet.width < 3 or sheet.height < 3 or sheet.bare or sheet.triangle:
        return None
    leading = range(min(sheet.width, LEADING))
    named = [
        column
        for column in leading
        if column in sheet.text_columns or (sheet.names and _names_an_end(sheet.names[column]))
    ]
    samples = {column: _sample(sheet, column) for column in named} if len(named) > 1 else {}
    for first, second in combinations(named, 2):
        if samples[first] & samples[second] and value_columns(sheet, first, second):
            ends = Ends.of(sheet, first, second)
            if _are_named_pairs(ends, sheet.width):
                return first, second, ends
    return _numbered_ends(sheet)


def _sample(sheet: Sheet, column: int) -> set[str]:
    """Cells from all the way down. If two columns' samples share nothing, a large table is spared the comparison."""
    step = sheet.height // SAMPLED_ROWS + 1
    if column in sheet.written:
        return set(sheet.text(column)[::step]) - {""}
    return set(map(number_text, sheet.column(column)[::step].tolist()))


def _are_named_pairs(ends: Ends, width: int) -> bool:
    if "" in ends.ids or len(ends.ids) < 3 or ends.is_self.all():
        return False
    # With a single column of numbers there would be nothing else to map. Otherwise the names must tell.
    if width > 3 and not ends.is_complete and (ends.has_a_unique_side or not ends.share_names):
        return False
    # Answers such as low and high also share their names, but their pairs repeat, and both may be the same.
    is_judged_repeatedly = width <= NARROW and not ends.is_self.any()
    return ends.distinct_pairs > NEARLY_ALL * len(ends.first) or is_judged_repeatedly


def _numbered_ends(sheet: Sheet) -> tuple[int, int, Ends] | None:
    """Whole numbers might be counts, so they are taken for names only on stronger signs."""
    if sheet.width > NARROW:
        return None
    head = sheet.head(SAMPLED_ROWS)
    for first, second in ((0, 1), (1, 2)):
        values = value_columns(sheet, first, second)
        if not (values and values[0] > second and is_whole(head.column(first)) and is_whole(head.column(second))):
            continue
        is_one_way = sheet.width == 3 and _runs_one_way(head)
        if is_one_way or _may_be_complete(sheet.height):
            ends = Ends.of(sheet, first, second)
            is_partial = is_one_way and len(ends.ids) < ends.distinct_pairs == sheet.height
            selves_are_zero = not sheet.column(values[0])[ends.is_self].any()
            if len(ends.ids) > 3 and ends.share_names and selves_are_zero and (ends.is_complete or is_partial):
                return first, second, ends
    return None


def _runs_one_way(head: Sheet) -> bool:
    """As loops over i < j write it, with a value that is plainly no third number of that kind."""
    steps = head.column(1) - head.column(0)
    return bool((steps > 0).all() or (steps < 0).all()) and not is_whole(head.column(2))


def _may_be_complete(length: int) -> bool:
    """A complete list of n names has about n² or n² / 2 rows."""
    counts = [math.isqrt(square) + step for square in (length, 2 * length) for step in (0, 1)]
    return any(length in _complete_lengths(count) for count in counts)
