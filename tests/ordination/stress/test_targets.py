"""Ties, disparities, the interval line and the curve, against textbook answers."""

import numpy as np
import pytest
from scipy.optimize import isotonic_regression, nnls

from mdscli.ordination.stress.curve import Pieces
from mdscli.ordination.stress.monotone import Monotone
from mdscli.ordination.stress.targets import targets_for
from mdscli.ordination.stress.ties import Ranking, tie_starts


def some_pairs(seed, digits, weighted, size=400):
    rng = np.random.default_rng(seed)
    distances = rng.random(size).round(digits)
    lengths = np.abs(distances + rng.normal(scale=0.2, size=size))
    return distances, lengths, rng.gamma(1, size=size) if weighted else None


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("digits", [0, 1, 3, 12])
def test_primary_disparities_take_ties_in_the_maps_order(digits, weighted):
    distances, lengths, weights = some_pairs(digits, digits, weighted)
    order = np.lexsort((lengths, distances))
    wanted = isotonic_regression(lengths[order], weights=weights[order] if weighted else None).x
    assert targets_for(distances, lengths, weights, "nonmetric", "primary")[0][order] == pytest.approx(wanted)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("digits", [0, 1, 3, 12])
def test_secondary_disparities_keep_ties(digits, weighted):
    distances, lengths, weights = some_pairs(digits, digits, weighted)
    level = np.unique(distances, return_inverse=True)[1]
    totals = np.bincount(level, weights)
    means = np.bincount(level, lengths * weights if weighted else lengths) / totals
    wanted = isotonic_regression(means, weights=totals).x[level]
    assert targets_for(distances, lengths, weights, "nonmetric", "secondary")[0] == pytest.approx(wanted)


@pytest.mark.parametrize("ties", ["primary", "secondary"])
def test_an_unknown_pair_changes_no_disparity(ties):
    distances, lengths, _ = some_pairs(0, 1, False)
    known = np.arange(len(distances)) % 3 > 0
    disparities = Monotone(Ranking(distances, known), None, ties)(lengths)
    assert disparities[known] == pytest.approx(
        targets_for(distances[known], lengths[known], None, "nonmetric", ties)[0]
    )
    assert not disparities[~known].any()


def test_pooled_levels_spare_a_large_tie_and_a_rare_group():
    distances, lengths, _ = some_pairs(0, 12, False, size=20_000)
    distances[:8000] = 1
    distances[-20:] = lengths[-20:] = np.linspace(2, 9, 20)
    ranking = Ranking(distances, np.ones(len(distances), bool))
    exact, rough = (Monotone(ranking, None, "primary", levels)(lengths) for levels in (None, 200))
    assert np.sqrt(np.mean((exact - rough) ** 2)) < 0.005
    assert rough[-20:] == pytest.approx(exact[-20:], abs=0.05)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", [lambda d: 3 + 2 * d, lambda d: d**4, lambda d: 2 - d])
def test_the_interval_line_is_the_best_that_is_not_negative(shape, weighted):
    distances, lengths, weights = some_pairs(1, 12, weighted)
    lengths = shape(distances) + lengths / 10
    design = np.column_stack([np.ones(len(distances)), distances - distances.min()])
    roots = np.sqrt(weights) if weighted else np.ones(len(distances))
    wanted = design @ nnls(design * roots[:, None], lengths * roots)[0]
    assert targets_for(distances, lengths, weights, "interval", None)[0] == pytest.approx(wanted)


def test_sammon_weighs_a_zero_distance_finitely():
    weights = targets_for(np.array([0, 1, 4.0]), np.ones(3), np.array([1, 1, 2.0]), "sammon", None)[1]
    assert weights[1:] == pytest.approx([1, 0.5])
    assert 1000 < weights[0] < np.inf


@pytest.mark.parametrize(
    "values, starts",
    [
        ([0, 1e-17, 0.5, 1 - 8e-16, 1, 1 + 2e-16], [0, 2, 3]),
        ([0.5, *[0.99999994] * 3, *[1] * 9, 1.0000001], [0, 1]),
        ([1, 1, 1.00001, 1.00001], [0, 2]),
        ([1, 1 + 1e-8, 1 + 2e-8, 2, 2], [0, 1, 2, 3]),
    ],
)
@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_rounding_ties_and_nothing_else_does(values, starts, unit):
    assert tie_starts(unit * np.array(values, float)).tolist() == starts


def test_crowded_single_precision_values_do_not_run_together():
    values = np.repeat(1 + np.arange(1000) * 2.0**-23, 3)
    assert len(tie_starts(values)) == 1000


def test_pieces_are_linear_interpolation():
    rng = np.random.default_rng(0)
    knots, heights = np.sort(rng.uniform(1, 3, 500)), np.sort(rng.uniform(1, 2, 500)).round(2)
    inside = np.append(rng.uniform(knots[0], knots[-1], 50_000), knots).reshape(-1, 2)
    line = Pieces(knots, heights)
    assert np.abs(line(inside) - np.interp(inside, knots, heights)).max() < 1e-9
    outside = np.array([0, knots[0] / 2, 4 * knots[-1], np.nan])
    assert line(outside) == pytest.approx([0, heights[0] / 2, 4 * heights[-1], np.nan], nan_ok=True)
