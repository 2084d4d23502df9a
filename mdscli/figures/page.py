"""A scene as one interactive HTML page that needs no network."""

from functools import partial
from html import escape
from typing import Any

import numpy as np
import orjson

from mdscli.errors import DataError, missing_extra
from mdscli.figures.groups import GREY, NO_GROUP, Groups, Scale
from mdscli.figures.scene import Scene, marker_look
from mdscli.model.arrays import Floats, Ints
from mdscli.options.style import Style

MOST_POINTS = 200_000
_HOVER_COLUMNS = 20
_WEBGL_FROM = 3000  # points
_SOLID_SHAPES = ("circle", "square", "diamond", "cross", "x", "circle-open", "square-open", "diamond-open")
_PAGE = """<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data: blob:;
 style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval' blob:">
<title>{title}</title></head>
<body style="margin:0"><div id="map" style="{size}"></div>
<script>{library}</script>
<script>Plotly.newPlot("map", {figure});</script></body></html>
"""

Trace = dict[str, Any]
_text = partial(escape, quote=False)  # plotly obeys a few tags, and shows their entities as text


def require_plotly() -> None:
    from importlib.util import find_spec

    if find_spec("plotly") is None:
        raise missing_extra("an HTML page", "html")


def page(scene: Scene, style: Style) -> bytes:
    from plotly.offline import get_plotlyjs

    if len(scene.points) > MOST_POINTS:
        raise DataError(
            f"{len(scene.points):,} points are too heavy for a browser; a page takes up to {MOST_POINTS:,}. "
            "Write a PNG, SVG or PDF"
        )
    config = {"responsive": True, "displaylogo": False, "scrollZoom": True, "showSendToCloud": False}
    figure = {"data": _traces(scene), "layout": _layout(scene), "config": config}
    script = (
        orjson.dumps(figure, lambda array: array.tolist(), orjson.OPT_SERIALIZE_NUMPY).decode().replace("<", "\\u003c")
    )
    size = "width:{}in;height:{}in".format(*style.figsize) if style.figsize else "height:100vh"
    return _PAGE.format(title=escape(scene.title or "MDS"), size=size, library=get_plotlyjs(), figure=script).encode()


def _traces(scene: Scene) -> list[Trace]:
    colours, codes, everyone = scene.colours, scene.colour_codes, np.arange(len(scene.points))
    traces = [
        _line(outline, scene.palette[code])
        | {"fill": "toself", "fillcolor": scene.palette[code] + "18", "legendgroup": str(code)}
        for code, outline in scene.ellipses.items()
    ]
    if isinstance(colours, Groups):
        for code in np.argsort(-np.bincount(codes), kind="stable").tolist():  # the small groups on top
            key = {
                "name": _text(colours.labels[code]),
                "legendgroup": str(code),
                "legendrank": code + 1,
                "showlegend": True,
            }
            traces.append(_markers(scene, everyone[codes == code], {"color": colours.looks[code]}) | key)
    elif isinstance(colours, Scale):
        absent = np.isnan(colours.values)
        if absent.any():
            traces.append(_markers(scene, everyone[absent], {"color": GREY}) | {"name": NO_GROUP, "showlegend": True})
        ramp = [[code / 255, colours.colours[code]] for code in range(0, 256, 15)]
        bar = {"title": {"text": _text(colours.name)}, "len": 0.6, "y": 0, "yanchor": "bottom"}
        traces.append(
            _markers(scene, everyone[~absent], {"color": colours.values[~absent], "colorscale": ramp, "colorbar": bar})
        )
    else:
        traces.append(_markers(scene, everyone, {"color": scene.palette[0]}))
    if scene.shapes and not (scene.shapes_follow_colours and isinstance(colours, Groups)):
        nowhere = _at(scene, np.full((1, scene.points.shape[1]), np.nan))
        for code, label in enumerate(scene.shapes.labels):
            key = {
                "name": _text(label),
                "legendgroup": "shapes",
                "legendgrouptitle": {"text": _text(scene.shapes.name)},
            }
            traces.append(
                nowhere
                | key
                | {
                    "mode": "markers",
                    "showlegend": True,
                    "marker": {"color": "#555555", "symbol": _symbols(scene)[code]},
                }
            )
    return traces if scene.line is None else [*traces, _line(scene.line, "#d55e00") | {"type": traces[0]["type"]}]


