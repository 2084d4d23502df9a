"""Names for the points, and the arrows and species that explain a map."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from mdscli.errors import UsageError
from mdscli.figures.palettes import INK, SPECIES_INK
from mdscli.figures.scene import Label, Line, Panel, printable
from mdscli.figures.views import View
from mdscli.model.arrays import Mask
from mdscli.model.datasets import Rows

NAMED_UP_TO = 60  # rows, by default
MOST_NAMES = 2000
_SAME_SPOT = 1e-6  # of the map's size
_MOST_NAMES_ON_A_SPOT = 3
_ARROW_REACH = 0.85  # of the way from the centroid to the farthest point in that direction
_LONGEST_VARIABLE = 40  # characters; a lineage has hundreds


def require_few_names(count: int) -> None:
    if count > MOST_NAMES:
        raise UsageError(f"--annotate takes up to {MOST_NAMES:,} rows, not {count:,}. An HTML page shows ids on hover")


def with_names(panel: Panel, rows: Rows, named: Mask) -> Panel:
    """Rows on one spot share a label, so that none hides another."""
    places = np.flatnonzero(named[panel.rows])
    if not places.size:
        return panel
    cell = _SAME_SPOT * (np.ptp(panel.points[places], axis=0).max() or 1)
    spots = defaultdict(list)
    for place in places.tolist():
        spots[tuple(np.rint(panel.points[place] / cell))].append(place)
    labels = []
    for sharing in spots.values():
        names = [printable(name) for name in rows.ids_of(panel.rows[sharing])]
        text = ", ".join(names) if len(names) <= _MOST_NAMES_ON_A_SPOT else f"{names[0]} and {len(names) - 1} more"
        labels.append(Label(text, panel.points[sharing[0]], "name", INK, tuple(panel.rows[sharing].tolist())))
    return replace(panel, labels=panel.labels + labels)


def with_explanation(panel: Panel, view: View) -> Panel:
    """Arrows start at the centroid. They share one scale, so their lengths compare their correlations."""
    lines, labels = [], []
    if view.arrows:
        points = view.points[view.placed]
        centre, arrows = points.mean(axis=0), np.array(list(view.arrows.values()))
        lengths = np.linalg.norm(arrows, axis=1).clip(min=1e-12)
        directions = arrows / lengths[:, None]
        reaches = ((points - centre) @ directions.T).max(axis=0)
        # A perfect fit is at most half as long as the map, so a poor one is short even when it is alone.
        # But a map that is thin along one arrow must not shrink them all to stubs.
        half = np.ptp(points, axis=0).max() / 2
        tips = centre + arrows * np.clip(_ARROW_REACH * (reaches / lengths).min(), half / 2, half)
        for name, tip, direction in zip(view.arrows, tips, directions, strict=True):
            shaft = np.array([centre, tip])
            lines.append(Line(shaft, INK, width=1.0, heads=shaft[None], on_top=True))
            labels.append(Label(printable(name, _LONGEST_VARIABLE), tip, "arrow", INK, outward=direction))
    for name, place in view.species.items():
        labels.append(Label(printable(name, _LONGEST_VARIABLE), place, "species", SPECIES_INK))
    return replace(panel, lines=panel.lines + lines, labels=labels + panel.labels)
