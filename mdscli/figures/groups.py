"""Columns as colours and shapes."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdscli.errors import UsageError, quoted
from mdscli.model.arrays import Floats, Ints
from mdscli.model.log import Log
from mdscli.model.sheet import MISSING, number_text

# Okabe and Ito's colours, then Paul Tol's: both sets are made to be told apart by colour-blind readers.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933", "#882255", "#222222")
GREY = "#a6a6a6"
SHAPES = (
    "circle",
    "triangle-up",
    "square",
    "diamond",
    "triangle-down",
    "cross",
    "x",
    "star",
    "pentagon",
    "triangle-left",
    "triangle-right",
    "hexagon",
)
MOST_GROUPS = 60  # a code must fit in a byte
NO_GROUP = "(missing)"
_MOST_NUMBERS = 20  # more different numbers than this get a colour bar


@dataclass(frozen=True)
class Column:
    name: str
    cells: list[str]
    numbers: Floats | None = None  # in place of cells, for a column that was read as numbers

    @cached_property
    def texts(self) -> list[str]:
        return self.cells if self.numbers is None else list(map(number_text, self.numbers.tolist()))

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.texts)


@dataclass(frozen=True)
class Groups:
    name: str
    labels: list[str]
    codes: Ints  # each row's index into the labels
    looks: list[str]  # each label's colour or shape


@dataclass(frozen=True)
class Scale:
    name: str
    values: Floats
    colours: list[str]  # evenly spread from the least value to the greatest

    @property
    def span(self) -> tuple[float, float]:
        return float(np.nanmin(self.values)), float(np.nanmax(self.values))

    @cached_property
    def codes(self) -> Ints:
        """Each row's index into the colours; one past the last for a missing value."""
        low, high = self.span
        steps = np.rint((self.values - low) / (high - low) * (len(self.colours) - 1))
        return np.nan_to_num(steps, nan=len(self.colours)).astype(int)


def colouring(column: Column, palette: str | None, log: Log) -> Groups | Scale:
    numbers = _many_numbers(column)
    if numbers is not None:
        return Scale(column.name, numbers, _colours(palette or "viridis", 256, smooth=True))
    labels, codes, grey = _grouped(column, MOST_GROUPS, log)
    count = len(labels) - grey
    return Groups(
        column.name, labels, codes, (_colours(palette, count, False) if palette else _shaded(count)) + [GREY] * grey
    )


def plain_colour(palette: str | None) -> str:
    return _colours(palette, 1, smooth=False)[0] if palette else PALETTE[0]


def shaping(column: Column, log: Log) -> Groups:
    if (count := len(column.distinct)) > len(SHAPES):
        raise UsageError(
            f"--shape: {quoted(column.name)} has {count:,} values, and there are {len(SHAPES)} shapes. Use --color"
        )
    labels, codes, _ = _grouped(column, len(SHAPES), log)
    return Groups(column.name, labels, codes, list(SHAPES[: len(labels)]))


def _many_numbers(column: Column) -> Floats | None:
    numbers = column.numbers
    if numbers is None:
        try:
            values = {cell: math.nan if cell.lower() in MISSING else _number(cell) for cell in column.distinct}
        except ValueError:
            return None
        if len(values) <= _MOST_NUMBERS // 2:
            return None
        numbers = np.fromiter(map(values.__getitem__, column.cells), float, len(column.cells))
    distinct = np.unique(numbers[np.isfinite(numbers)])
    most = _MOST_NUMBERS if (distinct == np.rint(distinct)).all() else _MOST_NUMBERS // 2
    return numbers if len(distinct) > most else None


def _number(cell: str) -> float:
    value = float(cell.replace(",", ".").replace("_", "x"))
    if math.isinf(value):
        raise ValueError(cell)
    return value


def _natural(label: str) -> tuple[int, float, list[str], str]:
    """Numbers by value; then text, with site2 before site10."""
    try:
        return 0, _number(label) if label.lower() not in MISSING else math.inf, [], label
    except ValueError:
        return (
            1,
            0,
            [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", label.casefold())],
            label,
        )


def _grouped(column: Column, most: int, log: Log) -> tuple[list[str], Ints, bool]:
    """The labels in order, each row's index into them, and whether the last stands for no group."""
    cells, found = column.texts, set(column.distinct)
    last = min((cell for cell in found if cell.lower() in MISSING), default=None)
    found -= {last}
    last = NO_GROUP if last == "" else last
    if len(found) > most:
        sizes = Counter(cells)
        largest = set(sorted(found, key=lambda label: (-sizes[label], label))[: len(PALETTE)])
        log.warnings.append(f"{quoted(column.name)} has {len(found):,} groups; the {len(largest)} largest get a colour")
        found, last = largest, f"({len(found) - len(largest):,} others)"
    labels = sorted(found, key=_natural)
    index = dict.fromkeys(column.distinct, len(labels)) | {label: code for code, label in enumerate(labels)}
    codes = np.frombuffer(bytes(map(index.__getitem__, cells)), np.int8)
    return labels + ([] if last is None else [last]), codes, last is not None


def _shaded(count: int) -> list[str]:
    """The palette; past its end, again in lighter and darker shades."""
    colours = []
    for index in range(count):
        shade = (0, 0.3, -0.35, 0.15, -0.55, 0.45)[index // len(PALETTE)]
        channels = np.frombuffer(bytes.fromhex(PALETTE[index % len(PALETTE)][1:]), np.uint8).astype(float)
        colours.append("#" + (channels + abs(shade) * (255 * (shade > 0) - channels)).astype(np.uint8).tobytes().hex())
    return colours


def _colours(palette: str, count: int, smooth: bool) -> list[str]:
    """From the name of a matplotlib colour map, or from a comma list of colours."""
    from matplotlib import colormaps, colors

    listed = [part.strip() for part in palette.split(",")]
    if palette in colormaps:
        ramp = colormaps[palette]
        picks = ramp(np.arange(count) if count <= ramp.N <= 20 and not smooth else np.linspace(0, 1, count))
    elif not all(map(colors.is_color_like, listed)):
        raise UsageError(
            "--palette takes a matplotlib colour map such as Set2, or colours such as navy,#e69f00; "
            f"not {quoted(palette)}"
        )
    elif smooth:
        picks = colors.LinearSegmentedColormap.from_list("", listed * (1 if listed[1:] else 2))(
            np.linspace(0, 1, count)
        )
    elif len(listed) < count:
        raise UsageError(f"--palette has {len(listed)} colours for {count} groups")
    else:
        picks = colors.to_rgba_array(listed[:count])
    return [colors.to_hex(pick) for pick in picks]
