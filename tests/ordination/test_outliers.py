"""One wild value must leave the other axes right, or stop the fit by name."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from support import assert_same_map, dense_mds, xy

import mdscli


def with_cell(value, rows=200, columns=4):
    values = np.random.default_rng(2).normal(size=(rows, columns))
    values[:, 1] *= 3 * np.sqrt(columns)
    values[0, 0] = value
    return values


@pytest.mark.parametrize("value", [1e5, 1e9, -1e13])
@pytest.mark.parametrize("shape", [(200, 4), (30, 600), (420, 380), (380, 420)], ids=str)
def test_principal_components(shape, value):
    values = with_cell(value, *shape)
    result = mdscli.embed(values)
    left, sizes, _ = np.linalg.svd((nearer := with_cell(1e8, *shape)) - nearer.mean(axis=0), full_matrices=False)
    assert_same_map(xy(result.coordinates)[:, 1:], (left * sizes)[:, 1:2], 1e-3)
    assert xy(result.project(values))[:, 1] == pytest.approx(xy(result.coordinates)[:, 1], abs=1e-6)


def test_a_column_in_far_larger_units():
    values = with_cell(0)
    values[:, 0] *= 1e11
    left, sizes, _ = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    assert_same_map(xy(mdscli.embed(values).coordinates)[:, 1:], (left * sizes)[:, 1:2], 1e-4)


@pytest.mark.parametrize("rows", [200, 500])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
@pytest.mark.parametrize("as_matrix", [False, True])
def test_distances(rows, metric, as_matrix):
    """The second axis has all but reached its limit when the row is 3e6 away, where a plain solver still finds it."""
    values = with_cell(1e9, rows)
    data = squareform(pdist(values, metric)) if as_matrix else values
    result = mdscli.embed(data, **({} if as_matrix else {"metric": metric}))
    second = xy(result.coordinates)[:, 1:]
    assert_same_map(second, dense_mds(pdist(with_cell(3e6, rows), metric))[:, 1:], 3e-4)
    assert xy(result.project(data[1:]))[:, 1:] == pytest.approx(second[1:], abs=1e-4)


def test_landmarks():
    values = with_cell(1e9, 600)
    exact, near = (xy(mdscli.embed(values, metric="manhattan", landmarks=count).coordinates) for count in (None, 200))
    assert_same_map(near[:, 1:], exact[:, 1:], 0.05)


@pytest.mark.parametrize(
    "value, options",
    [
        (1e36, {}),
        (1e15, {"metric": "manhattan"}),
        (1e15, {"metric": "manhattan", "landmarks": 50}),
        *((1e9, {"method": method, "starts": 1}) for method in ("stress", "sammon", "interval")),
    ],
)
def test_what_rounding_loses_is_an_error(value, options):
    with pytest.raises(mdscli.DataError, match=r"between '1' and .* times the usual"):
        mdscli.embed(with_cell(value), **options)


@pytest.mark.parametrize("rows", [100, 500])
def test_one_wild_cell_of_a_matrix_is_named(rows):
    square = squareform(pdist(with_cell(0, rows)))
    square[3, 7] = square[7, 3] = 1e9
    with pytest.raises(mdscli.DataError, match=r"between '[48]' and '[48]'"):
        mdscli.embed(square)


def test_two_groups_too_far_apart_for_their_distances():
    values = with_cell(0)
    values[::2, 0] += 1e9
    with pytest.raises(mdscli.DataError, match="lost in rounding"):
        mdscli.embed(squareform(pdist(values)))


@pytest.mark.parametrize("columns", [2, 3])
def test_rows_that_are_merely_close_are_no_error(columns):
    """Under correlation, two features give two points but for rounding, and three give a circle."""
    values = np.random.default_rng(0).gamma(2, 1, (100, columns))
    values[:, 0] += 7 * (columns - 2)
    assert "all zero" in mdscli.embed(values, 3, metric="correlation").warnings[-1]
