"""A scene as text, for a terminal. Groups differ in their characters too, so it reads without colour."""

from itertools import pairwise
from string import ascii_letters, digits

import numpy as np
from rich.cells import cell_len
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.text import Text

from mdscli.figures.ordered import number_ticks
from mdscli.figures.palettes import GREY, INK, SLATE, oklab
from mdscli.figures.scene import SHAPES, ColourBar, Key, Label, Panel, Scene, printable, shuffled
from mdscli.model.arrays import Floats, Ints

_CELL_HEIGHT = 2.0  # a character is about twice as tall as it is wide
_WIDEST, _FEWEST_ROWS, _MOST_ROWS = 120, 11, 40
_SPARE_ROWS = 12  # for the axes, the legend and the prompt
_RAMP = "▁▂▃▄▅▆▇█"
_TOO_DARK = 0.4  # a lightness that a dark terminal would swallow
_SIDES = ((0, 2), (0, -2), (-1, 0), (1, 0), (-1, 1), (1, 1), (-1, -1), (1, -1))  # rows down, and columns right


def terminal_text(scene: Scene, width: int, height: int) -> RenderableType:
    """For a terminal of so many columns and rows."""
    shapes = _shapes(scene)
    parts: list[RenderableType] = [Text(printable(line, 200), "bold") for line in scene.title.splitlines()]
    parts += _lines(scene.caption)
    for panel in scene.panels:
        parts += [Text(""), Text(panel.title, "bold")] if panel.title else []
        parts += [*_lines(panel.caption), _panel(scene, panel, shapes, min(width, _WIDEST), height)]
    if isinstance(scene.colours, ColourBar):
        parts.append(_colour_bar(scene.colours))
    for key in scene.keys:
        own = _characters(key) if key is (scene.shapes or scene.colours) else ["●"] * len(key.labels)
        entries = zip(own, key.colours, key.labels, strict=True)
        marks = [Text.assemble((mark, _style(colour)), " ", printable(label)) for mark, colour, label in entries]
        parts.append(Columns([Text(printable(key.title), "bold"), *marks], padding=(0, 3)))
    return Group(*parts, *_lines(scene.notes))


def _lines(lines: list[str]) -> list[Text]:
    return [Text(printable(line, 200)) for line in lines if line]


def _style(colour: str) -> str:
    """Neutral and dark marks take the terminal's own colour, which suits its background."""
    return "" if colour in (INK, SLATE) or oklab([colour])[0, 0] < _TOO_DARK else colour


def _characters(key: Key) -> list[str]:
    marks = [SHAPES[shape] for shape in key.shapes]
    if len(set(marks)) == len(marks):
        return marks
    return list(SHAPES.values() if len(marks) <= len(SHAPES) else ascii_letters + digits)[: len(marks)]


def _shapes(scene: Scene) -> tuple[list[str], Ints]:
    """The characters for the points, and each row's index into them."""
    key = scene.shapes or scene.colours
    if isinstance(key, ColourBar):
        steps = np.minimum(key.positions * len(_RAMP), len(_RAMP) - 1)
        return [*_RAMP, "●"], np.nan_to_num(steps, nan=len(_RAMP)).astype(int)
    return (["●"], scene.colour_codes) if key is None else (_characters(key), key.codes)


def _colour_bar(bar: ColourBar) -> Text:
    line = Text.assemble((printable(bar.title), "bold"))
    for position, label in bar.ticks:
        block = _RAMP[min(int(position * len(_RAMP)), len(_RAMP) - 1)]
        line.append("   ").append(block, bar.colours[round(position * (len(bar.colours) - 1))]).append(f" {label}")
    return line


