"""The k largest eigenpairs of a symmetric matrix, each to its own precision, and the smallest eigenvalue."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mdscli.blas import blas_threads
from mdscli.model.arrays import Floats
from mdscli.ordination.krylov import TOLERANCE, Ends, Goal, Guide, block_width, krylov_ends

ROUNDING = 1e-13  # of the largest eigenvalue: what is smaller is zero
_BLURRED = 1e-5  # of the largest eigenvalue: what is smaller has lost digits to it
_SHARP = 1e-3  # and what is larger has lost none that matter
_UNDER_NEGATIVE = 1e-8  # of a negative eigenvalue's magnitude: what is smaller is lost, as that one is never deflated
_LEAKED = 1e-28  # of a deflated eigenvalue: what the rounding in its eigenvector may leave behind
_ABOVE_NOISE = 1e5  # an eigenvalue must outweigh the rounding in a product this many times
_ALWAYS_DENSE, _DENSE_BLOCKS = 300, 14  # rows; and rows for each vector of a block
_THREADED_FROM = 600  # rows of a dense matrix


@dataclass(frozen=True, eq=False)
class Spectrum:
    values: Floats  # the largest, falling; at least one more than there are vectors, if the matrix has them
    vectors: Floats  # (size, k)
    smallest: float
    smallest_vector: Floats
    smallest_error: float  # an eigenvalue lies within this of `smallest`
    resolution: float  # an eigenvalue no larger than this cannot be told from zero

    def filled(self, k: int) -> Floats:
        """Those of the first k eigenvalues that are positive beyond rounding."""
        values = self.values[: min(k, self.vectors.shape[1])]
        return values[values > self.resolution]

    @property
    def has_negative(self) -> bool:
        return self.smallest < -100 * self.resolution


def dense_is_faster(size: int, k: int) -> bool:
    return size <= max(_ALWAYS_DENSE, _DENSE_BLOCKS * block_width(k))


class Symmetric(ABC):
    """A symmetric matrix that is known by its products with vectors. A subclass may know faster ways."""

    size: int
    threads: int = 1
    guide: Guide | None = None
    is_narrow = False  # see `Goal.narrow`

    @abstractmethod
    def product(self, vectors: Floats) -> Floats:
        """The matrix times a (size, any) array."""

    def dense(self) -> Floats:
        return self.product(np.eye(self.size))

    def noise(self) -> float:
        """What rounding in the data itself may add to an eigenvalue."""
        return 0.0

    def ends(self, goal: Goal) -> Ends:
        """One solve, whose errors are relative to the largest eigenvalue."""
        if not dense_is_faster(self.size, goal.k):
            return krylov_ends(self.product, self.size, goal, self.guide)
        matrix = self.dense()
        with blas_threads(self.threads if self.size >= _THREADED_FROM else 1):
            values, vectors = np.linalg.eigh(matrix)
        return Ends(values[::-1], vectors[:, ::-1][:, : goal.k].copy(), float(values[0]), vectors[:, 0].copy(), 0.0)

    def spectrum(self, k: int, tolerance: float = TOLERANCE, patience: int = 0) -> Spectrum:
        """`patience` is how many more passes the smallest eigenvalue may take once the k largest are found.

        One value of 1e9 among values near 1 makes the first eigenvalue 1e16 times the second, which one solve loses
        in rounding. So the sharp eigenvectors are deflated (projected out), and the rest is solved for again.
        """
        goal = Goal(min(k, self.size), tolerance, patience, narrow=self.is_narrow)
        matrix = self
        found_values, found_vectors = np.empty(0), np.empty((self.size, 0))
        while True:
            ends = matrix.ends(goal)
            vectors = _without(found_vectors, ends.vectors)
            top = ends.values[0]
            noise = max(goal.noise, self.noise())
            leak = _LEAKED * found_values.max(initial=0)
            resolution = max(ROUNDING * top, -_UNDER_NEGATIVE * ends.smallest, _ABOVE_NOISE * noise, leak)
            would_gain = top > resolution and -ends.smallest < _SHARP * top
            if ends.values[goal.k - 1] >= _BLURRED * top or not would_gain:
                break
            sharp = np.count_nonzero(ends.values[: goal.k] > max(_SHARP * top, resolution))
            # One more product takes the vectors from the solver's tolerance to full precision.
            polished = np.linalg.qr(matrix.product(vectors[:, :sharp]))[0]
            found_values = np.append(found_values, ends.values[:sharp])
            found_vectors = np.hstack([found_vectors, polished])
            matrix = Projected(self, partial(_without, found_vectors))
            goal = replace(goal, k=goal.k - int(sharp), noise=_rounding_in(matrix))
        values, vectors = np.append(found_values, ends.values), np.hstack([found_vectors, vectors])
        return Spectrum(values, vectors, ends.smallest, ends.smallest_vector, ends.smallest_error, float(resolution))


class Projected(Symmetric):
    """P A P, where `project` multiplies by an orthogonal projection P."""

    def __init__(self, matrix: Symmetric, project: Callable[[Floats], Floats]) -> None:
        self._matrix, self._project = matrix, project
        self.size, self.threads, self.is_narrow = matrix.size, matrix.threads, matrix.is_narrow

    def product(self, vectors: Floats) -> Floats:
        return self._project(self._matrix.product(self._project(vectors)))


def _without(eigenvectors: Floats, vectors: Floats) -> Floats:
    """Twice, since what rounding leaves of the eigenvectors would meet their large eigenvalues."""
    for _ in range(2 if eigenvectors.size else 0):
        vectors = vectors - eigenvectors @ (eigenvectors.T @ vectors)
    return vectors


def _rounding_in(matrix: Symmetric) -> float:
    """The error of a product with a unit vector, seen as the difference between A(u + v) and Au + Av."""
    u, v = np.random.default_rng(0).standard_normal((2, matrix.size)) / np.sqrt(matrix.size)
    of_u, of_v, of_sum = matrix.product(np.column_stack([u, v, u + v])).T
    return float(np.linalg.norm(of_sum - of_u - of_v))
