"""The report of a fit, and its line in the summary."""

from dataclasses import replace

import numpy as np

from mdscli import __version__
from mdscli.api.job import Job
from mdscli.api.measure import Measurement
from mdscli.distances.matrix import triangle_violations
from mdscli.errors import counted
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Matrix
from mdscli.model.report import Estimate, Report
from mdscli.ordination.fit import Ordination
from mdscli.ordination.neighbors import neighbor_scores


def report_of(ordination: Ordination, measurement: Measurement, job: Job) -> Report:
    options, dataset, seed = job.options.fitting, measurement.dataset, job.options.running.seed
    count, k = ordination.points.shape
    return Report(
        n=count,
        k=k,
        method=options.method,
        stress=ordination.stress,
        metric=measurement.recipe.metric,
        transform=list(job.options.measuring.transform),
        features=measurement.recipe.features,
        label=dataset.rows.label,
        dropped=dataset.rows.count - count,
        seed=seed,
        aligned=options.align is not None,
        ties=options.ties if options.method == "nonmetric" else None,
        landmarks=ordination.landmarks,
        eigenvalues=ordination.eigenvalues,
        search=ordination.search,
        version=__version__,
    )


def completed(report: Report, measurement: Measurement, points: Floats, job: Job) -> Report:
    """With the scores that take a further look at the distances. `points` has a row for each measured row."""
    distances, seed = measurement.distances, job.options.running.seed
    if report.trustworthiness is None and (scores := neighbor_scores(distances, points, seed, job.workers)):
        report = replace(
            report,
            trustworthiness=Estimate(scores.trustworthiness, scores.sampled),
            neighbors_kept=Estimate(scores.neighbors_kept, scores.sampled),
        )
    if report.triangle_violations is None and isinstance(measurement.dataset, Matrix):
        violations = Estimate(*triangle_violations(distances, np.random.default_rng(seed)))
        report = replace(report, triangle_violations=violations)
    return report


def fit_summary(report: Report) -> str:
    parts = [f"{report.method}, {report.k} {'axis' if report.k == 1 else 'axes'}"]
    if report.landmarks:
        parts.append(f"approximate, from {report.landmarks:,} landmarks")
    if report.eigenvalues and report.eigenvalues.correction_constant:
        parts.append(f"{report.eigenvalues.correction} constant {report.eigenvalues.correction_constant:.4g}")
    if shares := report.axis_shares:
        parts.append(" + ".join(f"{share:.1%}" for share in shares[:4]) + " + ..." * (len(shares) > 4) + " explained")
    parts.append(f"stress {report.stress.text()}{' (estimated from a sample of pairs)' * report.stress.sampled}")
    if search := report.search:
        parts.append(f"{'' if search.converged else 'not '}converged")
        parts.append(f"{search.starts_at_best} of {counted(search.starts, 'start')} reached the best")
    return "; ".join(parts)
