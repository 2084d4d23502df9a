"""The ends of a large symmetric matrix's spectrum, from its products with blocks of vectors.

This is a block Krylov method with thick restarts. Each pass multiplies the matrix by one block, adds the block to a
subspace, and solves the small eigenproblem of the matrix within that subspace (Rayleigh-Ritz). The residuals of the
resulting Ritz vectors are the next block. A block finds repeated eigenvalues, which a single vector misses.

Vectors are rows here, so that each lies together in memory.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError
from mdscli.model.arrays import Floats, Ints

Product = Callable[[Floats], Floats]  # the matrix times the columns of a (size, any) array

TOLERANCE = 1e-9  # of a residual, relative to its eigenvalue
MOST_PASSES = 500
_ATTAINABLE = 1e-12  # of a residual, relative to the largest eigenvalue in magnitude
_NOISE_MARGIN = 100  # a residual gathers the rounding of many products
_SMALLEST_TOLERANCE = 1e-5  # an eigenvalue's error is about the square of its residual's
_BOTTOM = 4  # vectors of a block that work on the smallest eigenvalue
_FEWEST_STORED, _BLOCKS_STORED = 240, 6
_START_NOISE = 1e-4
_INDEPENDENT = 1e-10  # the least eigenvalue of the Gram matrix of unit vectors that are safely independent


def block_width(k: int) -> int:
    """A quarter more vectors than are wanted, and at least ten, in whole cache lines of 8."""
    return 8 * ((k + k // 4 + 17) // 8)


def subspace_size(k: int) -> int:
    return max(_BLOCKS_STORED * block_width(k), _FEWEST_STORED)


@dataclass(frozen=True)
class Goal:
    k: int  # how many of the largest eigenpairs
    tolerance: float = TOLERANCE
    patience: int = 0  # how many more passes the smallest eigenvalue may take once those are found
    noise: float = 0.0  # the rounding error of a product with a unit vector, where that is known
    narrow: bool = False  # a pass costs in proportion to its vectors, so no spare ones ride along


class Ends(NamedTuple):
    values: Floats  # the largest, falling: one more than there are vectors, or all of them
    vectors: Floats  # (size, k)
    smallest: float
    smallest_vector: Floats
    smallest_error: float  # an eigenvalue lies within this of `smallest`


class Guide:
    """What is known of the eigenvectors beforehand. It can save passes, but never changes the answer."""

    def hint(self, count: int) -> Floats | None:
        """Up to `count` rows that lean towards the top eigenvectors."""
        return None

    def preconditioned(self, residuals: Floats, ranks: Ints) -> Floats:
        """Better directions than these residuals, which belong to the eigenvalues of those ranks (Davidson 1975)."""
        return residuals


class Subspace:
    """An orthonormal basis Q, and for each of some symmetric matrices A, its images AQ and its projection QᵀAQ."""

    def __init__(self, products: list[Product], size: int, capacity: int) -> None:
        self.capacity, self.used, self._products = capacity, 0, products
        self._basis = np.empty((capacity, size))
        self._images = np.empty((len(products), capacity, size))
        self._projections = np.empty((len(products), capacity, capacity))

    @property
    def projections(self) -> Floats:
        return self._projections[:, : self.used, : self.used]

    def vectors(self, coefficients: Floats) -> Floats:
        return coefficients @ self._basis[: self.used]

    def images(self, coefficients: Floats) -> Floats:
        """Each matrix's product with those vectors, without a pass."""
        return coefficients @ self._images[:, : self.used]

    def extend(self, directions: Floats) -> None:
        new = slice(self.used, self.used + len(directions))
        self._basis[new] = _orthonormal(directions, self._basis[: self.used])
        self.used = new.stop
        columns = np.ascontiguousarray(self._basis[new].T)
        for product, images, projection in zip(self._products, self._images, self.projections, strict=True):
            images[new] = product(columns).T
            projection[new] = images[new] @ self._basis[: self.used].T
            projection[:, new] = projection[new].T

    def restart(self, coefficients: Floats) -> None:
        """Keeps only the span of these orthonormal combinations of the basis."""
        count = len(coefficients)
        self._basis[:count], self._images[:, :count] = self.vectors(coefficients), self.images(coefficients)
        self._projections[:, :count, :count] = coefficients @ self.projections @ coefficients.T
        self.used = count


def krylov_ends(product: Product, size: int, goal: Goal, guide: Guide | None = None) -> Ends:
    """The k largest eigenpairs, and the smallest."""
    guide = guide or Guide()
    k = goal.k
    top_width, bottom_width = (k, 1) if goal.narrow else (block_width(k) - _BOTTOM, _BOTTOM)
    space = Subspace([product], size, subspace_size(k))
    width = k + 1 if goal.narrow else block_width(k)
    directions = start_block(width, size, guide.hint(width))
    largest, patience = None, goal.patience
    for _ in range(MOST_PASSES + patience):
        space.extend(directions)
        values, coefficients = np.linalg.eigh(space.projections[0])
        values, coefficients = values[::-1], coefficients.T[::-1]

        ends = np.r_[:top_width, -bottom_width:0] if largest is None else np.arange(-bottom_width, 0)
        ritz_vectors = space.vectors(coefficients[ends])
        residuals = space.images(coefficients[ends])[0] - values[ends, None] * ritz_vectors
        errors = np.linalg.norm(residuals, axis=1)
        floor = max(_ATTAINABLE * np.abs(values).max(), _NOISE_MARGIN * goal.noise)

        if largest is None:
            settled = errors[:k] <= np.maximum(goal.tolerance * np.abs(values[:k]), floor)
            if settled.all():  # set aside, so that more passes for the smallest change no digit of these
                largest = values[: k + 1], ritz_vectors[:k].T.copy()
            else:
                wanted = np.append(~settled, np.full(len(ends) - k, not goal.narrow))
                directions = guide.preconditioned(residuals[wanted], ends[wanted])
        if largest is not None:
            if patience == 0 or errors[-1] <= max(_SMALLEST_TOLERANCE * abs(values[-1]), 10 * floor):
                return Ends(*largest, float(values[-1]), ritz_vectors[-1], float(errors[-1]))
            patience -= 1
            directions = residuals[-bottom_width:]

        if space.used + len(directions) > space.capacity:
            space.restart(coefficients[np.r_[: space.capacity // 3, -(space.capacity // 10) : 0]])
    raise DataError(
        f"the {k} largest eigenvalues did not settle in {MOST_PASSES} passes. Try a smaller -k, or --landmarks"
    )


def start_block(width: int, size: int, hint: Floats | None) -> Floats:
    """Random rows, the same in every run, since any start gives the same answer."""
    block = np.random.default_rng(0).standard_normal((width, size))
    if hint is not None and hint.any():
        # What the hint lacks by some symmetry of the data must be there, if only faintly, to grow.
        block *= _START_NOISE * hint.std()
        block[: len(hint)] += hint[:width]
    return block


def _orthonormal(rows: Floats, basis: Floats) -> Floats:
    """Orthonormal rows that are orthogonal to the basis, and with it span these."""
    for _ in range(2):  # the first round magnifies what rounding left of the basis
        rows = rows - (rows @ basis.T) @ basis
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        np.divide(rows, lengths, out=rows, where=lengths > 0)
        spreads, axes = np.linalg.eigh(rows @ rows.T)
        # QR is several times slower, but completes a set of rows that are not independent.
        rows = (axes / np.sqrt(spreads)).T @ rows if spreads[0] > _INDEPENDENT else np.linalg.qr(rows.T)[0].T
    return rows
