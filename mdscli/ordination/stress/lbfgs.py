"""Limited-memory BFGS (Nocedal 1980). Importing scipy's would take longer than most fits do."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mdscli.model.arrays import Floats

Objective = Callable[[Floats], tuple[float, Floats]]  # from points to a value and its gradient

_MEMORY = 7  # steps that the estimate of the curvature rests on
_WINDOW = 5  # iterations over which progress is judged
_STEP_LENGTHS = (1.0, 0.3, 0.1, 0.02, 0.002)  # tried in turn
_SUFFICIENT_DECREASE = 1e-4  # Armijo's condition: this share of what the slope promises


class Goal(NamedTuple):
    tolerance: float  # stop once the value falls by under this share of itself,
    floor: float  # or is under this


class Minimum(NamedTuple):
    points: Floats
    value: float
    iterations: int
    converged: bool


class _Step(NamedTuple):
    move: Floats  # s, in the literature
    gradient_change: Floats  # y
    curvature: float  # s · y


def minimise(objective: Objective, start: Floats, step_sizes: Floats, goal: Goal, most_iterations: int) -> Minimum:
    """`step_sizes` are a first guess at the diagonal of the inverse Hessian, in the shape of `start`."""
    points = start
    value, gradient = objective(points)
    steps: deque[_Step] = deque(maxlen=_MEMORY)
    recent = deque([np.inf, value], maxlen=_WINDOW + 1)
    for iteration in range(most_iterations):
        if value <= goal.floor or recent[0] - value <= goal.tolerance * value:
            return Minimum(points, value, iteration, True)
        found = _line_search(objective, points, value, gradient, _direction(gradient, steps, step_sizes))
        if found is None:
            if not steps:  # not even the gradient leads lower: this is as low as rounding allows
                return Minimum(points, value, iteration, True)
            steps.clear()
            continue
        new_points, value, new_gradient = found
        move, gradient_change = new_points - points, new_gradient - gradient
        curvature = float(np.vdot(move, gradient_change))
        if curvature > 0:
            steps.append(_Step(move, gradient_change, curvature))
        points, gradient = new_points, new_gradient
        recent.append(value)
    return Minimum(points, value, most_iterations, value <= goal.floor)


def _line_search(
    objective: Objective, points: Floats, value: float, gradient: Floats, direction: Floats
) -> tuple[Floats, float, Floats] | None:
    """The first points along the direction that are lower by enough, with their value and gradient."""
    slope = float(np.vdot(direction, gradient))
    for length in _STEP_LENGTHS:
        trial = points + length * direction
        new_value, new_gradient = objective(trial)
        if new_value <= value + _SUFFICIENT_DECREASE * length * slope:
            return trial, new_value, new_gradient
    return None


def _direction(gradient: Floats, steps: Sequence[_Step], step_sizes: Floats) -> Floats:
    """Minus the estimated inverse Hessian times the gradient, by the two-loop recursion."""
    direction, coefficients = -gradient, []
    for step in reversed(steps):
        coefficients.append(np.vdot(step.move, direction) / step.curvature)
        direction -= coefficients[-1] * step.gradient_change
    direction *= step_sizes
    if steps:
        last = steps[-1]
        direction *= last.curvature / np.vdot(last.gradient_change, step_sizes * last.gradient_change)
    for step, coefficient in zip(steps, reversed(coefficients), strict=True):
        direction += (coefficient - np.vdot(step.gradient_change, direction) / step.curvature) * step.move
    return direction
