"""The HTML page, in a real browser."""

import io
import os
import shutil
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from support import ROOT, blobs, save, write

from mdscli.figures import diagnostics
from mdscli.figures import page as page_module
from mdscli.figures.palettes import PALETTE, channels, distinct_colours

NASTY = "</script><img src=x onerror=alert(1)><b>&amp;"
DESKTOP, PHONE = {"width": 1200, "height": 760}, {"width": 390, "height": 800}
POINTS = ".scatterlayer .point"
on_both = pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None and not os.environ.get("CI"):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-quic", "--enable-unsafe-swiftshader"]
        )


@pytest.fixture
def shown(cli, browser):
    """Opens a plot. Any script error, dialog or request fails the test."""
    tab, trouble = browser.new_page(offline=True), []
    tab.on("pageerror", lambda error: trouble.append(error))
    tab.on("dialog", lambda dialog: trouble.append(dialog))
    tab.on("request", lambda request: request.url.startswith("http") and trouble.append(request))

    def show(arguments, screen=DESKTOP):
        cli(f"plot {arguments} -o f.html")
        tab.set_viewport_size(screen)
        tab.goto(Path("f.html").resolve().as_uri())
        tab.wait_for_selector(".main-svg")
        return tab

    yield show
    tab.close()
    assert trouble == []


def coordinates(points, **columns):
    frame = pd.DataFrame(points, columns=[f"MDS{axis + 1}" for axis in range(np.shape(points)[1])])
    frame.assign(**columns).rename("s{}".format).to_csv("xy.csv", index_label="id")
    return "xy.csv"


def hover(tab, row):
    """Moves the mouse onto a row's point, and gives the tip."""
    x, y = tab.evaluate(
        """row => {
            const [panel] = page.panels, corner = panel.plot.getBoundingClientRect();
            const [x, y] = panel.onScreen(panel.shown.find(each => each.row === row).point);
            return [corner.left + x, corner.top + y];
        }""",
        row,
    )
    tab.mouse.move(x, y)
    expect(tab.locator(".tip")).to_be_visible()
    return tab.locator(".tip")


def boxes(tab, selector):
    """Left, top, right and bottom."""
    found = tab.eval_on_selector_all(selector, "all => all.map(each => each.getBoundingClientRect().toJSON())")
    return np.array([[box[side] for side in ("left", "top", "right", "bottom")] for box in found])


def all_inside(inner, outer):
    return bool((inner[:, :2] >= outer[:2] - 1).all() and (inner[:, 2:] <= outer[2:] + 1).all())


def pixels_of(image, colours, tolerance):
    """How many pixels have each of the colours."""
    pixels = np.asarray(image.convert("RGB")).reshape(-1, 3) / 255
    pixels = pixels[np.ptp(pixels, axis=1) + (pixels[:, 0] < 0.2) > 0]
    return np.array([(np.abs(pixels - colour).max(axis=1) < tolerance).sum() for colour in channels(colours)])


@on_both
def test_text_stays_text(shown, screen):
    tab = shown(coordinates(blobs(12, 2), label=[NASTY, "$5_$10"] * 6, note="%{x}") + " --title '<i>Trees</i>'", screen)
    assert tab.locator(".legend button").all_text_contents() == ["$5_$10", NASTY]
    assert tab.locator("h1").text_content() == "<i>Trees</i>"
    assert hover(tab, 10).text_content() == f"s10label: {NASTY}note: %{{x}}"
    assert tab.evaluate("document.documentElement.scrollWidth") == screen["width"]


@on_both
def test_hover_shows_the_value_that_coloured_the_point_and_wraps(shown, screen):
    write("m.csv", "id,site\ns0,new\ns1,newer\ns2,new\n")
    source = coordinates([[0, 0], [1, 0], [0, 1]], site="old", note="word " * 50)
    tip = hover(shown(f"{source} --metadata m.csv --color site", screen), 1)
    assert "site: newer" in tip.text_content()
    assert "site: old" not in tip.text_content()
    assert all_inside(boxes(tip.page, ".tip"), np.array([0, 0, *screen.values()]))
    expect(tip).to_have_css("background-color", "rgb(255, 255, 255)")


@on_both
def test_each_legend_hides_its_points_and_keeps_the_scale(shown, screen):
    points = blobs(12, 2) + np.repeat([[0, 0], [50, 50]], 6, axis=0)
    tab = shown(coordinates(points, label=np.repeat(["near", "far"], 6), sex=list("mff") * 4) + " --shape sex", screen)
    ranges = "['xaxis', 'yaxis'].map(axis => page.panels[0].plot._fullLayout[axis].range)"
    before = tab.evaluate(ranges)
    for name, click, count in [("f", 1, 4), ("far", 1, 2), ("far", 1, 4), ("f", 2, 8), ("f", 2, 12)]:
        tab.get_by_role("button", name=name, exact=True).click(click_count=click)
        expect(tab.locator(POINTS)).to_have_count(count)
        assert tab.evaluate(ranges) == before


@pytest.mark.parametrize("screen, each", [(DESKTOP, 2000), (PHONE, 200)], ids=["desktop", "phone"])
def test_in_a_crowd_no_group_is_buried_and_swatches_match(shown, screen, each):
    points = np.random.default_rng(0).normal(size=(8 * each, 2))
    tab = shown(coordinates(points, label=np.repeat(list("abcdefgh"), each)), screen)
    swatches = tab.eval_on_selector_all(".legend path", "all => all.map(each => each.getAttribute('fill'))")
    assert swatches == list(PALETTE[:8])
    counts = pixels_of(Image.open(io.BytesIO(tab.locator(".plot").screenshot())), swatches, 0.1)
    assert counts.min() > 0.1 * counts.max() > 0


