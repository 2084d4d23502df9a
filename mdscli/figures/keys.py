"""The legend and the colour bar. They stand beside the frame, where they cover no point."""

import re

from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import ScaledTranslation, blended_transform_factory

from mdscli.figures.groups import GREY, NO_GROUP, SHAPES, Groups, Scale
from mdscli.figures.scene import Scene

_SIZES = (1, 1.2, 0.9, 0.85, 1.2, 1.15, 1.15, 1.5, 1.1, 1.2, 1.2, 1.05)  # so that all look equally heavy
MARKERS = {
    shape: MarkerStyle(code).scaled(size) for shape, code, size in zip(SHAPES, "o^sDvPX*p<>h", _SIZES, strict=True)
}
_GAP, _BAR_ROOM = 0.12, 1.0  # inches


def printable(text: str, most: int = 60) -> str:
    """On one line, and without the control characters that would break an SVG file."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text)
    return text if len(text) <= most else text[: most * 2 // 3] + "…" + text[-most // 3 :]


def add_keys(axes: Axes, scene: Scene, limit: tuple[float, float]) -> tuple[float, float]:
    """Returns the width and height that they take. All lengths are in inches."""
    left, keys = _GAP, []
    colours, shapes = scene.colours, scene.shapes
    if isinstance(colours, Scale):
        _colour_bar(axes, colours)
        left += _BAR_ROOM
        if (colours.codes == len(colours.colours)).any():
            keys.append(("", [NO_GROUP], [GREY], ["circle"]))
    merged = isinstance(colours, Groups) and scene.shapes_follow_colours
    if isinstance(colours, Groups):
        keys.append(
            (
                colours.name,
                colours.labels,
                colours.looks,
                shapes.looks if shapes and merged else ["circle"] * len(colours.looks),
            )
        )
    if shapes and not merged:
        keys.append((shapes.name, shapes.labels, ["#555555"] * len(shapes.labels), shapes.looks))
    entries = sum(len(labels) + 2 for _, labels, _, _ in keys)
    for size in (9, 8, 7, 6, 5, 4):
        columns = int(entries * size * 1.5 / 72 / limit[1]) + 1
        legends, width, height = [], 0.0, 0.0
        for key in keys:
            legends.append(_legend(axes, *key, size, columns if len(key[1]) > 6 else 1, (left, -height)))
            box = legends[-1].get_window_extent()
            width, height = (max(width, box.width / axes.figure.dpi), height + box.height / axes.figure.dpi + _GAP)
        if left + width <= limit[0] and height <= limit[1] + 2 * _GAP:
            break
    axes.legend_ = legends[0] if legends else None
    for legend in legends[1:]:
        axes.add_artist(legend).set_clip_on(False)
    return (left + width - _GAP * (not keys), height)


def _legend(
    axes: Axes,
    title: str,
    labels: list[str],
    colours: list[str],
    shapes: list[str],
    size: int,
    columns: int,
    offset: tuple[float, float],
) -> Legend:
    marks = [
        Line2D([], [], linestyle="", marker=MARKERS[shape], color=colour, markersize=size * 0.75, markeredgewidth=0)
        for colour, shape in zip(colours, shapes, strict=True)
    ]
    legend = Legend(
        axes,
        marks,
        ["-"] * len(labels),
        title=printable(title),
        ncols=columns,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        bbox_transform=axes.transAxes + ScaledTranslation(*offset, axes.figure.dpi_scale_trans),
        frameon=False,
        alignment="left",
        fontsize=size,
        title_fontsize=size + 1,
        handlelength=1,
        handletextpad=0.5,
        labelspacing=0.4,
        columnspacing=1,
        borderpad=0,
        borderaxespad=0,
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(printable(label))  # afterwards, as some versions drop a label that starts with _
    return legend


def _colour_bar(axes: Axes, scale: Scale) -> None:
    inches = axes.figure.dpi_scale_trans + ScaledTranslation(1, 0, axes.transAxes)  # type: ignore[arg-type]
    room = axes.inset_axes((_GAP, 0, 0.16, 1), transform=blended_transform_factory(inches, axes.transAxes))
    colours = ScalarMappable(Normalize(*scale.span), ListedColormap(scale.colours))
    axes.figure.colorbar(colours, cax=room, label=printable(scale.name))
