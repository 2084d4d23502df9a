"""Saved maps, new rows and landmarks."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist, squareform
from support import ROOT, blobs, read, save, save_matrix, stress, write, xy

import mdscli
from mdscli.options.measuring import METRIC, TRANSFORM, UNIFRACS

RELEASED = sorted((ROOT / "tests" / "maps").glob("*.map"))
VALUES = np.abs(blobs(40, 5)) + 0.1
VALUES[::3, 2] = VALUES[::4, 3] = 0
OPTIONS = [
    *(f"--metric {metric}" for metric in METRIC.choices if metric not in ("haversine", *UNIFRACS)),
    *(f"--transform {name}" + " --pseudocount 1" * (name == "clr") for name in TRANSFORM.choices),
    "--metric minkowski --minkowski-p 3 --transform sqrt --transform zscore",
    "--metric bray --correction lingoes",
    "--metric bray --correction cailliez",
    "--method stress --starts 2",
    "--method nonmetric --starts 2 --metric bray",
    "--method nonmetric --starts 2 --metric mahalanobis",
    "-k 9",
    *(f"--landmarks 25 --method {method} --metric canberra" for method in ("classical", "stress", "nonmetric")),
    "--landmarks 25",
]


@pytest.mark.parametrize("options", OPTIONS)
def test_fitted_rows_return_to_their_places_alone_or_together(cli, options):
    fitted = xy(cli.table(f"embed {save('t.csv', VALUES, label=list('ab') * 20)} {options} --save m.map"))
    assert xy(cli.table("project m.map t.csv")) == pytest.approx(fitted, abs=1e-6)
    pd.read_csv("t.csv", dtype=str).iloc[[7], ::-1].rename(columns={"x0": "X0"}).assign(extra=3.5).to_csv(
        "one.csv", index=False
    )
    out = cli.table("project m.map one.csv")
    assert xy(out) == pytest.approx(fitted[[7]], abs=1e-6) and list(out)[-2:] == ["label", "extra"]


@pytest.mark.parametrize("method", ("classical", "stress", "nonmetric"))
@pytest.mark.parametrize("as_matrix", [False, True])
def test_new_rows_land_where_they_belong(method, as_matrix):
    points = np.random.default_rng(0).uniform(size=(110, 2))
    old, new = (
        (cdist(points[:80], points[:80]), cdist(points[80:], points[:80])) if as_matrix else (points[:80], points[80:])
    )
    result = mdscli.embed(old, method=method)
    assert procrustes(points, np.vstack([xy(result.coordinates), xy(result.project(new))]))[2] < 1e-5


def test_each_new_row_has_its_own_least_stress():
    old, new = np.split(blobs(70, 6), [60])
    result = mdscli.embed(old, method="stress", starts=1)
    fixed = xy(result.coordinates)
    for point, wanted in zip(xy(result.project(new)), cdist(new, old), strict=True):
        best = minimize(lambda at, wanted=wanted: ((cdist([at], fixed)[0] - wanted) ** 2).sum(), point)
        assert point == pytest.approx(best.x, abs=1e-3)


def test_gower_and_means_come_from_the_map(cli):
    frame = pd.DataFrame(
        {"id": list("pqrst"), "size": [1.5, 2, None, 7, 4], "hue": ["red", "blue", "red", "7", "green"]}
    )
    frame.to_csv("t.csv", index=False)
    for options in ("--metric gower --no-label", "--missing mean"):
        fitted = xy(cli.table(f"embed t.csv {options} --save m.map"))
        for row in (0, 3) if "gower" in options else (0, 2):
            frame.iloc[[row]].to_csv("one.csv", index=False)
            assert xy(cli.table("project m.map one.csv")) == pytest.approx(fitted[[row]])


def test_a_map_of_similarities_takes_similarities(cli):
    square = 30 - squareform(pdist(VALUES))
    fitted = cli.table(f"embed {save_matrix('m.csv', square)} --similarity linear --landmarks 20 --save m.map")
    pd.read_csv("m.csv", index_col=0).iloc[:3, ::-1].to_csv("new.csv")
    out = cli.table("project m.map new.csv --plot f.svg")
    assert list(out) == list(fitted) and xy(out) == pytest.approx(xy(fitted)[:3]) and "s2" in Path("f.svg").read_text()


def test_headerless_rows_keep_the_maps_id_and_label(cli):
    frame = pd.DataFrame(VALUES).assign(label=np.arange(40) % 2)
    frame.insert(0, "serial", np.arange(40) * 77 + 1000)
    frame.to_csv("t.csv", header=False, index=False)
    frame[:3].to_csv("few.csv", header=False, index=False)
    fitted, out = cli.table("embed t.csv --id 1 --save m.map"), cli.table("project m.map few.csv")
    assert out[["id", "label"]].equals(fitted[["id", "label"]][:3]) and xy(out) == pytest.approx(xy(fitted)[:3])


def test_bad_rows_are_named(cli):
    cli(f"embed {save('t.csv', VALUES[:, :2])} --metric bray --save m.map")
    cli.refuses("project m.map " + write("new.csv", "x0,y\n1,2\n"), "x1")
    cli.refuses("project m.map " + write("new.csv", "1,2\n3,4\n"), "x0, x1")
    cli.refuses("project m.map " + write("new.csv", "x0,x1\n1,two\n"), "line 2", "'two'")
    cli.refuses("project m.map " + write("new.csv", "id,x0,x1\nZed,0,0\n"), "'Zed'", "all zero")
    out = cli.table("project m.map " + write("new.csv", "id,x0,x1\na,1,\nb,,2\nc,1,2\n"))
    assert np.isnan(xy(out)[:, 0]).tolist() == [True, True, False]


def test_bad_maps_are_refused(cli):
    cli("embed $IRIS --save m.map")
    arrays = dict(np.load("m.map", allow_pickle=False))
    Path("cut.npz").write_bytes(Path("m.map").read_bytes()[:-100])
    np.savez("foreign.npz", x=np.ones(3))
    np.savez("pickled.npz", **arrays | {"points": np.array([{}])})
    np.savez("misshapen.npz", **arrays | {"turn": np.ones((5, 2))})
    np.savez("newer.npz", **arrays | {"version": 99})
    for name in ("cut.npz", "foreign.npz", "pickled.npz", "misshapen.npz", "$IRIS"):
        cli.refuses(f"project {name} $IRIS", "not a map")
    cli.refuses("project newer.npz $IRIS", "99", "Upgrade")


def without_each_array(path):
    arrays = dict(np.load(path))
    for name in arrays:
        np.savez("cut.npz", **{key: array for key, array in arrays.items() if key != name})
        yield "cut.npz"


@pytest.mark.parametrize("options", ["--metric bray --correction cailliez", "--method nmds --transform zscore"])
def test_a_map_that_lacks_any_array_is_refused(cli, options):
    cli(f"embed {save('t.csv', VALUES)} {options} --save m.map")
    for cut in without_each_array("m.map"):
        cli.refuses(f"project {cut} t.csv", "not a map")


@pytest.mark.parametrize("saved", RELEASED, ids=lambda path: path.stem)
def test_a_released_map_that_lacks_any_array_is_refused(cli, saved):
    for cut in without_each_array(saved):
        cli.refuses(f"project {cut} '{saved.with_suffix('.new.csv')}'", "not a map")


@pytest.mark.parametrize(
    "change",
    [{"steps": ["spin"]}, {"metric": "nearest"}, {"rule": "guess"}, {"ids": [1]}, {"features": 5}, {"report": 0}],
)
def test_a_header_that_makes_no_sense_is_refused(cli, change):
    cli("embed $IRIS --metric manhattan --transform zscore --save m.map")
    arrays = dict(np.load("m.map"))
    header = json.dumps(json.loads(arrays["header"].tobytes()) | change)
    np.savez("odd.npz", **arrays | {"header": np.frombuffer(header.encode(), np.uint8)})
    cli.refuses("project odd.npz $IRIS", "not a map")


@pytest.mark.parametrize("saved", RELEASED, ids=lambda path: path.stem)
def test_released_maps_still_open(cli, saved):
    """These files must never be regenerated: they stand for the maps that users have kept."""
    out = cli.table(f"project '{saved}' '{saved.with_suffix('.new.csv')}' --plot f.svg")
    assert xy(out) == pytest.approx(xy(read(saved.with_suffix(".placed.csv").read_text())), abs=1e-5)
    assert "fitted" in Path("f.svg").read_text()


def test_landmarks_come_close_to_the_exact_map(cli):
    save("t.csv", blobs(5000, 20))
    (exact, whole), (near, fit) = (cli.embed(f"t.csv --metric manhattan {more}") for more in ("", "--landmarks 1000"))
    assert "approximate" in cli.err and (fit["landmarks"], fit["approximate"], fit["n"]) == (1000, True, 5000)
    assert procrustes(xy(exact), xy(near))[2] < 1e-4 and "landmarks" not in whole
    assert fit["explained"] == pytest.approx(whole["explained"], rel=0.02)


@pytest.mark.parametrize("method, ties", [("stress", None), ("nonmetric", "primary")])
def test_iterative_landmarks_report_everyones_stress(method, ties):
    values = blobs(600, 4)
    exact, near = (mdscli.embed(values, method=method, starts=1, landmarks=count) for count in (None, 150))
    assert near.report["stress"] == pytest.approx(stress(xy(near.coordinates), pdist(values), ties))
    assert near.report["stress"] < 1.1 * exact.report["stress"]


def test_a_map_that_lacks_a_value_of_its_header_is_refused(cli):
    options = "--metric minkowski --minkowski-p 3 --correction cailliez"
    cli(f"embed $IRIS {options} --save m.map")
    arrays = dict(np.load("m.map"))
    header = json.loads(arrays["header"].tobytes())
    changed = [{key: value for key, value in header.items() if key != lost} for lost in ("power", "seed", "depth")]
    changed += [header | change for change in ({"rule_values": {"correction": "cailliez"}}, {"roles": None})]
    for each in changed:
        np.savez("odd.npz", **arrays | {"header": np.frombuffer(json.dumps(each).encode(), np.uint8)})
        cli.refuses("project odd.npz $IRIS", "not a map")
