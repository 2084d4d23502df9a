"""From finished maps to a scene."""

from dataclasses import replace

import numpy as np

from mdscli.errors import DataError, UsageError, listed, quoted
from mdscli.figures import captions
from mdscli.figures.columns import Columns
from mdscli.figures.keys import MOST_GROUPS, Groups, groups_of, keys_of
from mdscli.figures.labels import NAMED_UP_TO, require_few_names, with_explanation, with_names
from mdscli.figures.ordered import steps_of, values_of
from mdscli.figures.outlines import tinted, with_outlines, with_paths
from mdscli.figures.palettes import GREY, distinct_colours
from mdscli.figures.panels import as_strips, bounds_of, facets_of, framed_alike
from mdscli.figures.scene import ColourBar, Key, Panel, Scene
from mdscli.figures.views import View
from mdscli.model.arrays import Floats, Mask
from mdscli.model.column import Column
from mdscli.model.datasets import Rows
from mdscli.model.log import Log
from mdscli.options.style import Style


def map_scene(
    views: list[View], rows: Rows, columns: Columns, style: Style, log: Log, named: Mask | None = None
) -> Scene:
    """Several views are the same rows under several metrics. `named` says which rows show their ids, by default."""
    _require_axes(views[0], style)
    has_ids = rows.given_ids is not None
    shown = np.flatnonzero(np.logical_or.reduce([view.placed for view in views]))
    if not shown.size:
        raise DataError("there is nothing to draw: every row's coordinates are empty")
    if shown.size < rows.count:
        views = [replace(view, points=view.points[shown]) for view in views]
        rows, columns = rows.take(shown), columns.take(shown)
    if named is None:
        by_default = has_ids and columns.color is None and rows.count <= NAMED_UP_TO
        named = np.full(rows.count, by_default if style.annotate is None else style.annotate)
    require_few_names(int(named.sum()))

    needs_groups = bool(style.outline_kind or views[0].test) and columns.group is None
    colours, shapes = keys_of(columns.color, columns.shape, style, needs_groups, log)
    key = colours if isinstance(colours, Key) else None
    places = range(len(views)) if len(views) > 1 else [None]
    panels_by_view = [_panels(view, place, columns, key) for view, place in zip(views, places, strict=True)]
    panels = [panel for own in panels_by_view for panel in own]
    if style.outline_kind:
        groups = _outlined_groups(columns.group, colours, rows.count)
        panels = [with_outlines(panel, style.outline_kind, groups, key, log) for panel in panels]
        panels = panels if style.outline_kind == "spider" else tinted(panels)
    if columns.path:
        subjects, times = groups_of(columns.path), _times(columns.order, rows.count)
        panels = [with_paths(panel, subjects, times, key) for panel in panels]
    views_by_panel = [view for view, own in zip(views, panels_by_view, strict=True) for _ in own]
    panels = [with_names(with_explanation(*pair), rows, named) for pair in zip(panels, views_by_panel, strict=True)]

    is_map = len(views[0].axis_names) > 1
    return Scene(
        framed_alike(panels, is_map),
        rows.count,
        title=style.title,
        caption=captions.map_caption(views),
        notes=captions.map_notes(views, columns, style),
        is_map=is_map,
        shares_axes=len(views) == 1,
        columns=len(panels) // len(views) if len(panels) > len(views) > 1 else None,
        colours=colours,
        shapes=shapes,
        ink=distinct_colours(1, style.palette)[0],
        rows=rows,
        hover=columns.hover,
    )


def _require_axes(view: View, style: Style) -> None:
    axes = len(view.axis_names)
    if axes != 2:
        style.forbid(["ellipse", "outline"], "needs a map of two axes")
    if axes == 1 and (style.path is not None or view.arrows or view.species):
        raise UsageError("paths, arrows and species need a map of two axes or three")


def _panels(view: View, place: int | None, columns: Columns, colours: Key | None) -> list[Panel]:
    """The points alone: one panel, or one for each facet. `place` is the view's among several metrics."""
    rows = np.flatnonzero(view.placed)
    points = view.points if len(rows) == len(view.points) else view.points[rows]
    whole = Panel(points, rows, view.axis_titles, bounds_of(points))
    if place is not None and view.report:
        title, caption = captions.panel_title(view.report, place), captions.comparison(view, view.report)
        whole = replace(whole, title=title, caption=caption)
    if len(view.axis_names) == 1:
        whole = as_strips(whole, colours)
    return [whole] if columns.facet is None else facets_of(whole, columns.facet)


def _outlined_groups(group: Column | None, colours: Key | ColourBar | None, count: int) -> Groups:
    if group is not None:
        groups = groups_of(group)
        if groups.real > MOST_GROUPS:
            raise UsageError(f"--group: {quoted(group.name)} has {groups.real:,} values; outlines take {MOST_GROUPS}")
        return groups
    if isinstance(colours, ColourBar):
        raise UsageError("outlines need groups rather than a colour bar: name their column with --group")
    if colours is None:
        return Groups([""], np.zeros(count, int), 1)
    return Groups(colours.labels, colours.codes, len(colours.labels) - (colours.colours[-1] == GREY))


def _times(order: Column | None, count: int) -> Floats:
    """What each path is sorted by. Words such as pre and post have no order that could be guessed."""
    if order is None:
        return np.arange(count, dtype=float)
    times = values_of(order)
    if times is None:
        times = steps_of(order)
    if times is None:
        raise UsageError(
            f"--order needs numbers, dates such as 2024-01-31, or steps such as T1 and T2, but {quoted(order.name)} "
            f"has {listed(order.levels.labels, 4)}. Without it, paths follow the rows' order"
        )
    return times
