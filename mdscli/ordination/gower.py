"""Adding a row to a classical map by its distances (Gower 1968)."""

from dataclasses import dataclass

import numpy as np

from mdscli.errors import PairError
from mdscli.model.arrays import Floats, Ints
from mdscli.ordination.centred import MISSING_PAIR
from mdscli.ordination.corrections import CORRECTIONS, corrected_entries
from mdscli.ordination.placement import BlockRule, is_no_distance


@dataclass(frozen=True, eq=False)
class GowerRule(BlockRule):
    """A row lands at `distances² @ weights + offset`, after the map's correction if it has one.

    With the map's eigenvectors V and eigenvalues Λ, the weights are −½ V Λ^−½.
    """

    name = "squared"
    weights: Floats  # (fitted rows, axes)
    offset: Floats  # (axes,)
    correction: str | None = None
    constant: float = 0.0
    row_means: Floats | None = None  # of the fitted rows' corrected squares; see `own_columns`

    def __post_init__(self) -> None:
        if self.weights.ndim != 2 or self.offset.shape != (self.axes,) or self.correction not in (None, *CORRECTIONS):
            raise ValueError("the parts of the rule do not fit together")
        if self.row_means is not None and self.row_means.shape != (self.inputs,):
            raise ValueError("the rule has the wrong number of row means")

    @property
    def inputs(self) -> int:
        return len(self.weights)

    @property
    def axes(self) -> int:
        return int(self.weights.shape[1])

    def place_block(self, block: Floats, weights: Floats | None) -> Floats:
        if self.constant:
            squares = corrected_entries(self.correction, self.constant).of(block)
            own = own_columns(block, squares, self.row_means)
            fitted = np.flatnonzero(own >= 0)
            squares[fitted, own[fitted]] = 0  # no constant comes between a row and itself
        else:
            squares = np.square(block, out=block)
        points: Floats = squares @ self.weights + self.offset
        if np.isnan(points).any() and np.isnan(squares).any():
            raise PairError(MISSING_PAIR, *np.argwhere(np.isnan(squares))[0].tolist())
        return points


def own_columns(block: Floats, squares: Floats, row_means: Floats | None) -> Ints:
    """For each row of `block`, the fitted row that it is, or -1. Identical rows give the same one.

    In a matrix, two different rows can be at distance 0. The mean of their corrected `squares` tells them apart.
    """
    candidates = is_no_distance(block)
    first = candidates.argmax(axis=1)
    rows = np.arange(len(block))
    own = np.where(candidates[rows, first], first, -1)
    several = np.flatnonzero(candidates.sum(axis=1) > 1)
    if row_means is not None and several.size:
        means = (squares[several].sum(axis=1) - squares[several, first[several]]) / len(row_means)
        own[several] = np.where(candidates[several], np.abs(row_means - means[:, None]), np.inf).argmin(axis=1)
    return own
