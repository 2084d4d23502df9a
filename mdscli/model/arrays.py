"""Names for array types, and ways to cut an array into pieces."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Sparse: TypeAlias = "csr_array[np.float64, tuple[int, int]]"  # scipy is loaded only where one is made
Features: TypeAlias = "Floats | Sparse"  # a row for each sample, and a column for each feature
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Index = slice | Ints
Tile = tuple[slice, slice]


def spans(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def upper_tiles(count: int, size: int) -> Iterator[Tile]:
    """The tiles on and above the diagonal of a square matrix."""
    sides = spans(count, size)
    return ((rows, columns) for start, rows in enumerate(sides) for columns in sides[start:])
