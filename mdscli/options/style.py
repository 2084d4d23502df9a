"""What a figure shows."""

import math
from dataclasses import dataclass, replace
from typing import Any

from mdscli.errors import UsageError
from mdscli.options.fitting import MOST_AXES
from mdscli.options.groups import Group, option
from mdscli.options.rules import COLUMN, COLUMNS, FLAG, SWITCH, TEXT, ColumnNames, Rule, choice, parts, require, whole

MOST_PIXELS = 100_000_000


def _axes(value: object) -> tuple[int, ...]:
    axes = tuple(int(part) for part in parts(value))
    require(len(set(axes)) == len(axes) <= 3 and min(axes) >= 1 and max(axes) <= MOST_AXES)
    return axes


def _inches(value: object) -> tuple[float, float]:
    width, height = (float(part) for part in parts(value, "[xX×,]"))
    require(1 <= width <= 100 and 1 <= height <= 100)
    return width, height


def _font_size(value: Any) -> float:
    require(4 <= float(value) <= 40)
    return float(value)


def _column_or_values(value: Any) -> Any:
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return COLUMN.parse(value)
    require(getattr(value, "ndim", 1) == 1 and not isinstance(value, dict | set))
    return value


_AXES = Rule("A,B", "different axis numbers such as 1,3", _axes, "str | Sequence[int]")
_INCHES = Rule("WxH", "inches from 1 to 100, such as 7x5", _inches, "str | tuple[float, float]")
_POINTS = Rule("PT", "points from 4 to 40", _font_size, "float")
_VALUES = Rule(
    "COL", "a column's name or position, or a value for each row", _column_or_values, "str | int | ArrayLike"
)
_OUTLINE = choice("ellipse", "se", "hull", "spider", metavar="KIND")
_MAP_ONLY = (
    *("color", "color_scale", "shape", "annotate", "facet", "outline", "ellipse", "group", "path", "order"),
    *("hover", "axes", "axis_name", "legend_title"),
)


@dataclass(frozen=True)
class Style(Group):
    section = "Figure"

    color: Any = option(None, _VALUES, "Colour by any input or metadata column. Default: the label.", common=True)
    color_scale: str | None = option(
        None,
        choice("groups", "continuous", metavar="SCALE"),
        "{choices}. Default: continuous for dates and many numbers.",
    )
    shape: Any = option(None, _VALUES, "Shape the points by a column.")
    annotate: bool | None = option(None, SWITCH, "Ids beside the points. Default: on for a small map without groups.")
    facet: Any = option(None, _VALUES, "A panel for each value of a column.")
    outline: str | None = option(
        None, _OUTLINE, "Around each group: ellipse (95% of its points), se (95% for its mean), hull or spider."
    )
    ellipse: bool = option(False, FLAG, "The same as --outline ellipse.")
    group: Any = option(None, _VALUES, "The groups to outline and test. Default: the colour's.")
    path: Any = option(None, _VALUES, "A line through the rows that share a value, such as one subject's samples.")
    order: Any = option(None, _VALUES, "The numbers or dates that a path follows. Default: the rows' order.")
    hover: ColumnNames = option((), COLUMNS, "More columns to show on an HTML page.")
    axes: tuple[int, ...] = option((), _AXES, "The axes to show. Default: 1,2. Three make a 3-D HTML page.")
    kind: str = option("scatter", choice("scatter", "scree", "shepard", metavar="KIND"), "{choices}.")
    title: str = option("", TEXT, "A title above the figure.")
    axis_name: str = option("", TEXT, "What the axes are called, such as PCoA for PCoA1 and PCoA2.")
    legend_title: str | None = option(None, TEXT, "The colours' heading. Default: the column's name.")
    font_size: float = option(10, _POINTS, "In points.")
    palette: str | None = option(
        None, replace(TEXT, metavar="NAME"), "A matplotlib colour map such as Set2, or colours such as navy,#e69f00"
    )
    figsize: tuple[float, float] | None = option(None, _INCHES, "In inches. Default: to suit the map and its legend.")
    dpi: int = option(150, whole(10, 2400), "Dots an inch.")

    def __post_init__(self) -> None:
        if self.kind != "scatter":
            self.forbid(_MAP_ONLY, "needs --kind scatter")
        if self.outline not in (None, "ellipse"):
            self.forbid(["ellipse"], f"contradicts --outline {self.outline}")
        if self.path is None:
            self.forbid(["order"], "needs --path")
        if math.prod(self.figsize or (7, 5)) * self.dpi**2 > MOST_PIXELS:
            raise UsageError(f"--figsize and --dpi ask for more than {MOST_PIXELS:,} pixels")

    @property
    def outline_kind(self) -> str | None:
        return "ellipse" if self.ellipse else self.outline

    def require_medium(self, kind: str) -> None:
        """Refuses the options that this kind of output has no use for."""
        if kind != "html":
            self.forbid(["hover"], "needs an HTML page: -o map.html")
        if kind == "text":
            self.forbid(["font_size", "figsize", "dpi"], "does not apply to --to text, which fills the terminal")
