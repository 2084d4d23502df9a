import math

import numpy as np
import pytest
from scipy.sparse import csr_array, save_npz
from scipy.spatial.distance import pdist, squareform
from support import save, write

import mdscli
from mdscli.distances import kernels, sums
from mdscli.distances.blocks import ALL
from mdscli.distances.measured import between
from mdscli.distances.metrics import METRICS

SCIPYS = [
    *("euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "correlation", "mahalanobis"),
    *("braycurtis", "canberra", "jaccard", "hamming", "jensenshannon"),
]
TRUE_METRICS = [metric for metric in [*SCIPYS, "gower"] if metric not in ("cosine", "correlation", "braycurtis")]
BOUNDS = {"braycurtis": 1, "jaccard": 1, "cosine": 1, "jensenshannon": math.sqrt(math.log(2))}


def counts(seed, rows=40, columns=7):
    """With zeros, and two equal rows."""
    rng = np.random.default_rng(seed)
    values = rng.poisson(1.2, (rows, columns)) * rng.uniform(1, 2, columns)
    values[:, 0] += 0.25
    values[1] = values[0]
    return values


def species(rows=300, columns=1100, seed=0):
    """A few common ones and many rare, with two equal rows."""
    rng = np.random.default_rng(seed)
    values = rng.lognormal(size=(rows, columns)) * (
        rng.random((rows, columns)) < 0.5 / np.arange(1, columns + 1) ** 0.7
    )
    values[np.arange(rows), rng.integers(columns, size=rows)] += 0.3
    values[1] = values[0]
    return values


def measured(values, **options):
    return mdscli.distance(values, from_="table", **options).to_numpy()


def by_scipy(values, metric, **options):
    name = metric.replace("manhattan", "cityblock")
    return squareform(np.nan_to_num(pdist(values != 0 if metric == "jaccard" else values, name, **options)))


@pytest.fixture(params=["numpy", "numba", "mostly zeros", "sparse"])
def route(request, monkeypatch):
    """Gives the table in the form that takes each kernel."""
    monkeypatch.setattr(kernels, "is_warm", lambda: False)
    monkeypatch.setattr(kernels, "WORTH_COMPILING", np.inf if request.param == "numpy" else 0)
    monkeypatch.setattr(sums, "_PAIRS_A_ROW", 0 if request.param == "mostly zeros" else np.inf)
    monkeypatch.setattr(sums, "SMALL_TABLE", 0)
    return csr_array if request.param == "sparse" else np.asarray


@pytest.mark.parametrize("metric", SCIPYS)
@pytest.mark.parametrize("columns", [3, 22])
def test_metrics_are_scipys_on_both_dense_kernels(metric, columns, monkeypatch):
    values = counts(columns, 300, columns)
    ours, theirs = ({"minkowski_p": 3}, {"p": 3}) if metric == "minkowski" else ({}, {})
    monkeypatch.setattr(kernels, "is_warm", lambda: False)
    got = measured(values, metric=metric, **ours)
    assert np.abs(got - by_scipy(values, metric, **theirs)).max() < (1e-7 if metric == "jensenshannon" else 1e-11)
    monkeypatch.setattr(kernels, "WORTH_COMPILING", 0)
    assert np.abs(measured(values, metric=metric, **ours) - got).max() <= (1e-12 if metric == "jensenshannon" else 0)


@pytest.mark.parametrize("metric", [metric for metric in SCIPYS if metric != "mahalanobis"])
def test_mostly_zeros_are_scipys_on_every_route(metric, route):
    values = species(70)
    if metric not in ("braycurtis", "jensenshannon"):
        values[2:, ::3] *= -1
    ours, theirs = ({"minkowski_p": 3}, {"p": 3}) if metric == "minkowski" else ({}, {})
    got = measured(route(values), metric=metric, **ours)
    np.testing.assert_allclose(got[2:], by_scipy(values, metric, **theirs)[2:], rtol=1e-12)
    assert got[0, 1] == 0
    assert not got.diagonal().any()
    assert (got == got.T).all()


@pytest.mark.parametrize("metric", BOUNDS)
def test_rows_that_share_nothing_are_exactly_at_the_bound(metric, route):
    values = species(120, 300)
    got, shares_nothing = measured(route(values), metric=metric), (values @ values.T) == 0
    assert shares_nothing.sum() > 1000
    assert ((got == BOUNDS[metric]) == shares_nothing).all()
    assert got.max() == BOUNDS[metric]


@pytest.mark.parametrize("metric", ["cosine", "correlation"])
def test_opposite_rows_are_exactly_two_apart(metric):
    values = np.random.default_rng(0).normal(size=(50, 30))
    assert (measured(np.vstack([values, -3 * values]), metric=metric).diagonal(50) == 2).all()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "braycurtis", "canberra"])
def test_nearly_equal_rows_keep_their_digits(metric, route):
    values = species(40)
    values[:2, -1] = 1e9
    values[1, values[0].nonzero()[0][-2]] *= 1 + 1e-9
    assert measured(route(values), metric=metric)[0, 1] == pytest.approx(
        by_scipy(values, metric)[0, 1], rel=1e-12, abs=0
    )


