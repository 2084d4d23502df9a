"""Landmark MDS (de Silva and Tenenbaum 2004): fit some of the rows, and place them all on that map."""

from dataclasses import replace

import numpy as np

from mdscli.distances.blocks import ALL, Distances
from mdscli.errors import PairError, RowError
from mdscli.model.arrays import Floats
from mdscli.model.maps import Orientation
from mdscli.model.report import Eigenvalues
from mdscli.options import Fitting
from mdscli.ordination.axes import axes_holding, require_room_for_axes
from mdscli.ordination.classical import classical
from mdscli.ordination.covering import Landmarks
from mdscli.ordination.gower import GowerRule
from mdscli.ordination.orientation import iterative_axes, principal_axes
from mdscli.ordination.solution import Solution, padded
from mdscli.workers import Workers

_MOST_SPARE_AXES, _FEWEST_SPARE_AXES = 32, 8
_ROWS_A_SPARE_AXIS = 8
_FAINT = 1 / 30  # of the last wanted eigenvalue: a fainter axis cannot tilt the wanted ones


def fit_on_landmarks(
    distances: Distances, landmarks: Landmarks, options: Fitting, workers: Workers, seed: int, thorough: bool
) -> tuple[Solution, Orientation]:
    """Every row as the landmarks' rule places it, and the way from there to the principal axes of them all."""
    count, rows = distances.shape[0], landmarks.rows
    among = distances.subset(rows, rows)
    try:
        if options.is_iterative:
            from mdscli.ordination.stress.iterative import iterative

            solution = iterative(among, options, seed, workers)
        else:
            solution = _classical_with_spare_axes(among, landmarks.masses, options, workers, thorough)
    except PairError as error:
        raise PairError(error.reason, *rows[list(error.rows)].tolist()) from None
    except RowError as error:
        raise RowError(error.reason, int(rows[error.row])) from None
    require_room_for_axes(count, max(options.axes, solution.rule.axes // 2))
    try:
        points = solution.rule.place(distances.subset(ALL, rows), workers)
    except PairError as error:
        raise PairError(error.reason, error.rows[0], int(rows[error.rows[1]])) from None

    cautions = [each._replace(rows=rows[list(each.rows)].tolist()) for each in solution.cautions]
    whole = Solution(
        points,
        solution.rule,
        search=solution.search,
        cautions=cautions,
        off_map=landmarks.gaps**2,
        inverted=solution.inverted,
    )
    if solution.eigenvalues is None:
        return whole, iterative_axes(distances, points, options, workers)
    orientation, spreads = principal_axes(points, workers)
    eigenvalues = _for_all_rows(solution.eigenvalues, spreads, points.shape[1], count / len(rows), options)
    return replace(whole, eigenvalues=eigenvalues), orientation.with_axes(len(eigenvalues.largest))


def _for_all_rows(
    sampled: Eigenvalues, spreads: Floats, placed_axes: int, growth: float, options: Fitting
) -> Eigenvalues:
    """What lies on the placed axes is known for all rows: `spreads`. The rest is scaled up from the landmarks."""
    trace = float(spreads.sum() + growth * (sampled.trace - sum(sampled.largest[:placed_axes])))
    k = options.axes if options.share is None else axes_holding(spreads, options.share * trace)
    return replace(
        sampled,
        largest=padded(spreads, k).tolist(),
        trace=trace,
        smallest=growth * sampled.smallest,
        smallest_error=growth * (sampled.smallest_error or 0),
    )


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
