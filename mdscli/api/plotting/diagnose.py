"""The further fits and measurements that scree and Shepard plots show."""

from dataclasses import replace

import numpy as np

from mdscli.api.job import Job, naming
from mdscli.api.measure import Measurement
from mdscli.distances.blocks import ALL, whole
from mdscli.errors import UsageError
from mdscli.figures.diagnostics import Scree, Shepard
from mdscli.model.maps import Embedding
from mdscli.ordination.fit import Ordination, fit
from mdscli.ordination.stress.targets import targets_for

_CLASSICAL_AXES, _ITERATIVE_AXES = 10, 6  # on a scree plot, unless -k says otherwise
_ALL_PAIRS_UP_TO = 2000  # rows
_SAMPLED_ROWS = 1000


def scree_of(embedding: Embedding, measurement: Measurement | None, job: Job) -> Scree:
    report = embedding.report
    if report is None or (measurement is None and report.eigenvalues is None):
        raise UsageError("--kind scree needs the table or matrix itself, or the --fit report of a classical map")
    if measurement is None:
        return Scree(report)
    options, count = job.options.fitting, len(measurement.kept)
    wanted = report.k if "k" in options.given else _ITERATIVE_AXES if options.is_iterative else _CLASSICAL_AXES
    most = min(wanted, min(options.landmarks or count, count) - 1)

    def refit(k: int) -> Ordination:
        with naming(measurement.dataset, measurement.kept):
            plain = replace(options, k=k, point_stress=False)
            return fit(measurement.distances, plain, job.workers, job.options.running.seed)

    if not options.is_iterative:
        return Scree(report if most == report.k else replace(report, eigenvalues=refit(most).eigenvalues))
    return Scree(report, [(report if k == report.k else refit(k)).stress.value for k in range(1, most + 1)])


def shepard_of(embedding: Embedding, measurement: Measurement | None, job: Job) -> Shepard:
    """All known pairs or, for many rows, all those among a random sample."""
    report = embedding.report
    if measurement is None or report is None:
        raise UsageError("--kind shepard needs the distances: give the table or matrix itself, not its coordinates")
    count = len(measurement.kept)
    chosen = np.arange(count)
    if count > _ALL_PAIRS_UP_TO:
        chosen = np.sort(np.random.default_rng(job.options.running.seed).choice(count, _SAMPLED_ROWS, replace=False))
    rows, among = measurement.kept[chosen], measurement.distances.subset(chosen, chosen)
    square = whole(among, job.workers)
    pairs = np.nonzero(np.triu(~np.isnan(square), 1))
    if not pairs[0].size:
        raise UsageError("--kind shepard samples the rows, and too few of their pairs are known for that")

    distances, weights = square[pairs], among.weights(ALL, ALL)
    map_distances = np.sqrt(sum((axis[pairs[0]] - axis[pairs[1]]) ** 2 for axis in embedding.points[rows].T))
    pair_weights = None if weights is None else weights[pairs]
    disparities, _ = targets_for(distances, map_distances, pair_weights, report.method, report.ties or "primary")
    return Shepard(report, rows[np.column_stack(pairs)], distances, map_distances, disparities, len(chosen) < count)
