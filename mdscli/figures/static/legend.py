"""The legends and the colour bar. They stand outside the frame, where they cover no point. Lengths are in inches."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.transforms import ScaledTranslation, blended_transform_factory

from mdscli.figures.scene import ColourBar, Key, printable
from mdscli.figures.static.look import Look
from mdscli.figures.static.marks import MARKERS
from mdscli.figures.static.text import size_of, wrapped
from mdscli.model.arrays import Floats

GAP = 1.0  # ems between the frame and a legend, and between legends
_BAR_WIDTH = 1.0  # ems
_OVERHANG = 3  # ems below the frame that a legend beside it may reach
_PANELS_SHARE = 0.72  # of the size that they would have without legends
_SMALLEST_FONT = 4
_ROW_HEIGHT = 1.45  # in the legend's own font size
_MOST_IN_ONE_COLUMN = 6  # a legend this short is never split


class Legends(NamedTuple):
    """Stacked one above the other."""

    parts: list[Legend]
    width: float
    heights: list[float]  # each with the gap below it

    @property
    def height(self) -> float:
        return sum(self.heights)

    def attach(self, axes: Axes, corner: tuple[int, int], right: float, down: float) -> None:
        """Puts their top left so far from that corner of the frame, however the figure is resized later."""
        for legend, height in zip(self.parts, self.heights, strict=True):
            offset = ScaledTranslation(right, -down, axes.figure.dpi_scale_trans)
            legend.set_bbox_to_anchor(corner, axes.transAxes + offset)
            down += height
        if self.parts:
            axes.legend_ = self.parts[0]
        for legend in self.parts[1:]:
            axes.add_artist(legend).set_clip_on(False)


NO_LEGENDS = Legends([], 0, [])


def legends_beside(axes: Axes, keys: list[Key], look: Look, height: float, font_size: float | None = None) -> Legends:
    """In as few columns as fit the height."""
    size = font_size or look.small
    entries = sum(len(key.labels) + 2 for key in keys)
    columns = int(entries * size * _ROW_HEIGHT / 72 / height) + 1
    parts = [_legend(axes, key, size, columns if len(key.labels) > _MOST_IN_ONE_COLUMN else 1) for key in keys]
    return _stacked(parts, look)


def legends_within(axes: Axes, keys: list[Key], look: Look, room: Floats, shape: Floats) -> tuple[Legends, Legends]:
    """For a figure of a given size: the legends beside the panels and those below them, of which one is empty.

    They must leave most of `room` to panels of this shape: beside them, or else below, or else in a smaller font.
    """
    room = room.clip(min=look.em)
    enough = _PANELS_SHARE * (room / shape).min() * shape
    for size in np.arange(look.small, min(look.small, _SMALLEST_FONT) - 0.01, -1).tolist():
        beside = legends_beside(axes, keys, look, room[1], size)
        if beside.width <= room[0] - enough[0] and beside.height <= room[1] + _OVERHANG * look.em:
            break
        below = _legends_below(axes, keys, look, room[0], size)
        if below.width <= room[0] and below.height <= room[1] - enough[1]:
            return NO_LEGENDS, below
    return beside, NO_LEGENDS


def _legends_below(axes: Axes, keys: list[Key], look: Look, width: float, font_size: float) -> Legends:
    """In as many columns as fit the width."""
    parts = []
    for key in keys:
        columns = min(len(key.labels), int(width / size_of(_legend(axes, key, font_size, 1))[0]) + 1)
        while columns > 1 and size_of(_legend(axes, key, font_size, columns))[0] > width:
            columns -= 1
        parts.append(_legend(axes, key, font_size, columns))
    return _stacked(parts, look)


def _stacked(parts: list[Legend], look: Look) -> Legends:
    sizes = [size_of(legend) for legend in parts]
    return Legends(parts, max((size[0] for size in sizes), default=0), [size[1] + GAP * look.em for size in sizes])


def _legend(axes: Axes, key: Key, size: float, columns: int) -> Legend:
    marks = [
        Line2D([], [], linestyle="", marker=MARKERS[shape], color=colour, markersize=size * 0.75, markeredgewidth=0)
        for colour, shape in zip(key.colours, key.shapes, strict=True)
    ]
    legend = Legend(
        axes,
        marks,
        ["-"] * len(key.labels),
        title=wrapped(printable(key.title), letters=max(20, *map(len, key.labels))),
        ncols=columns,
        loc="upper left",
        frameon=False,
        alignment="left",
        fontsize=size,
        title_fontsize=size / 0.9,
        handlelength=1,
        handletextpad=0.5,
        labelspacing=0.4,
        columnspacing=1,
        borderpad=0,
        borderaxespad=0,
    )
    for text, label in zip(legend.get_texts(), key.labels, strict=True):
        text.set_text(printable(label))  # afterwards, as some versions drop a label that starts with _
    return legend


def add_colour_bar(axes: Axes, bar: ColourBar, look: Look) -> float:
    """As tall as the frame, on its right. Returns the width that it takes."""
    beside = axes.figure.dpi_scale_trans + ScaledTranslation(1, 0, axes.transAxes)  # type: ignore[arg-type]
    place = (GAP * look.em, 0, _BAR_WIDTH * look.em, 1)
    strip = axes.inset_axes(place, transform=blended_transform_factory(beside, axes.transAxes))
    colours = ScalarMappable(Normalize(0, 1), ListedColormap(bar.colours))
    drawn = axes.figure.colorbar(colours, cax=strip, label=printable(bar.title))
    positions, labels = zip(*bar.ticks, strict=True)
    drawn.set_ticks(positions, labels=labels)
    widest = max(size_of(label)[0] for label in strip.get_yticklabels())
    return (GAP + _BAR_WIDTH + 2.4) * look.em + widest  # the ticks and the title take the rest
