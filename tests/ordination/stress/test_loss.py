"""The held pairs, and the loss and its gradient on them."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from mdscli.distances.blocks import ALL, Stored, Weighted
from mdscli.options import Fitting
from mdscli.ordination.stress.layouts import Listed
from mdscli.ordination.stress.loss import Loss
from mdscli.ordination.stress.pairs import Pairs
from mdscli.ordination.stress.problem import Problem
from mdscli.workers import Workers

# Rows, on both sides of a tile's edge; the share of missing pairs, on both sides of the list's threshold; weights.
SHAPES = [(12, 0, False), (257, 0, False), (520, 0, True), (300, 0.5, False), (300, 0.9, False), (300, 0.9, True)]


@pytest.fixture(params=SHAPES, ids=str)
def case(request):
    rows, missing, weighted = request.param
    rng = np.random.default_rng(rows)
    given = pdist(rng.normal(size=(rows, 4))).round(1) + 0.1
    given[rng.random(len(given)) < missing] = np.nan
    weights = np.where(np.isnan(given), 0, rng.gamma(1, size=len(given)) if weighted else 1)
    source = Stored(squareform(given, checks=False))
    pairs = Pairs.fetch(Weighted(source, Stored(squareform(weights))) if weighted else source, Workers(threads=1))
    assert isinstance(pairs.layout, Listed) == (missing > 0.8)
    return pairs, given, weights, rng.normal(size=(rows, 2))


def test_pairs_give_back_any_block(case):
    pairs, given, *_ = case
    square = squareform(given, checks=False)
    for rows, columns in [(ALL, ALL), (np.array([7, 2, 7]), ALL), (slice(0, 256), slice(256, 512))]:
        if square[rows][:, columns].size:
            np.testing.assert_array_equal(pairs.block(rows, columns), square[rows][:, columns])


def test_pairs_multiply_as_their_matrix(case):
    pairs, given, _, points = case
    assert pairs.product(pairs.distances, points) == pytest.approx(squareform(np.nan_to_num(given)) @ points)


def test_the_loss_and_stress_by_their_definitions(case):
    pairs, given, weights, points = case
    given, lengths = np.nan_to_num(given), pdist(points)
    assert Loss(pairs)(points)[0] == pytest.approx(weights @ (lengths - given) ** 2 / (weights @ given**2))
    cosine_squared = (weights @ (lengths * given)) ** 2 / (weights @ lengths**2) / (weights @ given**2)
    assert Loss(pairs).stress(points, pairs.distances) == pytest.approx(np.sqrt(1 - cosine_squared))


@pytest.mark.parametrize(
    "options",
    [{"method": method} for method in ("stress", "interval", "nonmetric")]
    + [{"method": "nonmetric", "ties": "secondary"}],
    ids=str,
)
def test_the_gradient_is_the_slope_of_the_loss(case, options):
    pairs, *_, points = case
    loss = Problem(pairs, Fitting(**options)).exact
    step = 1e-6 * np.random.default_rng(0).normal(size=points.shape)
    slope = (loss(points + step)[0] - loss(points - step)[0]) / 2
    assert np.vdot(loss(points)[1], step) == pytest.approx(slope, rel=1e-4)
