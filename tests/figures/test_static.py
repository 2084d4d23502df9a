from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager
from matplotlib.colors import to_hex, to_rgb
from PIL import Image
from support import IRIS, blobs, save, write, xy

import mdscli
from mdscli.figures.palettes import GREY, PALETTE


def colour_by_point(axes):
    marks = axes.collections[-1]
    return {
        tuple(point): to_hex(colour)
        for point, colour in zip(marks.get_offsets().tolist(), marks.get_facecolors(), strict=True)
    }


def test_each_point_has_its_groups_colour(drawn):
    labels = ["site10", "site2", "", "site1"] * 10
    result, axes = drawn(blobs(40, 3), {"label": labels})
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["site1", "site2", "site10", "(missing)"]
    wanted = {"site1": PALETTE[0], "site2": PALETTE[1], "site10": PALETTE[2], "": GREY}
    assert colour_by_point(axes) == {
        tuple(point): wanted[label] for point, label in zip(xy(result.coordinates), labels, strict=True)
    }


@pytest.mark.parametrize("figsize", [None, (6, 4)])
@pytest.mark.parametrize("groups", [3, 40])
def test_equal_aspect_and_a_legend_clear_of_the_points(groups, figsize, drawn):
    _, axes = drawn(
        blobs(200, 3) * [5, 1, 1], {"label": [f"population {row % groups}" for row in range(200)]}, figsize=figsize
    )
    (x0, y0), (x1, y1) = axes.transData.transform([(0, 0), (1, 1)])
    assert x1 - x0 == pytest.approx(y1 - y0)
    legend, page = axes.get_legend().get_window_extent(), axes.figure.bbox
    assert not legend.overlaps(axes.bbox)
    assert all(page.contains(*corner) for corner in legend.corners())
    assert len(set(colour_by_point(axes).values())) == len(axes.get_legend().get_texts()) == groups


