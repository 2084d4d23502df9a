"""Where the panels, legends and captions go. Lengths are in inches.

It is worked out here rather than by matplotlib, which saves a trial drawing and lets names be placed against the
final frames.
"""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from mdscli.errors import UsageError
from mdscli.figures.ordered import number_ticks
from mdscli.figures.palettes import SLATE
from mdscli.figures.scene import ColourBar, Panel, Scene
from mdscli.figures.static.legend import GAP, NO_LEGENDS, add_colour_bar, legends_beside, legends_within
from mdscli.figures.static.look import Look
from mdscli.figures.static.text import fill
from mdscli.model.arrays import Floats

_SIDE = 5.6  # a lone frame's longer side
_THINNEST = 0.5  # a map's frame is at least this tall for its width, and this wide for its height
_CHART = np.array([1, 0.68])  # the shape of any other frame
_BEST_ASPECT = 1.5  # of all the panels together
_MANY_NAMES = 30  # they get a larger frame
_TALLEST_LEGEND = 6.5
_SMALLEST_FRAME = 0.2
_EDGE, _BOTTOM, _BETWEEN = 1.0, 3.4, 1.8  # ems: around everything, under a frame with ticks, and between panels
_LINE_GAP = 0.4  # ems between pieces of text


def lay_out(figure: Figure, scene: Scene, look: Look, figsize: tuple[float, float] | None) -> list[Axes]:
    """Sizes the figure, and gives it everything but the panels' contents."""
    em, count = look.em, len(scene.panels)
    shape = _frame_shape(scene)
    columns = scene.columns or _best_columns(count, shape, figsize[0] / figsize[1] if figsize else _BEST_ASPECT)
    rows = math.ceil(count / columns)
    frames = [figure.add_axes((0, 0, 1, 1)) for _ in scene.panels]
    top_right = frames[columns - 1]

    left = (_EDGE + _left_margin(scene.panels)) * em
    gap_across = _BETWEEN * em + (0 if scene.shares_axes else left - _EDGE * em)
    frame = _SIDE * shape / np.sqrt((shape * (columns, rows)).max())
    if max(len(panel.labels) for panel in scene.panels) > _MANY_NAMES:
        frame *= 1.25

    bar = add_colour_bar(top_right, scene.colours, look) if isinstance(scene.colours, ColourBar) else 0.0
    if figsize is None:
        beside, below = legends_beside(top_right, scene.keys, look, max(_TALLEST_LEGEND, rows * frame[1])), NO_LEGENDS
    else:
        room = np.array(figsize) - (left + bar + _EDGE * em, (2 * _EDGE + _BOTTOM + 2) * em)
        beside, below = legends_within(top_right, scene.keys, look, room, shape * (columns, rows))
    keys = bar + (GAP * em + beside.width if beside.parts else 0)
    right = max(keys, em) + _EDGE * em  # the last tick's label may stick out
    width = figsize[0] if figsize else _tenths(left + columns * (frame[0] + gap_across) - gap_across + right)
    frame[0] = (width - left - right + gap_across) / columns - gap_across
    _require_room(frame[0])

    text_left = left if width - left > _SIDE / 2 else _EDGE * em
    text_width = width - text_left - _EDGE * em
    title, caption = figure.text(0, 0, "", size=1.2 * look.font_size), figure.text(0, 0, "", size=look.small)
    notes = figure.text(0, 0, "", size=0.8 * look.font_size, color=SLATE)
    title_height = _padded(fill(title, scene.title.splitlines(), text_width), look)
    caption_height = _padded(fill(caption, scene.caption, text_width), look) + _LINE_GAP * em * (count > 1)
    notes_height = _padded(fill(notes, [" ".join(scene.notes)], text_width), look)
    heading = add_headings(frames, scene.panels, look, frame[0])

    top = _EDGE * em + title_height + caption_height + heading
    bottom = _EDGE * em + notes_height + below.height + _BOTTOM * em
    gap_down = heading + (_BETWEEN + (0 if scene.shares_axes else _BOTTOM)) * em
    panels_height = max(rows * (frame[1] + gap_down) - gap_down, beside.height - GAP * em)
    height = figsize[1] if figsize else _tenths(top + panels_height + bottom)
    frame[1] = (height - top - bottom + gap_down) / rows - gap_down
    _require_room(frame[1])

    size = np.array([width, height])
    figure.set_size_inches(width, height)
    for place, axes in enumerate(frames):
        row, column = divmod(place, columns)
        corner = np.array(
            [left + column * (frame[0] + gap_across), height - top - row * (frame[1] + gap_down) - frame[1]]
        )
        axes.set_position((*corner / size, *frame / size))
        if scene.shares_axes:
            _keep_outer_labels(axes, is_left=column == 0, is_bottom=place + columns >= count)
    beside.attach(top_right, (1, 1), bar + GAP * em, 0)
    below.attach(frames[(rows - 1) * columns], (0, 0), 0, (_BOTTOM + _LINE_GAP) * em)
    _put(title, np.array([text_left, height - _EDGE * em]) / size)
    _put(caption, np.array([text_left, height - _EDGE * em - title_height]) / size)
    _put(notes, np.array([text_left, _EDGE * em + notes_height - 2 * _LINE_GAP * em]) / size)
    return frames


