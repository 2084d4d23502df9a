"""Stress, its estimate, and what is said of it."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from support import blobs, stress, xy

import mdscli
from mdscli.distances.blocks import Stored
from mdscli.distances.measured import between
from mdscli.distances.metrics import METRICS
from mdscli.options import Fitting
from mdscli.ordination import quality
from mdscli.ordination.fit import fit
from mdscli.ordination.triangles import triangle_violations
from mdscli.workers import Workers


def hard(kind, rows=2500):
    rng, values = np.random.default_rng(0), blobs(rows, 8)
    if kind == "outliers":
        values[np.arange(6), np.arange(6)] = 400
    if kind == "a rare group":
        values[:5, 7] = 90
    return rng.standard_t(2, values.shape) if kind == "heavy tails" else values


@pytest.mark.parametrize("kind", ["clusters", "outliers", "a rare group", "heavy tails"])
def test_sampled_stress_is_steady_and_knows_its_error(kind):
    values = hard(kind)
    with Workers() as workers:
        fits = [fit(between(values, values, METRICS["euclidean"]), Fitting(), workers, seed) for seed in range(5)]
    exact = stress(fits[0].points, pdist(values))
    for each in fits:
        assert each.stress.error < 0.005
        assert each.stress.value == pytest.approx(exact, abs=4 * each.stress.error)


@pytest.mark.parametrize("rows", [quality.EXACT_UP_TO, quality.EXACT_UP_TO + 1])
def test_both_sides_of_the_sampling_threshold(rows):
    values = blobs(rows, 10)
    with Workers() as workers:
        found = fit(between(values, values, METRICS["euclidean"]), Fitting(), workers)
    assert found.stress.sampled == (rows > quality.EXACT_UP_TO)
    assert found.stress.value == pytest.approx(
        stress(found.points, pdist(values)), abs=0.01 * found.stress.sampled + 1e-9
    )


def test_stress_keeps_its_digits_near_zero():
    targets = np.array([1.0, 1.0])
    assert quality.stress_one(np.array([1 + 1e-10, 1 - 1e-10]), targets) == pytest.approx(1e-10, rel=1e-4, abs=0)


def test_a_high_stress_is_said_once():
    noise = np.random.default_rng(0).normal(size=(60, 50))
    for method in ("classical", "stress", "nonmetric"):
        (warning,) = mdscli.embed(noise, method=method).warnings
        assert "is high" in warning
    assert mdscli.embed(noise, 20).warnings == []


def test_point_stress_is_each_rows_share_of_the_misfit():
    values = blobs(300, 5)
    frame = mdscli.embed(values, point_stress=True).coordinates
    lengths, given = pdist(xy(frame)), pdist(values)
    misfit = squareform((lengths * (lengths @ given) / (lengths @ lengths) - given) ** 2).sum(axis=1)
    assert frame.stress.to_numpy() == pytest.approx(misfit / misfit.sum())


def test_triangle_violations():
    square = 1 - np.eye(4)
    square[0, 1] = square[1, 0] = 2.5
    assert triangle_violations(Stored(square), seed=0).value == 0.5
    assert triangle_violations(Stored(squareform(pdist(blobs(201, 3)))), seed=0).value == 0