@pytest.mark.parametrize("screen, count, least", [(DESKTOP, 50, 50), (PHONE, 18, 16)], ids=["desktop", "phone"])
def test_names_are_readable(shown, screen, count, least):
    source = ROOT / "data" / "cities.csv" if count == 18 else coordinates(np.random.default_rng(0).normal(size=(50, 2)))
    tab = shown(source, screen)
    tab.wait_for_selector(".labels .name")
    names, frame = boxes(tab, ".labels .name"), boxes(tab, ".nsewdrag")[0]
    assert len(names) >= least
    assert all_inside(names, frame)
    assert not any((np.minimum(a, b)[2:] - np.maximum(a, b)[:2] > 1).all() for a, b in combinations(names, 2))
    assert frame[2] - frame[0] > 0.75 * screen["width"]
    assert tab.locator(".labels .unplaced").count() == (len(names) < count)


@on_both
def test_three_axes_stay_in_view_however_they_are_turned(shown, screen):
    source = coordinates(blobs(40, 3) * [30, 4, 1], label=[f"a&b{row % 10}" for row in range(40)])
    tab = shown(f"{source} --shape label --axis-name 'x&y'", screen)
    expect(tab.locator(".labels .axis")).to_have_text(["x&y1", "x&y2", "x&y3"])
    assert "label: a&b" in hover(tab, 3).text_content()
    assert len(set(tab.evaluate("page.panels[0].plot.data.find(each => each.name).marker.symbol"))) == 10
    frame, before = boxes(tab, ".plot")[0], boxes(tab, POINTS)[:40]
    tab.mouse.down()
    tab.mouse.move(200, 300, steps=3)
    tab.mouse.up()
    after = boxes(tab, POINTS)[:40]
    assert not np.allclose(before, after)
    assert all_inside(np.vstack([before, after]), frame)


@on_both
def test_rows_on_one_spot_are_all_named(shown, screen):
    tab = shown(coordinates([[0, 0], [0, 0], [0, 0], [1, 1], [2, 0]]), screen)
    expect(tab.locator(".labels .name").first).to_have_text("s0, s1, s2")
    tip = hover(tab, 0).text_content()
    assert [name in tip for name in ("s0", "s1", "s2", "2 more")] == [True] * 4


@on_both
def test_a_large_shepard_plot_is_a_sample_whose_pairs_are_named(shown, screen, monkeypatch):
    monkeypatch.setattr(diagnostics, "MOST_PAIRS_ON_A_PAGE", 50)
    values = blobs(700, 4)
    tab = shown(save("t.csv", values, id=[f"s{row}" for row in range(700)]) + " --kind shepard", screen)
    assert "a sample of 50 pairs" in " ".join(tab.locator(".caption").all_text_contents())
    lines = dict(line.split(": ") for line in hover(tab, 5).locator("div").all_text_contents()[:3])
    first, second = (values[int(lines[end][1:])] for end in ("from", "to"))
    assert float(lines["Distance in the data"]) == pytest.approx(np.linalg.norm(first - second), rel=1e-3)


@on_both
def test_the_saved_view_has_the_whole_legend(shown, screen):
    tab = shown(coordinates(blobs(55, 2), label=[f"group {row}" for row in range(55)]), screen)
    with tab.expect_download() as download:
        tab.locator(".modebar-btn").first.click()
    image = Image.open(download.value.path())
    centres = 2 * boxes(tab, ".legend svg").reshape(-1, 2, 2).mean(axis=1)
    found = [f"#{bytes(image.convert('RGB').getpixel(tuple(centre))).hex()}" for centre in centres]
    assert found == distinct_colours(55, None)


@pytest.mark.parametrize(
    "options, panels, points",
    [("--color 3 --outline hull --group label", 1, 150), ("--kind scree", 1, 4), ("--metric euclidean,cosine", 2, 300)],
)
def test_other_views_draw(shown, options, panels, points):
    tab = shown(f"$IRIS {options}")
    expect(tab.locator(POINTS)).to_have_count(points)
    assert tab.locator(".panel").count() == panels


def test_metadata_enters_only_when_it_is_shown(cli):
    write("m.csv", "id,site,patient\ns0,gut,secret1\ns1,skin,secret2\ns2,gut,secret3\n")
    options = coordinates(blobs(3, 2)) + " --metadata m.csv --color site"
    for more, is_there in (("", False), ("--hover patient", True), ("--hover site,patient", True)):
        cli(f"plot {options} {more} -o f.html")
        assert (b"secret1" in Path("f.html").read_bytes()) == is_there
    cli.refuses(f"plot {options} --hover patient -o f.png", "--hover", "HTML", status=2)


def test_refusals(cli, monkeypatch):
    monkeypatch.setattr(page_module, "MOST_POINTS", 100)
    cli.refuses("plot $IRIS -o f.html", "up to 100", "PNG")
    monkeypatch.setattr(page_module, "find_spec", lambda name: None)
    cli.refuses("plot $IRIS -o f.html", 'pip install ".[html]"')
