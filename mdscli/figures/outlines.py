"""Outlines around groups, and paths through each subject's samples."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mdscli.errors import listed
from mdscli.figures.keys import Groups
from mdscli.figures.palettes import INK, SLATE
from mdscli.figures.scene import Key, Label, Line, Panel, printable
from mdscli.model.arrays import Floats, Ints
from mdscli.model.log import Log

_CHI_SQUARED_95 = -2 * np.log(0.05)  # with two degrees of freedom
_ANGLES = np.linspace(0, 2 * np.pi, 121)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_FILL_OPACITY = 0.08
_BURYING = 1000  # more points than this would hide an outline beneath them
_SHORTEST_WITH_HEAD = 0.06  # of the map's size; on a shorter step an arrowhead is only clutter


def ellipse(points: Floats, of_mean: bool = False) -> Floats:
    """The x with (x − mean)ᵀ S⁻¹ (x − mean) = χ², where S is the covariance of the points, or S / n of their mean."""
    variances, directions = np.linalg.eigh(np.cov(points.T) / (len(points) if of_mean else 1))
    radii = np.sqrt(_CHI_SQUARED_95 * np.maximum(variances, 0))
    return np.asarray(points.mean(axis=0) + (_CIRCLE * radii) @ directions.T)


def hull(points: Floats) -> Floats:
    from scipy.spatial import ConvexHull, QhullError

    try:
        corners: Ints = ConvexHull(points).vertices
    except QhullError:  # they lie on one line
        corners = np.lexsort(points.T)[[0, -1]]
    return points[np.append(corners, corners[0])]


def spider(points: Floats) -> Floats:
    centre = np.broadcast_to(points.mean(axis=0), points.shape)
    return np.stack([centre, points, np.full(points.shape, np.nan)], axis=1).reshape(-1, 2)


class Outline(NamedTuple):
    trace: Callable[[Floats], Floats]
    least_points: int
    meaning: str


OUTLINES = {
    "ellipse": Outline(ellipse, 3, "Each ellipse holds 95% of a normal distribution fitted to its group."),
    "se": Outline(lambda points: ellipse(points, True), 3, "Ellipses are 95% confidence regions of the group means."),
    "hull": Outline(hull, 2, "Outlines are the groups' convex hulls."),
    "spider": Outline(spider, 2, "Lines join each point to its group's centroid."),
}


def with_outlines(panel: Panel, kind: str, groups: Groups, colours: Key | None, log: Log) -> Panel:
    """An outline that no legend entry explains carries its group's name."""
    lines, labels, too_few = [], [], []
    for code, members in _members(groups, panel).items():
        if len(members) < OUTLINES[kind].least_points:
            too_few.append(groups.labels[code])
            continue
        trace = OUTLINES[kind].trace(panel.points[members])
        colour, colour_code = _shared_colour(panel.rows[members], colours)
        is_buried = kind == "se" or (kind != "spider" and len(panel.points) > _BURYING)
        line = Line(trace, colour, group=colour_code, on_top=is_buried)
        lines.append(replace(line, width=0.7, opacity=0.6) if kind == "spider" else line)
        in_legend = (
            colours is not None and colour_code is not None and colours.labels[colour_code] == groups.labels[code]
        )
        if groups.labels[code] and not in_legend:
            top = trace[np.nanargmax(trace[:, 1])]
            rows = tuple(panel.rows[members[:1]].tolist()) if colour_code is not None else ()
            labels.append(Label(printable(groups.labels[code]), top, "group", INK, rows, np.array([0.0, 1.0])))
    if too_few and kind in ("ellipse", "se"):
        where = f" in the panel {panel.title}" if panel.title else ""
        log.warnings.append(f"an ellipse needs three points, so there is none for {listed(too_few)}{where}")
    return replace(panel, lines=panel.lines + lines, labels=panel.labels + labels)


def tinted(panels: list[Panel]) -> list[Panel]:
    """Fills the outlines, which are all the lines so far, unless two overlap: such tints turn muddy."""
    if any(_any_overlap(panel.lines) for panel in panels):
        return panels
    return [
        replace(panel, lines=[replace(line, fill_opacity=_FILL_OPACITY) for line in panel.lines]) for panel in panels
    ]


def with_paths(panel: Panel, subjects: Groups, times: Floats, colours: Key | None) -> Panel:
    """A line through each subject's points in the order of their times, with arrowheads between the points."""
    steps_by_colour = defaultdict(list)
    for members in _members(subjects, panel).values():
        timed = members[~np.isnan(times[panel.rows[members]])]
        points = panel.points[timed[np.argsort(times[panel.rows[timed]], kind="stable")]]
        steps = np.stack([points[:-1], points[1:]], axis=1)
        steps_by_colour[_shared_colour(panel.rows[members], colours)].append(steps)
    lines = []
    for (colour, colour_code), parts in steps_by_colour.items():
        starts, ends = np.concatenate(parts).transpose(1, 0, 2)
        trace = np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=1).reshape(-1, starts.shape[1])
        is_long = np.linalg.norm(ends - starts, axis=1) > _SHORTEST_WITH_HEAD * np.ptp(panel.bounds, axis=0).max()
        heads = np.stack([starts, 0.4 * starts + 0.6 * ends], axis=1)[is_long]
        if len(trace):
            lines.append(Line(trace, colour, width=0.9, opacity=0.7, heads=heads, group=colour_code))
    return replace(panel, lines=panel.lines + lines)


def _members(groups: Groups, panel: Panel) -> dict[int, Ints]:
    """Which of the panel's points are in each group that it has."""
    codes = groups.codes[panel.rows]
    order = np.argsort(codes, kind="stable")
    found, starts = np.unique(codes[order], return_index=True)
    parts = zip(found.tolist(), np.split(order, starts)[1:], strict=True)
    return {code: members for code, members in parts if code < groups.real}


def _shared_colour(rows: Ints, colours: Key | None) -> tuple[str, int | None]:
    """The colour that all these rows have, and its code. Without one, a neutral colour."""
    if colours is None or np.ptp(colours.codes[rows]):
        return SLATE, None
    code = int(colours.codes[rows[0]])
    return colours.colours[code], code


def _any_overlap(outlines: list[Line]) -> bool:
    """Two convex shapes are apart if, in some direction, one ends before the other begins."""
    shadows = [line.points @ _CIRCLE.T for line in outlines]
    ranges = [(shadow.min(axis=0), shadow.max(axis=0)) for shadow in shadows]
    return any(not (end < start).any() for (_, end), (start, _) in combinations(ranges, 2))
