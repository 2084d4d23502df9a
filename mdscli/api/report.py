"""How good a map is: the report, each row's share of the misfit, and the summary's line."""

import numpy as np

from mdscli.api.job import Job
from mdscli.api.measure import Measurement
from mdscli.distances.blocks import TILE
from mdscli.distances.matrix import triangle_violations
from mdscli.errors import counted
from mdscli.model.arrays import Floats, Ints, spans, upper_tiles
from mdscli.model.datasets import Matrix
from mdscli.model.report import Report, explained_shares
from mdscli.ordination import quality
from mdscli.ordination.fit import Fit
from mdscli.ordination.placement import ideal_distances


def report_of(
    measurement: Measurement, fit: Fit, points: Floats, landmarks: Ints | None, job: Job, thorough: bool
) -> Report:
    options, dataset, count = job.options.fitting, measurement.dataset, len(points)
    report = {
        "n": count,
        "k": options.k,
        "method": options.method,
        "metric": measurement.recipe.metric,
        "transform": list(job.options.measuring.transform),
        "features": measurement.recipe.features,
        "label": dataset.rows.label,
        "dropped": dataset.rows.count - count,
        "seed": job.options.running.seed,
        "aligned": options.align is not None,
        "stress": None,
        "stress_sampled": False,
    } | fit.report
    ties = options.ties if options.method == "nonmetric" else None
    report |= {"classical": {"correction": options.correction}, "nonmetric": {"ties": ties}}.get(options.method, {})
    if report["stress"] is None or landmarks is not None:
        given, fitted = quality.compared_pairs(
            fit.known or measurement.distances, points, job.options.running.seed, job.workers
        )
        stress = quality.stress_one(fitted, quality.aims(given, fitted, ties))
        report |= {"stress": stress, "stress_sampled": count > quality.EXACT_UP_TO}
    if landmarks is not None:
        report |= {"landmarks": len(landmarks), "approximate": True}
        if options.method == "classical":
            report = _for_all_rows(report, points, count / len(landmarks))
    if thorough and isinstance(dataset, Matrix):
        share, sampled = triangle_violations(measurement.distances, np.random.default_rng(job.options.running.seed))
        report |= {"triangle_violations": share, "triangle_violations_sampled": sampled}
    return report


def _for_all_rows(report: Report, points: Floats, growth: float) -> Report:
    """The landmarks' eigenvalues, restated for the whole map. What lies off its axes is scaled up from the sample."""
    values = np.einsum("ij,ij->j", points, points)
    trace = values.sum() + growth * (report["trace"] - sum(report["eigenvalues"][: len(values)]))
    restated = {"eigenvalues": values.tolist(), "trace": float(trace), "explained": (values / (trace or 1)).tolist()}
    restated["smallest_eigenvalue"] = growth * report["smallest_eigenvalue"]
    return {key: value for key, value in (report | restated).items() if key != "explained_positive"}


def point_stress(measurement: Measurement, fit: Fit, points: Floats, landmarks: Ints | None, job: Job) -> Floats:
    distances, count = measurement.distances, len(points)
    if landmarks is None:
        targets = fit.targets or (lambda tile: distances.block(*tile))
        return quality.misfit_shares(points, None, list(upper_tiles(count, TILE)), targets, job.workers)
    tiles = [(rows, slice(0, len(landmarks))) for rows in spans(count, TILE)]
    return quality.misfit_shares(
        points,
        points[landmarks],
        tiles,
        lambda tile: ideal_distances(fit.arrays, distances.block(tile[0], landmarks)),
        job.workers,
    )


def fit_summary(report: Report) -> str:
    parts = [f"{report['method']}, {report['k']} ax{'i' if report['k'] == 1 else 'e'}s"]
    if "landmarks" in report:
        parts.append(f"approximate, from {report['landmarks']:,} landmarks")
    if report.get("correction_constant"):
        parts.append(f"{report['correction']} constant {report['correction_constant']:.4g}")
    if shares := explained_shares(report):
        parts.append(" + ".join(f"{share:.1%}" for share in shares[:4]) + " + ..." * (len(shares) > 4) + " explained")
    parts.append(f"stress {report['stress']:.4f}{' (estimated from a sample of pairs)' * report['stress_sampled']}")
    if "starts" in report:
        parts.append(f"{'' if report['converged'] else 'not '}converged")
        parts.append(f"{report['starts_at_best']} of {counted(report['starts'], 'start')} reached the best")
    return "; ".join(parts)
