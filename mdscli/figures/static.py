"""A scene as a matplotlib figure, and as PNG, SVG or PDF."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mdscli.errors import counted
from mdscli.figures.fonts import families_for
from mdscli.figures.groups import Groups
from mdscli.figures.keys import MARKERS, add_keys, printable
from mdscli.figures.names import place_names
from mdscli.figures.raster import crowd_image
from mdscli.figures.scene import CROWD, Scene, marker_look
from mdscli.model.arrays import Floats
from mdscli.model.log import Log
from mdscli.options.style import Style

INK = "#333333"
_LOOK: dict[str, Any] = {
    "text.parse_math": False,  # $5_$10 is a label
    "text.usetex": False,
    "font.size": 10,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "axes.edgecolor": INK,
    "axes.linewidth": 0.7,
    "axes.formatter.limits": (-4, 6),
    "axes.formatter.use_mathtext": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "savefig.bbox": "standard",
    "svg.fonttype": "none",
    "svg.hashsalt": "mdscli",
}
_UNDATED: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_LEFT, _BOTTOM, _RIGHT, _SIDE = 0.85, 0.6, 0.2, 5.6  # inches: the margins, and the frame's longer side
_VECTORS_UP_TO = 5000  # points


def figure(scene: Scene, style: Style, log: Log) -> Figure:
    with _look(scene, log):
        return _drawn(scene, style, log)


def picture(scene: Scene, style: Style, kind: str, log: Log) -> bytes:
    file = io.BytesIO()
    options: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
    with _look(scene, log):
        _drawn(scene, style, log).savefig(file, format=kind, dpi=style.dpi, metadata=_UNDATED[kind], **options)
    return file.getvalue()


@contextmanager
def _look(scene: Scene, log: Log) -> Iterator[None]:
    keys = [key for key in (scene.colours, scene.shapes) if key is not None]
    texts = [scene.title, *(key.name for key in keys), *_names(scene)]
    families = families_for(
        "".join(texts + [label for key in keys if isinstance(key, Groups) for label in key.labels]), log
    )
    # Journals want TrueType in a PDF, but most fallback fonts are of another kind.
    fonts = {"font.family": [*families, "sans-serif"], "pdf.fonttype": 3 if families[1:] else 42}
    with matplotlib.rc_context(_LOOK | fonts), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # said once, above
        yield


def _names(scene: Scene) -> list[str]:
    return [printable(scene.rows.ids[row]) for row in scene.named.tolist()] if scene.rows else []


def _drawn(scene: Scene, style: Style, log: Log) -> Figure:
    """Laid out by hand, in inches: it saves a trial drawing, and names can be placed against the final frame."""
    low, high = _extent(scene)
    spans = high - low
    frame = _SIDE * (np.clip(spans / spans.max(), 0.6, 1) if scene.is_map else np.array([1, 0.68]))
    frame *= 1.25 if len(scene.named) > 30 else 1
    picture = Figure(dpi=style.dpi)
    FigureCanvasAgg(picture)
    axes = picture.add_axes((0, 0, 1, 1))
    room = style.figsize[0] - _LEFT if style.figsize else frame[0]
    title = "\n".join(
        textwrap.fill(printable(line, 1000), max(int(room * 10), 10)) for line in scene.title.splitlines()
    )
    top = 0.2 + 0.14 * bool(scene.caption) + 0.22 * len(title.splitlines())
    limit = style.figsize and (0.45 * style.figsize[0], style.figsize[1] - top - 0.1)
    keys = add_keys(axes, scene, limit or (np.inf, _SIDE))
    margins = np.array([_LEFT + _RIGHT + keys[0], _BOTTOM + top])
    frame = np.maximum(style.figsize - margins, 0.2) if style.figsize else np.maximum(frame, (0, keys[1]))
    size = np.array(style.figsize or np.ceil((frame + margins) * 10) / 10)
    picture.set_size_inches(*size)
    axes.set_position((_LEFT / size[0], _BOTTOM / size[1], frame[0] / size[0], frame[1] / size[1]))

    padding = np.minimum((0.45, 0.25) if len(scene.named) else (0.18, 0.18), frame / 5)
    per_inch = spans / (frame - 2 * padding)
    per_inch = np.full(2, per_inch.max()) if scene.is_map else per_inch
    low = (low + high - per_inch * frame) / 2
    high = low + per_inch * frame
    _draw_marks(axes, scene, low, high, frame * style.dpi)
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel=scene.axis_titles[0], ylabel=scene.axis_titles[1])
    axes.set_aspect("equal" if scene.is_map else "auto")
    if len(scene.named):
        _draw_names(axes, scene, (scene.points - low) / per_inch * 72, frame * 72, log)
    if not scene.axis_titles[1]:
        axes.set_yticks([])
    if scene.line is scene.points:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_title(title, y=1, pad=7 + 12 * bool(scene.caption), fontsize=12, loc="left")
    axes.annotate(scene.caption, (1, 1), (0, 4), "axes fraction", "offset points", ha="right", fontsize=9)
    return picture


def _extent(scene: Scene) -> tuple[Floats, Floats]:
    parts = [scene.points, *scene.ellipses.values()]
    low, high = (np.array([end([end(part[:, axis]) for part in parts]) for axis in (0, 1)]) for end in (np.min, np.max))
    if scene.line is not None:
        low[1] = 0
    least = (high - low).max() * 1e-6 or np.abs(high).max() or 1.0  # a single spot needs some extent too
    flat = high - low < least * (1 if scene.is_map else 1e-9)
    return low - flat * least / 2, high + flat * least / 2


def _draw_marks(axes: Axes, scene: Scene, low: Floats, high: Floats, pixels: Floats) -> None:
    palette, codes = to_rgba_array(scene.palette), scene.colour_codes
    for code, outline in scene.ellipses.items():
        axes.fill(*outline.T, facecolor=(*palette[code, :3], 0.09), edgecolor=palette[code], linewidth=1.1, zorder=1)
    if scene.line is not None:
        own = scene.line is scene.points
        axes.plot(*scene.line.T, color=scene.palette[0] if own else "#d55e00", linewidth=1.5, zorder=1 if own else 3)
    for layer, strength in ((slice(scene.backdrop), 0.4), (slice(scene.backdrop, None), 1.0)):
        points = scene.points[layer]
        diameter, opacity = marker_look(len(points))
        if len(points) > CROWD and (scene.shapes is None or scene.backdrop):
            size = np.rint(pixels * min(1, 1500 / pixels.max())).astype(int)  # keeps SVG and PDF small
            places = [(points[:, axis] - low[axis]) / (high[axis] - low[axis]) for axis in (0, 1)]
            dot = diameter / 72 * axes.figure.dpi * size[0] / pixels[0]
            image = crowd_image(places, codes[layer], palette, (size[0], size[1]), dot, strength)
            axes.imshow(
                image, extent=(low[0], high[0], low[1], high[1]), origin="lower", interpolation="none", zorder=2
            )
        elif len(points):
            order = np.random.default_rng(0).permutation(len(points))  # so that no group is always on top
            edge = INK if scene.backdrop and strength == 1 else "white"
            x, y = points[order].T
            marks = axes.scatter(
                x, y, s=diameter**2, c=palette[codes[layer][order]], alpha=opacity * strength, zorder=2
            )
            marks.set(edgecolor=edge, linewidth=0.4 * (len(points) <= 2000), rasterized=len(points) > _VECTORS_UP_TO)
            if scene.shapes is not None:
                styles = [MARKERS[look] for look in scene.shapes.looks]
                paths = [style.get_path().transformed(style.get_transform()) for style in styles]
                marks.set_paths([paths[code] for code in scene.shapes.codes[layer][order].tolist()])


def _draw_names(axes: Axes, scene: Scene, places: Floats, frame: Floats, log: Log) -> None:
    size = float(np.interp(len(scene.named), [25, 60, 200], [9, 8, 6]))
    texts = [
        axes.annotate(
            name,
            tuple(scene.points[row]),
            (0, 0),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=size,
            color=INK,
            annotation_clip=False,
        )
        for name, row in zip(_names(scene), scene.named, strict=True)
    ]
    sizes = np.array([text.get_window_extent().size for text in texts]) * 72 / axes.figure.dpi
    anchors = places[scene.named]
    centres, gone = place_names(anchors, sizes, places, marker_look(len(places))[0] / 2, frame)
    leaders = []
    for text, anchor, centre, extent, reach in zip(texts, anchors, centres, sizes, gone, strict=True):
        if np.isnan(centre[0]):
            text.remove()
            continue
        text.xyann = tuple(centre - anchor)
        if reach:
            leaders += [anchor, np.clip(anchor, centre - extent / 2, centre + extent / 2), np.full(2, np.nan)]
    if leaders:
        axes.plot(
            *(np.array(leaders) / frame).T,
            transform=axes.transAxes,
            color="#888888",
            linewidth=0.5,
            zorder=1,
            scalex=False,
            scaley=False,
        )
    if hidden := int(np.isnan(centres[:, 0]).sum()):
        log.warnings.append(f"no room for {counted(hidden, 'name')}; a larger --figsize or an HTML page shows more")
