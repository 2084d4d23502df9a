"""Adding a row to a classical map by its distances (Gower 1968)."""

from dataclasses import dataclass

import numpy as np

from mdscli.errors import PairError
from mdscli.model.arrays import Floats
from mdscli.ordination import corrections
from mdscli.ordination.centred import MISSING_PAIR, squared
from mdscli.ordination.placement import BlockRule, nearest_fitted


@dataclass(frozen=True)
class GowerRule(BlockRule):
    """A row lands at `distances² @ weights + offset`, after the map's correction if it has one."""

    name = "squared"
    weights: Floats  # (fitted rows, axes)
    offset: Floats  # (axes,)
    correction: str | None = None
    constant: float = 0.0

    def __post_init__(self) -> None:
        if self.weights.ndim != 2 or self.offset.shape != (self.axes,):
            raise ValueError("the weights and the offset do not fit together")

    @property
    def inputs(self) -> int:
        return len(self.weights)

    @property
    def axes(self) -> int:
        return self.weights.shape[1]

    def place_block(self, block: Floats, weights: Floats | None) -> Floats:
        if self.correction is None:
            squares = squared(block)
        else:
            nearest, same = nearest_fitted(block)
            squares = corrections.entries(self.correction, self.constant)(block)
            squares[same, nearest[same]] = 0  # no constant comes between a row and itself
        points: Floats = squares @ self.weights + self.offset
        if np.isnan(points).any() and np.isnan(squares).any():
            raise PairError(MISSING_PAIR, *np.argwhere(np.isnan(squares))[0].tolist())
        return points
