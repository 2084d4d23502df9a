"""Landmarks cover the data, and are fair to it."""

import numpy as np
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform
from support import assert_same_map, blobs, dense_mds, xy

import mdscli
from mdscli.distances.blocks import Stored
from mdscli.distances.measured import between
from mdscli.distances.metrics import METRICS
from mdscli.options import Fitting
from mdscli.ordination.classical import classical
from mdscli.ordination.covering import choose_landmarks
from mdscli.workers import Workers


def chosen(values, count, seed=0):
    with Workers() as workers:
        distances = between(values, values, METRICS["manhattan"])
        return choose_landmarks(distances, count, np.random.default_rng(seed), workers)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rows", [1500, 40_000])
def test_every_distant_group_has_a_landmark(rows, seed):
    values = blobs(rows, 6)
    groups = np.arange(12).reshape(4, 3) * 97
    for axis, group in enumerate(groups):
        values[group, axis] += 60 * (axis + 1)
    assert np.isin(groups, chosen(values, 100, seed).rows).any(axis=1).all()


@pytest.mark.parametrize("count", [3, 50, 199])
@pytest.mark.parametrize("values", [blobs(200, 3), np.zeros((200, 3))], ids=["clusters", "identical rows"])
def test_landmarks_are_distinct_and_stand_for_all_rows(values, count):
    landmarks = chosen(values, count)
    assert len(landmarks.rows) == count
    assert (np.diff(landmarks.rows) > 0).all()
    assert landmarks.masses.min() > 0
    assert landmarks.masses.mean() == pytest.approx(1)


@pytest.mark.parametrize("rows", [40, 350])
def test_a_mass_counts_as_repeats_of_the_row(rows):
    values, repeats = blobs(rows, 4), np.arange(rows) % 3 + 1
    distances = Stored(squareform(pdist(values, "cityblock")))
    with Workers() as workers:
        points = classical(distances, Fitting(), workers, thorough=False, masses=repeats / repeats.mean()).points
    assert_same_map(points.repeat(repeats, axis=0), dense_mds(pdist(values.repeat(repeats, axis=0), "cityblock")))


@pytest.mark.parametrize("method", ["classical", "stress", "nonmetric", "interval", "sammon"])
def test_a_small_distant_group_stays_distant(method):
    values = np.random.default_rng(1).normal(size=(3000, 6)) * [2, 1.5, 1, 1, 1, 0]
    values[-3:, 5] = 120
    starts = None if method == "classical" else 1
    for seed in range(2):
        result = mdscli.embed(values, metric="manhattan", method=method, landmarks=60, seed=seed, starts=starts)
        radii = np.linalg.norm(xy(result.coordinates), axis=1)
        assert radii[-3:].min() > 1.2 * radii[:-3].max()


def test_scattered_outliers_do_not_take_over_the_axes():
    values = blobs(3000, 20)
    values[np.arange(20), np.arange(20)] += 70  # too few to make an axis, unless each counted for ten rows
    exact, near = (mdscli.embed(values, metric="manhattan", landmarks=count) for count in (None, 300))
    assert procrustes(xy(exact.coordinates), xy(near.coordinates))[2] < 1e-3
    assert near.report["trace"] == pytest.approx(exact.report["trace"], rel=0.03)


def test_principal_components_are_exact_whatever_the_landmarks(cli):
    assert cli("embed $IRIS") == cli("embed $IRIS --landmarks 10")
    assert "exact" in cli.err


def test_a_share_is_that_of_all_rows():
    explained = mdscli.embed(blobs(1000, 10), 0.95, metric="manhattan", landmarks=200).report["explained"]
    assert sum(explained[:-1]) < 0.95 <= sum(explained)


def test_a_missing_pair_is_named_by_its_own_rows():
    square = squareform(pdist(blobs(60, 3)))
    square[59, :58] = square[:58, 59] = np.nan
    for seed in range(4):
        with pytest.raises(mdscli.DataError, match="'60'"):
            mdscli.embed(square, landmarks=30, seed=seed)


def test_isomap_holds_only_the_paths_to_landmarks():
    angles = np.random.default_rng(0).uniform(0, 5, 5000)
    curve = np.column_stack([np.cos(angles), np.sin(angles), np.random.default_rng(1).uniform(0, 1, 5000)])
    result = mdscli.embed(curve, method="isomap", landmarks=50, memory="20M")
    assert abs(np.corrcoef(xy(result.coordinates)[:, 0], angles)[0, 1]) > 0.999


@pytest.mark.parametrize("correction", [None, "lingoes"])
@pytest.mark.parametrize("landmarks", [30, 200])
def test_the_trace_includes_what_the_landmarks_axes_miss(landmarks, correction):
    values = np.random.default_rng(0).normal(size=(1000, 100))
    report = mdscli.embed(values, metric="manhattan", landmarks=landmarks, correction=correction).report
    trace = np.square(pdist(values, "cityblock")).sum() / 1000 + 999 * report["correction_constant"]
    assert report["trace"] == pytest.approx(trace, rel=0.03)


def test_landmarks_that_are_all_the_rows_are_not_blamed():
    square = squareform(pdist(blobs(5, 3)))
    square[0, 2:] = square[2:, 0] = np.nan
    with pytest.raises(mdscli.DataError, match="Add pairs"):
        mdscli.embed(square, method="stress", landmarks=5)
