"""Landmark MDS (de Silva and Tenenbaum 2004): fit some of the rows, and place them all on that map."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import ALL, Distances
from mdscli.errors import PairError, RowError
from mdscli.model.arrays import Floats, Ints, spans
from mdscli.model.maps import Orientation
from mdscli.options import Fitting
from mdscli.ordination.axes import axes_holding, require_room_for_axes
from mdscli.ordination.classical import classical
from mdscli.ordination.gower import GowerRule
from mdscli.ordination.orientation import principal_axes
from mdscli.ordination.solution import Solution, padded
from mdscli.ordination.stress.iterative import iterative
from mdscli.workers import Workers

_FAR_SHARE = 0.04  # of the landmarks are chosen for being far from the others
_FIRST_PROBES, _SECOND_PROBES = 32, 256  # random landmarks that every row, and then every candidate, is measured to
_ROWS_A_CANDIDATE, _FEWEST_CANDIDATES = 16, 2000
_BLOCK_CELLS = 1 << 18
_MOST_SPARE_AXES, _FEWEST_SPARE_AXES = 32, 8
_ROWS_A_SPARE_AXIS = 8
_FAINT = 1 / 30  # of the last wanted eigenvalue: a fainter axis cannot tilt the wanted ones


class Landmarks(NamedTuple):
    rows: Ints  # rising
    masses: Floats  # how many rows each stands for, scaled to a mean of 1
    gaps: Floats  # for every row, its distance to the nearest of a few random ones


def choose_landmarks(distances: Distances, count: int, rng: np.random.Generator, workers: Workers) -> Landmarks:
    """Mostly random rows, which are fair to the data's shape, and a few far ones, so that no distant group is missed.

    The far ones are taken farthest first (Gonzalez 1985), from the candidates that a few random rows cover worst.
    Each stands only for the rows that it is nearest to, so that they do not bias the axes.
    """
    total = distances.shape[0]
    far_count = int(np.ceil(_FAR_SHARE * count))
    random = rng.choice(total, count - far_count, replace=False)
    gaps = _gaps(distances.subset(ALL, np.sort(random[:_FIRST_PROBES])), workers)
    others = np.delete(np.arange(total), random)
    size = min(max(total // _ROWS_A_CANDIDATE, _FEWEST_CANDIDATES, far_count), len(others))
    candidates = np.sort(others[np.argpartition(-gaps[others], size - 1)[:size]])
    candidate_gaps = _gaps(distances.subset(candidates, np.sort(random[:_SECOND_PROBES])), workers)
    far, members = _farthest_first(distances.subset(candidates, candidates), candidate_gaps, far_count)

    far_masses = np.minimum(members, total / count)
    masses = np.append(np.full(len(random), (total - far_masses.sum()) / len(random)), far_masses)
    rows = np.append(random, candidates[far])
    order = np.argsort(rows)
    return Landmarks(rows[order], masses[order] * count / total, gaps)


def _gaps(to_probes: Distances, workers: Workers) -> Floats:
    """Each row's distance to its nearest probe, or 0 if those are all missing."""
    rows, probes = to_probes.shape
    blocks = spans(rows, _BLOCK_CELLS // probes)
    nearest = workers.map(lambda some: np.fmin.reduce(to_probes.block(some, ALL), axis=1), blocks, "Landmarks")
    return np.nan_to_num(np.concatenate(list(nearest)), copy=False)


def _farthest_first(among: Distances, gaps: Floats, count: int) -> tuple[Ints, Ints]:
    """Takes the row with the widest gap, `count` times. Also counts the rows that each ends up nearest to."""
    chosen, nearest = np.empty(count, int), np.full(len(gaps), count)
    for step in range(count):
        row = chosen[step] = gaps.argmax()
        to_row = among.block(slice(row, row + 1), ALL)[0]
        to_row[row] = -1  # it is never taken again
        is_nearer = to_row < gaps
        gaps[is_nearer], nearest[is_nearer] = to_row[is_nearer], step
    return chosen, np.bincount(nearest, minlength=count)[:count]


def fit_on_landmarks(
    distances: Distances, landmarks: Landmarks, options: Fitting, workers: Workers, seed: int, thorough: bool
) -> tuple[Solution, Orientation]:
    """Every row as the landmarks' rule places it, and the way from there to the principal axes of them all."""
    count, rows = distances.shape[0], landmarks.rows
    among = distances.subset(rows, rows)
    try:
        if options.is_iterative:
            solution = iterative(among, options, seed, workers)
        else:
            solution = _classical_with_spare_axes(among, landmarks.masses, options, workers, thorough)
    except PairError as error:
        raise PairError(error.reason, *rows[list(error.rows)].tolist()) from None
    except RowError as error:
        raise RowError(error.reason, int(rows[error.row])) from None
    require_room_for_axes(count, solution.rule.axes // 2)
    try:
        points = solution.rule.place(distances.subset(ALL, rows), workers)
    except PairError as error:
        raise PairError(error.reason, error.rows[0], int(rows[error.rows[1]])) from None

    orientation, spreads = principal_axes(points, workers, is_exact=not options.is_iterative)
    k, eigenvalues = options.axes, solution.eigenvalues
    if eigenvalues:
        # What lies on the placed axes is now known for all rows. The rest is scaled up from the landmarks.
        growth = count / len(rows)
        trace = float(spreads.sum() + growth * (eigenvalues.trace - sum(eigenvalues.largest[: points.shape[1]])))
        k = k if options.share is None else axes_holding(spreads, options.share * trace)
        largest = padded(spreads, k).tolist()
        error = growth * (eigenvalues.smallest_error or 0)
        eigenvalues = replace(
            eigenvalues, largest=largest, trace=trace, smallest=growth * eigenvalues.smallest, smallest_error=error
        )
    cautions = [each._replace(rows=rows[list(each.rows)].tolist()) for each in solution.cautions]
    whole = Solution(
        points,
        solution.rule,
        search=solution.search,
        eigenvalues=eigenvalues,
        cautions=cautions,
        off_map=landmarks.gaps**2,
        inverted=solution.inverted,
    )
    return whole, orientation.with_axes(k)


def _classical_with_spare_axes(
    among: Distances, masses: Floats, options: Fitting, workers: Workers, thorough: bool
) -> Solution:
    """The landmarks' first k axes are not quite those of all the rows, but a few more axes span those."""
    k = options.axes
    if options.share is not None:
        k = classical(among, options, workers, False, masses).rule.axes
    most = max(k, min(max(_MOST_SPARE_AXES, 2 * k), len(masses) // _ROWS_A_SPARE_AXIS))
    solution = classical(among, replace(options, k=most), workers, thorough, masses, needed=k)
    rule, eigenvalues = solution.rule, solution.eigenvalues
    assert isinstance(rule, GowerRule) and eigenvalues is not None
    strong = sum(value > _FAINT * eigenvalues.largest[k - 1] for value in eigenvalues.largest)
    kept = max(strong, _FEWEST_SPARE_AXES)
    rule = replace(rule, weights=np.ascontiguousarray(rule.weights[:, :kept]), offset=rule.offset[:kept])
    return replace(solution, rule=rule, cautions=())
