"""From distances to a finished map: solve, place the rest, and orient."""

from dataclasses import replace

import numpy as np

from mdscli.api.job import Job, naming
from mdscli.api.measure import Measurement, require_few_enough
from mdscli.api.report import fit_summary, point_stress, report_of
from mdscli.distances.blocks import Distances, Measured, Subset, expecting, stored_if_it_fits
from mdscli.distances.matrix import NAME_SIMILARITY
from mdscli.distances.metrics import is_euclidean
from mdscli.errors import DataError, counted
from mdscli.io.datasets import read_dataset
from mdscli.memory import machine_memory, require_memory
from mdscli.model.arrays import Floats, Ints
from mdscli.model.datasets import Matrix, Table
from mdscli.model.log import Log
from mdscli.model.maps import Embedding, Placement, SavedMap, axis_names
from mdscli.options import Fitting
from mdscli.ordination import orientation, quality
from mdscli.ordination.classical import classical, principal_components
from mdscli.ordination.eigen import basis_size
from mdscli.ordination.fit import Fit, padded
from mdscli.ordination.placement import place
from mdscli.ordination.stress.iterative import iterative
from mdscli.settings import Settings

LANDMARK_AXES = 32  # the sample's first axes are not quite everyone's, but these span them


def embed(measurement: Measurement, job: Job, thorough: bool) -> SavedMap:
    """`thorough` also works out what only the report shows."""
    options, dataset, kept = job.options.fitting, measurement.dataset, measurement.kept
    landmarks = _landmarks(len(kept), job)
    measurement = _planned(measurement, landmarks, job)
    anchors = None if options.align is None else _anchors(measurement, job)

    fitted = np.arange(len(kept)) if landmarks is None else landmarks
    with naming(dataset, kept[fitted]):
        fit = _solve(measurement, landmarks, job, thorough)
    if fit.inverted and isinstance(dataset, Matrix) and job.options.matrices.similarity is None:
        raise DataError(
            f"{dataset.sheet.source}: a negative eigenvalue outweighs the largest, which suggests similarities. "
            f"{NAME_SIMILARITY}"
        )
    job.log.warnings += fit.warnings
    raw = fit.points
    if landmarks is not None:
        with naming(dataset, kept, dataset.rows.ids_of(kept[fitted])):
            to_landmarks = Subset(measurement.distances, np.arange(len(kept)), landmarks)
            raw = place(fit.rule, fit.arrays, measurement.prepared, to_landmarks, job.workers)

    points, turn, shift = _oriented(raw, options.k, is_ready=options.method == "classical" and landmarks is None)
    if empty := [name for axis, name in enumerate(axis_names(options.k)) if not turn[:, axis].any()]:
        zeros = f"{empty[0]} is" if len(empty) == 1 else f"{empty[0]} to {empty[-1]} are"
        job.log.warnings.append(f"the data fills {options.k - len(empty)} of the {options.k} axes, so {zeros} all zero")
    report = report_of(measurement, fit, points, landmarks, job, thorough)
    shares = point_stress(measurement, fit, points, landmarks, job) if options.point_stress else None
    if anchors is not None:
        rotation, offset = orientation.alignment(points[anchors[0]], anchors[1])
        points, turn, shift = points @ rotation + offset, turn @ rotation, shift @ rotation + offset
    job.log.summary["fit"] = fit_summary(report)

    count = dataset.rows.count
    embedding = Embedding(
        dataset.rows, spread(points, kept, count), report, None if shares is None else spread(shares, kept, count)
    )
    recipe = replace(measurement.recipe, roles=dataset.roles())
    if isinstance(dataset, Matrix):
        recipe = replace(recipe, features=dataset.rows.ids_of(kept[fitted]))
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
    wanted = job.options.fitting.landmarks
    if wanted is None or wanted >= count:
        return None
    return np.sort(np.random.default_rng(job.options.running.seed).choice(count, wanted, replace=False))


def _is_linear(distances: Distances, options: Fitting) -> bool:
    return options.method == "classical" and isinstance(distances, Measured) and is_euclidean(distances.metric)


def _planned(measurement: Measurement, landmarks: Ints | None, job: Job) -> Measurement:
    """Refuses what is hopeless, and tells the distances how many of them will be asked for."""
    options, distances, count = job.options.fitting, measurement.distances, len(measurement.kept)
    fitted = count if landmarks is None else len(landmarks)
    linear = _is_linear(distances, options)
    if not linear or options.point_stress:
        require_few_enough(fitted, job)
    vectors = 4 * count * options.k + (0 if linear else 2 * fitted * min(basis_size(options.k), fitted))
    require_memory(8 * vectors, machine_memory(), f"-k {options.k} on {count:,} rows", "Lower -k, or use --landmarks.")
    distances = expecting(distances, count * min(fitted, count / 2))
    # Classical stress looks at every pair again, so a small matrix is worth keeping.
    twice = options.method == "classical" and not linear and fitted == count <= quality.EXACT_UP_TO
    return replace(measurement, distances=stored_if_it_fits(distances, job.workers) if twice else distances)


def _solve(measurement: Measurement, landmarks: Ints | None, job: Job, thorough: bool) -> Fit:
    options, distances, rows, k = (
        job.options.fitting,
        measurement.distances,
        measurement.prepared,
        job.options.fitting.k,
    )
    linear = _is_linear(distances, options)
    if landmarks is not None:
        distances, rows = Subset(distances, landmarks, landmarks), rows[landmarks]
        k = max(k, min(max(LANDMARK_AXES, 2 * k), len(landmarks) // 8))
    if options.method != "classical":
        return iterative(distances, options, job.options.running.seed, job.workers)
    fit = (
        principal_components(rows, k, job.workers)
        if linear
        else classical(distances, k, options.correction, thorough, job.workers)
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
    k, dataset = job.options.fitting.k, measurement.dataset
    reference = read_dataset(job.options.fitting.align, Settings(), job.workers, Log())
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