def test_jensen_shannon_keeps_its_digits_near_zero(route):
    gap = 2.0**-30
    values = np.array([[0.5 + gap, 0.5 - gap], [0.5 - gap, 0.5 + gap], [0.25, 0.75]])
    assert measured(route(values), metric="jensenshannon")[0, 1] == pytest.approx(math.sqrt(2) * gap, rel=1e-6)


@pytest.mark.parametrize("metric", ["bray", "jensenshannon", "cosine", "canberra"])
def test_a_written_matrix_is_exactly_symmetric_whatever_the_strips(metric, route, cli):
    values = route(species(300, 120))
    name = "t.npy" if isinstance(values, np.ndarray) else "t.npz"
    (np.save if name == "t.npy" else save_npz)(name, values)
    cli(f"distance {name} --metric {metric} --memory 1M -o d.npy")
    square = np.load("d.npy")
    assert (square == square.T).all()


@pytest.mark.parametrize("used_before", [False, True])
def test_a_subset_has_the_same_distances(route, used_before):
    values, rows, columns = species(90, 200), np.array([70, 3, 3, 41]), np.arange(0, 90, 4)
    table = route(values)
    distances, wanted = between(table, table, METRICS["braycurtis"]), by_scipy(values, "braycurtis")
    if used_before:
        distances.block(ALL, ALL)
    for down, across in ((rows, columns), (rows, ALL), (ALL, columns), (columns, columns)):
        assert distances.subset(down, across).block(ALL, ALL) == pytest.approx(wanted[down][:, across])


def test_symmetry_does_not_depend_on_the_layout_in_memory(cli):
    square = cli.square(f"{save('t.csv', counts(0, 257, 30))} --metric bray --exclude 3 --no-label")
    assert (square == square.T).all()


@pytest.mark.parametrize("metric", TRUE_METRICS)
@pytest.mark.parametrize("seed", range(3))
def test_true_metrics_obey_the_axioms(metric, seed):
    square = measured(counts(seed), metric=metric)
    assert not square.diagonal().any()
    assert square[0, 1] == 0
    assert (square == square.T).all()
    assert (square[:, None] <= square[:, :, None] + square[None] + 1e-9).all()


@pytest.mark.parametrize("power", [0.05, 0.5, 1, 1.5, 2, 2.7, 4, 7.5, 8, 40])
def test_minkowski_at_any_power(power):
    values = counts(1)
    np.testing.assert_allclose(
        measured(values, metric="minkowski", minkowski_p=power), by_scipy(values, "minkowski", p=power), rtol=1e-12
    )


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_a_high_power_does_not_merge_close_rows(form):
    values = np.array([[0, 0, 0], [1e-5, 1e-5, 0], [1, 0.5, 2], [0, 0, 0]])
    got = measured(form(values), metric="minkowski", minkowski_p=100)
    assert got[0, 1] == pytest.approx(1e-5 * 2**0.01)
    assert got[0, 3] == 0


def test_limits_of_the_arithmetic(cli):
    values = counts(5) + 1
    cli.refuses(f"embed {save('t.csv', values * 1e200)}", "1e60")
    cli.refuses(f"embed {save('t.csv', values * 1e-200)}", "1e-60")
    cli.refuses(f"embed {save('t.csv', values * 1e-200, same=0.5)}", "1e-60")
    cli.refuses(f"embed {save('t.csv', values * 1e5)} --metric minkowski --minkowski-p 99", "chebyshev")
    cli.refuses(f"embed {save('t.csv', values)} --metric minkowski --minkowski-p 0.001", "--minkowski-p", "hamming")
    cli.refuses(f"embed {save('t.csv', values, twice=2 * values[:, 0])} --metric mahalanobis", "--exclude")


def test_new_rows_cannot_overflow_a_high_power(cli):
    cli(f"embed {save('t.csv', counts(5))} --metric minkowski --minkowski-p 99 --save m.map")
    cli.refuses(f"project m.map {save('new.csv', counts(5) * 1e5)}", "--minkowski-p")


@pytest.mark.parametrize(
    "row, options, words",
    [
        ("1,-2", "--metric bray", ["'b'", "negative"]),
        ("1,-2", "--metric jensenshannon", ["'b'", "negative"]),
        ("1,-2", "--transform wisconsin", ["'b'", "negative"]),
        ("3,3", "--metric correlation", ["the same"]),
        ("0,2", "--transform clr", ["'a'", "--pseudocount"]),
        ("-1,2", "--transform log1p", ["'a'"]),
        ("-1,2", "--transform sqrt", ["negative"]),
    ],
)
def test_undefined_rows_are_named(cli, row, options, words):
    write("t.csv", f"id,a,b\np,1.5,2\ngone,,\nZed,{row}\nr,3,1\n")
    cli.refuses(f"embed t.csv {options}", "line 4", "'Zed'", options.split()[0], *words)
