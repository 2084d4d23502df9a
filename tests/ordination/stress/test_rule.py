"""Placing rows on an iterative map."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist, squareform
from support import blobs, save, xy

import mdscli
from mdscli.errors import RowError
from mdscli.ordination.stress.rule import StressRule

METHODS = ["stress", "nonmetric", "interval", "sammon"]


@pytest.mark.parametrize("k", [1, 3])
def test_a_row_gets_its_least_weighted_stress(k):
    rng = np.random.default_rng(k)
    values, weights = blobs(45, 5), rng.gamma(1, size=(5, 40))
    fixed, block = values[:40, :k], cdist(values[40:], values[:40])
    weights[:, ::4] = 0
    placed = StressRule(fixed).place_block(np.where(weights > 0, block, np.nan), weights)
    for point, wanted, weight in zip(placed, block, weights, strict=True):
        best = minimize(lambda at, t=wanted, w=weight: w @ (cdist([at], fixed)[0] - t) ** 2, point)
        assert point == pytest.approx(best.x, abs=1e-3)


def test_compiled_and_plain_placement_agree():
    values = blobs(560, 5)
    rule, block = StressRule(values[:60, :2]), cdist(values[60:], values[:60])
    assert rule.place_block(block.copy(), None)[:30] == pytest.approx(rule.place_block(block[:30], None), abs=1e-4)


def test_a_row_with_too_few_distances_is_refused():
    block = np.ones((3, 5))
    block[1, 2:] = np.nan
    with pytest.raises(RowError) as caught:
        StressRule(blobs(5, 2)).place_block(block, None)
    assert caught.value.row == 1


@pytest.mark.parametrize("parts", [{"distances": np.ones(3)}, {"distances": np.ones(3), "disparities": np.ones(2)}])
def test_a_rule_with_a_broken_curve_is_refused(parts):
    with pytest.raises(ValueError, match=r"curve|shapes"):
        StressRule(blobs(5, 2), **parts)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("k", [1, 2])
def test_duplicates_share_a_place_and_return_to_it(cli, method, k):
    values = np.random.default_rng(0).integers(3, size=(70, 4))
    fitted = xy(cli.table(f"embed {save('t.csv', values + 0.5)} --method {method} -k {k} --starts 3 --save m.map"))
    assert pdist(fitted)[pdist(values) == 0].max() < 1e-12
    assert xy(cli.table("project m.map t.csv")) == pytest.approx(fitted, abs=1e-9)


def test_different_rows_at_distance_zero_return_to_their_own_places():
    square = squareform(pdist(np.random.default_rng(0).random((30, 2))))
    square[0, 1] = square[1, 0] = 0
    result = mdscli.embed(square, method="stress", starts=1)
    assert xy(result.project(square[:5])) == pytest.approx(xy(result.coordinates)[:5])


@pytest.mark.parametrize(
    "method, warp",
    [("interval", lambda d: 5 + 2 * d), ("sammon", lambda d: d), ("nonmetric", lambda d: np.minimum(d, 0.6) ** 2)],
)
def test_new_rows_pass_through_the_fitted_warp(method, warp):
    points = np.random.default_rng(0).random((130, 2)) * [2, 1]
    result = mdscli.embed(squareform(warp(pdist(points[:100]))), method=method, starts=4)
    placed = xy(result.project(warp(cdist(points[100:], points[:100]))))
    assert procrustes(points, np.vstack([xy(result.coordinates), placed]))[2] < 1e-4


@pytest.mark.parametrize("method", METHODS)
def test_landmarks_come_near_the_exact_stress(method):
    values = blobs(300, 5)
    exact, near = (mdscli.embed(values, method=method, starts=2, landmarks=count).report for count in (None, 100))
    assert exact["stress"] <= near["stress"] < 1.1 * exact["stress"]
