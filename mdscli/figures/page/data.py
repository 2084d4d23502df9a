"""The scene as the page's scripts read it. Nothing that is not in here can leave the machine with the page."""

from typing import Any

import numpy as np
import orjson

from mdscli.figures.palettes import INK, PALE
from mdscli.figures.scene import BACKDROP_OPACITY, ColourBar, Panel, Scene, marker_look, shuffled
from mdscli.model.column import Column
from mdscli.options.style import Style

_PIXELS_PER_POINT = 4 / 3
_LONGEST_VALUE = 300  # characters on hover


def scene_json(scene: Scene, style: Style) -> str:
    diameter, opacity = marker_look(max(len(panel.points) for panel in scene.panels))
    bar = scene.colours if isinstance(scene.colours, ColourBar) else None
    data = {
        "title": scene.title,
        "caption": scene.caption,
        "notes": scene.notes,
        "isMap": scene.is_map,
        "panels": [_panel(panel) for panel in scene.panels],
        "keys": scene.keys,
        "bar": bar and {"title": bar.title, "colours": bar.colours, "ticks": bar.ticks},
        "palette": scene.palette,
        "colourCodes": scene.colour_codes,
        "shapes": scene.shapes and {"names": scene.shapes.shapes, "codes": scene.shapes.codes},
        "backdrop": {"count": scene.backdrop, "opacity": BACKDROP_OPACITY},
        "ids": scene.rows and scene.rows.ids,
        "hover": [_hover(column) for column in scene.hover],
        "marker": {"diameter": diameter * _PIXELS_PER_POINT, "opacity": opacity, "pale": PALE, "ink": INK},
        "fontSize": style.font_size * 1.4,  # in pixels; a screen needs a little more than paper
        "figsize": style.figsize,
    }
    return orjson.dumps(data, lambda array: array.tolist(), orjson.OPT_SERIALIZE_NUMPY).decode()


def _panel(panel: Panel) -> dict[str, Any]:
    order = shuffled(len(panel.points))
    return {
        "title": panel.title,
        "caption": panel.caption,
        "axisTitles": panel.axis_titles,
        "countsAcross": panel.counts_across,
        "bounds": panel.bounds,
        "points": panel.points[order],
        "rows": panel.rows[order],
        "context": [] if panel.context is None else panel.context,
        "lines": panel.lines,
        "labels": panel.labels,
    }


def _hover(column: Column) -> dict[str, Any]:
    """Each different value once."""
    import pandas as pd

    codes, cells = pd.factorize(np.array(column.cells, object))
    values = [cell if len(cell) <= _LONGEST_VALUE else cell[:_LONGEST_VALUE] + "…" for cell in cells]
    return {"name": column.name, "values": values, "codes": codes}
