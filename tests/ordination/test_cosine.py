"""Cosine and correlation without the pairs."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist, squareform
from support import assert_same_map, blobs, centred, dense_mds, save, xy

import mdscli
from mdscli.distances.measured import between
from mdscli.distances.metrics import METRICS
from mdscli.options import Fitting
from mdscli.ordination import classical
from mdscli.ordination.cosine.feature_pairs import FeaturePairs
from mdscli.ordination.cosine.moments import Moments
from mdscli.ordination.cosine.routes import unit_products
from mdscli.workers import Workers


def unit(values):
    return values / np.linalg.norm(values, axis=1, keepdims=True)


def sparse_rows(rows, columns, filled):
    rng = np.random.default_rng(0)
    values = np.zeros((rows, columns))
    values[np.arange(rows)[:, None], (rng.random((rows, filled)) ** 2 * columns).astype(int)] = rng.random(
        (rows, filled)
    )
    return unit(values)


@pytest.fixture
def by_moments(monkeypatch):
    monkeypatch.setattr(classical, "unit_products", lambda d, options, workers: Moments(d.unit_rows, workers))


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("route", ["dense", "sparse", "feature pairs"])
def test_products(route, power):
    rows, vectors = sparse_rows(1100, 150, 6), np.random.default_rng(1).normal(size=(1100, 3))
    stored = rows if route == "dense" else sparse.csr_array(rows)
    with Workers(2) as workers:
        products = FeaturePairs(stored) if route == "feature pairs" else Moments(stored, workers)
        assert products.times(vectors, power) == pytest.approx((1 - rows @ rows.T) ** power @ vectors, abs=1e-9)


@pytest.mark.parametrize(
    "rows, columns, filled, route",
    [(400, 100, None, type(None)), (5000, 20, None, Moments), (5000, 3000, 3, FeaturePairs)],
)
def test_the_cheapest_route_is_taken(rows, columns, filled, route):
    values = sparse.csr_array(sparse_rows(rows, columns, filled)) if filled else unit(blobs(rows, columns))
    distances = between(values, values, METRICS["cosine"])
    assert type(unit_products(distances, Fitting(), Workers())) is route


@pytest.mark.parametrize("metric", ["cosine", "correlation"])
@pytest.mark.parametrize("k", [1, 4])
def test_the_map_and_its_report_are_exact(by_moments, metric, k):
    values = blobs(450, 12)
    result, given = mdscli.embed(values, k, metric=metric), pdist(values, metric)
    eigenvalues = np.linalg.eigvalsh(centred(squareform(given) ** 2))
    error = result.report["smallest_eigenvalue_error"]
    assert_same_map(xy(result.coordinates), dense_mds(given, k))
    assert result.report["trace"] == pytest.approx(eigenvalues.sum())
    assert result.report["smallest_eigenvalue"] == pytest.approx(eigenvalues[0], abs=1e-9 + error)


def test_nearly_parallel_rows_keep_their_digits(by_moments):
    values = blobs(450, 6) + 1e5
    given = pdist(unit(values), "sqeuclidean") / 2
    assert_same_map(xy(mdscli.embed(values, metric="cosine").coordinates), dense_mds(given), 1e-6)


@pytest.mark.parametrize("correction", ["lingoes", "cailliez"])
def test_corrections_agree_with_the_pairs(by_moments, correction, monkeypatch):
    values = blobs(450, 6)
    points = xy(mdscli.embed(values, metric="cosine", correction=correction).coordinates)
    monkeypatch.undo()
    assert_same_map(points, xy(mdscli.embed(squareform(pdist(values, "cosine")), correction=correction).coordinates))


def test_a_saved_map_places_rows_as_gower_would_without_the_fitted_ones(cli):
    old, new = np.split(blobs(70, 5), [60])
    points = xy(cli.table(f"embed {save('old.csv', old)} --metric cosine --save m.map"))
    squares = cdist(new, old, "cosine") ** 2 - (cdist(old, old, "cosine") ** 2).mean(axis=0)
    wanted = -0.5 * squares @ points / np.square(points).sum(axis=0)
    assert xy(cli.table(f"project m.map {save('new.csv', new)}")) == pytest.approx(wanted)
    assert len(np.load("m.map")["reference"]) == 0


def test_there_is_no_limit_on_rows(monkeypatch):
    monkeypatch.setattr("mdscli.api.measure.MOST_ROWS", 100)
    assert mdscli.embed(blobs(101, 3), metric="cosine").report["n"] == 101
    with pytest.raises(mdscli.DataError, match="--landmarks"):
        mdscli.embed(blobs(101, 3), metric="cosine", point_stress=True)


def test_sparse_rows_that_all_point_one_way():
    values = sparse.csr_array(np.arange(1.5, 421)[:, None])
    assert not xy(mdscli.embed(values, metric="cosine").coordinates).any()
