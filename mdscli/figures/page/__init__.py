"""A scene as one interactive HTML page that needs no network.

The scene goes into the page as JSON, and the scripts in this folder draw it. plotly has the axes, points and lines.
All of the user's text is set by the scripts as text, so none of it is ever read as markup.
"""

from html import escape
from importlib.resources import files
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mdscli.errors import DataError, missing_extra
from mdscli.options.style import Style

if TYPE_CHECKING:
    from mdscli.figures.scene import Scene

MOST_POINTS = 200_000
_SCRIPTS = ("turning.js", "labels.js", "panel.js", "legend.js", "page.js")
_PAGE = """<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data: blob:;
 style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval' blob:">
<title>{title}</title>
<style id="look">{look}</style></head>
<body><script>{plotly}</script>
<script>"use strict";
const scene = {scene};
{scripts}</script></body></html>
"""


def require_plotly() -> None:
    if find_spec("plotly") is None:
        raise missing_extra("an HTML page", "html")


def page(scene: "Scene", style: Style) -> bytes:
    from plotly.offline import get_plotlyjs

    from mdscli.figures.page.data import scene_json

    count = sum(len(panel.points) for panel in scene.panels)
    if count > MOST_POINTS:
        raise DataError(
            f"{count:,} points are too heavy for a browser; a page takes up to {MOST_POINTS:,}. Write a PNG, SVG or PDF"
        )
    return _PAGE.format(
        title=escape(scene.title or "MDS"),
        look=_source("page.css"),
        plotly=get_plotlyjs(),
        scene=scene_json(scene, style).replace("<", "\\u003c"),  # so that no text can end the script
        scripts="\n".join(map(_source, _SCRIPTS)),
    ).encode()


def _source(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
