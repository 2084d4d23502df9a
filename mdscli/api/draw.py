"""From maps and fits to scenes, and from scenes to files."""

from dataclasses import replace

import numpy as np

from mdscli.api.embed import embed
from mdscli.api.job import Job
from mdscli.api.measure import Measurement, measure, read
from mdscli.errors import DataError, UsageError, counted, listed
from mdscli.figures.groups import Column
from mdscli.figures.scene import Scene, map_scene, scree_scene, shepard_scene
from mdscli.io.datasets import read_metadata
from mdscli.io.reports import read_report
from mdscli.model.datasets import Dataset, Table
from mdscli.model.log import Log
from mdscli.model.maps import Embedding
from mdscli.model.report import Report
from mdscli.model.sheet import find_column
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
    metadata = None if job.options.joining.metadata is None else _Metadata(job.options.joining.metadata, dataset, job)
    rows = embedding.rows
    label = None if rows.label is None else Column(rows.label, rows.carried[rows.label])
    colour = label if style.color is None else _column(style.color, "--color", dataset, metadata)
    shape = None if style.shape is None else _column(style.shape, "--shape", dataset, metadata)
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


class _Metadata:
    """More columns, joined by id."""

    def __init__(self, data: object, dataset: Dataset, job: Job) -> None:
        self.table = read_metadata(data, job.options.reading.encoding, job.workers, job.log)
        source, ids = self.table.sheet.source, dataset.rows.ids
        self.names = [name for name in self.table.names if name != self.table.rows.id_name]
        dataset.rows.require_distinct(dataset.sheet.source)
        self.matches = self.table.rows.find(ids, source).tolist()
        absent = [name for name, row in zip(ids, self.matches, strict=True) if row < 0]
        if len(absent) == len(ids):
            raise DataError(
                f"{source} has none of the ids {listed(ids, 3)}; its own are {listed(self.table.rows.ids, 3)}"
            )
        if absent:
            job.log.warnings.append(f"{source} lacks {counted(len(absent), 'id')}: {listed(absent)}")

    def column(self, name: str) -> Column:
        cells = [*self.table.sheet.text(self.table.names.index(name)), ""]
        return Column(name, [cells[row] for row in self.matches])


def _column(wanted: str | int, option: str, dataset: Dataset, metadata: _Metadata | None) -> Column:
    """Metadata has the last word on a name; positions count the input's columns first."""
    names = [*dataset.names, *(metadata.names if metadata else [])]
    column = find_column(names, wanted, option)
    if metadata and (column >= len(dataset.names) or str(wanted) in metadata.names):
        return metadata.column(names[column])
    sheet = dataset.sheet
    return (
        Column(names[column], sheet.texts[column])
        if column in sheet.texts
        else Column(names[column], [], sheet.numbers[:, column])
    )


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
