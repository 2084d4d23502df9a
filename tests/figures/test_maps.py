"""What a map's scene holds: panels, outlines, paths, arrows and captions."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import Delaunay, procrustes
from scipy.spatial.distance import pdist
from support import IRIS, ROOT, blobs, dense_mds, iris, save

from mdscli.api.plotting import draw
from mdscli.figures.outlines import ellipse, hull

PLOTS = f"{ROOT}/data/counts.csv --metric bray --metadata {ROOT}/data/plots.csv"


@pytest.fixture
def scene_of(cli, monkeypatch):
    """The scene that a command would draw."""
    scenes = []
    monkeypatch.setattr(draw, "rendered", lambda scene, *_: scenes.append(scene) or b"")

    def run(arguments):
        cli(f"plot {arguments}")
        return scenes.pop()

    return run


def test_metrics_are_turned_to_match_and_keep_their_own_distances(scene_of):
    scene = scene_of("$IRIS --metric euclidean,canberra")
    first, second = scene.panels
    wanted = dense_mds(pdist(iris(), "canberra"))
    assert pdist(second.points) == pytest.approx(pdist(wanted), abs=1e-6)
    _, turned, disparity = procrustes(first.points, wanted)
    assert second.points / np.linalg.norm(second.points) == pytest.approx(turned / np.linalg.norm(turned), abs=1e-6)
    assert f"m² = {disparity:.3f}" in second.caption[0]
    share = (second.points[:, 0] ** 2).sum() / (pdist(iris(), "canberra") ** 2).sum() * 150
    assert second.axis_titles[0] == f"MDS1 ({share:.1%})"
    assert [panel.title for panel in scene.panels] == ["(a) Euclidean distance", "(b) Canberra distance"]
    assert len(scene.keys) == 1


def test_each_metric_gets_its_own_options_and_the_input_is_read_once(scene_of, cli):
    save("t.csv", blobs(20, 3), label=list("ab") * 10, soil=list("xxyz") * 5)
    both = scene_of("t.csv --metric minkowski,gower --minkowski-p 3")
    for panel, options in zip(both.panels, ["minkowski --minkowski-p 3", "gower"], strict=True):
        assert pdist(panel.points) == pytest.approx(pdist(scene_of(f"t.csv --metric {options}").panels[0].points))
    cli.refuses("plot t.csv --metric cosine,manhattan --minkowski-p 3", "--minkowski-p", status=2)
    cli.refuses("plot t.csv --metric bray,braycurtis", "twice", status=2)
    cli.refuses("plot t.csv --metric euclidean,bray", "under braycurtis")
    cli.refuses(f"plot {ROOT}/data/cities.csv --metric cosine,bray", "distances already", status=2)


def test_facets_divide_one_map(scene_of):
    whole, scene = scene_of(PLOTS).panels[0], scene_of(f"{PLOTS} --facet habitat")
    habitats = pd.read_csv(ROOT / "data" / "plots.csv").habitat
    for panel in scene.panels:
        assert panel.points.tolist() == whole.points[habitats == panel.title].tolist()
        assert panel.bounds == pytest.approx(whole.bounds)


def test_a_standard_error_ellipse_holds_the_true_mean_95_times_in_100():
    samples = np.random.default_rng(0).normal(size=(600, 200, 2)) @ [[2, 1], [0, 1]]
    held = [Delaunay(ellipse(sample, of_mean=True)[::4]).find_simplex([0, 0]) >= 0 for sample in samples]
    assert np.mean(held) == pytest.approx(0.95, abs=0.025)


def test_hulls():
    assert sorted(hull(np.array([[0.0, 0], [4, 0], [1, 1], [0, 4]]))[1:].tolist()) == [[0, 0], [0, 4], [4, 0]]
    assert hull(np.array([[1.0, 1], [0, 0], [2, 2]])).tolist() == [[0, 0], [2, 2], [0, 0]]


def test_outlines_are_explained_and_filled_only_if_apart(scene_of):
    overlapping, apart = scene_of("$IRIS --ellipse"), scene_of("$IRIS --ellipse --where label!=Iris-versicolor")
    assert "95%" in overlapping.notes[0]
    assert not any(line.fill_opacity for line in overlapping.panels[0].lines)
    assert all(line.fill_opacity for line in apart.panels[0].lines)


def test_outlines_by_another_column_are_named(scene_of, cli):
    panel = scene_of(f"{PLOTS} --color moisture --outline spider --group habitat").panels[0]
    assert [label.text for label in panel.labels] == ["bog", "heath", "meadow"]
    cli.refuses(f"plot {PLOTS} --color moisture --ellipse", "--group", status=2)


@pytest.mark.parametrize("times", [[10, 2, 9], ["T10", "T2", "T9"], ["2024-1-10", "2024-1-2", "2024-1-9"]])
def test_a_path_follows_its_order(scene_of, times):
    frame = pd.DataFrame({"MDS1": range(5), "MDS2": 0, "mouse": list("mmmmn"), "when": [*times, "", ""]})
    frame.to_csv("xy.csv", index_label="id")
    (line,) = scene_of("xy.csv --path mouse --order when").panels[0].lines
    assert line.points[~np.isnan(line.points[:, 0]), 0].tolist() == [1, 2, 2, 0]


def test_an_arrow_points_up_its_gradient_and_a_poor_one_is_short(scene_of):
    points = np.random.default_rng(0).normal(size=(200, 3))
    frame = pd.DataFrame(points, columns=["MDS1", "MDS2", "noise"]).assign(slope=points @ [3, -4, 0])
    frame.to_csv("xy.csv", index_label="id")
    good, poor = (scene_of(f"xy.csv --arrows {name}").panels[0] for name in ("slope", "noise"))
    arrow, stub = (np.diff(panel.lines[0].points, axis=0)[0] for panel in (good, poor))
    assert arrow / np.linalg.norm(arrow) == pytest.approx([0.6, -0.8])
    assert np.linalg.norm(stub) < np.linalg.norm(arrow) / 4
    assert poor.labels[0].text == "noise (n.s.)"


@pytest.mark.parametrize(
    "arguments, caption",
    [
        ("$IRIS", ["Classical MDS (PCoA), Euclidean distance"]),
        (f"{PLOTS} --method nmds", ["Non-metric MDS, Bray-Curtis distance; stress = 0.064"]),
        (f"{ROOT}/data/cities.csv --method stress", ["Metric MDS; stress = 0.001"]),
    ],
)
def test_captions_name_the_method_and_the_distance(scene_of, arguments, caption):
    assert scene_of(arguments).caption == caption


def test_the_test_is_the_one_that_permanova_runs(scene_of, cli):
    r2 = float(cli.table(f"permanova {PLOTS} --terms grazing").r2[0])
    assert f"R² = {r2:.3f}" in scene_of(f"{PLOTS} --color habitat --group grazing --test").caption[1]


def test_inflated_shares_and_sampled_stress_say_so(scene_of):
    assert scene_of("$IRIS").notes == []
    assert "Negative eigenvalues" in scene_of("$IRIS --metric manhattan").notes[0]
    save("t.csv", blobs(2100, 6))
    stress = scene_of("t.csv --no-label --method stress --landmarks 30").caption[0].split("stress ≈ ")[1]
    assert len(stress) <= len("0.123")


def test_an_aligned_map_keeps_its_shares(scene_of):
    turned = dense_mds(pdist(iris())) @ [[0, 1], [1, 0]]
    pd.DataFrame(turned, range(1, 151), ["MDS1", "MDS2"]).to_csv("old.csv", index_label="id")
    scene = scene_of("$IRIS --align old.csv")
    assert scene.panels[0].axis_titles == ["MDS1 (5.3%)", "MDS2 (92.5%)"]
    assert "stress" not in scene.caption[0]


def test_coordinates_from_elsewhere_are_drawn_as_they_are(scene_of):
    points = blobs(9, 2)
    pd.DataFrame(points, list("abcdefghi"), ["UMAP1", "UMAP2"]).to_csv("xy.csv")
    scene = scene_of("xy.csv")
    assert scene.panels[0].points.tolist() == points.tolist()
    assert scene.panels[0].axis_titles == ["UMAP1", "UMAP2"]
    assert scene.caption == []


def test_colouring_by_a_feature_warns_and_leaves_the_map(scene_of, cli):
    plain = scene_of("$IRIS")
    assert "built into" not in cli.err
    assert scene_of("$IRIS --color 3").panels[0].points.tolist() == plain.panels[0].points.tolist()
    assert "built into" in cli.err


def test_the_shepard_plot_gives_r_squared(scene_of):
    r2 = np.corrcoef(pdist(iris(), "cityblock"), pdist(dense_mds(pdist(iris(), "cityblock"))))[0, 1] ** 2
    assert scene_of("$IRIS --metric manhattan --kind shepard").caption[1].endswith(f"; R² = {r2:.3f}")
    assert "non-metric R² = 0.996" in scene_of(f"{PLOTS} --method nmds --kind shepard").caption[1]


@pytest.mark.parametrize("count, pairs", [(2000, 1_999_000), (2001, 499_500)])
def test_a_shepard_plot_of_many_rows_is_a_sample(scene_of, count, pairs):
    scene = scene_of(save("t.csv", blobs(count, 3)) + " --no-label --kind shepard")
    assert len(scene.panels[0].points) == pairs
    assert ("sample" in scene.caption[1]) == (count > 2000)


@pytest.mark.parametrize(
    "options, word",
    [
        ("--group label", "--outline"),
        ("--order 1", "--path"),
        ("--path label --order label", "numbers, dates"),
        ("--metric euclidean,cosine -k 0.95", "whole number"),
        ("--ellipse --outline hull", "contradicts"),
        ("--no-label --test", "groups"),
        ("--no-label --legend-title x", "--color"),
        ("-k 1 --outline hull", "two axes"),
        ("--kind scree --biplot 2", "--kind scatter"),
        ("--facet 3", "36 panels"),
        ("--to text --dpi 300", "--dpi"),
        ("--figsize 1x1 --font-size 30", "no room"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(cli, options, word):
    cli.refuses(f"plot {IRIS} {options}", word, status=2)
