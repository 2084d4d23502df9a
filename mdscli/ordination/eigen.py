"""The ends of a symmetric matrix's spectrum: the k largest eigenvalues, and the smallest.

Large matrices are known only by their products with a block of vectors (block Krylov with thick
restarts). A block finds repeated eigenvalues, which a single vector misses.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdscli.blas import blas_threads
from mdscli.errors import DataError
from mdscli.model.arrays import Floats

Product = Callable[[Floats], Floats]

TOLERANCE = 1e-9  # a residual, relative to its eigenvalue
ROUNDING = 1e-13  # relative to the largest eigenvalue: what is smaller is zero
MOST_PASSES = 500
_BOTTOM = 4  # vectors of a block that work on the smallest eigenvalue


@dataclass(frozen=True)
class Spectrum:
    values: Floats  # the largest, falling; at least one more than there are vectors, if the matrix has them
    vectors: Floats
    smallest: float
    smallest_vector: Floats
    smallest_error: float = 0.0  # an eigenvalue lies within this of `smallest`

    def filled(self, k: int, scale: float = 0.0) -> Floats:
        """Those of the first k eigenvalues that are positive beyond rounding."""
        return self.values[:k][self.values[:k] > ROUNDING * max(self.values[0], scale)]


def block_width(k: int) -> int:
    return 8 * ((k + k // 4 + 17) // 8)


def basis_size(k: int) -> int:
    return max(6 * block_width(k), 240)


def dense_is_faster(size: int, k: int) -> bool:
    return size <= max(300, 14 * block_width(k))


def dense_spectrum(matrix: Floats, k: int, threads: int) -> Spectrum:
    with blas_threads(threads if len(matrix) > 600 else 1):
        values, vectors = np.linalg.eigh(matrix)
    return Spectrum(values[::-1], vectors[:, ::-1][:, :k].copy(), float(values[0]), vectors[:, 0].copy())


def krylov_spectrum(
    product: Product, size: int, k: int, tolerance: float = TOLERANCE, patience: int = 0, hint: Floats | None = None
) -> Spectrum:
    """`hint` has rows that lean towards the answer.

    `patience` is how many more passes the smallest eigenvalue may take once the largest are found.
    """
    width, most = block_width(k), basis_size(k)
    basis, images, small = np.empty((most, size)), np.empty((most, size)), np.empty((most, most))
    fresh = np.random.default_rng(0).standard_normal((width, size))  # any start gives the same answer
    if hint is not None:
        fresh *= 1e-4 * hint.std()  # what the hint lacks by some symmetry must be there to grow
        fresh[: len(hint)] += hint
    used, top = 0, None
    for _ in range(MOST_PASSES + patience):
        new = slice(used, used + width)
        basis[new] = _orthonormal(fresh, basis[:used])
        images[new] = product(np.ascontiguousarray(basis[new].T)).T
        used += width
        small[new, :used] = images[new] @ basis[:used].T
        values, mixes = np.linalg.eigh(small[:used, :used])
        values, mixes = values[::-1], mixes[:, ::-1].T

        ends = np.r_[: width - _BOTTOM, used - _BOTTOM : used]
        vectors = mixes[ends] @ basis[:used]
        fresh = mixes[ends] @ images[:used] - values[ends, None] * vectors
        errors = np.linalg.norm(fresh, axis=1)
        floor = 100 * ROUNDING * np.abs(values).max()
        if top is None and (errors[:k] <= np.maximum(tolerance * np.abs(values[:k]), floor)).all():
            top = values[: k + 1], vectors[:k].T.copy()  # set aside, so that more passes change no digit
        if top is not None:
            # An eigenvalue's error is about the square of its residual's.
            if patience <= 0 or errors[-1] <= max(1e-5 * abs(values[-1]), 1000 * floor):
                return Spectrum(*top, float(values[-1]), vectors[-1], float(errors[-1]))
            patience -= 1

        if used + width > most:
            keep = np.r_[: most // 3, used - most // 10 : used]
            basis[: len(keep)], images[: len(keep)] = mixes[keep] @ basis[:used], mixes[keep] @ images[:used]
            used = len(keep)
            small[:used, :used] = np.diag(values[keep])
    raise DataError(
        f"the {k} largest eigenvalues did not settle in {MOST_PASSES} passes. Try a smaller -k, or --landmarks"
    )


def _orthonormal(rows: Floats, basis: Floats) -> Floats:
    """Twice, since the first round magnifies what rounding left of the basis."""
    for _ in range(2):
        rows = rows - (rows @ basis.T) @ basis
        rows /= np.maximum(np.linalg.norm(rows, axis=1), 1e-300)[:, None]
        sizes, mixes = np.linalg.eigh(rows @ rows.T)
        rows = (mixes / np.sqrt(sizes)).T @ rows if sizes[0] > 1e-10 else np.linalg.qr(rows.T)[0].T
    return rows
