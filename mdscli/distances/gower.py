"""Gower's (1971) distance for mixed numbers and text, with the conventions of R's `cluster::daisy`."""

import numpy as np

from mdscli.distances.rows import dense, stored
from mdscli.distances.sums import Block
from mdscli.model.arrays import Floats
from mdscli.model.sheet import MISSING

# A TRUE/FALSE column is asymmetric. Two FALSEs add nothing to the total, as ∞ − ∞ is NaN, nor to the count.
_FALSE = -np.inf
_LOGICAL_CODES = {"true": 1.0, "false": _FALSE, "T": 1.0, "F": _FALSE}
_UNSEEN = -1.0  # a level that only new rows have


def levels_of(cells: list[str]) -> list[str]:
    """A text column's distinct values. R reads T and F as logical too."""
    levels = sorted(cell for cell in set(cells) if cell.lower() not in MISSING)
    return ["FALSE", "TRUE"] if levels and all(_logical_code(level) for level in levels) else levels


def codes_of(cells: list[str], levels: list[str]) -> Floats:
    """Whole numbers, so that different levels are at least 1 apart. NaN is missing."""
    known = {level: float(code) for code, level in enumerate(levels)}
    is_logical = {level.lower() for level in levels} <= {"true", "false"}

    def code(cell: str) -> float:
        if cell.lower() in MISSING:
            return np.nan
        return (_logical_code(cell) if is_logical else None) or known.get(cell, _UNSEEN)

    codes = {cell: code(cell) for cell in set(cells)}
    return np.fromiter(map(codes.__getitem__, cells), float, len(cells))


def _logical_code(cell: str) -> float | None:
    return _LOGICAL_CODES.get(cell) or _LOGICAL_CODES.get(cell.lower())


def mean_where_comparable(block: Block) -> Floats:
    """The mean over the features that both rows have, or NaN if there is none.

    Rows that are FALSE in all of those are at 0, as they do not differ. daisy gives NA, which no map could use.
    """
    if np.isfinite(stored(block.left)).all() and np.isfinite(stored(block.right)).all():
        return np.divide(block.totals, block.features, out=block.totals)
    left, right = dense(block.left), dense(block.right)
    in_both = (~np.isnan(left)).astype(float) @ (~np.isnan(right)).T.astype(float)
    false_in_both = (left == _FALSE).astype(float) @ (right == _FALSE).T.astype(float)
    return np.where(in_both > 0, block.totals / np.maximum(in_both - false_in_both, 1), np.nan)
