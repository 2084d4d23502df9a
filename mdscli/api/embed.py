"""From distances to a finished map: solve, place the rest, orient, and judge."""

from dataclasses import replace

import numpy as np

from mdscli.api.job import Job, naming
from mdscli.api.measure import Measurement, require_few_enough
from mdscli.core import orientation, quality
from mdscli.core.blocks import TILE, Distances, Measured, Stored, Subset, expecting, whole
from mdscli.core.classical import classical, principal_components
from mdscli.core.eigen import basis_size
from mdscli.core.fit import Fit, padded
from mdscli.core.iterative import iterative
from mdscli.core.matrix import NAME_SIMILARITY, triangle_violations
from mdscli.core.metrics import is_euclidean
from mdscli.core.placement import ideal_distances, place
from mdscli.errors import DataError, counted
from mdscli.formats.datasets import read_dataset
from mdscli.memory import machine_memory, require_memory
from mdscli.model import (
    Embedding,
    Floats,
    Ints,
    Log,
    Matrix,
    Placement,
    Report,
    SavedMap,
    Table,
    explained_shares,
    spans,
    upper_tiles,
)
from mdscli.settings import Settings

LANDMARK_AXES = 32  # the sample's first axes are not quite everyone's, but these span them


def embed(measurement: Measurement, job: Job, thorough: bool) -> SavedMap:
    """`thorough` also works out what only the report shows."""
    settings, dataset, kept = job.settings, measurement.dataset, measurement.kept
    landmarks = _landmarks(len(kept), job)
    measurement = _planned(measurement, landmarks, job)
    anchors = None if settings.align is None else _anchors(measurement, job)

    fitted = np.arange(len(kept)) if landmarks is None else landmarks
    with naming(dataset, kept[fitted]):
        fit = _solve(measurement, landmarks, job, thorough)
    if fit.inverted and isinstance(dataset, Matrix) and settings.similarity is None:
        raise DataError(
            f"{dataset.sheet.source}: a negative eigenvalue outweighs the largest, which suggests similarities. "
            f"{NAME_SIMILARITY}"
        )
    job.log.warnings += fit.warnings
    raw = fit.points
    if landmarks is not None:
        with naming(dataset, kept, [dataset.rows.ids[row] for row in kept[fitted]] if fit.rule != "linear" else None):
            to_landmarks = Subset(measurement.distances, np.arange(len(kept)), landmarks)
            raw = place(fit.rule, fit.arrays, measurement.prepared, to_landmarks, job.workers)

    points, turn, shift = _oriented(raw, settings.k, is_ready=settings.method == "classical" and landmarks is None)
    if empty := [f"MDS{axis + 1}" for axis in range(settings.k) if not turn[:, axis].any()]:
        zeros = f"{empty[0]} is" if len(empty) == 1 else f"{empty[0]} to {empty[-1]} are"
        job.log.warnings.append(
            f"the data fills {settings.k - len(empty)} of the {settings.k} axes, so {zeros} all zero"
        )
    report = _report(measurement, fit, points, landmarks, job, thorough)
    shares = _point_stress(measurement, fit, points, landmarks, job) if settings.point_stress else None
    if anchors is not None:
        rotation, offset = orientation.alignment(points[anchors[0]], anchors[1])
        points, turn, shift = points @ rotation + offset, turn @ rotation, shift @ rotation + offset
    job.log.summary["fit"] = fit_summary(report)

    count = dataset.rows.count
    embedding = Embedding(
        dataset.rows, spread(points, kept, count), report, None if shares is None else spread(shares, kept, count)
    )
    recipe = measurement.recipe
    if isinstance(dataset, Matrix):
        recipe = replace(recipe, features=[dataset.rows.ids[row] for row in kept[fitted].tolist()])
    reference = measurement.prepared[:0] if fit.rule == "linear" else measurement.prepared[fitted]
    return SavedMap(embedding, recipe, Placement(fit.rule, fit.arrays, turn, shift), reference)


def spread(values: Floats, kept: Ints, count: int) -> Floats:
    """With NaN for the rows that were left out."""
    if len(kept) == count:
        return values
    out = np.full((count, *values.shape[1:]), np.nan)
    out[kept] = values
    return out


def _landmarks(count: int, job: Job) -> Ints | None:
    wanted = job.settings.landmarks
    if wanted is None or wanted >= count:
        return None
    return np.sort(np.random.default_rng(job.settings.seed).choice(count, wanted, replace=False))


def _is_linear(distances: Distances, settings: Settings) -> bool:
    return settings.method == "classical" and isinstance(distances, Measured) and is_euclidean(distances.metric)


def _planned(measurement: Measurement, landmarks: Ints | None, job: Job) -> Measurement:
    """Refuses what is hopeless, and tells the distances how many of them will be asked for."""
    settings, distances, count = job.settings, measurement.distances, len(measurement.kept)
    fitted = count if landmarks is None else len(landmarks)
    linear = _is_linear(distances, settings)
    if not linear or settings.point_stress:
        require_few_enough(fitted, job)
    vectors = 4 * count * settings.k + (0 if linear else 2 * fitted * min(basis_size(settings.k), fitted))
    require_memory(8 * vectors, machine_memory(), f"-k {settings.k} on {count:,} rows", "Lower -k, or use --landmarks.")
    distances = expecting(distances, count * min(fitted, count / 2))
    # Classical stress looks at every pair again, so a small matrix is worth keeping.
    twice = settings.method == "classical" and not linear and fitted == count <= quality.EXACT_UP_TO
    keep = twice and isinstance(distances, Measured) and 8 * count**2 <= job.workers.memory
    return replace(measurement, distances=Stored(whole(distances, job.workers)) if keep else distances)


