"""The report of a fit, and its lines in the summary."""

from dataclasses import replace

from mdscli import __version__
from mdscli.api.job import Job
from mdscli.api.measure import Measurement
from mdscli.errors import counted
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Matrix
from mdscli.model.log import Log
from mdscli.model.report import Eigenvalues, Estimate, Report, Search
from mdscli.options import Fitting
from mdscli.ordination.fit import Ordination
from mdscli.ordination.neighbors import neighbor_scores
from mdscli.ordination.triangles import triangle_violations

_SHARES_SHOWN = 4
_PERFECT_STRESS = 1e-3  # no further start could do much better


def report_of(ordination: Ordination, measurement: Measurement, job: Job) -> Report:
    options, dataset, recipe = job.options.fitting, measurement.dataset, measurement.recipe
    count, k = ordination.points.shape
    return Report(
        n=count,
        k=k,
        method=options.method,
        stress=ordination.stress,
        metric=recipe.metric,
        minkowski_p=recipe.power if recipe.metric == "minkowski" else None,
        rarefy=recipe.depth,
        draws=recipe.draws if recipe.depth else None,
        transform=list(job.options.measuring.transform),
        neighbors=recipe.neighbors,
        features=recipe.features,
        label=dataset.rows.label,
        dropped=dataset.rows.count - count,
        seed=job.options.running.seed,
        aligned=options.align is not None,
        ties=options.ties if options.method == "nonmetric" else None,
        landmarks=ordination.landmarks,
        eigenvalues=ordination.eigenvalues,
        search=ordination.search,
        version=__version__,
    )


def with_scores(report: Report, measurement: Measurement, points: Floats, job: Job, triangles: bool) -> Report:
    """Adds the scores that take a further look at the distances. `points` has a row for each measured row."""
    distances, seed = measurement.distances, job.options.running.seed
    if report.trustworthiness is None and (scores := neighbor_scores(distances, points, seed, job.workers)):
        report = replace(
            report,
            trustworthiness=Estimate(scores.trustworthiness, scores.sampled),
            neighbors_kept=Estimate(scores.neighbors_kept, scores.sampled),
        )
    if triangles and isinstance(measurement.dataset, Matrix):
        report = replace(report, triangle_violations=triangle_violations(distances, seed))
    return report


def summarise(report: Report, options: Fitting, log: Log) -> None:
    log.summary["fit"] = fit_summary(report)
    if options.landmarks and not report.landmarks:
        log.summary["fit"] += "; exact, as landmarks would save no time"
    if report.trustworthiness and report.neighbors_kept:
        kept = report.neighbors_kept.value
        log.summary["nearby"] = f"trustworthiness {report.trustworthiness.text(3)}; {kept:.0%} of neighbours kept"


def fit_summary(report: Report) -> str:
    parts = [f"{report.method}, {report.k:,} {'axis' if report.k == 1 else 'axes'}"]
    if report.landmarks:
        parts.append(f"approximate, from {report.landmarks:,} landmarks")
    if report.eigenvalues:
        parts += _about_eigenvalues(report.eigenvalues, report.is_rotated)
    parts.append(f"stress {report.stress.text()}" + " (estimated from a sample of pairs)" * report.stress.sampled)
    if report.search:
        parts += _about_search(report.search, report.stress.value)
    if report.north_up and report.k > 1:
        parts.append("north is up")
    return "; ".join(parts)


def _about_eigenvalues(eigenvalues: Eigenvalues, is_rotated: bool) -> list[str]:
    parts, shares = [], eigenvalues.shares
    if eigenvalues.correction_constant:
        parts.append(f"{eigenvalues.correction} constant {eigenvalues.correction_constant:.4g}")
    if shares:
        each = " + ".join(f"{share:.1%}" for share in shares[:_SHARES_SHOWN])
        if is_rotated:
            each = f"{sum(shares):.1%}"
        elif len(shares) > _SHARES_SHOWN:
            each += f" + ... = {sum(shares):.1%}"
        parts.append(f"{each} explained" + " (inflated by negative eigenvalues)" * eigenvalues.is_inflated)
    return parts


def _about_search(search: Search, stress: float) -> list[str]:
    reached = f"{search.starts_at_best:,} of {counted(search.starts, 'start')} reached the best"
    if search.sampled_rows:
        reached += f" on samples of {search.sampled_rows:,} rows"
    could_improve = stress >= _PERFECT_STRESS
    if search.starts == 1:
        reached = "one start, so a better map may exist" if could_improve else "one start"
    elif search.starts_at_best == 1 and could_improve:
        reached = f"only {reached}, so try more with --starts"
    return ["converged" if search.converged else "not converged", reached]
