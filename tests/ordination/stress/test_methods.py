"""Interval and Sammon fits, pair weights, rounded ties, and the fits that are refused or warned of."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize, nnls
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform
from support import blobs, iris, save_matrix, write, xy

import mdscli

METHODS = ["stress", "nonmetric", "interval", "sammon"]


def save_pairs(name, distances, weights):
    first, second = np.triu_indices(len(squareform(distances, checks=False)), 1)
    names = {"a": [f"s{row:02}" for row in first], "b": [f"s{row:02}" for row in second]}
    pd.DataFrame(names | {"d": distances, "w": weights}).dropna().to_csv(name, index=False)
    return f"{name} --pairs a,b,d,w"


def sammon_stress(points, given):
    apart = given > 0
    return (np.square(pdist(points) - given)[apart] / given[apart]).sum() / given.sum()


def test_interval_removes_an_added_constant():
    points = blobs(25, 2)
    result = mdscli.embed(squareform(2 * pdist(points) + 40), method="interval")
    assert procrustes(points, xy(result.coordinates))[2] < 1e-8


def test_interval_stress_is_against_the_best_line():
    given = pdist(blobs(40, 6), "cityblock") + 10
    result = mdscli.embed(squareform(given), method="interval", starts=2)
    lengths = pdist(xy(result.coordinates))
    misfit = nnls(np.column_stack([np.ones(len(given)), given - given.min()]), lengths)[1]
    assert result.report["stress"] == pytest.approx(misfit / np.linalg.norm(lengths))


def test_sammon_stress_is_sammons_and_at_a_minimum():
    given = pdist(blobs(15, 5))
    result = mdscli.embed(squareform(given), method="sammon")
    points = xy(result.coordinates)
    assert result.report["sammon_stress"] == pytest.approx(sammon_stress(points, given))
    polished = minimize(lambda flat: sammon_stress(flat.reshape(-1, 2), given), points.ravel())
    assert result.report["sammon_stress"] < polished.fun + 1e-9


@pytest.mark.parametrize("gap", [0, 1e-13, 1e-7])
def test_sammon_takes_duplicates_and_near_duplicates(gap):
    values = np.vstack([iris(), iris()[:10] + gap])
    result = mdscli.embed(values, method="sammon", starts=1)
    assert result.report["converged"]
    assert result.report["sammon_stress"] < 0.0045
    assert xy(result.coordinates)[150:] == pytest.approx(xy(result.coordinates)[:10], abs=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_a_pair_with_hardly_any_weight_hardly_counts(cli, method):
    points = blobs(25, 2)
    spoilt = np.arange(300) % 7 == 0
    source = save_pairs("p.csv", pdist(points) + 30 * spoilt, np.where(spoilt, 1e-9, 1))
    assert procrustes(points, xy(cli.table(f"embed {source} --method {method}")))[2] < 1e-3


@pytest.mark.parametrize("method", METHODS)
def test_a_weight_of_zero_is_a_missing_pair_and_the_unit_of_weights_is_no_matter(cli, method):
    given, kept = pdist(blobs(14, 5)), np.arange(91) % 5 > 0
    weighted = cli.embed(f"{save_pairs('p.csv', given, 7.0 * kept)} --method {method}")[1]
    holed = squareform(np.where(kept, given, np.nan), checks=False)
    assert weighted["stress"] == pytest.approx(mdscli.embed(holed, method=method).report["stress"], abs=1e-6)


def test_weighted_point_stress_by_its_definition(cli):
    given, weights = pdist(blobs(14, 5)), np.random.default_rng(0).gamma(1, size=91)
    out = cli.table(f"embed {save_pairs('p.csv', given, weights)} --method stress --point-stress")
    lengths = pdist(xy(out))
    lengths *= (weights * lengths) @ given / ((weights * lengths) @ lengths)
    misfit = squareform(weights * (lengths - given) ** 2)
    assert out.stress.astype(float).to_numpy() == pytest.approx(misfit.sum(axis=1) / misfit.sum())


@pytest.mark.parametrize("noise", [4e-16, 6e-8])
def test_rounding_in_a_file_breaks_no_tie(cli, noise):
    given = np.minimum(pdist(blobs(40, 4)) / 9, 1)
    rounded = given + (given == 1) * noise * np.random.default_rng(0).integers(-2, 2, len(given))
    clean, broken = (
        cli.embed(f"{save_matrix('m.csv', squareform(each))} --method nmds --starts 2")[1] for each in (given, rounded)
    )
    assert broken["stress"] == pytest.approx(clean["stress"], abs=1e-6)


def test_zero_stress_from_few_rows_is_warned_of():
    (warning,) = mdscli.embed(blobs(5, 4), method="nonmetric").warnings
    assert "5 rows are too few" in warning


def test_copies_of_a_few_rows_are_still_few():
    assert "4 distinct rows" in mdscli.embed(np.tile(blobs(4, 5), (9, 1)), method="nonmetric").warnings[0]


@pytest.mark.parametrize("method", METHODS)
def test_duplicates_add_no_stress_to_a_perfect_fit(method):
    values = np.repeat([[0, 0.5, 0], [1, 1, 2]], [200, 1], axis=0)
    assert mdscli.embed(values, method=method).report["stress"] < 1e-9


def test_zero_stress_from_few_pairs_is_warned_of(cli):
    cli("embed --method stress " + write("p.csv", "a,b,distance\nA,B,1\nB,C,2\nC,D,1\nD,E,2\nE,A,2\n"))
    assert "5 known pairs are too few" in cli.err


def test_equal_distances_have_no_order_to_keep():
    assert "all equal" in mdscli.embed(1 - np.eye(20), method="nonmetric").warnings[0]


def test_a_collapse_names_the_row_that_causes_it():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 6)), [f"site{row}" for row in range(30)])
    frame.loc["site17"] += 30
    warning = mdscli.embed(frame, method="nonmetric").warnings[0]
    assert "degenerate" in warning
    assert warning.count("site") == warning.count("site17") == 1


def test_a_collapse_into_groups_names_a_row_of_each():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 8)), [f"site{row}" for row in range(30)])
    frame.iloc[15:] += 50
    warning = mdscli.embed(frame, method="nonmetric").warnings[0]
    assert "2 groups" in warning
    assert "site15" in warning


def test_a_row_with_fewer_distances_than_axes_is_named(cli):
    write("p.csv", "a,b,distance\nA,B,3\nB,C,4\nA,C,5\nC,Lone,2\n")
    cli.refuses("embed p.csv --method stress", "'Lone'", "1 distance")
    assert len(cli.table("embed p.csv --method stress -k 1")) == 4
