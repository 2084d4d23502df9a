"""Maps whose stress is near zero for a bad reason."""

import numpy as np

from mdscli.errors import counted
from mdscli.model.arrays import Floats, Ints
from mdscli.ordination.solution import Caution
from mdscli.ordination.stress.problem import Problem
from mdscli.ordination.stress.ties import DOUBLE_ROUNDING

NEAR_ZERO = 5e-3  # stress
_FEWEST_ROWS_AN_AXIS = 5  # the order of the distances among no more than these can often be kept by chance
_SHRUNK = 0.05  # of its distance: a pair that is shorter than this on the map has collapsed
_MANY_PAIRS = 0.05  # of them all


def cautions_about(problem: Problem, points: Floats, stress: float) -> list[Caution]:
    """At most one, for the likeliest reason."""
    if stress >= NEAR_ZERO:
        return []
    pairs, method = problem.pairs, problem.options.method
    rows, k = problem.distinct_rows, points.shape[1]
    if method == "nonmetric" and rows <= _FEWEST_ROWS_AN_AXIS * k:
        few = counted(rows, "row" if rows == pairs.count else "distinct row")
        text = f"stress is near zero only because {few} are too few for a non-metric map with -k {k}"
        return [Caution(f"{text}: very different maps would fit as well. Use --method stress or classical")]
    if method == "nonmetric" and np.ptp(pairs.distances[pairs.known]) <= DOUBLE_ROUNDING * pairs.scale:
        return [Caution("stress is zero only because the distances are all equal: any map would fit as well")]
    free_coordinates = rows * k - k * (k + 1) // 2
    # An interval map chooses the line's intercept too, so it can often fit one pair more than it has coordinates.
    if method == "interval" and not pairs.missing and rows * (rows - 1) // 2 <= free_coordinates + 1:
        text = f"stress is near zero only because {counted(rows, 'row')} are too few for an interval map with -k {k}"
        return [Caution(f"{text}. Use --method stress or classical")]
    if pairs.missing and pairs.size < free_coordinates:
        text = f"stress is near zero only because {counted(pairs.size, 'known pair')} are too few to fix {rows:,} rows"
        return [Caution(f"{text}: very different maps would fit as well. Add pairs, or lower -k")]
    if method in ("nonmetric", "interval"):
        collapsed = np.count_nonzero(pairs.lengths(points) < _SHRUNK * pairs.distances)
        if collapsed > _MANY_PAIRS * pairs.size:
            return [_collapse(points, _SHRUNK * pairs.scale)]
    return []


def _collapse(points: Floats, radius: float) -> Caution:
    groups = sorted(_groups(points, radius), key=len, reverse=True)
    others = np.sort(np.concatenate(groups[1:] or groups))
    if len(groups[0]) > len(others):
        return Caution(
            "the map is degenerate: stress is near zero only because the other rows have collapsed to a point, "
            "far from {rows}. Fit the others by themselves, or use --method stress",
            others.tolist(),
        )
    return Caution(
        f"the map is degenerate: stress is near zero only because the rows have collapsed into {len(groups):,} "
        "groups, those of {rows}. Fit the groups separately, or use --method stress",
        [int(group[0]) for group in groups],
    )


def _groups(points: Floats, radius: float) -> list[Ints]:
    """Each is the first row that is left, and those within `radius` of it."""
    groups, left = [], np.arange(len(points))
    while left.size:
        is_near = np.linalg.norm(points[left] - points[left[0]], axis=1) <= radius
        groups.append(left[is_near])
        left = left[~is_near]
    return groups
