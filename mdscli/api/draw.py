"""From maps and fits to scenes, and from scenes to files."""

from dataclasses import replace

import numpy as np

from mdscli.api.embed import embed
from mdscli.api.job import Job
from mdscli.api.measure import Measurement, measure, read
from mdscli.errors import UsageError
from mdscli.figures.groups import Column
from mdscli.figures.scene import Scene, map_scene, overlay_scene, scree_scene, shepard_scene
from mdscli.io.reports import read_report
from mdscli.model.datasets import Dataset, Table
from mdscli.model.log import Log
from mdscli.model.maps import Embedding
from mdscli.model.report import Report
from mdscli.options.rules import Path
from mdscli.options.style import Style
from mdscli.ordination import quality

SCREE_AXES = {"classical": 10, "stress": 6, "nonmetric": 6}


def scene_of_input(data: object, fit: Path | None, style: Style, job: Job, solid: bool) -> Scene:
    """Coordinates are drawn as they are. Anything else is fitted first."""
    options, dataset = job.options, read(data, job)
    if isinstance(dataset, Table) and dataset.is_map:
        reason = f"does not apply: {dataset.sheet.source} holds coordinates already"
        for group in (options.fitting, options.measuring, options.matrices):
            group.forbid_all(reason, but=["from_"])
        options.roles.forbid(["features", "exclude"], reason)
        options.running.forbid(["scheduler"], reason)
        report = {} if fit is None else read_report(fit, dataset.values)
        return scene_of(Embedding(dataset.rows, dataset.values, report), dataset, None, style, job, solid)
    if fit is not None:
        raise UsageError(f"--fit describes coordinates, but {dataset.sheet.source} has no column MDS1")
    if "k" not in options.fitting.given:
        job = job.but(fitting=replace(options.fitting, k=max([2, *style.axes])))
    measurement = measure(dataset, job)
    return scene_of(embed(measurement, job, thorough=False).embedding, dataset, measurement, style, job, solid)


def scene_of(
    embedding: Embedding, dataset: Dataset, measurement: Measurement | None, style: Style, job: Job, solid: bool = False
) -> Scene:
    """`measurement` is None for coordinates that were fitted earlier. `solid` allows three axes."""
    if style.kind == "scree":
        return _scree(embedding.report, measurement, style, job)
    if style.kind == "shepard":
        return _shepard(embedding, measurement, style, job)
    rows = embedding.rows
    label = None if rows.label is None else Column(rows.label, rows.carried[rows.label])
    colour = label if style.color is None else _column(style.color, "--color", dataset)
    shape = None if style.shape is None else _column(style.shape, "--shape", dataset)
    if solid:  # a page shows them on hover. The rest of the metadata stays out of it.
        shown = {column.name: column.texts for column in (colour, shape) if column is not None}
        embedding = replace(embedding, rows=replace(rows, carried=shown | rows.carried))
    return map_scene(embedding, colour, shape, style, solid, job.log)


def rendered(scene: Scene, kind: str, style: Style, log: Log) -> bytes:
    if kind == "html":
        from mdscli.figures.page import page

        return page(scene, style)
    from mdscli.figures.static import picture

    return picture(scene, style, kind, log)


def picture_of_map(embedding: Embedding, dataset: Dataset, kind: str, job: Job) -> bytes:
    """The file that `embed --plot` writes."""
    return rendered(scene_of(embedding, dataset, None, Style(), job, kind == "html"), kind, Style(), job.log)


def picture_of_new_rows(old: Embedding, new: Embedding, kind: str, log: Log) -> bytes:
    """The file that `project --plot` writes."""
    return rendered(overlay_scene(old, new, kind == "html", log), kind, Style(), log)


def _column(wanted: str | int, option: str, dataset: Dataset) -> Column:
    column = dataset.column(wanted, option)
    return Column(column.name, column.cells)


def _scree(report: Report, measurement: Measurement | None, style: Style, job: Job) -> Scene:
    if measurement is None:
        if "eigenvalues" not in report:
            raise UsageError("--kind scree needs the table or matrix itself, or the --fit report of a classical map")
        return scree_scene(report, None, style)
    fitting, count = job.options.fitting, len(measurement.kept)
    most = min(
        fitting.k if "k" in fitting.given else SCREE_AXES[fitting.method],
        (fitting.landmarks or count) - 1,
        count - 1,
    )

    def refit(k: int) -> Report:
        quiet = replace(job.but(fitting=replace(fitting, k=k, align=None, point_stress=False)), log=Log())
        return report if k == report["k"] else embed(measurement, quiet, thorough=False).embedding.report

    if fitting.method == "classical":
        return scree_scene(refit(most), None, style)
    return scree_scene(report, [refit(k)["stress"] for k in range(1, most + 1)], style)


def _shepard(embedding: Embedding, measurement: Measurement | None, style: Style, job: Job) -> Scene:
    if measurement is None:
        raise UsageError("--kind shepard needs the distances: give the table or matrix itself, not its coordinates")
    given, fitted = quality.compared_pairs(
        measurement.distances, embedding.points[measurement.kept], job.options.running.seed, job.workers
    )
    ties = embedding.report.get("ties")
    aims = quality.aims(given, fitted, ties)
    aims = aims if ties else aims * (fitted @ given / (given @ given or 1))
    return shepard_scene(
        np.column_stack([given, fitted]), aims, len(measurement.kept) > quality.EXACT_UP_TO, embedding.report, style
    )
