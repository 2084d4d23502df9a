"""Dividing maps into panels, and how much of the plane each shows."""

from dataclasses import replace

import numpy as np

from mdscli.errors import UsageError, quoted
from mdscli.figures.keys import groups_of
from mdscli.figures.scene import Key, Panel, printable, shuffled
from mdscli.model.arrays import Floats
from mdscli.model.column import Column

MOST_FACETS = 36
_MOST_CONTEXT = 3000  # points
_GOLDEN_RATIO = 0.618034  # its multiples spread evenly
_STRIP_HEIGHT = 0.6


def bounds_of(*parts: Floats) -> Floats:
    """The least and the greatest value on each axis."""
    axes = range(parts[0].shape[1])
    low = [min(np.fmin.reduce(part[:, axis], initial=np.inf) for part in parts) for axis in axes]
    high = [max(np.fmax.reduce(part[:, axis], initial=-np.inf) for part in parts) for axis in axes]
    return np.array([low, high])


def with_extent(bounds: Floats, is_map: bool) -> Floats:
    """Even a single spot needs a frame around it. A map's thin axis gets its extent from the common scale."""
    spans = bounds[1] - bounds[0]
    is_flat = spans <= 1e-12 * np.abs(bounds).max(axis=0)
    if is_map and not is_flat.all():
        return bounds
    return np.asarray(bounds + is_flat * np.array([[-0.5], [0.5]]) * (np.abs(bounds).max() or 1))


def as_strips(panel: Panel, colours: Key | None) -> Panel:
    """One axis: a strip for each group, its points spread out so that they do not hide each other."""
    strips = 0 if colours is None else colours.codes[panel.rows]
    heights = (panel.rows * _GOLDEN_RATIO % 1 - 0.5) * _STRIP_HEIGHT - strips
    points = np.column_stack([panel.points, heights])
    return replace(panel, points=points, axis_titles=[*panel.axis_titles, ""], bounds=bounds_of(points))


def facets_of(whole: Panel, column: Column) -> list[Panel]:
    """A panel for each of the column's values, over a pale copy of the other points."""
    labels, codes, _ = groups_of(column)
    if len(labels) > MOST_FACETS:
        raise UsageError(
            f"--facet: {quoted(column.name)} has {len(labels):,} values, and a figure takes {MOST_FACETS} panels. "
            "Use --color, or choose some with --where"
        )
    codes = codes[whole.rows]
    context = shuffled(len(codes))[:_MOST_CONTEXT]
    panels = []
    for code, label in enumerate(labels):
        own = codes == code
        # A bare number does not say what it counts.
        title = label if column.numbers is None else f"{column.name} {label}"
        panels.append(
            replace(
                whole,
                points=whole.points[own],
                rows=whole.rows[own],
                title=", ".join(filter(None, [whole.title, printable(title)])),
                caption=whole.caption if code == 0 else [],
                context=whole.points[context[~own[context]]],
            )
        )
    return panels


def framed_alike(panels: list[Panel], is_map: bool) -> list[Panel]:
    """Bounds that hold each panel's marks, and that put a point at the same spot in each if the maps agree.

    On entry a panel's bounds are those of its whole map. Maps in different units are compared by their size.
    """
    centres = [panel.bounds.mean(axis=0) for panel in panels]
    sizes = [_size(panel.bounds, is_map) for panel in panels]
    relative = []
    for panel, centre, size in zip(panels, centres, sizes, strict=True):
        marks = [line.points for line in panel.lines] + [label.point[None] for label in panel.labels]
        relative.append((bounds_of(panel.bounds, *marks) - centre) / size)
    common = bounds_of(*relative)
    return [
        replace(panel, bounds=with_extent(centre + size * common, is_map))
        for panel, centre, size in zip(panels, centres, sizes, strict=True)
    ]


def _size(bounds: Floats, is_map: bool) -> Floats:
    spans = bounds[1] - bounds[0]
    sizes = np.full(len(spans), spans.max()) if is_map else spans
    return np.where(sizes > 0, sizes, 1.0)
