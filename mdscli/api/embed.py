"""From a measured input to a finished map: the fit, with the rows' names and the user's files around it."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from mdscli.api.align import read_anchors
from mdscli.api.job import Job, naming
from mdscli.api.measure import Measurement, require_few_enough, warn_of_depth
from mdscli.api.report import completed, fit_summary, report_of
from mdscli.distances.blocks import Subset
from mdscli.distances.matrix import NAME_SIMILARITY
from mdscli.errors import DataError, listed
from mdscli.model.arrays import Floats, Ints
from mdscli.model.datasets import Matrix
from mdscli.model.maps import Embedding, Placement, SavedMap
from mdscli.ordination.fit import fit
from mdscli.ordination.orientation import procrustes


def embed(measurement: Measurement, job: Job, thorough: bool) -> SavedMap:
    """`thorough` also works out what only the report shows."""
    options, dataset, kept = job.options.fitting, measurement.dataset, measurement.kept
    if not hasattr(measurement.distances, "subset"):  # scaffolding
        everyone = np.arange(len(kept))
        measurement = replace(measurement, distances=Subset(measurement.distances, everyone, everyone))
    if options.is_iterative or measurement.distances.euclidean_rows is None or options.point_stress:
        require_few_enough(min(options.landmarks or len(kept), len(kept)), job)
    anchors = None if options.align is None else read_anchors(measurement, job)

    with naming(dataset, kept):
        ordination = fit(measurement.distances, options, job.workers, job.options.running.seed, thorough)
    if ordination.inverted and isinstance(dataset, Matrix) and job.options.matrices.similarity is None:
        raise DataError(
            f"{dataset.sheet.source}: a negative eigenvalue outweighs the largest, which suggests similarities. "
            f"{NAME_SIMILARITY}"
        )
    for caution in ordination.cautions:
        names = listed(dataset.rows.ids_of(kept[list(caution.rows)]))
        job.log.warnings.append(caution.text.replace("{rows}", names))
    warn_of_depth(measurement, ordination.points, job.log)
    if anchors is not None:
        ordination = ordination.moved(procrustes(ordination.points[anchors.rows], anchors.points))

    report = report_of(ordination, measurement, job)
    if thorough:
        report = completed(report, measurement, ordination.points, job)
    job.log.summary["fit"] = fit_summary(report)
    count, shares = dataset.rows.count, ordination.point_stress
    points = spread(ordination.points, kept, count)
    embedding = Embedding(dataset.rows, points, report, None if shares is None else spread(shares, kept, count))
    recipe, reference = measurement.for_new_rows(ordination.fitted)
    rule: Any = ordination.rule
    arrays = {name: value for name, value in asdict(rule).items() if isinstance(value, np.ndarray)}
    arrays |= {rule.correction: np.array(rule.constant)} if getattr(rule, "correction", None) else {}
    old = Placement(rule.name, arrays, ordination.orientation.rotation, ordination.orientation.shift)
    return SavedMap(embedding, recipe, old, reference, rule, ordination.orientation)


def scored(saved: SavedMap, measurement: Measurement, job: Job) -> SavedMap:
    """The same map, with the scores in its report that take a further look at the distances."""
    embedding = saved.embedding
    assert embedding.report is not None
    report = completed(embedding.report, measurement, embedding.points[measurement.kept], job)
    return replace(saved, embedding=replace(embedding, report=report))


def spread(values: Floats, kept: Ints, count: int) -> Floats:
    """With NaN for the rows that were left out."""
    if len(kept) == count:
        return values
    out = np.full((count, *values.shape[1:]), np.nan)
    out[kept] = values
    return out
