"""Drawing a whole scene, on a figure of its own or on the user's axes."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from mdscli.errors import UsageError, counted
from mdscli.figures.ordered import round_step
from mdscli.figures.scene import ColourBar, Panel, Scene, marker_look, printable
from mdscli.figures.static.fonts import families_for
from mdscli.figures.static.layout import add_headings, lay_out
from mdscli.figures.static.legend import GAP, add_colour_bar, legends_beside
from mdscli.figures.static.lettering import draw_labels
from mdscli.figures.static.look import Look, StyledFigure
from mdscli.figures.static.marks import Frame, draw_marks
from mdscli.model.arrays import Floats
from mdscli.model.log import Log
from mdscli.options.style import Style

_SAVING: dict[str, dict[str, Any]] = {  # no dates, so that runs repeat
    "png": {"pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}
_PADDING, _LABEL_PADDING = (1.3, 1.3), (3.2, 1.8)  # ems between the marks and the frame, across and up
_TICK_SPACING = 3.8  # ems, at least
_FEWEST_STEPS = 5
_FULL_SIZE_FRAME = 330  # points; on a smaller frame the markers shrink a little


def picture(scene: Scene, style: Style, kind: str, log: Log) -> bytes:
    file = io.BytesIO()
    figure(scene, style, log).savefig(file, format=kind, **_SAVING[kind])
    return file.getvalue()


def figure(scene: Scene, style: Style, log: Log, ax: Axes | None = None) -> Figure:
    look = Look(style.font_size, families_for("".join(scene.texts), log))
    with look.applied():
        if ax is None:
            drawn: Figure = StyledFigure(look, style.dpi)
            FigureCanvasAgg(drawn)
            frames = lay_out(drawn, scene, look, style.figsize)
        else:
            drawn, frames = _prepare_axes(ax, scene, style, look), [ax]
        hidden = sum(_draw_panel(axes, scene, panel, look) for axes, panel in zip(frames, scene.panels, strict=True))
    if hidden:
        log.warnings.append(f"no room for {counted(hidden, 'name')}; a larger --figsize or an HTML page shows more")
    return drawn


def _prepare_axes(axes: Axes, scene: Scene, style: Style, look: Look) -> Figure:
    """The rest of the figure is the user's, so all the text hangs on these axes."""
    if not isinstance(axes, Axes):
        raise UsageError(f"ax= takes one matplotlib Axes, not {type(axes).__name__}")
    if len(scene.panels) > 1:
        raise UsageError("ax= holds one panel, so it cannot take facet=")
    style.forbid(["figsize", "dpi"], "does not apply with ax=, whose figure has its own")
    width, height = _inches(axes)
    headed = replace(scene.panels[0], title=scene.title, caption=scene.caption + scene.notes)
    add_headings([axes], [headed], look, width)
    bar = add_colour_bar(axes, scene.colours, look) if isinstance(scene.colours, ColourBar) else 0.0
    legends_beside(axes, scene.keys, look, height).attach(axes, (1, 1), bar + GAP * look.em, 0)
    for label in (axes.xaxis.label, axes.yaxis.label):
        label.set(parse_math=False, usetex=False, fontfamily=look.families, fontsize=look.font_size)
    axes.tick_params(labelsize=look.small)
    root = axes.get_figure(root=True)
    assert root is not None
    return root


def _draw_panel(axes: Axes, scene: Scene, panel: Panel, look: Look) -> int:
    """Returns how many labels found no room."""
    frame = _frame(axes, scene, panel, look)
    draw_marks(axes, scene, panel, frame)
    hidden = draw_labels(axes, panel, frame, look) if panel.labels else 0
    across, up = map(printable, panel.axis_titles)
    axes.set(xlim=(frame.low[0], frame.high[0]), ylim=(frame.low[1], frame.high[1]), xlabel=across, ylabel=up)
    axes.set_aspect("equal" if scene.is_map else "auto")

    # The same spacing on paper gives a map the same step on both axes.
    shortest = min(_TICK_SPACING * look.font_size, frame.size.min() / _FEWEST_STEPS)
    spacing = shortest * np.array([1, 1 if scene.is_map else 0.7])
    least_steps = (spacing * (frame.high - frame.low) / frame.size).clip(min=(int(panel.counts_across), 0))
    for axis, least in zip((axes.xaxis, axes.yaxis), least_steps, strict=True):
        axis.set_major_locator(MultipleLocator(round_step(least)))
    if not up:
        axes.set_yticks([])
    return hidden


def _inches(axes: Axes) -> Floats:
    return np.array([length / axes.figure.dpi for length in axes.bbox.size])


def _frame(axes: Axes, scene: Scene, panel: Panel, look: Look) -> Frame:
    size = 72 * _inches(axes)
    padding = _LABEL_PADDING if any(each.labels for each in scene.panels) else _PADDING
    units_per_point = np.ptp(panel.bounds, axis=0) / (
        size - 2 * np.minimum(look.font_size * np.array(padding), size / 8)
    )
    half = size / 2 * (units_per_point.max() if scene.is_map else units_per_point)
    centre = panel.bounds.mean(axis=0)
    diameter, opacity = marker_look(max(len(each.points) for each in scene.panels))
    shrinking = np.clip(np.sqrt(size.max() / _FULL_SIZE_FRAME), 0.6, 1)
    return Frame(centre - half, centre + half, size, diameter * shrinking, opacity)
