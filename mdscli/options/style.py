"""What a figure shows."""

import math
from dataclasses import dataclass, replace

from mdscli.errors import UsageError
from mdscli.options.fitting import MOST_AXES
from mdscli.options.groups import Group, option
from mdscli.options.rules import COLUMN, FLAG, SWITCH, TEXT, ColumnName, Rule, choice, parts, require, whole

MOST_PIXELS = 100_000_000


def _axes(value: object) -> tuple[int, ...]:
    axes = tuple(int(part) for part in parts(value))
    require(len(set(axes)) == len(axes) <= 3 and min(axes) >= 1 and max(axes) <= MOST_AXES)
    return axes


def _inches(value: object) -> tuple[float, float]:
    width, height = (float(part) for part in parts(value, "[xX×,]"))
    require(1 <= width <= 100 and 1 <= height <= 100)
    return width, height


_AXES = Rule("A,B", "different axis numbers such as 1,3", _axes, "str | Sequence[int]")
_INCHES = Rule("WxH", "inches from 1 to 100, such as 7x5", _inches, "str | tuple[float, float]")


@dataclass(frozen=True)
class Style(Group):
    section = "Figure"

    color: ColumnName | None = option(
        None, COLUMN, "Colour by any input or metadata column. Default: the label.", common=True
    )
    shape: ColumnName | None = option(None, COLUMN, "Shape the points by a column.")
    annotate: bool | None = option(None, SWITCH, "Ids beside the points. Default: on for a small map without groups.")
    ellipse: bool = option(False, FLAG, "A 95% ellipse around each group.")
    axes: tuple[int, ...] = option((), _AXES, "The axes to show. Default: 1,2. Three make a 3-D HTML page.")
    kind: str = option("scatter", choice("scatter", "scree", "shepard", metavar="KIND"), "{choices}.")
    title: str = option("", TEXT, "A title above the figure.")
    palette: str | None = option(
        None, replace(TEXT, metavar="NAME"), "A matplotlib colour map such as Set2, or colours such as navy,#e69f00"
    )
    figsize: tuple[float, float] | None = option(None, _INCHES, "In inches. Default: to suit the map and its legend.")
    dpi: int = option(150, whole(10, 2400), "Dots an inch.")

    def __post_init__(self) -> None:
        if self.kind != "scatter":
            self.forbid(("color", "shape", "annotate", "ellipse", "axes"), "needs --kind scatter")
        if math.prod(self.figsize or (7, 5)) * self.dpi**2 > MOST_PIXELS:
            raise UsageError(f"--figsize and --dpi ask for more than {MOST_PIXELS:,} pixels")
