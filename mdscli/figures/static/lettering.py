"""A panel's labels: names, and the text of arrows, species and outlines."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation

from mdscli.figures.scene import Label, Panel
from mdscli.figures.static.look import Look
from mdscli.figures.static.marks import Frame
from mdscli.figures.static.placing import crowded_first, place_labels
from mdscli.figures.static.text import size_of

_BOLD: dict[str, Any] = {"weight": "bold"}
_FONTS = {"species": {"style": "italic"}, "group": _BOLD, "arrow": _BOLD}
_BACKING = {"facecolor": "white", "alpha": 0.65, "linewidth": 0, "pad": 0.5}  # so that no outline strikes a word
_LEADER_INK = "#888888"
_SHAFT_SAMPLES = 40


def draw_labels(axes: Axes, panel: Panel, frame: Frame, look: Look) -> int:
    """Returns how many found no room."""
    labels = [label for label in panel.labels if label.kind != "name"]
    if names := [label for label in panel.labels if label.kind == "name"]:
        labels += [names[place] for place in crowded_first(frame.on_paper(np.array([name.point for name in names])))]
    size = look.small * float(np.interp(len(labels), [25, 60, 200], [1, 0.9, 0.67]))  # smaller where there are many
    texts = [_text(axes, label, size) for label in labels]
    if panel.lines:
        for text in texts:
            text.set_bbox(_BACKING)
    if species := [label for label in labels if label.kind == "species"]:
        x, y = np.transpose([label.point for label in species])
        axes.plot(x, y, "+", color=species[0].colour, markersize=6, markeredgewidth=1.1, zorder=3)

    anchors = frame.on_paper(np.array([label.point for label in labels]))
    sizes = 72 * np.array([size_of(text) for text in texts])
    outward = np.array([(0, 0) if label.outward is None else label.outward for label in labels])
    arrows = [line.points for line in panel.lines if line.on_top and line.heads is not None]
    shafts = [np.linspace(start, tip, _SHAFT_SAMPLES) for start, tip in arrows]
    obstacles = frame.on_paper(np.vstack([*shafts, *(label.point for label in species), panel.points]))
    centres, ends = place_labels(anchors, sizes, outward, obstacles, frame.marker / 2, frame.size)

    for text, offset in zip(texts, centres - anchors, strict=True):
        if np.isnan(offset[0]):
            text.remove()
        else:
            text.xyann = tuple(offset)
    if not np.isnan(ends).all():
        leaders = np.stack([anchors, ends, np.full(ends.shape, np.nan)], axis=1).reshape(-1, 2)
        axes.plot(*frame.in_data(leaders).T, color=_LEADER_INK, linewidth=0.5, zorder=1)
    return int(np.isnan(centres[:, 0]).sum())


def _text(axes: Axes, label: Label, size: float) -> Annotation:
    text = axes.annotate(label.text, tuple(label.point), (0, 0), textcoords="offset points", annotation_clip=False)
    text.set(ha="center", va="center", size=size, color=label.colour, zorder=4, **_FONTS.get(label.kind, {}))
    return text