def _at(scene: Scene, points: Floats) -> Trace:
    kind = "scatter3d" if points.shape[1] == 3 else "scattergl" if len(scene.points) >= _WEBGL_FROM else "scatter"
    return {"type": kind, "showlegend": False} | dict(zip("xyz", np.ascontiguousarray(points.T), strict=False))


def _line(points: Floats, colour: str) -> Trace:
    return {
        "x": points[:, 0],
        "y": points[:, 1],
        "mode": "lines",
        "line": {"color": colour, "width": 1.5},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _symbols(scene: Scene) -> list[str]:
    looks = scene.shapes.looks if scene.shapes else []
    if scene.points.shape[1] < 3:
        return looks
    return [_SOLID_SHAPES[list(dict.fromkeys(looks)).index(look) % len(_SOLID_SHAPES)] for look in looks]


def _markers(scene: Scene, members: Ints, marker: Trace) -> Trace:
    diameter, opacity = marker_look(len(scene.points))
    if scene.shapes and isinstance(scene.colours, Groups):  # the legend shows a trace's first shape
        members = members[np.argsort(scene.shapes.codes[members], kind="stable")]
    marker = marker | {"size": max(diameter * (1.5 if scene.points.shape[1] == 2 else 0.8), 2), "opacity": opacity}
    if scene.backdrop and scene.points.shape[1] == 2:
        marker["opacity"] = np.where(members < scene.backdrop, 0.35, 1.0)
    if scene.shapes:
        symbols = _symbols(scene)
        marker["symbol"] = [symbols[code] for code in scene.shapes.codes[members].tolist()]
    trace = _at(scene, scene.points[members]) | {"mode": "markers", "marker": marker, "hoverinfo": "x+y"}
    if scene.rows is None:
        return trace
    ids, rows = scene.rows.ids, members.tolist()
    columns = [(f"<br>{_text(name)}: ", cells) for name, cells in list(scene.rows.carried.items())[:_HOVER_COLUMNS]]
    hover = [
        f"<b>{_text(ids[row])}</b>" + "".join([name + _text(cells[row]) for name, cells in columns]) for row in rows
    ]
    trace |= {"hovertext": hover, "hoverinfo": "text"}
    if named := set(scene.named.tolist()):
        trace |= {
            "mode": "markers+text",
            "textposition": "top center",
            "text": [_text(ids[row]) * (row in named) for row in rows],
        }
    return trace


def _layout(scene: Scene) -> Trace:
    axes = {
        f"{axis}axis": {
            "title": {"text": title},
            "zeroline": False,
            "showline": True,
            "mirror": True,
            "gridcolor": "#eeeeee",
            "visible": bool(title),
        }
        for axis, title in zip("xyz", scene.axis_titles, strict=False)
    }
    if len(axes) == 3:
        axes = {"scene": axes | {"aspectmode": "data", "camera": {"eye": {"x": 1.2, "y": -2.2, "z": 1.2}}}}
    elif scene.is_map:
        axes["yaxis"]["scaleanchor"] = "x"
    name = _text(scene.colours.name) if isinstance(scene.colours, Groups) else ""
    caption = {
        "text": scene.caption,
        "xref": "paper",
        "yref": "paper",
        "x": 1,
        "y": 1,
        "yanchor": "bottom",
        "showarrow": False,
    }
    return axes | {
        "title": {"text": _text(scene.title)},
        "annotations": [caption] * bool(scene.caption),
        "legend": {"title": {"text": name}, "itemsizing": "constant", "tracegroupgap": 0},
        "hovermode": "closest",
        "font": {"family": "sans-serif", "size": 13},
        "margin": {"t": 70},
    }
