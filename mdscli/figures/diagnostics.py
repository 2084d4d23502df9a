"""Figures of how well a map fits: scree and Shepard plots."""

from dataclasses import dataclass, replace

import numpy as np

from mdscli.figures import captions
from mdscli.figures.palettes import CURVE_INK, distinct_colours
from mdscli.figures.panels import bounds_of, with_extent
from mdscli.figures.scene import Line, Panel, Scene, shuffled
from mdscli.model.arrays import Floats, Ints
from mdscli.model.column import Column
from mdscli.model.datasets import Rows
from mdscli.model.report import Report
from mdscli.options.style import Style

MOST_PAIRS_ON_A_PAGE = 30_000
_CURVE_POINTS = 2000


@dataclass(frozen=True)
class Scree:
    report: Report
    stresses: list[float] | None = None  # of fits with 1, 2, ... axes. Without them, the report's eigenvalues


@dataclass(frozen=True, eq=False)
class Shepard:
    """Pairs of rows, with a value for each."""

    report: Report
    ends: Ints  # pairs × 2: the input rows
    distances: Floats
    map_distances: Floats
    disparities: Floats  # what the map's distances would be in a perfect fit
    is_sample: bool

    def sample(self, count: int) -> "Shepard":
        picks = np.sort(shuffled(len(self.ends))[:count])
        values = (self.distances[picks], self.map_distances[picks], self.disparities[picks])
        return Shepard(self.report, self.ends[picks], *values, self.is_sample or count < len(self.ends))


def scree_scene(screes: list[Scree], style: Style) -> Scene:
    ink = distinct_colours(1, style.palette)[0]
    panels, notes = [], []
    for scree in screes:
        eigenvalues = scree.report.eigenvalues
        if eigenvalues is None:
            heights, titles = scree.stresses or [], ["Number of axes", "Stress"]
        else:
            heights = [100 * share for share in eigenvalues.shares] or eigenvalues.largest
            heights = heights[: max(sum(map(bool, heights)), 2)]
            titles = ["Axis", "Explained (%)" if eigenvalues.shares else "Eigenvalue"]
            if eigenvalues.shares and eigenvalues.is_inflated:
                notes = [captions.INFLATED]
        points = np.column_stack([np.arange(1, len(heights) + 1), heights])
        line = Line(points, ink, width=1.5)
        panels.append(
            Panel(points, np.arange(len(points)), titles, _from_zero(points), lines=[line], counts_across=True)
        )
    return replace(_scene(panels, [scree.report for scree in screes], style), notes=notes)


def shepard_scene(shepards: list[Shepard], rows: Rows, style: Style, on_page: bool) -> Scene:
    """Each pair's distance on the map against its own, and the line on which a perfect fit would have them."""
    panels, ends = [], np.empty((0, 2), int)
    for shepard in shepards:
        shown = shepard.sample(MOST_PAIRS_ON_A_PAGE) if on_page else shepard
        points = np.column_stack([shown.distances, shown.map_distances])
        caption = [_fit_text(shepard) + f"; a sample of {len(points):,} pairs" * shown.is_sample]
        titles = ["Distance in the data", "Distance on the map"]
        curve = Line(_curve(shepard), CURVE_INK, width=1.5, on_top=True)
        own_rows = len(ends) + np.arange(len(points))
        panels.append(Panel(points, own_rows, titles, _from_zero(points), caption=caption, lines=[curve]))
        ends = np.vstack([ends, shown.ends])
    scene = _scene(panels, [shepard.report for shepard in shepards], style)
    if not on_page:
        return scene
    return replace(scene, hover=[Column("from", rows.ids_of(ends[:, 0])), Column("to", rows.ids_of(ends[:, 1]))])


def _scene(panels: list[Panel], reports: list[Report], style: Style) -> Scene:
    if len(panels) == 1:
        caption = [captions.heading(reports[0]), *panels[0].caption]
        panels = [replace(panels[0], caption=[])]
    else:
        caption = [captions.method_text(reports[0])]
        titles = [captions.panel_title(report, place) for place, report in enumerate(reports)]
        panels = [replace(panel, title=title) for panel, title in zip(panels, titles, strict=True)]
    count = max(int(panel.rows.max()) for panel in panels) + 1
    return Scene(panels, count, style.title, caption, is_map=False, ink=distinct_colours(1, style.palette)[0])


def _from_zero(points: Floats) -> Floats:
    bounds = bounds_of(points)
    bounds[0, 1] = min(bounds[0, 1], 0)
    return with_extent(bounds, is_map=False)


def _curve(shepard: Shepard) -> Floats:
    """Disparities rise with the distances, so sorting each keeps the pairs together."""
    count = len(shepard.distances)
    picks = np.linspace(0, count - 1, min(count, _CURVE_POINTS)).astype(int)
    return np.column_stack([np.sort(shepard.distances)[picks], np.sort(shepard.disparities)[picks]])


def _fit_text(shepard: Shepard) -> str:
    """As vegan's `stressplot`: the non-metric R² is 1 − stress², and the linear one is cor(map, disparities)²."""
    stress, parts = shepard.report.stress, [captions.stress_text(shepard.report.stress)]
    decimals = 2 if shepard.is_sample else 3
    is_nonmetric = shepard.report.method == "nonmetric"
    if is_nonmetric:
        parts.append(f"non-metric R² = {1 - stress.value**2:.{decimals}f}")
    if np.ptp(shepard.map_distances) and np.ptp(shepard.disparities):
        linear = np.corrcoef(shepard.map_distances, shepard.disparities)[0, 1] ** 2
        parts.append(f"{'linear ' * is_nonmetric}R² = {linear:.{decimals}f}")
    return "; ".join(parts)
