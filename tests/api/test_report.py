"""The report, the summary's words, and --align."""

import numpy as np
import pandas as pd
import pytest
from support import blobs, save, write, xy

import mdscli
from mdscli.io.reports import read_report, report_dict, report_from
from mdscli.model.report import Estimate


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--metric manhattan --correction lingoes --transform sqrt",
        "--metric manhattan --landmarks 40",
        "--method sammon --starts 1",
        "--method nonmetric --starts 1 --ties secondary",
        "--method isomap --neighbors 30",
        "--biplot 2 --species 2",
    ],
)
def test_a_report_reads_back_as_it_was_written(cli, options):
    _, written = cli.embed(f"$IRIS {options}")
    again = report_dict(report_from(written))
    assert again.pop("explained_positive", None) == pytest.approx(written.pop("explained_positive", None))
    assert again == written
    assert written["version"] == mdscli.__version__


def test_the_first_releases_report_is_read():
    released = """{
        "n": 3, "k": 1, "method": "classical", "metric": "manhattan", "transform": [], "features": ["a"],
        "label": null, "dropped": 0, "seed": 0, "aligned": false, "stress": 0.1, "stress_sampled": false,
        "eigenvalues": [2.0], "trace": 4.0, "explained": [0.5], "smallest_eigenvalue": 0.0,
        "correction_constant": 0.0, "correction": null
    }"""
    report = read_report(write("r.json", released), np.array([[-1.0], [0], [1]]))
    assert (report.method, report.metric, report.axis_shares) == ("classical", "manhattan", [0.5])
    with pytest.raises(mdscli.DataError, match="another map"):
        read_report("r.json", np.array([[-2.0], [0], [2]]))


@pytest.mark.parametrize("text", ["", "[]", '{"n": 3}', '{"n": 3, "k": 1, "method": "stress", "stress": "low"}'])
def test_other_files_are_not_reports(text):
    with pytest.raises(mdscli.DataError, match="not a report"):
        read_report(write("r.json", text), np.zeros((3, 1)))


@pytest.mark.parametrize(
    "error, text", [(None, "0.1234"), (1e-7, "0.1234"), (3e-4, "0.123"), (2e-3, "0.12"), (1, "0.1")]
)
def test_an_estimate_shows_the_digits_that_it_deserves(error, text):
    assert Estimate(0.12344, error is not None, error).text() == text


def test_the_summary(cli):
    cli("embed $IRIS")
    assert "92.5% + 5.3% explained; stress 0.04" in cli.err
    assert "trustworthiness 0.98" in cli.err
    cli("embed $IRIS --metric manhattan")
    assert "inflated by negative eigenvalues" in cli.err
    cli("embed $IRIS --metric manhattan --correction cailliez")
    assert "inflated" not in cli.err


@pytest.mark.parametrize("names", [["MDS1", "MDS2", "MDS3"], ["PC1", "PC2", "PC3"], ["NMDS1", "NMDS2", "NMDS3"]])
def test_a_map_is_aligned_to_any_tools_coordinates(cli, names):
    frame, plain = cli.embed(save("t.csv", blobs(30, 4), id=[f"s{row}" for row in range(30)]))
    turned = xy(frame) @ [[0.6, 0.8], [0.8, -0.6]] + 100
    pd.DataFrame(np.column_stack([turned, turned[:, 0]]), frame.id, names)[:4:-1].to_csv("other.csv")
    frame, written = cli.embed("t.csv --align other.csv --save m.map")
    assert xy(frame) == pytest.approx(turned)
    assert xy(cli.table("project m.map t.csv")) == pytest.approx(turned)
    report = read_report("fit.json", turned)
    assert (report.axis_shares, report.total_share) == ([], pytest.approx(sum(plain["explained"])))
    assert written["eigenvalues"] == plain["eigenvalues"]


def test_what_cannot_be_aligned_to_is_refused(cli):
    cli("embed $IRIS -o two.csv")
    cli.refuses("embed $IRIS -k 3 --align two.csv", "3 axes", "two.csv")
    cli.refuses("embed $IRIS -k 0.99 --align two.csv", "3 axes", "two.csv")
    cli.refuses("embed $IRIS --align $IRIS", "coordinates")
    cli.refuses("embed $IRIS --align " + write("few.csv", "id,MDS1,MDS2\n1,0.5,1\nx,2,3\ny,1,1\n"), "3 ids in common")


@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize("method", ["classical", "stress"])
def test_places_have_north_up_and_east_right(k, method):
    rng = np.random.default_rng(k)
    places = pd.DataFrame({"lat": rng.uniform(-40, -10, 30), "lon": rng.uniform(20, 30, 30)})
    points = xy(mdscli.embed(places, k, metric="haversine", method=method).coordinates)
    for axis, name in zip(points.T, ["lat"] if k == 1 else ["lon", "lat"], strict=False):
        assert np.corrcoef(axis, places[name])[0, 1] > 0.98
