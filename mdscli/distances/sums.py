"""A term's totals between two sets of rows, by whichever kernel suits them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np

from mdscli.distances import kernels, sparse, terms
from mdscli.distances.rows import compressed, dense, each, is_sparse, row_sums, rows_holding, taken
from mdscli.distances.terms import Term
from mdscli.model.arrays import Features, Floats, Index, Mask, spans

SMALL_TABLE = 1 << 20  # cells: up to here a sparse table is made dense, which is quicker than loading numba
CANCELLED = 1e-3  # a difference below this share of its parts has lost digits, and is worked out again
_WIDE = 64  # features: with fewer, the dense kernel is faster whatever the zeros
_PAIRS_A_ROW = 200  # that repay making a dense row sparse
_CELLS_AT_ONCE = 1 << 17

_splitting = Lock()

Formula = Callable[[Features, Features], Floats]  # two lists of rows, of one layout, to a number for each two


@dataclass
class Sums:
    """It keeps what all its blocks need, from when that is first asked for."""

    left: Features
    right: Features
    term: Term
    split: tuple[sparse.Split, sparse.Split] | None = None  # once the sparse kernel has been used

    def subset(self, rows: Index, columns: Index) -> "Sums":
        left = taken(self.left, rows)
        right = left if self.right is self.left and columns is rows else taken(self.right, columns)
        split = None if self.split is None else (self.split[0].take(rows), self.split[1].take(columns))
        return Sums(left, right, self.term, split)

    def block(self, rows: Index, columns: Index, pairs: float, buffer: Floats | None) -> "Block":
        if not self._skips_zeros(pairs):
            totals = kernels.totals(self.term, dense(self.left[rows]), dense(self.right[columns]), pairs, buffer)
            return Block(self, rows, columns, totals)
        if self.term.function is terms.largest:
            totals = sparse.maxima(compressed(self.left[rows]), compressed(self.right[columns]), pairs)
            return Block(self, rows, columns, totals)
        with _splitting:  # the other threads wait, rather than each make a copy
            self.split = self.split or sparse.split(self.left, self.right, self._is_common, self.term)
        left, right = self.split
        totals, alone = sparse.totals(self.term, left.take(rows), right.take(columns))
        block = Block(self, rows, columns, totals)
        block.work_out(totals, np.abs(totals) < CANCELLED * np.abs(alone), self._directly)
        return block

    def _skips_zeros(self, pairs: float) -> bool:
        (height, features), width = self.left.shape, self.right.shape[0]
        if any(is_sparse(rows) and rows.shape[0] * features > SMALL_TABLE for rows in (self.left, self.right)):
            return True
        is_large = pairs * features > kernels.WORTH_COMPILING and pairs > _PAIRS_A_ROW * max(height, width)
        return is_large and features >= _WIDE and self._is_mostly_zeros

    @cached_property
    def _is_mostly_zeros(self) -> bool:
        # Gower's code for FALSE is infinite, which `paired` cannot take.
        return self.term.function is not terms.capped and bool(self._is_common.mean() < 0.5)

    @cached_property
    def _is_common(self) -> Mask:
        return sparse.common_features(self.right)

    @cached_property
    def alone(self) -> tuple[Floats, Floats]:
        """Each row's total against a row of zeros."""
        left = self._alone(self.left)
        return left, left if self.right is self.left else self._alone(self.right)

    def _alone(self, rows: Features) -> Floats:
        parts = (
            [rows]
            if is_sparse(rows)
            else [rows[part] for part in spans(rows.shape[0], rows_holding(_CELLS_AT_ONCE, rows))]
        )
        return np.concatenate([row_sums(each(part, lambda values: self.term.of(values, 0.0))) for part in parts])

    def _directly(self, a: Features, b: Features) -> Floats:
        return row_sums(paired(a, b, self.term.of))


@dataclass(frozen=True, eq=False)
class Block:
    """The totals of some pairs, with what else a metric's last step may need."""

    sums: Sums
    rows: Index
    columns: Index
    totals: Floats  # the metric may change them

    @property
    def left(self) -> Features:
        return taken(self.sums.left, self.rows)

    @property
    def right(self) -> Features:
        return taken(self.sums.right, self.columns)

    @property
    def features(self) -> int:
        return int(self.sums.left.shape[1])

    def disjoint(self) -> Floats:
        """What each total would be if the two rows had no feature in common."""
        left, right = self.sums.alone
        return np.add.outer(left[self.rows], right[self.columns])

    def work_out(self, values: Floats, doubtful: Mask, formula: Formula) -> None:
        """Replaces the doubtful pairs' values by a slower formula that keeps its digits."""
        if not doubtful.any():
            return
        row, column = np.divmod(np.flatnonzero(doubtful), doubtful.shape[1])
        left, right = self.left, self.right
        if is_sparse(left) or is_sparse(right):
            left, right = compressed(left), compressed(right)
        for part in spans(len(row), min(rows_holding(_CELLS_AT_ONCE, side) for side in (left, right))):
            values[row[part], column[part]] = formula(left[row[part]], right[column[part]])


def paired(a: Features, b: Features, function: Callable[[Floats, Floats], Floats]) -> Features:
    """The function of the values that stand in the same place. It must map two zeros to 0."""
    second: Any = b
    both = a + 1j * second  # as one complex number, the two values stay together in a sparse array
    return each(both, lambda values: function(values.real, values.imag))