def add_headings(frames: list[Axes], panels: list[Panel], look: Look, width: float) -> float:
    """Each panel's caption above its frame, and the titles in a row above those. Returns their height."""
    captions, titles = [panel.caption for panel in panels], [[panel.title] for panel in panels]
    height = 0.0
    for texts, size, weight in ((captions, look.small, "normal"), (titles, look.font_size, "bold")):
        offset, tallest = (0, 72 * (height + _LINE_GAP * look.em)), 0.0
        for axes, lines in zip(frames, texts, strict=True):
            if any(lines):
                text = axes.annotate("", (0, 1), offset, "axes fraction", "offset points", va="bottom")
                text.set(size=size, weight=weight)
                tallest = max(tallest, fill(text, lines, width))
        height += _padded(tallest, look)
    return height


def _frame_shape(scene: Scene) -> Floats:
    spans = np.ptp(scene.panels[0].bounds, axis=0)
    return np.clip(spans / spans.max(), _THINNEST, 1) if scene.is_map else _CHART


def _best_columns(count: int, shape: Floats, aspect: float) -> int:
    """The grid that comes nearest to this aspect, with few empty places."""

    def awkwardness(columns: int) -> float:
        rows = math.ceil(count / columns)
        return abs(math.log(columns * shape[0] / (rows * shape[1]) / aspect)) + 3 * (rows * columns - count) / count

    return min(range(1, count + 1), key=awkwardness)


def _left_margin(panels: list[Panel]) -> float:
    """In ems: the axis title, and tick labels that may have a digit more than ours."""
    if not panels[0].axis_titles[1]:
        return 0.0
    digits = max(len(text) for panel in panels for _, text in number_ticks(*panel.bounds[:, 1]))
    return 2.3 + 0.55 * min(digits + 1, 8)


def _keep_outer_labels(axes: Axes, is_left: bool, is_bottom: bool) -> None:
    axes.tick_params(labelleft=is_left, labelbottom=is_bottom)
    axes.yaxis.label.set_visible(is_left)
    axes.xaxis.label.set_visible(is_bottom)


def _require_room(length: float) -> None:
    if length < _SMALLEST_FRAME:
        raise UsageError("--figsize leaves no room for the points. Give a larger one, or a smaller --font-size")


def _padded(height: float, look: Look) -> float:
    return height + _LINE_GAP * look.em if height else 0.0


def _tenths(length: float) -> float:
    return math.ceil(length * 10) / 10


def _put(text: Text, top_left: Floats) -> None:
    text.set(position=tuple(top_left), verticalalignment="top")
