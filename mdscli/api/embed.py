"""From a measured input to a finished map: the fit, with the rows' names and the user's files around it."""

from dataclasses import replace

import numpy as np

from mdscli.api.align import aligned, read_reference
from mdscli.api.job import Job, naming
from mdscli.api.measure import Measurement, require_few_enough, warn_of_depth
from mdscli.api.report import report_of, summarise, with_scores
from mdscli.errors import DataError, listed
from mdscli.model.arrays import Floats, Ints
from mdscli.model.datasets import Matrix
from mdscli.model.maps import Embedding, SavedMap
from mdscli.ordination.fit import Ordination, fit, rows_compared
from mdscli.ordination.orientation import north_up

_SCORED_UP_TO = 1000  # rows: their neighbours take a few hundredths of a second, so every summary has them


def embed(measurement: Measurement, job: Job, thorough: bool) -> SavedMap:
    """`thorough` also settles the eigenvalues that only the report shows. See `scored` for the rest of it."""
    options, dataset, kept = job.options.fitting, measurement.dataset, measurement.kept
    require_few_enough(rows_compared(measurement.distances, options), job)
    if is_explained := bool(job.options.explaining.given or job.options.permuting.given):
        from mdscli.api.statistics import explain

        explain.check(dataset, job)
    reference = None if options.align is None else read_reference(measurement, job)

    ordination = _fitted(measurement, job, thorough)
    warn_of_depth(measurement, ordination.points, job.log)
    compass = measurement.compass if reference is None else None
    if reference is not None:
        ordination = aligned(ordination, reference, job.log)
    elif compass is not None:
        ordination = ordination.moved(north_up(ordination.points, compass))

    report = replace(report_of(ordination, measurement, job), north_up=compass is not None)
    if report.n <= _SCORED_UP_TO:
        report = with_scores(report, measurement, ordination.points, job, triangles=False)
    summarise(report, options, job.log)
    points = spread(ordination.points, kept, dataset.rows.count)
    if is_explained:
        explanation = explain.explained(dataset, points, job)
        report = replace(report, arrows=explanation.arrows, species=explanation.species)
    shares = None if ordination.point_stress is None else spread(ordination.point_stress, kept, dataset.rows.count)
    recipe, rows = measurement.for_new_rows(ordination.fitted)
    embedding = Embedding(dataset.rows, points, report, shares)
    return SavedMap(embedding, recipe, rows, ordination.rule, ordination.orientation)


def scored(saved: SavedMap, measurement: Measurement, job: Job) -> SavedMap:
    """The same map, with the scores in its report that take a further look at the distances."""
    embedding = saved.embedding
    assert embedding.report is not None
    report = with_scores(embedding.report, measurement, embedding.points[measurement.kept], job, triangles=True)
    return replace(saved, embedding=replace(embedding, report=report))


def spread(values: Floats, kept: Ints, count: int) -> Floats:
    """With NaN for the rows that were left out."""
    if len(kept) == count:
        return values
    out = np.full((count, *values.shape[1:]), np.nan)
    out[kept] = values
    return out


def _fitted(measurement: Measurement, job: Job, thorough: bool) -> Ordination:
    """The fit, with its errors and warnings restated by the rows' names."""
    dataset, kept = measurement.dataset, measurement.kept
    with naming(dataset, kept):
        ordination = fit(measurement.distances, job.options.fitting, job.workers, job.options.running.seed, thorough)
    if ordination.inverted and isinstance(dataset, Matrix) and job.options.matrices.similarity is None:
        raise DataError(
            f"{dataset.sheet.source}: a negative eigenvalue outweighs the largest, which suggests similarities. "
            "Convert them with --similarity linear --self-similarity X, where X is a row's similarity to itself "
            "(or max), or take them as distances with --similarity none"
        )
    for caution in ordination.cautions:
        names = listed(dataset.rows.ids_of(kept[list(caution.rows)]))
        job.log.warnings.append(caution.text.replace("{rows}", names))
    return ordination
