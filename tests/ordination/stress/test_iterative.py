"""Stress and non-metric MDS, point stress and alignment."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform
from support import IRIS, blobs, dense_mds, iris, save, save_matrix, stress, write, xy

import mdscli


def test_iris_reaches_the_best_stress_known(cli):
    out, fit = cli.embed("$IRIS --method stress")
    assert fit["stress"] == pytest.approx(stress(xy(out), pdist(iris())), abs=1e-9) and fit["stress"] < 0.0327326
    assert fit["converged"] and fit["starts"] == 20 and 1 <= fit["starts_at_best"] <= 20


@pytest.mark.parametrize("ties", [None, "primary", "secondary"])
@pytest.mark.parametrize("rows, digits", [(14, 0), (300, 0), (300, 9)])
def test_reported_stress_is_the_coordinates_own(ties, rows, digits):
    given = pdist(blobs(rows, 5), "cityblock").round(digits)
    options = {"method": "nonmetric", "ties": ties} if ties else {"method": "stress"}
    result = mdscli.embed(squareform(given), starts=2, **options)
    points = xy(result.coordinates)
    assert result.report["stress"] == pytest.approx(stress(points, given, ties), abs=1e-7)
    assert result.report["stress"] < stress(dense_mds(given), given, ties)
    spread = points.T @ points
    assert np.abs(points.mean(axis=0)).max() < 1e-9 and abs(spread[0, 1]) < 1e-9 * spread[0, 0] > 1e-9 * spread[1, 1]
    if rows < 20:  # an independent optimiser finds nothing to improve
        polished = minimize(lambda flat: stress(flat.reshape(-1, 2), given, ties), points.ravel())
        assert result.report["stress"] < polished.fun + 1e-6


@pytest.mark.parametrize("rows, share", [(50, 0.5), (300, 0.9)])
def test_missing_pairs_carry_no_weight(cli, rows, share):
    rng = np.random.default_rng(0)
    given = pdist(rng.uniform(0, 500, (rows, 2)))
    holed = squareform(np.where(rng.random(len(given)) < share, np.nan, given), checks=False)
    assert pdist(xy(cli.table(f"embed {save_matrix('m.csv', holed)} --method stress"))) == pytest.approx(
        given, abs=0.01
    )
    assert cli.embed("m.csv --method nonmetric --starts 1")[1]["stress"] < 1e-3


def test_zero_means_identical():
    values = blobs(20, 5)
    values[1] = values[0]
    points = xy(mdscli.embed(values, method="stress").coordinates)
    assert points[0] == pytest.approx(points[1], abs=1e-3)


def test_only_the_order_counts():
    points = np.random.default_rng(1).uniform(size=(90, 2))
    result = mdscli.embed(squareform(pdist(points) ** 3), method="nmds")
    assert procrustes(points, xy(result.coordinates))[2] < 1e-3 and not result.warnings


def test_collapse_earns_a_warning():
    values = np.random.default_rng(0).normal(size=(30, 8)) + 50 * (np.arange(30) % 2)[:, None]
    assert "degenerate" in mdscli.embed(values, method="nonmetric").warnings[0]


def test_unconnected_groups_are_refused(cli):
    write("p.csv", "a,b,distance\nA,B,1\nB,C,0\nX,Y,1\nY,Z,2\n")
    cli.refuses("embed p.csv --method stress", "2 groups", "'A'", "'X'")


def test_stopping_early_is_reported(cli):
    assert not cli.embed("$IRIS --method nmds --max-iter 2 --starts 1")[1]["converged"] and "--max-iter" in cli.err


def test_the_seed_moves_only_the_random_starts(cli):
    save("t.csv", np.random.default_rng(0).normal(size=(40, 10)))
    first, again, other = (cli(f"embed t.csv --method stress --seed {seed}") for seed in (1, 1, 2))
    assert first == again != other
    assert cli("embed t.csv --method stress --starts 1 --seed 1") == cli("embed t.csv --method stress --starts 1")


@pytest.mark.parametrize("method", ["classical", "stress"])
def test_point_stress_by_its_definition(method):
    out = mdscli.embed(values := blobs(300, 5), method=method, point_stress=True).coordinates
    fitted, given = pdist(xy(out)), pdist(values)
    misfit = squareform((fitted * (fitted @ given) / (fitted @ fitted) - given) ** 2)
    assert out.stress.to_numpy() == pytest.approx(misfit.sum(axis=1) / misfit.sum())


@pytest.mark.parametrize("options", [{}, {"landmarks": 40}])
def test_point_stress_finds_the_row_that_fits_nowhere(options):
    values = np.column_stack([np.random.default_rng(0).uniform(size=(80, 2)), np.arange(80) == 7])
    shares = mdscli.embed(values, method="nonmetric", point_stress=True, **options).coordinates.stress
    assert shares.idxmax() == 7 and shares.sum() == pytest.approx(1)


def test_align(cli):
    out = cli.table("embed $IRIS")
    moved = xy(out) @ [[0.6, 0.8], [0.8, -0.6]] + [10, -3]
    out.assign(MDS1=moved[:, 0], MDS2=moved[:, 1]).iloc[:40:-2].to_csv("ref.csv", index=False)
    assert xy(cli.table("embed $IRIS --align ref.csv --save m.map")) == pytest.approx(moved)
    assert xy(cli.table("project m.map $IRIS")) == pytest.approx(moved)
    assert xy(mdscli.embed(IRIS, align=pd.read_csv("ref.csv")).coordinates) == pytest.approx(moved)
    pd.read_csv("ref.csv").iloc[:, ::-1].to_csv("moved.csv", index=False)
    assert xy(cli.table("embed $IRIS --align moved.csv")) == pytest.approx(moved)
    cli.refuses("embed $IRIS --align ref.csv -k 3", "MDS3")
    cli.refuses("embed $IRIS --align " + write("few.csv", "id,MDS1,MDS2\n1,0,0\nx,1,1\ny,2,1\n"), "has 1")
    cli.refuses("embed $IRIS --align " + write("twice.csv", "id,MDS1,MDS2\n1,0,0\n1,1,1\n2,2,1\n"), "'1' repeats")
