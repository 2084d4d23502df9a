"""What a figure shows. Everything is decided here once, so that the picture, the page and the terminal agree."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mdscli.figures.palettes import GREY, PALETTE
from mdscli.model.arrays import Floats, Ints
from mdscli.model.column import Column
from mdscli.model.datasets import Rows

# Each shape under plotly's name, and the character that stands for it in a terminal.
SHAPES = {
    "circle": "●",
    "triangle-up": "▲",
    "square": "■",
    "diamond": "◆",
    "triangle-down": "▼",
    "cross": "+",
    "x": "×",
    "star": "★",
    "pentagon": "⬟",
    "triangle-left": "◄",
    "triangle-right": "►",
    "hexagon": "⬢",
}
CROWD = 20_000  # more points than this are too small to have shapes
MISSING_LABEL = "(missing)"
BACKDROP_OPACITY = 0.4  # relative to the other points


@dataclass(frozen=True, eq=False)
class Key:
    """A legend: the rows in groups, and how each group looks."""

    title: str
    labels: list[str]
    codes: Ints  # each row's index into the labels, or -1
    colours: list[str]  # one for each label
    shapes: list[str]


@dataclass(frozen=True, eq=False)
class ColourBar:
    title: str
    positions: Floats  # each row's, from 0 to 1; NaN where it has no value
    colours: list[str]  # evenly spread from 0 to 1
    ticks: list[tuple[float, str]]  # positions and their labels

    @cached_property
    def codes(self) -> Ints:
        """Each row's index into the colours; one past the last for a missing value."""
        steps = np.rint(self.positions * (len(self.colours) - 1))
        return np.nan_to_num(steps, nan=len(self.colours)).astype(int)


@dataclass(frozen=True, eq=False)
class Line:
    """An outline, a path, an arrow or a fitted curve."""

    points: Floats  # a row of NaN is a gap
    colour: str
    width: float = 1.2  # in points
    opacity: float = 1.0
    fill_opacity: float = 0.0
    heads: Floats | None = None  # arrowheads, h × 2 × axes: a point behind each, and its tip
    group: int | None = None  # the colour code with whose points it is hidden
    on_top: bool = False  # of the points


@dataclass(frozen=True, eq=False)
class Label:
    """Text beside a spot. Each renderer finds room for it, the earlier labels first."""

    text: str
    point: Floats
    kind: Literal["arrow", "group", "species", "name"]
    colour: str
    rows: tuple[int, ...] = ()  # those that a name stands for
    outward: Floats | None = None  # the direction in which it would best stand


@dataclass(frozen=True, eq=False)
class Panel:
    points: Floats  # two or three columns
    rows: Ints  # which of the scene's rows each point is
    axis_titles: list[str]  # an axis without a title means nothing, and has no ticks
    bounds: Floats  # the least and the greatest value to show on each axis
    title: str = ""
    caption: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    context: Floats | None = None  # the other facets' points, drawn pale
    counts_across: bool = False  # the first axis has whole numbers only


class MarkerLook(NamedTuple):
    diameter: float  # in points
    opacity: float


@dataclass(frozen=True, eq=False)
class Scene:
    panels: list[Panel]
    count: int  # of rows
    title: str = ""
    caption: list[str] = field(default_factory=list)  # above the panels: the method, the fit and the test
    notes: list[str] = field(default_factory=list)  # below them: what the marks mean
    is_map: bool = True  # distances can be read off it, so all axes have one scale
    shares_axes: bool = False  # the panels are parts of one map
    columns: int | None = None  # of panels, where their meaning settles that
    colours: Key | ColourBar | None = None
    shapes: Key | None = None  # the same object as `colours` if one legend explains both
    ink: str = PALETTE[0]  # for points that nothing colours
    backdrop: int = 0  # this many of the first rows are an older map, drawn pale behind the others
    rows: Rows | None = None  # who the points are
    hover: list[Column] = field(default_factory=list)

    @property
    def palette(self) -> list[str]:
        if isinstance(self.colours, ColourBar):
            return [*self.colours.colours, GREY]
        return [self.ink] if self.colours is None else self.colours.colours

    @cached_property
    def colour_codes(self) -> Ints:
        """Each row's index into the palette."""
        return np.zeros(self.count, int) if self.colours is None else self.colours.codes

    @cached_property
    def keys(self) -> list[Key]:
        """The legends, in order."""
        keys = [self.colours] if isinstance(self.colours, Key) else []
        if isinstance(self.colours, ColourBar) and (missing := np.isnan(self.colours.positions)).any():
            keys.append(Key("", [MISSING_LABEL], np.where(missing, 0, -1), [GREY], ["circle"]))
        if self.shapes is not None and self.shapes is not self.colours:
            keys.append(self.shapes)
        return keys

    @property
    def texts(self) -> list[str]:
        """All that a picture writes, apart from numbers."""
        texts = [self.title, *self.caption, *self.notes, self.colours.title if self.colours else ""]
        for key in self.keys:
            texts += [key.title, *key.labels]
        for panel in self.panels:
            texts += [panel.title, *panel.caption, *panel.axis_titles, *(label.text for label in panel.labels)]
        return texts


def marker_look(count: int) -> MarkerLook:
    """The more markers there are, the smaller and fainter each is."""
    magnitude = np.log10(max(count, 1))
    diameter = np.interp(magnitude, [1.3, 2.3, 3, 4, 5, 6], [7.5, 6, 4.5, 2.6, 1.6, 1])
    opacity = np.interp(magnitude, [1.5, 3, 5], [0.95, 0.75, 0.5])
    return MarkerLook(float(diameter), float(opacity))


def shuffled(count: int) -> Ints:
    """An order to draw in, so that no group wins by coming last."""
    return np.random.default_rng(0).permutation(count)


def printable(text: str, most: int = 60) -> str:
    """On one line, cut in the middle if long, and without characters that break an SVG file or steer a terminal."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]", " ", text)
    return text if len(text) <= most else text[: most * 2 // 3] + "…" + text[-most // 3 :]
