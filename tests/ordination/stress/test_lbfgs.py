"""The optimiser, on functions whose minima are known."""

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

from mdscli.ordination.stress.lbfgs import Goal, minimise

TIGHT = Goal(tolerance=1e-12, floor=1e-20)


def rosenbrock(x):
    return rosen(x), rosen_der(x)


def test_follows_rosenbrocks_valley_to_its_end():
    found = minimise(rosenbrock, np.array([-1.2, 1.0]), np.full(2, 1e-3), TIGHT, 2000)
    assert found.converged
    assert found.points == pytest.approx([1, 1], abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_solves_a_linear_system(seed):
    rng = np.random.default_rng(seed)
    matrix, wanted = rng.normal(size=(30, 12)), rng.normal(size=(30, 2))

    def least_squares(x):
        residuals = matrix @ x - wanted
        return np.square(residuals).sum(), 2 * matrix.T @ residuals

    found = minimise(least_squares, np.zeros((12, 2)), np.full((12, 2), 0.01), TIGHT, 500)
    assert found.points == pytest.approx(np.linalg.lstsq(matrix, wanted)[0], abs=1e-6)


def test_step_sizes_undo_uneven_scales():
    scales = np.logspace(0, 8, 20)
    found = minimise(lambda x: (scales @ x**2, 2 * scales * x), np.ones(20), 0.5 / scales, TIGHT, 100)
    assert found.iterations == 1


def test_says_when_the_iterations_ran_out():
    found = minimise(rosenbrock, np.array([-1.2, 1.0]), np.full(2, 1e-3), TIGHT, 3)
    assert (found.iterations, found.converged) == (3, False)
    assert found.value < rosen([-1.2, 1.0])


def test_stops_at_the_floor():
    found = minimise(rosenbrock, np.array([-1.2, 1.0]), np.full(2, 1e-3), Goal(0, floor=0.5), 2000)
    assert 1e-3 < found.value <= 0.5
