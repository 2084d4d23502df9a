"""What every solver gives back, before the map is oriented and judged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Floats, Tile
from mdscli.model.maps import Rule
from mdscli.model.report import Eigenvalues, Search


class Caution(NamedTuple):
    """A warning. The caller, who knows the rows' names, puts them in place of "{rows}"."""

    text: str
    rows: Sequence[int] = ()


@dataclass(frozen=True, eq=False)
class Solution:
    points: Floats  # fewer than k axes if the data fills no more
    rule: Rule
    stress: float | None = None  # over all pairs, if the solver knows it
    search: Search | None = None
    eigenvalues: Eigenvalues | None = None
    cautions: Sequence[Caution] = ()
    targets: Callable[[Tile], Floats] | None = None  # what the map's distances aim at, if not the distances
    weights: Callable[[Tile], Floats] | None = None  # how much each pair counted, if not all alike
    off_map: Floats | None = None  # for each row, how much of its squared distance from the centre the map lacks
    distances: Distances | None = None  # the same ones, if the solver came by a quicker way to them
    inverted: bool = False  # a negative eigenvalue outweighs the largest, as it does for similarities


def padded(values: Floats, size: int) -> Floats:
    """Cut, or filled with zeros, to `size` along the last axis."""
    out = np.zeros((*values.shape[:-1], size))
    out[..., : values.shape[-1]] = values[..., :size]
    return out