class _Grid:
    """The characters inside a panel's frame. Row 0 is the top."""

    def __init__(self, bounds: Floats, is_map: bool, columns: int, most_rows: int, margin: int) -> None:
        spans = bounds[1] - bounds[0]
        self.units = spans / (columns - 1 - 2 * margin, most_rows - 1)  # of a cell's width and height
        if is_map:
            self.units = max(self.units[0], self.units[1] / _CELL_HEIGHT) * np.array([1, _CELL_HEIGHT])
        self.size = np.array([columns, max(int(np.ceil(spans[1] / self.units[1] - 1e-9)) + 1, _FEWEST_ROWS)])
        self.centre = bounds.mean(axis=0)
        self.characters = np.full(self.size[::-1], " ", object)
        self.styles = np.full(self.size[::-1], "", object)

    def cells(self, points: Floats) -> tuple[Ints, Ints]:
        """The row and the column of each."""
        places = np.rint((points - self.centre) / self.units + (self.size - 1) / 2).clip(0, self.size - 1).astype(int)
        return self.size[1] - 1 - places[:, 1], places[:, 0]

    def ticks(self, axis: int, most: int) -> dict[int, str]:
        """Labels by column, or by row."""
        half = self.units[axis] * (self.size[axis] - 1) / 2
        ticks = number_ticks(self.centre[axis] - half, self.centre[axis] + half, max(most, 2))
        cells = self.cells(np.array([(value, value) for value, _ in ticks]).reshape(-1, 2))[1 - axis]
        return dict(zip(cells.tolist(), (text for _, text in ticks), strict=True))

    def put(self, points: Floats, characters: object, styles: object) -> None:
        cells = self.cells(points)
        self.characters[cells], self.styles[cells] = characters, styles

    def write(self, label: Label) -> bool:
        """Beside its spot, if a place there holds nothing but dots."""
        (row,), (column,) = self.cells(label.point[None])
        length = cell_len(label.text)
        for down, right in _SIDES:
            start = column + right - (0 if right > 0 else length - 1 if right < 0 else length // 2)
            if not (0 <= row + down < self.size[1] and 0 <= start <= self.size[0] - length):
                continue
            if set(self.characters[row + down, max(start - 1, 0) : start + length + 1]) <= {" ", "·"}:
                self.characters[row + down, start : start + length] = [label.text] + [""] * (length - 1)
                self.styles[row + down, start] = _style(label.colour)
                return True
        return False

    def line(self, row: int) -> Text:
        return Text.assemble(*zip(self.characters[row], self.styles[row], strict=True))


def _panel(scene: Scene, panel: Panel, shapes: tuple[list[str], Ints], width: int, height: int) -> Text:
    indent = max(len(text) for _, text in number_ticks(*panel.bounds[:, 1])) + 3
    most_rows = min(max(height - _SPARE_ROWS, _FEWEST_ROWS + 5), _MOST_ROWS)
    grid = _Grid(panel.bounds, scene.is_map, max(width - indent - 2, 20), most_rows, 5 if panel.labels else 1)
    if panel.context is not None:
        grid.put(panel.context, "·", GREY)
    for line in panel.lines:
        if not line.on_top or scene.is_map:
            grid.put(_dots(line.points, grid.units), "·", _style(line.colour))
    order = shuffled(len(panel.points))
    rows, (marks, codes) = panel.rows[order], shapes
    styles = np.array([_style(colour) for colour in scene.palette], object)
    grid.put(panel.points[order], np.array(marks, object)[codes[rows]], styles[scene.colour_codes[rows]])
    for line in panel.lines:
        if line.on_top and not scene.is_map:
            grid.put(_dots(line.points, grid.units), "~", _style(line.colour))
    for label in panel.labels:
        if label.kind in ("species", "arrow"):
            grid.put(label.point[None], "+" if label.kind == "species" else _arrow(label), _style(label.colour))
    hidden = sum(not grid.write(label) for label in panel.labels)
    return _framed(grid, panel, indent, hidden)


def _dots(points: Floats, units: Floats) -> Floats:
    """Along a line, close enough together to reach every cell on its way."""
    steps = [(start, end) for start, end in pairwise(points) if not np.isnan(start + end).any()]
    dots = [np.linspace(start, end, int(np.abs((end - start) / units).max()) + 2) for start, end in steps]
    return np.vstack([points[:1], *dots])


def _arrow(label: Label) -> str:
    assert label.outward is not None
    return "→↗↑↖←↙↓↘"[round(np.arctan2(label.outward[1], label.outward[0]) / (np.pi / 4)) % 8]


def _framed(grid: _Grid, panel: Panel, indent: int, hidden: int) -> Text:
    columns, rows = grid.size.tolist()
    across, up = grid.ticks(0, columns // 10), grid.ticks(1, rows // 3) if panel.axis_titles[1] else {}
    lines = [Text(printable(panel.axis_titles[1])), Text(" " * indent + "┌" + "─" * columns + "┐")]
    for row in range(rows):
        edge = f"{up[row]:>{indent - 1}} ┤" if row in up else " " * indent + "│"
        lines.append(Text.assemble(edge, grid.line(row), "│"))
    lines.append(Text(" " * indent + "└" + "".join("┬" if at in across else "─" for at in range(columns)) + "┘"))
    numbers = ""
    for column, text in across.items():
        numbers = f"{numbers} ".ljust(indent + 1 + column - len(text) // 2) + text
    lines += [Text(numbers), Text(printable(panel.axis_titles[0]).center(columns + 2 * indent).rstrip())]
    if hidden:
        lines.append(Text(f"No room for {hidden:,} of the names."))
    return Text("\n", no_wrap=True, overflow="crop").join(lines)
