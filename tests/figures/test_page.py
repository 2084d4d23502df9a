"""The HTML page, in a real browser."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from support import blobs, save

from mdscli.figures import page as page_module

NASTY = "</script><img src=x onerror=alert(1)><b>&amp;"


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
    tab.on("pageerror", trouble.append)
    tab.on("dialog", trouble.append)
    tab.on("request", lambda request: request.url.startswith("http") and trouble.append(request))

    def show(arguments):
        cli(f"plot {arguments} -o f.html")
        tab.goto(Path("f.html").resolve().as_uri())
        tab.wait_for_selector(".main-svg")
        return tab

    yield show
    tab.close()
    assert trouble == []


def test_hover_and_legend(shown):
    save("t.csv", blobs(12, 3), id=[f"s{row}" for row in range(12)], label=[NASTY, "$5_$10"] * 6, note="%{x}")
    tab = shown("t.csv --title '<i>Trees</i>'")
    assert tab.locator(".legendtext").all_text_contents() == ["$5_$10", NASTY]
    assert tab.locator(".gtitle").text_content() == "<i>Trees</i>"
    points = tab.locator(".scatterlayer .point")
    assert points.count() == 12
    points.last.hover(force=True)
    assert tab.locator(".hovertext").text_content() == f"s10label: {NASTY}note: %{{x}}"
    tab.locator(".legendtoggle").first.click()
    points.nth(6).wait_for(state="detached")
    assert points.count() == 6


def test_three_axes_are_a_3d_view(shown):
    tab = shown("$IRIS -k 3")
    tab.wait_for_selector(".gl-container canvas")
    assert tab.evaluate("map._fullData.map(trace => [trace.type, trace.z.length])") == [["scatter3d", 50]] * 3


@pytest.mark.parametrize("options, count", [("--ellipse --shape label", 150), ("--color 3", 150), ("--kind scree", 4)])
def test_other_views_draw(shown, options, count):
    assert shown(f"$IRIS {options}").locator(".scatterlayer .point").count() == count


def test_refusals(cli, monkeypatch):
    monkeypatch.setattr(page_module, "MOST_POINTS", 100)
    cli.refuses("plot $IRIS -o f.html", "up to 100", "PNG")
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    cli.refuses("plot $IRIS -o f.html", 'pip install ".[html]"')
