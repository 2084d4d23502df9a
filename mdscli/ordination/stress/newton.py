"""Where each of many rows has its own least stress against fixed points, by Newton's method on all of them at once.

With eⱼ = ‖z − yⱼ‖ for the fixed points y, a row's stress is f(z) = Σ wⱼ (eⱼ − tⱼ)². Half its derivatives are

    gradient = Σ wⱼ (1 − tⱼ/eⱼ) (z − yⱼ)
    Hessian  = Σ wⱼ (1 − tⱼ/eⱼ) I + Σ wⱼ (tⱼ/eⱼ³) (z − yⱼ)(z − yⱼ)ᵀ

Each sum is a product of a (rows, fixed points) array with a table of powers of y.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from mdscli.model.arrays import Floats, Index, Ints, spans
from mdscli.ordination.stress.layouts import Points

_CANDIDATES = 48  # fixed points that are tried as a start
_MOST_STEPS = 200
_LAST_STEP = 1e-5  # of the map's radius; the error that is left is about its square
_LONGEST_STEP = 0.2  # of the map's radius: a longer one might leap into another valley
_LEAST_CURVATURE = 1e-3  # of the most that there can be
_CACHED_CELLS = 1 << 15
_MOST_TABLED_AXES = 16  # the table of y yᵀ grows with their square


class Wanted(NamedTuple):
    """What the rows ask of their lengths to the fixed points. Each array is (rows, fixed points), without NaN."""

    lowest: Floats
    highest: Floats | None = None  # if given, any length from the lowest up to this one fits
    weights: Floats | None = None

    def of(self, rows: Index) -> "Wanted":
        lowest, highest, weights = self
        return Wanted(
            lowest[rows], None if highest is None else highest[rows], None if weights is None else weights[rows]
        )


class FixedMap:
    def __init__(self, points: Floats) -> None:
        self.points = points
        self._ready = Points(points)
        self._radius = float(np.linalg.norm(points, axis=1).max())
        self._powers = np.ascontiguousarray(self._ready.left[:, :-1])  # y and 1

    def place(self, wanted: Wanted, nearest: Ints) -> Floats:
        """`nearest` is each row's nearest fixed point, where it starts unless one of a few others has less stress."""
        starts = self.points[nearest], self._best_candidates(wanted)
        (near, near_gradient), (other, other_gradient) = (self._evaluate(start, wanted)[:2] for start in starts)
        is_other = (other < near)[:, None]
        points, gradient = np.where(is_other, starts[1], starts[0]), np.where(is_other, other_gradient, near_gradient)
        # Stress has a spike at each fixed point, so the first step is majorisation's, which needs no Hessian.
        total_weights = np.full(len(points), len(self.points)) if wanted.weights is None else wanted.weights.sum(axis=1)
        total_weights = np.where(total_weights > 0, total_weights, 1)
        return self._descend(points - gradient / total_weights[:, None], wanted, total_weights)

    def stress(self, points: Floats, wanted: Wanted) -> Floats:
        return self._evaluate(points, wanted)[0]

    def _descend(self, points: Floats, wanted: Wanted, total_weights: Floats) -> Floats:
        values, steps = np.full(len(points), np.inf), np.zeros(points.shape)
        moving = np.arange(len(points))
        for _ in range(_MOST_STEPS):
            trials = points[moving] + steps[moving]
            rows = None if len(moving) == len(points) else moving
            new_values, gradients, hessians = self._evaluate(trials, wanted, rows, curvature=True)
            is_better = new_values <= values[moving]
            better = moving[is_better]
            points[better], values[better] = trials[is_better], new_values[is_better]
            steps[better] = self._newton_steps(gradients[is_better], hessians[is_better], total_weights[better])
            steps[moving[~is_better]] /= 4
            moving = moving[np.linalg.norm(steps[moving], axis=1) > _LAST_STEP * self._radius]
            if not moving.size:
                break
        return points + steps

    def _newton_steps(self, gradients: Floats, hessians: Floats, total_weights: Floats) -> Floats:
        """With every curvature made positive, so that a step leads downhill and away from a saddle."""
        curvatures, directions = np.linalg.eigh(hessians)
        curvatures = np.maximum(np.abs(curvatures), _LEAST_CURVATURE * total_weights[:, None])
        steps = -np.einsum("rij,rj->ri", directions, np.einsum("rij,ri->rj", directions, gradients) / curvatures)
        longest = _LONGEST_STEP * self._radius + np.linalg.norm(gradients, axis=1) / total_weights
        return np.asarray(steps / np.maximum(np.linalg.norm(steps, axis=1) / longest, 1)[:, None])

    def _best_candidates(self, wanted: Wanted) -> Floats:
        some = slice(None, None, len(self.points) // _CANDIDATES + 1)
        lengths = np.sqrt(self._ready.left[some] @ self._ready.right).T
        targets = wanted.lowest if wanted.highest is None else (wanted.lowest + wanted.highest) / 2
        if wanted.weights is None:
            stresses = np.square(lengths).sum(axis=0) - 2 * (targets @ lengths)
        else:
            stresses = wanted.weights @ np.square(lengths) - 2 * ((wanted.weights * targets) @ lengths)
        return np.asarray(self.points[some][stresses.argmin(axis=1)])

    def _evaluate(
        self, points: Floats, wanted: Wanted, rows: Ints | None = None, curvature: bool = False
    ) -> tuple[Floats, Floats, Floats]:
        """The stress at `points` of those `rows`, half its gradient and, if asked, half its Hessian."""
        count, k = points.shape
        left = Points(points, self._radius**2).left
        values, first = np.empty(count), np.empty((count, k + 1))
        second = np.empty((count, k + 1, k + 1))
        for part in spans(count, max(1, _CACHED_CELLS // len(self.points))):
            targets, highest, weights = wanted.of(part if rows is None else rows[part])
            squares = left[part] @ self._ready.right
            lengths = np.sqrt(squares)
            if highest is not None:
                targets = np.clip(lengths, targets, highest)
                weights = (targets != lengths) * (1.0 if weights is None else weights)
            residuals = lengths - targets
            ratios = residuals if weights is None else residuals * weights
            values[part] = np.vecdot(residuals, ratios)
            ratios /= lengths
            first[part] = ratios @ self._powers
            if curvature:
                bends = np.subtract(1 if weights is None else weights, ratios, out=ratios)  # w t/e
                second[part] = self._second_moments(np.divide(bends, squares, out=bends))
        gradients = first[:, k:] * points - first[:, :k]
        if not curvature:
            return values, gradients, second
        # z − y is [−I z] times [y 1]ᵀ.
        differences = np.concatenate([np.broadcast_to(-np.eye(k), (count, k, k)), points[:, :, None]], axis=2)
        hessians = differences @ second @ differences.transpose(0, 2, 1) + first[:, k:, None] * np.eye(k)
        return values, gradients, hessians

    def _second_moments(self, weights: Floats) -> Floats:
        """For each row, Σⱼ weightⱼ [yⱼ 1]ᵀ [yⱼ 1]."""
        width = self._powers.shape[1]
        if width > _MOST_TABLED_AXES:
            return np.array([(self._powers.T * row) @ self._powers for row in weights])
        return (weights @ self._outer_powers).reshape(-1, width, width)

    @cached_property
    def _outer_powers(self) -> Floats:
        return (self._powers[:, :, None] * self._powers[:, None, :]).reshape(len(self._powers), -1)
