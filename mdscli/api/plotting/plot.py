"""Whatever has to be fitted or tested before a figure can be drawn."""

from dataclasses import replace
from string import ascii_lowercase
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mdscli.api.job import Job
from mdscli.api.measure import Measurement, measure, read
from mdscli.api.plotting import draw
from mdscli.api.statistics.explain import explained
from mdscli.errors import MdsError, UsageError
from mdscli.figures.columns import Columns
from mdscli.figures.maps import map_scene
from mdscli.figures.scene import Scene
from mdscli.figures.views import View
from mdscli.io.reports import read_report
from mdscli.model.datasets import Dataset, Matrix, Table
from mdscli.model.log import Log
from mdscli.model.maps import Embedding
from mdscli.options import Measuring
from mdscli.options.rules import Path
from mdscli.options.style import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Fitted(NamedTuple):
    embedding: Embedding
    measurement: Measurement | None  # None for coordinates that were fitted earlier
    job: Job  # with the options that it was fitted under
    is_explained: bool = False  # its report has the arrows and species that are asked for


def scene_of_input(
    data: object, report_file: Path | None, metrics: list[Measuring], style: Style, job: Job, on_page: bool
) -> Scene:
    """Coordinates are drawn as they are. Anything else is fitted first, under each of the metrics."""
    dataset = read(data, job, foreign_maps=True)
    columns = _columns(dataset, style, job, on_page)
    if isinstance(dataset, Table) and dataset.is_map:
        return _scene([_as_it_is(dataset, report_file, job)], dataset, columns, style, job.log, on_page)
    if report_file is not None:
        raise UsageError(f"--fit describes coordinates, but {dataset.sheet.source} has no column MDS1")
    if "k" not in job.options.fitting.given:
        job = job.but(fitting=replace(job.options.fitting, k=max([2, *style.axes])))
    if len(metrics) == 1 or isinstance(dataset, Matrix):  # which refuses any metric
        return _scene([_fitted(dataset, job)], dataset, columns, style, job.log, on_page)

    if job.options.fitting.share is not None:
        raise UsageError("-k must be a whole number with several metrics, so that their panels show the same axes")
    # Each metric has a log of its own, so that what the user is told of a fit can name it.
    jobs = [replace(job.but(measuring=measuring), log=Log()) for measuring in metrics]
    scene = _scene([_fitted_among_others(dataset, each) for each in jobs], dataset, columns, style, job.log, on_page)
    for letter, each in zip(ascii_lowercase, jobs, strict=False):
        job.log.summary[f"({letter})"] = "; ".join(each.log.summary.values())
        job.log.warnings += [f"under {each.options.measuring.metric}: {text}" for text in each.log.warnings]
    return scene


def figure_of(
    embedding: Embedding,
    dataset: Dataset,
    measurement: Measurement | None,
    style: Style,
    job: Job,
    ax: "Axes | None" = None,
) -> "Figure":
    """What `Result.plot` returns. A loaded map has no `measurement`."""
    from mdscli.figures.static import figure

    style.require_medium("png")
    columns = _columns(dataset, style, job, on_page=False)
    if measurement is not None and isinstance(dataset, Table | Matrix):
        measurement = replace(measurement, dataset=dataset)  # it may have gained metadata since the fit
    fitted = Fitted(embedding, measurement, job)
    return figure(_scene([fitted], dataset, columns, style, job.log, on_page=False), style, job.log, ax)


def _columns(dataset: Dataset, style: Style, job: Job, on_page: bool) -> Columns:
    """Found before any fit, so that a misspelt name costs no wait."""
    explaining = job.options.explaining
    if style.kind != "scatter":
        explaining.forbid_all("needs --kind scatter")
        return Columns()
    if style.outline_kind is None and not explaining.test:
        style.forbid(["group"], "needs --outline or --test")
    columns = draw.columns_of(dataset, style, on_page, job.log)
    if explaining.test and columns.color is None:
        raise UsageError("--test needs groups: name their column with --color or --group")
    return columns


def _as_it_is(table: Table, report_file: Path | None, job: Job) -> Fitted:
    options, reason = job.options, f"does not apply: {table.sheet.source} holds coordinates already"
    for group in (options.fitting, options.measuring, options.matrices):
        group.forbid_all(f"{reason}. --from table fits them anew", but=["from_"])
    options.roles.forbid(["features", "exclude", "include"], reason)
    options.running.forbid(["scheduler"], reason)
    points = np.asarray(table.values)
    report = None if report_file is None else read_report(report_file, points)
    return Fitted(Embedding(table.rows, points, report), None, job)


def _fitted(dataset: Table | Matrix, job: Job) -> Fitted:
    from mdscli.api.embed import embed  # the solvers take a while to load, and coordinates need none

    measurement = measure(dataset, job)
    return Fitted(embed(measurement, job, thorough=False).embedding, measurement, job, is_explained=True)


def _fitted_among_others(table: Table, job: Job) -> Fitted:
    metric = job.options.measuring.metric
    try:
        return _fitted(table if metric == "gower" else replace(table, categories={}), job)
    except MdsError as error:
        raise type(error)(f"under {metric}: {error}") from None


def _scene(fits: list[Fitted], dataset: Dataset, columns: Columns, style: Style, log: Log, on_page: bool) -> Scene:
    if style.kind != "scatter":
        return _diagnostic_scene(fits, dataset, style, on_page)
    first, *others = (_view(each, dataset, columns, style, on_page) for each in fits)
    return map_scene(
        [first, *(draw.turned_to_match(view, first) for view in others)], dataset.rows, columns, style, log
    )


def _diagnostic_scene(fits: list[Fitted], dataset: Dataset, style: Style, on_page: bool) -> Scene:
    from mdscli.api.plotting.diagnose import scree_of, shepard_of
    from mdscli.figures.diagnostics import scree_scene, shepard_scene

    if style.kind == "scree":
        return scree_scene([scree_of(each.embedding, each.measurement, each.job) for each in fits], style)
    shepards = [shepard_of(each.embedding, each.measurement, each.job) for each in fits]
    return shepard_scene(shepards, dataset.rows, style, on_page)


def _view(fitted: Fitted, dataset: Dataset, columns: Columns, style: Style, on_page: bool) -> View:
    embedding, measurement, job, is_explained = fitted
    explanation = None if is_explained else explained(dataset, embedding.points, job)
    if explanation and not (explanation.arrows or explanation.species):
        explanation = None  # then those of the fit, if it has any
    own_names = dataset.features if isinstance(dataset, Table) and dataset.is_map and not measurement else None
    view = draw.view_of(embedding, style, on_page, explanation, own_names)
    groups = columns.group or columns.color
    if not job.options.explaining.test or groups is None:
        return view
    if measurement is None:
        raise UsageError("--test needs the distances: give the table or matrix itself, not its coordinates")
    from mdscli.api.statistics.permanova import group_test

    return replace(view, test=group_test(measurement, groups, job))
