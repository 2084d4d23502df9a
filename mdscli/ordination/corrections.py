"""The least constant that makes distances Euclidean: added to their squares (Lingoes 1971), or to them (Cailliez 1983).

Either is added between different rows only.
"""

from dataclasses import replace

import numpy as np

from mdscli.errors import DataError
from mdscli.model.arrays import Floats
from mdscli.ordination.centred import SQUARES, Centred, Entries
from mdscli.ordination.eigen import Spectrum, dense_is_faster
from mdscli.ordination.krylov import MOST_PASSES, Subspace, start_block, subspace_size

CORRECTIONS = ("lingoes", "cailliez")
PATIENCE = 400  # passes: Lingoes's constant is the smallest eigenvalue, so that must settle
_TOLERANCE = 1e-6  # of a residual, relative to the smallest eigenvalue; the constant's error is about its square
_LAST_STEP = 1e-6  # of the constant: each step doubles the digits, so the next would add only rounding
_WIDTH = 4


def corrected_entries(correction: str | None, constant: float) -> Entries:
    if correction == "lingoes":
        return Entries(constant=2 * constant)
    if correction == "cailliez":
        return Entries(linear=2 * constant, constant=constant**2)  # (d + c)²
    return SQUARES


def least_constant(correction: str, centred: Centred, plain: Spectrum) -> float:
    """`plain` is the spectrum of `centred`, and has a negative eigenvalue."""
    if correction == "lingoes":
        return -plain.smallest
    unsquared = replace(centred, entries=Entries(square=0, linear=1))
    if dense_is_faster(centred.size, 1):
        return _cailliez_root(centred.dense(), unsquared.dense(), 0.0)[0]
    return _cailliez_in_subspace(centred, unsquared, plain)


def _cailliez_root(squared: Floats, unsquared: Floats, constant: float) -> tuple[float, Floats]:
    """The largest c at which B(c) = B + 2c·B₁ + c²/2·I is singular, from a `constant` below it.

    B centres the squared distances and B₁ the plain ones. Along the lowest eigenvector, B(c) is a quadratic in c.
    Its root never passes the answer, and reaches it in a few steps: far cheaper than the textbook's unsymmetric
    eigenproblem of twice the size. The eigenvectors of the last B(c) come back too, as rows, the lowest first.
    """
    while True:
        values, vectors = np.linalg.eigh(squared + 2 * constant * unsquared)
        lowest = min(values[0] + constant**2 / 2, 0)
        slope = constant + 2 * vectors[:, 0] @ unsquared @ vectors[:, 0]
        step = np.sqrt(slope**2 - 2 * lowest) - slope if lowest else 0.0
        constant += step
        if step <= _LAST_STEP * constant:
            return float(constant), vectors.T


def _cailliez_in_subspace(squared: Centred, unsquared: Centred, plain: Spectrum) -> float:
    """The same root within a subspace, which grows by the residuals of its lowest Ritz vectors until they vanish."""
    width = 1 if squared.is_narrow else _WIDTH
    space = Subspace([squared.product, unsquared.product], squared.size, subspace_size(1))
    directions, constant = start_block(width, squared.size, plain.smallest_vector[None]), 0.0
    for _ in range(MOST_PASSES):
        space.extend(directions)
        constant, coefficients = _cailliez_root(space.projections[0], space.projections[1], constant)
        ritz_vectors = space.vectors(coefficients[:width])
        of_squared, of_unsquared = space.images(coefficients[:width])
        images = of_squared + 2 * constant * of_unsquared
        directions = images - np.vecdot(images, ritz_vectors)[:, None] * ritz_vectors
        if np.linalg.norm(directions[0]) <= max(_TOLERANCE * -plain.smallest, 100 * plain.resolution):
            return constant
        if space.used + width > space.capacity:
            space.restart(coefficients[: space.capacity // 3])
    raise DataError(f"Cailliez's constant did not settle in {MOST_PASSES} passes. Try --correction lingoes")
