"""What every method gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Floats, Tile
from mdscli.model.report import Report


@dataclass(frozen=True)
class Fit:
    points: Floats  # fewer than k axes if the data fills no more
    report: Report
    rule: str  # how other rows are placed, with its arrays: see placement.py
    arrays: dict[str, Floats]
    warnings: list[str] = field(default_factory=list)
    targets: Callable[[Tile], Floats] | None = None  # what the map's distances aim at, if not the distances
    known: Distances | None = None  # the distances, if the fit came by them on its way
    inverted: bool = False  # a negative eigenvalue outweighs the largest, as it does for similarities


def padded(values: Floats, size: int) -> Floats:
    """Cut, or filled with zeros, to `size` along the last axis."""
    out = np.zeros((*values.shape[:-1], size))
    out[..., : values.shape[-1]] = values[..., :size]
    return out
