"""Landmark MDS (de Silva and Tenenbaum 2004): fit some of the rows, and place them all on that map."""

from dataclasses import replace

import numpy as np

from mdscli.distances.blocks import ALL, Distances, straight_lines
from mdscli.errors import PairError, RowError
from mdscli.model.arrays import Floats
from mdscli.model.maps import Orientation
from mdscli.model.report import Eigenvalues
from mdscli.options import Fitting
from mdscli.ordination.axes import axes_holding, require_room_for_axes
from mdscli.ordination.classical import classical
from mdscli.ordination.corrections import corrected_entries
from mdscli.ordination.covering import Landmarks
from mdscli.ordination.eigen import ROUNDING
from mdscli.ordination.gower import GowerRule
from mdscli.ordination.orientation import iterative_axes, principal_axes
from mdscli.ordination.solution import Caution, Solution, padded
from mdscli.workers import Workers

_MOST_SPARE_AXES, _FEWEST_SPARE_AXES = 32, 8
_ROWS_A_SPARE_AXIS = 8
_GROWTH_FOR_A_SHARE = 3
_FAINT = 1 / 30  # of the last wanted eigenvalue: a fainter axis cannot tilt the wanted ones
# The sample for the trace. Its rows are few beside the landmarks, since under --neighbors each costs as much as one.
_LANDMARKS_A_TRACE_ROW, _FEWEST_TRACE_ROWS, _MOST_TRACE_ROWS = 4, 64, 256
_TRACE_COLUMNS = 2048
_TRACE_STREAM = 1  # of random numbers: another than the one that chose the landmarks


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
    trace = float(spreads.sum()) + _trace_off_the_axes(distances, points, solution.eigenvalues, len(rows), seed)
    eigenvalues = _for_all_rows(solution.eigenvalues, spreads, trace, count / len(rows), options)
    whole = replace(whole, eigenvalues=eigenvalues, cautions=[*cautions, *_share_cautions(eigenvalues, options)])
    return whole, orientation.with_axes(len(eigenvalues.largest))


def _share_cautions(eigenvalues: Eigenvalues, options: Fitting) -> list[Caution]:
    """Much of the trace may lie off the landmarks' axes, however many of those are kept."""
    held = sum(eigenvalues.largest) / (eigenvalues.trace or 1)
    if options.share is None or not 0 < held < options.share * (1 - ROUNDING):
        return []
    text = f"the axes that the landmarks give hold {held:.1%}, short of -k {options.share:g}"
    return [Caution(f"{text}. Raise --landmarks, or fit without it")]


def _trace_off_the_axes(distances: Distances, points: Floats, sampled: Eigenvalues, landmarks: int, seed: int) -> float:
    """The trace is (n − 1) / 2 times the mean d². This is the part that the points' own squared distances leave.

    It is estimated from random pairs. The landmarks' pairs would give too little, as the axes were fitted to them.
    """
    count, rng = len(points), np.random.default_rng([seed, _TRACE_STREAM])
    height = min(max(_FEWEST_TRACE_ROWS, landmarks // _LANDMARKS_A_TRACE_ROW), _MOST_TRACE_ROWS)
    rows, columns = (np.sort(rng.choice(count, min(size, count), replace=False)) for size in (height, _TRACE_COLUMNS))
    entries = corrected_entries(sampled.correction, sampled.correction_constant)
    left_over = entries.of(distances.block(rows, columns)) - np.square(straight_lines(points[rows], points[columns]))
    return (count - 1) / 2 * float(np.nanmean(left_over[rows[:, None] != columns]))


def _for_all_rows(sampled: Eigenvalues, spreads: Floats, trace: float, growth: float, options: Fitting) -> Eigenvalues:
    """`spreads` are those of all the rows on the placed axes. The smallest eigenvalue is scaled up by `growth`."""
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
    # Axes hold a larger share of the landmarks, which they were fitted to, than of the other rows.
    fewest = k if options.share is None else min(_GROWTH_FOR_A_SHARE * k, len(masses) - 1)
    most = max(fewest, min(max(_MOST_SPARE_AXES, 2 * k), len(masses) // _ROWS_A_SPARE_AXIS))
    solution = classical(among, replace(options, k=most), workers, thorough, masses, needed=k)
    rule, eigenvalues = solution.rule, solution.eigenvalues
    assert isinstance(rule, GowerRule) and eigenvalues is not None
    strong = sum(value > _FAINT * eigenvalues.largest[k - 1] for value in eigenvalues.largest)
    kept = max(strong, _FEWEST_SPARE_AXES)
    rule = replace(rule, weights=np.ascontiguousarray(rule.weights[:, :kept]), offset=rule.offset[:kept])
    return replace(solution, rule=rule, cautions=())
