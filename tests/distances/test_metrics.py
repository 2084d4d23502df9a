from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import gmean, zscore
from support import save, write

import mdscli
from mdscli.distances import kernels
from mdscli.options.measuring import METRIC

TRUE_METRICS = [metric for metric in METRIC.choices if metric not in ("cosine", "correlation", "braycurtis")]


def counts(seed, rows=40, columns=7):
    """With zeros, and two equal rows."""
    rng = np.random.default_rng(seed)
    values = rng.poisson(1.2, (rows, columns)) * rng.uniform(1, 2, columns)
    values[:, 0] += 0.25
    values[1] = values[0]
    return values


def measured(values, **options):
    return mdscli.distance(values, from_="table", **options).to_numpy()


@pytest.mark.parametrize("metric", [metric for metric in METRIC.choices if metric != "gower"])
@pytest.mark.parametrize("columns", [3, 22])
def test_metrics_are_scipys_on_both_kernels(metric, columns, monkeypatch):
    values = counts(columns, 300, columns)
    ours, theirs = ({"minkowski_p": 3}, {"p": 3}) if metric == "minkowski" else ({}, {})
    wanted = pdist(values > 0 if metric == "jaccard" else values, metric.replace("manhattan", "cityblock"), **theirs)
    monkeypatch.setattr(kernels, "_loaded", {})
    got = measured(values, metric=metric, **ours)
    assert np.abs(got - squareform(np.nan_to_num(wanted))).max() < (1e-7 if metric == "jensenshannon" else 1e-11)
    monkeypatch.setattr(kernels, "_WORTH_COMPILING", 0)
    assert (measured(values, metric=metric, **ours) == got).all()


def test_a_written_matrix_is_exactly_symmetric_whatever_the_strips(cli):
    square = cli.square(f"{save('t.csv', counts(0, 257, 30))} --metric bray --exclude 3 --no-label")
    assert (square == square.T).all()


def test_jensen_shannon_of_mostly_zeros():
    values = counts(0, 300, 200) * (np.random.default_rng(0).random((300, 200)) < 0.1)
    values[:, 0] = 1
    values[1] = values[0]
    square = measured(values, metric="jensenshannon")
    assert squareform(square) == pytest.approx(pdist(values, "jensenshannon"), abs=1e-7) and square[0, 1] == 0


@pytest.mark.parametrize("metric", TRUE_METRICS)
@pytest.mark.parametrize("seed", range(3))
def test_true_metrics_obey_the_axioms(cli, metric, seed):
    square = cli.square(f"{save('t.csv', counts(seed))} --metric {metric} --no-label")
    assert not square.diagonal().any() and square[0, 1] == 0 and (square == square.T).all()
    assert (square[:, None] <= square[:, :, None] + square[None] + 1e-9).all()


@pytest.mark.parametrize("compiled", [False, True])
def test_gower_by_its_definition(compiled, monkeypatch):
    monkeypatch.setattr(kernels, "_loaded", {})
    monkeypatch.setattr(kernels, "_WORTH_COMPILING", 0 if compiled else np.inf)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "size": rng.normal(size=25),
            "same": 4.0,
            "hue": rng.choice(list("rgb"), 25),
            "wings": rng.choice(["TRUE", "FALSE"], 25),
        }
    )
    frame = frame.mask((rng.random(frame.shape) < 0.2) & (frame.columns != "same"))

    def gower(a, b):
        parts = [0, abs(a["size"] - b["size"]) / (frame["size"].max() - frame["size"].min())]
        parts += [a.hue != b.hue] if pd.notna([a.hue, b.hue]).all() else []
        parts += [a.wings != b.wings] if pd.notna([a.wings, b.wings]).all() and "TRUE" in (a.wings, b.wings) else []
        return np.nanmean(parts)

    wanted = [gower(a, b) for (_, a), (_, b) in combinations(frame.iterrows(), 2)]
    assert squareform(measured(frame, metric="gower", no_label=True)) == pytest.approx(wanted)


X = counts(5) + 1
SHARES = X / X.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    "transform, wanted",
    [
        ("zscore", zscore(X)),
        ("minmax", (X - X.min(axis=0)) / np.ptp(X, axis=0)),
        ("log1p", np.log(1 + X)),
        ("sqrt", X**0.5),
        ("unit", X / np.linalg.norm(X, axis=1, keepdims=True)),
        ("relative", SHARES),
        ("hellinger", SHARES**0.5),
        ("clr", np.log(X / gmean(X, axis=1, keepdims=True))),
        (["log1p", "zscore"], zscore(np.log1p(X))),
    ],
)
def test_transforms(transform, wanted):
    assert squareform(measured(X, transform=transform)) == pytest.approx(pdist(wanted))


def test_pseudocount_and_constant_columns():
    assert measured(X - 1, transform="clr", pseudocount=1) == pytest.approx(measured(X, transform="clr"))
    with_constant = np.column_stack([X, np.full(len(X), 0.1)])
    for transform in ("zscore", "minmax"):
        assert measured(with_constant, transform=transform) == pytest.approx(measured(X, transform=transform))


@pytest.mark.parametrize(
    "row, options, words",
    [
        ("0,0", "--metric cosine", ["all zero"]),
        ("0,0", "--metric bray", ["all zero"]),
        ("1,-2", "--metric bray", ["'b'", "negative"]),
        ("1,-2", "--metric jensenshannon", ["'b'", "negative"]),
        ("3,3", "--metric correlation", ["the same"]),
        ("0,2", "--transform clr", ["'a'", "--pseudocount"]),
        ("-1,2", "--transform log1p", ["'a'"]),
        ("-1,2", "--transform sqrt", ["negative"]),
    ],
)
def test_undefined_rows_are_named(cli, row, options, words):
    write("t.csv", f"id,a,b\np,1.5,2\ngone,,\nZed,{row}\nr,3,1\n")
    cli.refuses(f"embed t.csv {options}", "line 4", "'Zed'", options.split()[0], *words)


def test_limits_of_the_arithmetic(cli):
    cli.refuses(f"embed {save('t.csv', X * 1e200)}", "1e60")
    cli.refuses(f"embed {save('t.csv', X * 1e5)} --metric minkowski --minkowski-p 99", "chebyshev")
    cli.refuses(f"embed {save('t.csv', X, twice=2 * X[:, 0])} --metric mahalanobis", "--exclude")
