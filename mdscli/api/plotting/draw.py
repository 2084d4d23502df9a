"""From finished fits to scenes, and from scenes to files. Nothing here runs a fit."""

from dataclasses import replace
from typing import Any

import numpy as np

from mdscli.api.job import Job
from mdscli.errors import UsageError, quoted
from mdscli.figures.columns import Columns
from mdscli.figures.labels import NAMED_UP_TO
from mdscli.figures.maps import map_scene
from mdscli.figures.scene import Scene
from mdscli.figures.views import View
from mdscli.io.columns.names import listed_columns
from mdscli.model.column import Column
from mdscli.model.datasets import Dataset, Rows
from mdscli.model.explanation import Explanation
from mdscli.model.log import Log
from mdscli.model.maps import Embedding, axis_names
from mdscli.options.style import Style
from mdscli.ordination.orientation import procrustes

_MOST_CARRIED = 20  # columns on hover


def picture_of_map(embedding: Embedding, dataset: Dataset, kind: str, job: Job) -> bytes:
    """The file that `embed --plot` writes."""
    style, on_page = Style(), kind == "html"
    view = view_of(embedding, style, on_page)
    scene = map_scene([view], dataset.rows, columns_of(dataset, style, on_page, job.log), style, job.log)
    return rendered(scene, kind, style, job.log)


def picture_of_new_rows(old: Embedding, new: Embedding, kind: str, log: Log) -> bytes:
    """The file that `project --plot` writes: new rows over the map that they were placed on."""
    points = np.vstack([old.points, new.points])
    placed = np.flatnonzero(~np.isnan(points[:, 0]))
    is_new = placed >= old.rows.count
    rows = Rows(len(points), old.rows.ids + new.rows.ids).take(placed)
    colour = ages = Column("rows", np.where(is_new, "new", "fitted").tolist())
    if old.rows.label is not None:
        labels = new.rows.carried[new.rows.label] if new.rows.label else ["(new)"] * new.rows.count
        colour = Column(old.rows.label, old.rows.carried[old.rows.label] + labels, kind="categorical").take(placed)

    names_new = new.rows.given_ids is not None and np.count_nonzero(is_new) <= NAMED_UP_TO
    names_old = old.rows.given_ids is not None and old.rows.label is None and rows.count <= NAMED_UP_TO
    report = old.report and replace(old.report, arrows=(), species=())
    view = view_of(replace(old, report=report), Style(), in_3d=kind == "html")
    view = replace(view, points=points[placed, : len(view.axis_names)])
    columns = Columns(color=colour, shape=ages, hover=[colour])
    scene = map_scene([view], rows, columns, Style(), log, named=np.where(is_new, names_new, names_old))
    return rendered(replace(scene, backdrop=int((~is_new).sum())), kind, Style(), log)


def rendered(scene: Scene, kind: str, style: Style, log: Log) -> bytes:
    if kind == "html":
        from mdscli.figures.page import page

        return page(scene, style)
    from mdscli.figures.static import picture

    return picture(scene, style, kind, log)


def view_of(
    embedding: Embedding,
    style: Style,
    in_3d: bool,
    explanation: Explanation | None = None,
    names: list[str] | None = None,
) -> View:
    """By default with the report's arrows and species, under mdscli's own names for the axes."""
    report = embedding.report
    if explanation is None:
        explanation = Explanation(tuple(report.arrows), tuple(report.species)) if report else Explanation()
    return View.of(embedding, names or axis_names(embedding.points.shape[1]), explanation, style, in_3d)


def turned_to_match(view: View, first: View) -> View:
    """Procrustes, whose m² = 1 − cos² of the angle between the two centred maps once they are turned alike."""
    shared = view.placed & first.placed
    if not shared.any():
        return view
    points, reference = (each.points[shared] - each.points[shared].mean(axis=0) for each in (view, first))
    orientation = procrustes(points, reference)
    sizes = np.linalg.norm(points) * np.linalg.norm(reference)
    cosine = np.vdot(points @ orientation.rotation, reference) / (sizes or 1)
    return view.moved(orientation, max(1 - float(cosine) ** 2, 0.0))


def columns_of(dataset: Dataset, style: Style, on_page: bool, log: Log) -> Columns:
    """The columns that the options name. A page holds these and the carried ones, but no other metadata."""
    rows = dataset.rows
    chosen = {
        name: _column(dataset, name, getattr(style, name))
        for name in ("color", "shape", "group", "facet", "path", "order")
        if getattr(style, name) is not None
    }
    for name in ("color", "group"):
        if name in chosen and chosen[name].is_feature:
            log.warnings.append(
                f"{quoted(chosen[name].name)} is one of the features, so its pattern is built into the map. "
                "--exclude leaves it out of the distances"
            )
    if "color" not in chosen and rows.label is not None:
        chosen["color"] = Column(rows.label, rows.carried[rows.label])
    elif "color" not in chosen and "group" in chosen:
        chosen["color"] = replace(chosen["group"], kind="categorical")
    if "color" not in chosen:
        style.forbid(["color_scale", "legend_title"], "needs --color")
    if not on_page:
        return Columns(hover=[], **chosen)

    asked = [dataset.column(name, "--hover") for name in listed_columns([*dataset.names, *rows.metadata], style.hover)]
    carried = [Column(name, cells) for name, cells in list(rows.carried.items())[:_MOST_CARRIED]]
    # Of two columns with one name, the one that the figure shows is meant.
    hover: dict[str, Column] = {}
    for column in [*chosen.values(), *asked, *carried]:
        hover.setdefault(column.name, column)
    return Columns(hover=list(hover.values()), **chosen)


def _column(dataset: Dataset, option: str, wanted: Any) -> Column:
    if isinstance(wanted, str | int):
        return dataset.column(wanted, f"--{option}")
    if len(wanted) != dataset.rows.count:
        raise UsageError(f"{option}= has {len(wanted):,} values for {dataset.rows.count:,} rows")
    return Column.of(option, wanted)
