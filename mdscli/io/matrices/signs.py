"""Whether numbers look like a matrix of distances or similarities. Its first rows and columns are enough to tell."""

import numpy as np

from mdscli.model.arrays import Floats
from mdscli.model.matrices import NOISE

CORNER = 60  # rows and columns that are looked at
PRINTED_PRECISION = 1e-3  # the two halves may have been rounded apart by this share
MOSTLY_SYMMETRIC = 0.6
NEARLY_ALL = 0.9


def looks_like_matrix(corner: Floats) -> bool:
    """For the corner of a square. Near misses pass too, so that the matrix's checks can name the cell at fault."""
    size = len(corner)
    if size < 2:
        return False
    symmetry = _symmetry(corner)
    if _has_zero_diagonal(corner):
        return size > 2 or symmetry == 1
    if (corner.diagonal() == corner[0, 0]).all():
        return symmetry is None or symmetry >= MOSTLY_SYMMETRIC or _has_one_zero_half(corner)
    return is_symmetric(corner)


def is_symmetric(corner: Floats) -> bool:
    """Beyond chance: two rows are too few to tell."""
    return len(corner) > 2 and _symmetry(corner) == 1


def starts_like_distances(corner: Floats) -> bool:
    """For a shape that is not square, as a matrix has that lost rows or columns. The signs must be all there."""
    return is_symmetric(corner) and _has_zero_diagonal(corner) and bool(corner[1:3, 0].all())


def _has_zero_diagonal(corner: Floats) -> bool:
    sizes = np.abs(np.nan_to_num(corner))
    return bool((sizes.diagonal() <= NOISE * sizes.max()).all())


def _symmetry(corner: Floats) -> float | None:
    """The share of pairs that are the same both ways. Blanks and zeros cannot tell, and if no pair can, it is None."""
    telling = ~np.isnan(corner - corner.T) & ((corner != 0) | (corner.T != 0)) & ~np.eye(len(corner), dtype=bool)
    is_same = np.isclose(corner, corner.T, rtol=PRINTED_PRECISION, atol=0)
    return float(is_same[telling].mean()) if telling.any() else None


def _has_one_zero_half(corner: Floats) -> bool:
    upper = np.triu_indices(len(corner), 1)
    filled_above, filled_below = (corner[upper] != 0).mean(), (corner.T[upper] != 0).mean()
    return bool(len(corner) > 2 and abs(filled_above - filled_below) > NEARLY_ALL)
