"""From finished maps to a scene."""

from dataclasses import replace

import numpy as np

from mdscli.errors import DataError, UsageError, quoted
from mdscli.figures import captions
from mdscli.figures.columns import Columns
from mdscli.figures.keys import MOST_GROUPS, Groups, groups_of, keys_of
from mdscli.figures.labels import NAMED_UP_TO, require_few_names, with_explanation, with_names
from mdscli.figures.ordered import values_of
from mdscli.figures.outlines import with_outlines, with_paths
from mdscli.figures.palettes import distinct_colours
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
    panels = _panels(views, columns, colours, style, log)
    panels = [with_names(panel, rows, named) for panel in panels]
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


def _panels(
    views: list[View], columns: Columns, colours: Key | ColourBar | None, style: Style, log: Log
) -> list[Panel]:
    axes, key = len(views[0].axis_names), colours if isinstance(colours, Key) else None
    if axes != 2:
        style.forbid(["ellipse", "outline"], "needs a map of two axes")
    if axes == 1 and (columns.path or views[0].arrows or views[0].species):
        raise UsageError("paths, arrows and species need a map of two axes or three")
    groups = _outlined_groups(columns, colours, len(views[0].points)) if style.outline_kind else None
    paths = (groups_of(columns.path), _times(columns.path, columns.order, log)) if columns.path else None

    panels = []
    for place, view in enumerate(views):
        whole = _whole_panel(view)
        if len(views) > 1 and view.report:
            title, caption = captions.panel_title(view.report, place), captions.comparison(view, view.report)
            whole = replace(whole, title=title, caption=caption)
        whole = as_strips(whole, key) if axes == 1 else whole
        for panel in [whole] if columns.facet is None else facets_of(whole, columns.facet):
            if style.outline_kind and groups:
                panel = with_outlines(panel, style.outline_kind, groups, key, log)
            if paths:
                panel = with_paths(panel, *paths, key)
            panels.append(with_explanation(panel, view))
    return panels


def _whole_panel(view: View) -> Panel:
    rows = np.flatnonzero(view.placed)
    points = view.points if len(rows) == len(view.points) else view.points[rows]
    return Panel(points, rows, view.axis_titles, bounds_of(points))


def _outlined_groups(columns: Columns, colours: Key | ColourBar | None, count: int) -> Groups:
    column = columns.group or columns.color
    if column is None:
        return Groups([""], np.zeros(count, int), 1)
    groups = groups_of(column)
    if groups.real > MOST_GROUPS or (columns.group is None and isinstance(colours, ColourBar)):
        raise UsageError(
            f"outlines need up to {MOST_GROUPS} groups, not the {groups.real:,} values of {quoted(column.name)} "
            "on a scale. Name a column of groups with --group"
        )
    return groups


def _times(subjects: Column, order: Column | None, log: Log) -> Floats:
    """What each path is sorted by."""
    if order is None:
        return np.arange(len(subjects), dtype=float)
    times = values_of(order)
    if times is None:
        labels, codes, real = groups_of(order)
        times = np.where(codes < real, codes, np.nan)
        log.warnings.append(
            f"{quoted(order.name)} holds neither numbers nor dates such as 2024-01-31, so paths follow it "
            f"alphabetically: {', '.join(labels[: min(real, 4)])}{', ...' * (real > 4)}"
        )
    return times
