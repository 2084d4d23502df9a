"""The default search finds what many starts find, at every size and with pairs missing."""

import numpy as np
import pytest
from scipy.spatial import KDTree, procrustes
from scipy.spatial.distance import pdist, squareform
from support import stress, xy

import mdscli
from mdscli.ordination.stress import sample


def gradient(rows, seed):
    """Bray-Curtis on species along a long gradient, whose ends share nothing."""
    rng = np.random.default_rng(seed)
    sites, optima = rng.random((rows, 2)) * [1, 0.35], rng.random((60, 2)) * [1, 0.35]
    counts = rng.poisson(30 * np.exp(-np.square(sites[:, None] - optima).sum(axis=2) / 0.012))
    return pdist(counts[counts.any(axis=1)], "braycurtis")


def rare_groups(rows, seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, 8)) * [3, 2, 1.5, 1, 1, 1, 1, 1]
    values[:12] += np.repeat(8 * rng.normal(size=(3, 8)), 4, axis=0)
    return pdist(values)


def near_pairs(points, neighbours):
    distances, nearest = KDTree(points).query(points, neighbours + 1)
    square = np.full((len(points), len(points)), np.nan)
    np.put_along_axis(square, nearest, distances, axis=1)
    return np.fmin(square, square.T)


def horseshoe(rows, seed):
    points = np.random.default_rng(seed).random((4 * rows, 2))
    return points[(points[:, 0] < 0.25) | (np.abs(points[:, 1] - 0.5) > 0.25)][:rows]


@pytest.mark.parametrize("data, method", [(gradient, "nonmetric"), (rare_groups, "stress")])
def test_starts_on_samples_find_what_starts_on_all_rows_find(monkeypatch, data, method):
    square = squareform(data(320, 0))
    sampled = mdscli.embed(square, method=method).report
    monkeypatch.setattr(sample, "FEWEST_ROWS", 1000)
    thorough = mdscli.embed(square, method=method, seed=1).report
    assert sampled["starts_sampled_rows"] == 200
    assert "starts_sampled_rows" not in thorough
    assert sampled["stress"] < 1.001 * thorough["stress"]


def test_the_default_escapes_where_the_classical_start_is_stuck():
    given = gradient(650, 0)
    one, default = (mdscli.embed(squareform(given), method="nonmetric", starts=starts) for starts in (1, None))
    assert stress(xy(default.coordinates), given, "primary") < 0.04332 < 0.05 < one.report["stress"]
    assert default.report["starts"] == 20
    assert 1 < default.report["starts_at_best"] < 20


@pytest.mark.parametrize("rows, neighbours", [(300, 12), (2500, 12), (700, 200)])
def test_near_pairs_give_back_a_plane_with_a_bay(rows, neighbours):
    points = horseshoe(rows, 0)
    result = mdscli.embed(near_pairs(points, neighbours), method="stress")
    assert procrustes(points, xy(result.coordinates))[2] < 1e-8
    assert not result.warnings


def test_a_small_fold_is_opened():
    square = near_pairs(np.random.default_rng(3).random((700, 2)) * [3, 1], 7)
    assert mdscli.embed(square, method="stress", starts=1).report["stress"] > 1e-3
    assert mdscli.embed(square, method="stress", starts=2).report["stress"] < 1e-5


def test_threads_change_no_digit():
    square = squareform(rare_groups(800, 0))
    one, two = (mdscli.embed(square, method="stress", starts=1, threads=threads) for threads in (1, 2))
    assert xy(one.coordinates) == pytest.approx(xy(two.coordinates), abs=1e-9)
