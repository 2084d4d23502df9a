"""Where a row has its least stress against fixed points.

With eⱼ = ‖z − yⱼ‖ for the fixed points y, a row at z has the stress Σ wⱼ (eⱼ − tⱼ)², and half the gradient of that is
Σ wⱼ (1 − tⱼ/eⱼ) (z − yⱼ). The row descends it with Barzilai and Borwein's (1988) step lengths.

The same functions run as plain Python for a few rows, and compiled for many. They loop `for j in every`: compiled,
that is each fixed point in turn, and in Python it is one slice, so that NumPy takes all of them at once.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from mdscli.compiled import compiled
from mdscli.model.arrays import Floats

_MOST_STEPS = 200
_LAST_STEP = 1e-6  # of the map's radius
_BOLDEST = 30  # times majorisation's step
_ROUNDING = 1e-7  # of the map's radius: keeps a length from being 0
# Python takes about as long over either of these as numba takes to load.
_ROWS_WORTH_COMPILING = 400
_CELLS_WORTH_COMPILING = 200_000  # rows × fixed points; a full block of a large job has more

Every = Iterable[Any]


class Wanted(NamedTuple):
    """What some rows ask of their lengths to the fixed points. Each array is (rows, fixed points), without NaN."""

    lowest: Floats  # any length from the lowest to the highest fits; mostly they are the same array
    highest: Floats
    weights: Floats | None


class _Row(NamedTuple):
    axes: Floats  # the fixed points, of shape (k, fixed points)
    radius: float
    lowest: Floats  # these have a value for each fixed point
    highest: Floats
    weights: Floats
    scratch: Floats


def least_stress(fixed: Floats, starts: Floats, wanted: Wanted) -> Floats:
    """Each row's place, of shape (rows, k), from the best of its `starts`, of shape (rows, starts, k)."""
    weights = np.ones((1, len(fixed))) if wanted.weights is None else wanted.weights
    axes, starts, lowest, highest, weights = (
        np.require(array, float, ["C", "W"]) for array in (fixed.T, starts, wanted.lowest, wanted.highest, weights)
    )
    arguments = axes, float(np.linalg.norm(fixed, axis=1).max()), starts, lowest, highest, weights
    if len(starts) < _ROWS_WORTH_COMPILING and lowest.size < _CELLS_WORTH_COMPILING:
        return _descend_each(*arguments, [slice(None)])
    signature = "f8[:, ::1](f8[:, ::1], f8, f8[:, :, ::1], f8[:, ::1], f8[:, ::1], f8[:, ::1])"
    helpers = _descend_each, _descend, _stress, _dot
    return compiled(_descend_compiled, signature, *helpers, any_order=True, fused=True)(*arguments)


def _descend_compiled(
    axes: Floats, radius: float, starts: Floats, lowest: Floats, highest: Floats, weights: Floats
) -> Floats:
    every = range(np.uint64(axes.shape[1]))  # unsigned, or a test for j < 0 would rule out vector instructions
    return _descend_each(axes, radius, starts, lowest, highest, weights, every)


def _descend_each(
    axes: Floats, radius: float, starts: Floats, lowest: Floats, highest: Floats, weights: Floats, every: Every
) -> Floats:
    """`weights` may have one row, which then serves for all."""
    k, count = axes.shape
    points, scratch = np.empty((len(starts), k)), np.empty(count)
    for number in range(len(starts)):
        row = _Row(axes, radius, lowest[number], highest[number], weights[number % len(weights)], scratch)
        point = _descend(starts[number], row, every)
        for axis in range(k):
            points[number, axis] = point[axis]
    return points


def _descend(starts: Floats, row: _Row, every: Every) -> Floats:
    """From the best of the `starts`. A step that raises stress is not taken, and the safe one is tried instead."""
    point: Floats = starts[0]
    value, gradient = np.inf, np.empty(len(point))
    for index in range(len(starts)):
        new_value, new_gradient = _stress(starts[index], row, every)
        if new_value < value:
            point, value, gradient = starts[index], new_value, new_gradient
    total_weight = 0.0
    for j in every:
        total_weight += np.sum(row.weights[j])

    safe_step = step = 1 / total_weight  # majorisation's, which never raises stress
    for _ in range(_MOST_STEPS):
        move = -step * gradient
        trial = point + move
        squared_move = _dot(move, move)
        if squared_move <= (_LAST_STEP * row.radius) ** 2:
            return trial
        new_value, new_gradient = _stress(trial, row, every)
        if new_value <= value:
            curvature = max(_dot(move, new_gradient - gradient), squared_move * total_weight / _BOLDEST)
            step = max(squared_move / curvature, safe_step)
            point, value, gradient = trial, new_value, new_gradient
        elif step > safe_step:
            step = safe_step
        else:
            break  # as low as rounding allows
    return point


def _stress(point: Floats, row: _Row, every: Every) -> tuple[float, Floats]:
    """The row's stress at this point, and half its gradient."""
    axes, radius, lowest, highest, weights, scratch = row
    squares = pulls = scratch
    squares.fill((_ROUNDING * radius) ** 2)
    for axis in range(len(point)):
        z, y = point[axis], axes[axis]
        for j in every:
            squares[j] += (z - y[j]) ** 2
    value = 0.0
    for j in every:
        length = np.sqrt(squares[j])
        residual = length - np.minimum(np.maximum(length, lowest[j]), highest[j])
        value += np.sum(weights[j] * residual**2)
        pulls[j] = weights[j] * residual / length
    gradient = np.empty(len(point))
    for axis in range(len(point)):
        z, y, total = point[axis], axes[axis], 0.0
        for j in every:
            total += np.sum(pulls[j] * (z - y[j]))
        gradient[axis] = total
    return value, gradient


def _dot(left: Floats, right: Floats) -> float:
    """numba's own would load BLAS."""
    total = 0.0
    for axis in range(len(left)):
        total += left[axis] * right[axis]
    return total