def test_names_cover_neither_each_other_nor_the_frame(drawn):
    _, axes = drawn(blobs(40, 3), {"id": [f"Town {row}" for row in range(40)]})
    boxes = [text.get_window_extent() for text in axes.texts if text.get_text()]
    assert len(boxes) == 40
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(axes.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_an_ellipse_holds_95_percent(drawn):
    values = np.random.default_rng(0).normal(size=(4000, 2)) @ [[2, 1], [0, 1]]
    result, axes = drawn(values, {"label": ["a", "b"] * 2000}, ellipse=True)
    inside = axes.lines[0].get_path().contains_points(xy(result.coordinates)[::2])
    assert len(axes.lines) == 2
    assert inside.mean() == pytest.approx(0.95, abs=0.012)


def test_axis_titles_say_what_is_known(cli, texts):
    assert {"MDS1 (92.5%)", "MDS3 (1.7%)"} <= set(texts("$IRIS --axes 1,3"))
    cli("embed $IRIS -o xy.csv --report fit.json")
    assert "MDS1" in texts("xy.csv")
    assert "MDS1 (92.5%)" in texts("xy.csv --fit fit.json")
    for options in ("--metric cosine", "--method stress"):
        shown = texts(f"$IRIS {options}")
        assert "MDS1" in shown
        assert "; stress = 0." in " ".join(shown)
    cli("embed $IRIS --metric manhattan --report other.json")
    cli.refuses("plot xy.csv --fit other.json", "another map")
    cli.refuses("plot xy.csv --fit xy.csv", "not a report")
    cli.refuses("plot xy.csv --metric cosine", "--metric", status=2)
    cli.refuses("plot xy.csv --axes 1,3", "-k 3", status=2)
    cli.refuses("plot xy.csv --kind shepard", "distances", status=2)


def test_labels_stay_text(cli, texts):
    labels = ["_ctrl", "$5_$10", "<b>&", "NA", "a--b", "=1+1", "\\alpha"]
    cli(f"embed {save('t.csv', blobs(40, 3), label=[*labels, chr(7) + 'bell'] * 5)} -o xy.csv")
    assert {*labels, "$x^$"} <= set(texts("xy.csv --title '$x^$'"))
    for suffix in ("png", "pdf"):
        cli(f"plot xy.csv --title '$x^$' -o f.{suffix}")


def test_metadata_is_joined_by_id(cli, drawn):
    values, ids = blobs(12, 3), ["café", *(f"{row:03}" for row in range(1, 12))]
    metadata = pd.DataFrame({"stage": list("ab") * 6, "sample-id": ["cafe\u0301", *ids[1:]]}).iloc[-2::-1]
    metadata.to_csv("meta.tsv", sep="\t", index=False)
    result, axes = drawn(values, {"id": ids}, metadata="meta.tsv", color="stage")
    colours = [colour_by_point(axes)[tuple(point)] for point in xy(result.coordinates)]
    assert colours == [*list(PALETTE[:2]) * 5, PALETTE[0], GREY]
    assert "011" in result.warnings[-1]
    save("t.csv", values, id=ids)
    cli.refuses("plot t.csv --metadata meta.tsv --color stag", "'stage'", status=2)
    cli.refuses("plot t.csv --metadata " + write("other.csv", "id,a\nx,b\ny,c\n"), "none of the ids")
    cli.refuses("plot t.csv --metadata " + write("twice.csv", "id,a\n001,b\n001,c\n"), "repeats")


def test_metadata_is_only_text_and_a_page_takes_only_what_it_shows(cli, texts):
    save("t.csv", blobs(4, 2), id=list("pqrs"))
    rows = "p\tunknown\tsecret1\nq\t1,234\tsecret2\nr\t5\tsecret3\ns\t5\tsecret4\n"
    write("meta.tsv", "#SampleID\tdose\tpatient\n#A remark\n" + rows)
    assert {"unknown", "1,234", "5"} <= set(texts("t.csv --metadata meta.tsv --color dose"))
    cli("plot t.csv --metadata meta.tsv --color dose -o f.html")
    assert b'"1,234"' in Path("f.html").read_bytes()
    assert b"secret1" not in Path("f.html").read_bytes()


def test_many_numbers_get_a_colour_bar_and_few_get_a_legend(drawn):
    values = blobs(60, 2)
    result, axes = drawn(values, {"label": np.arange(60) % 3}, color="x1", shape="label", palette="black,white")
    shades = [to_rgb(colour_by_point(axes)[tuple(point)])[0] for point in xy(result.coordinates)]
    assert shades == pytest.approx((values[:, 1] - values[:, 1].min()) / np.ptp(values[:, 1]), abs=0.01)
    assert axes.child_axes[0].get_ylabel() == "x1"
    assert len(axes.get_legend().get_texts()) == 3


def test_scree_and_shepard_show_the_fit():
    result = mdscli.embed(IRIS)
    shares = result.plot(kind="scree").axes[0].lines[0].get_ydata()
    assert shares == pytest.approx([92.46, 5.30, 1.72, 0.52], abs=0.01)
    result = mdscli.embed(blobs(20, 6), method="nmds", starts=2)
    stresses = result.plot(kind="scree").axes[0].lines[0].get_ydata()
    assert stresses[1] == result.report["stress"]
    assert stresses[0] > stresses[1] > stresses[2]
    axes = result.plot(kind="shepard").axes[0]
    assert len(axes.collections[0].get_offsets()) == 190
    assert (np.diff(axes.lines[0].get_ydata()) >= 0).all()


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf", "html"])
def test_figures_repeat(cli, suffix):
    for name in "ab":
        cli(f"plot $IRIS --ellipse -o {name}.{suffix}")
    first = Path(f"a.{suffix}").read_bytes()
    assert first == Path(f"b.{suffix}").read_bytes()
    assert b"CreationDate" not in first
    assert b"dc:date" not in first


def test_a_crowd_stays_small_and_hides_no_group(cli):
    points = np.random.default_rng(0).normal(size=(200_000, 2))
    pd.DataFrame(points, columns=["MDS1", "MDS2"]).assign(label=np.repeat(["a", "b"], 100_000)).to_csv("xy.csv")
    for suffix in ("png", "svg", "pdf"):
        cli(f"plot xy.csv -o f.{suffix}")
        assert Path(f"f.{suffix}").stat().st_size < 5e6
    red, _, blue = np.asarray(Image.open("f.png").convert("RGB"), int).T
    assert (red > blue + 50).sum() / (blue > red + 50).sum() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("text", ["id,MDS1,MDS2\na,1,1\n", "id,MDS1,MDS2\na,0,0\nb,0,0\nc,,\n", "id,MDS1\na,1\nb,2\n"])
def test_the_least_maps_can_be_drawn(cli, text, texts):
    assert {"a", "a, b"} & set(texts(write("xy.csv", text)))


def test_chinese_needs_a_font_and_says_so_once(cli, monkeypatch):
    save("t.csv", blobs(20, 3), label=["好瓜", "坏瓜"] * 10)
    if any("CJK" in path for path in font_manager.findSystemFonts()):
        cli("plot t.csv --title 西瓜 -q -o f.pdf")
        assert cli.err == ""
        assert b"CJK" in Path("f.pdf").read_bytes()
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    cli("plot t.csv --title 西瓜 -q")
    assert cli.err.count("\n") == 1
    assert "fonts-noto-cjk" in cli.err