def _solve(measurement: Measurement, landmarks: Ints | None, job: Job, thorough: bool) -> Fit:
    settings, distances, rows, k = job.settings, measurement.distances, measurement.prepared, job.settings.k
    linear = _is_linear(distances, settings)
    if landmarks is not None:
        distances, rows = Subset(distances, landmarks, landmarks), rows[landmarks]
        k = max(k, min(max(LANDMARK_AXES, 2 * k), len(landmarks) // 8))
    if settings.method != "classical":
        return iterative(distances, settings, job.workers)
    fit = (
        principal_components(rows, k, job.workers)
        if linear
        else classical(distances, k, settings.correction, thorough, job.workers)
    )
    return fit if landmarks is None else replace(fit, warnings=[], known=None)


def _oriented(raw: Floats, k: int, is_ready: bool) -> tuple[Floats, Floats, Floats]:
    """The points on their principal axes, and the turn and shift that took them there."""
    turn, shift = (np.eye(raw.shape[1], k), np.zeros(k)) if is_ready else orientation.principal_axes(raw, k)
    points = padded(raw, k) if is_ready else raw @ turn + shift
    signs = orientation.signs(points)
    for axis in np.flatnonzero(signs < 0):
        points[:, axis] = 0 - points[:, axis]  # unlike a minus sign, this leaves no -0.0
    return points, turn * signs, shift * signs


def _anchors(measurement: Measurement, job: Job) -> tuple[Ints, Floats]:
    """The rows that --align's reference has as well, and where it has them."""
    k, dataset = job.settings.k, measurement.dataset
    reference = read_dataset(job.settings.align, Settings(), job.workers, Log())
    source = reference.sheet.source
    if not (isinstance(reference, Table) and reference.is_map and len(reference.features) >= k):
        raise DataError(f"--align needs coordinates with the columns MDS1 to MDS{k}, which {source} does not have")
    dataset.rows.require_distinct(dataset.sheet.source)
    matched, goals = reference.rows.find(dataset.rows.ids, source)[measurement.kept], reference.values[:, :k]
    shared = np.flatnonzero((matched >= 0) & ~np.isnan(goals[matched]).any(axis=1))
    if len(shared) < min(k + 1, len(matched)):
        raise DataError(
            f"--align needs {k + 1} ids in common, but {source} shares {len(shared)} with {dataset.sheet.source}"
        )
    job.log.summary["aligned"] = f"to {source}, on {counted(len(shared), 'shared id')}"
    return shared, goals[matched[shared]]


def _report(
    measurement: Measurement, fit: Fit, points: Floats, landmarks: Ints | None, job: Job, thorough: bool
) -> Report:
    settings, dataset, count = job.settings, measurement.dataset, len(points)
    report = {
        "n": count,
        "k": settings.k,
        "method": settings.method,
        "metric": measurement.recipe.metric,
        "transform": list(settings.transform),
        "features": measurement.recipe.features,
        "label": dataset.rows.label,
        "dropped": dataset.rows.count - count,
        "seed": settings.seed,
        "aligned": settings.align is not None,
        "stress": None,
        "stress_sampled": False,
    } | fit.report
    ties = settings.ties if settings.method == "nonmetric" else None
    report |= {"correction": settings.correction} if settings.method == "classical" else {"ties": ties} if ties else {}
    if report["stress"] is None or landmarks is not None:
        given, fitted = quality.compared_pairs(fit.known or measurement.distances, points, settings.seed, job.workers)
        stress = quality.stress_one(fitted, quality.aims(given, fitted, ties))
        report |= {"stress": stress, "stress_sampled": count > quality.EXACT_UP_TO}
    if landmarks is not None:
        report |= {"landmarks": len(landmarks), "approximate": True}
        if settings.method == "classical":
            report = _for_all_rows(report, points, count / len(landmarks))
    if thorough and isinstance(dataset, Matrix):
        share, sampled = triangle_violations(measurement.distances, np.random.default_rng(settings.seed))
        report |= {"triangle_violations": share, "triangle_violations_sampled": sampled}
    return report


def _for_all_rows(report: Report, points: Floats, growth: float) -> Report:
    """The landmarks' eigenvalues, restated for the whole map. What lies off its axes is scaled up from the sample."""
    values = np.einsum("ij,ij->j", points, points)
    trace = values.sum() + growth * (report["trace"] - sum(report["eigenvalues"][: len(values)]))
    restated = {"eigenvalues": values.tolist(), "trace": float(trace), "explained": (values / (trace or 1)).tolist()}
    restated["smallest_eigenvalue"] = growth * report["smallest_eigenvalue"]
    return {key: value for key, value in (report | restated).items() if key != "explained_positive"}


def _point_stress(measurement: Measurement, fit: Fit, points: Floats, landmarks: Ints | None, job: Job) -> Floats:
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
