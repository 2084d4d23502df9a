"""Metrics, transforms, methods and layouts, crossed at random. Whatever the mixture, the same facts hold."""

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform
from support import centred, stress, write, xy

import mdscli
from mdscli.options.fitting import METHOD
from mdscli.options.measuring import METRIC, UNIFRACS

pytestmark = pytest.mark.filterwarnings("ignore::mdscli.MdsWarning")

ROWS = 30
GROUPS = np.resize(["a", "b", "c"], ROWS)
TREE = "((V1:1,V2:0.5):0.7,(V3:0.2,(V4:1,V5:0.3):0.4,V6:0.9):0.1);"
CASES = 3 * len(METRIC.choices)


def random_case(seed):
    """A table of counts with one duplicate row, how to measure it, and how to fit it."""
    rng = np.random.default_rng(seed)
    counts = rng.poisson(40 * rng.random((ROWS, 6))) * (rng.random((ROWS, 6)) < 0.7) + 0.0
    counts[np.arange(ROWS), rng.integers(6, size=ROWS)] += 25
    counts[3] = counts[7]

    metric = METRIC.choices[seed % len(METRIC.choices)]
    measuring = {"metric": metric}
    if metric == "haversine":
        counts = counts[:, :2] * 0.7
    elif metric != "mahalanobis" and rng.random() < 0.5:
        measuring["transform"] = rng.choice(["sqrt", "log1p", "hellinger", "wisconsin"])
    if metric in UNIFRACS:
        measuring["tree"] = write("tree.nwk", TREE)
    if metric not in ("haversine", "mahalanobis", "gower") and rng.random() < 0.3:
        measuring |= {"rarefy": 20, "draws": 2}

    method = rng.choice(METHOD.choices)
    fitting = {"method": method, "k": rng.integers(1, 4)}
    if method == "isomap" or rng.random() < 0.15:
        measuring["neighbors"] = 15
    if method not in ("classical", "isomap"):
        fitting["starts"] = 2
    elif rng.random() < 0.4:
        fitting["correction"] = rng.choice(["lingoes", "cailliez"])
    if rng.random() < 0.3:
        fitting["landmarks"] = 20
    return counts, measuring, fitting


@pytest.mark.parametrize("seed", range(CASES))
def test_any_mixture(seed):
    counts, measuring, fitting = random_case(seed)
    fitted, other = (counts, csr_array(counts))[:: 1 if seed % 2 else -1]
    counts.flags.writeable = False
    square = mdscli.distance(other, **measuring).to_numpy()
    result = mdscli.embed(fitted, **measuring, **fitting)
    points, method = xy(result.coordinates), fitting["method"]
    size = np.abs(points).max()

    if method in ("classical", "isomap") and not {"correction", "landmarks"} & set(fitting):
        eigenvalues = np.linalg.eigvalsh(centred(square**2))[::-1][: fitting["k"]]
        assert np.square(points).sum() == pytest.approx(eigenvalues.sum())
    if method not in ("interval", "sammon"):
        ties = "primary" if method == "nonmetric" else None
        distances = squareform(square / square.max()).round(10)
        assert result.report["stress"] == pytest.approx(stress(points, distances, ties), abs=1e-5)

    result.save("saved.map")
    saved = mdscli.load("saved.map")
    assert xy(saved.project(other)) == pytest.approx(points, abs=1e-5 * size)
    assert xy(saved.project(other[5:6])) == pytest.approx(points[5:6], abs=1e-5 * size)

    within = np.square(square[np.equal.outer(GROUPS, GROUPS)]).sum() / (ROWS / 3)
    tests = mdscli.permanova(fitted, labels=GROUPS, **measuring, permutations=0)
    assert tests.r2[0] == pytest.approx(1 - within / (np.square(square).sum() / ROWS))
    mantel = mdscli.compare(fitted, result, **measuring, permutations=0).statistic[0]
    assert mantel == pytest.approx(np.corrcoef(squareform(square), pdist(points))[0, 1])


def test_a_cluster_gives_the_same_maps_and_p_values():
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, protocol="tcp", **addresses) as cluster:
        for seed in range(4, CASES, 6):
            counts, measuring, fitting = random_case(seed)
            places = [{}, {"scheduler": cluster.scheduler_address}]
            here, there = (xy(mdscli.embed(counts, **measuring, **fitting, **place).coordinates) for place in places)
            assert there == pytest.approx(here, abs=1e-7 * np.abs(here).max())
            tests = (mdscli.permanova(counts, labels=GROUPS, **measuring, pairwise=True, **place) for place in places)
            pd.testing.assert_frame_equal(*tests)


@pytest.mark.parametrize("method", ["stress", "nonmetric"])
def test_threads_do_not_change_an_iterative_map(method):
    counts = np.random.default_rng(0).poisson(5, (320, 9))  # enough rows for the start to be solved in parts
    one, three = (mdscli.embed(counts, 1, metric="bray", method=method, starts=1, threads=each) for each in (1, 3))
    assert one.coordinates.equals(three.coordinates)


def test_the_report_and_the_caption_have_all_that_defines_the_distances():
    result = mdscli.embed(random_case(0)[0], metric="minkowski", minkowski_p=3, rarefy=20, draws=2)
    result.save("saved.map")
    report = mdscli.load("saved.map").report
    assert [report[key] for key in ("minkowski_p", "rarefy", "draws")] == [3, 20, 2]
    texts = " ".join(text.get_text() for text in result.plot().findobj(lambda artist: hasattr(artist, "get_text")))
    assert "Minkowski distance of order 3 after rarefying to 20" in texts.replace("\n", " ")


def test_a_share_that_the_landmarks_cannot_reach_earns_a_warning():
    noise = np.random.default_rng(0).normal(size=(200, 30))
    short, reached = (mdscli.embed(noise, share, metric="manhattan", landmarks=12) for share in (0.95, 0.1))
    assert any("short of -k 0.95" in text for text in short.warnings)
    assert sum(reached.report["explained"]) >= 0.1
    assert not any("short of" in text for text in reached.warnings)


def test_a_high_minkowski_power_makes_no_feature_seem_dominant():
    even = np.random.default_rng(0).random((30, 6))
    assert not any("holds" in text for text in mdscli.embed(even, metric="minkowski", minkowski_p=300).warnings)
    uneven = mdscli.embed(even * [100, 1, 1, 1, 1, 1], metric="minkowski", minkowski_p=30)
    assert any("'V1' holds" in text for text in uneven.warnings)


def test_an_interval_map_of_four_rows_says_that_its_zero_stress_is_free():
    result = mdscli.embed(np.random.default_rng(1).random((4, 6)), metric="manhattan", method="interval")
    assert result.report["stress"] < 1e-6
    assert "4 rows are too few" in result.warnings[0]


def test_a_value_that_a_transform_made_is_not_blamed_on_the_file(cli):
    cli.refuses("embed $IRIS --metric bray --transform zscore", "is negative after --transform zscore")


def test_jaccard_refuses_a_transform_that_leaves_no_absences(cli):
    cli.refuses("embed $IRIS --metric jaccard --transform zscore", "fills in the zeros", status=2)
