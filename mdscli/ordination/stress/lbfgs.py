"""Limited-memory BFGS (Nocedal 1980). Importing scipy's would take longer than most fits do."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mdscli.model.arrays import Floats

Objective = Callable[[Floats], tuple[float, Floats]]

_MEMORY = 7
_WINDOW = 5  # iterations over which progress is judged


class Goal(NamedTuple):
    tolerance: float  # stop once the value falls by under this share of itself,
    floor: float  # or is under this


class Minimum(NamedTuple):
    points: Floats
    value: float
    iterations: int
    converged: bool


def minimise(objective: Objective, start: Floats, step: float, goal: Goal, most: int) -> Minimum:
    """`step` is a safe multiple of the gradient to begin with, and `most` bounds the iterations."""
    point = start.ravel()
    value, gradient = objective(start)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
    recent = deque([np.inf, value], maxlen=_WINDOW + 1)
    for iteration in range(most):
        if value <= goal.floor or recent[0] - value <= goal.tolerance * value:
            return Minimum(point.reshape(start.shape), value, iteration, True)
        direction = _direction(gradient.ravel(), history, step)
        slope = float(direction @ gradient.ravel())
        for length in (1.0, 0.3, 0.1, 0.02, 0.002):
            trial = point + length * direction
            new_value, new_gradient = objective(trial.reshape(start.shape))
            if new_value <= value + 1e-4 * length * slope:
                break
        else:
            if not history:  # not even the safe step helps: this is as low as rounding allows
                return Minimum(point.reshape(start.shape), value, iteration, True)
            history.clear()
            continue
        moved, turned = trial - point, (new_gradient - gradient).ravel()
        if (curvature := float(moved @ turned)) > 0:
            history.append((moved, turned, curvature))
        point, value, gradient = trial, new_value, new_gradient
        recent.append(value)
    return Minimum(point.reshape(start.shape), value, most, value <= goal.floor)


def _direction(gradient: Floats, history: deque[tuple[Floats, Floats, float]], step: float) -> Floats:
    direction, shares = -gradient, []
    for moved, turned, curvature in reversed(history):
        shares.append(moved.dot(direction) / curvature)
        direction -= shares[-1] * turned
    direction *= history[-1][2] / history[-1][1].dot(history[-1][1]) if history else step
    for (moved, turned, curvature), share in zip(history, reversed(shares), strict=True):
        direction += (share - turned.dot(direction) / curvature) * moved
    return direction
