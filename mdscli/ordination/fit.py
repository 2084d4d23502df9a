"""The one entry point: from distances and options to a finished ordination."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mdscli.distances.blocks import Distances, stored_if_it_fits
from mdscli.errors import UsageError
from mdscli.model.arrays import Floats, Ints
from mdscli.model.maps import Orientation, Rule
from mdscli.model.report import Eigenvalues, Estimate, Search
from mdscli.options import Fitting
from mdscli.ordination import point_stress, quality
from mdscli.ordination.axes import empty_cautions, require_room_for_axes
from mdscli.ordination.classical import classical, principal_components
from mdscli.ordination.cosine.rule import QuadraticRule
from mdscli.ordination.covering import choose_landmarks
from mdscli.ordination.gower import GowerRule
from mdscli.ordination.landmarks import fit_on_landmarks
from mdscli.ordination.orientation import conventional_signs, iterative_axes
from mdscli.ordination.pca import LinearRule
from mdscli.ordination.placement import BlockRule
from mdscli.ordination.solution import Caution, Solution
from mdscli.ordination.stress.rule import StressRule
from mdscli.workers import Workers

RULES: dict[str, type[Rule]] = {rule.name: rule for rule in (LinearRule, QuadraticRule, GowerRule, StressRule)}


@dataclass(frozen=True, eq=False)
class Ordination:
    points: Floats  # (rows, k)
    rule: Rule
    orientation: Orientation
    fitted: Ints  # the rows that `rule` measures a new row against: all, the landmarks, or none
    stress: Estimate
    landmarks: int | None = None  # how many, if the map is approximate
    eigenvalues: Eigenvalues | None = None
    search: Search | None = None
    point_stress: Floats | None = None
    cautions: Sequence[Caution] = ()
    inverted: bool = False  # a negative eigenvalue outweighs the largest, as it does for similarities

    def place(self, distances: Distances, workers: Workers) -> Floats:
        """Points for new rows, from their distances to the `fitted` ones."""
        return self.orientation.apply(self.rule.place(distances, workers))

    def moved(self, by: Orientation) -> Self:
        return replace(self, points=by.apply(self.points), orientation=self.orientation.then(by))


def fit(distances: Distances, options: Fitting, workers: Workers, seed: int = 0, thorough: bool = False) -> Ordination:
    """The map of n × n `distances`: centred, on its principal axes, and judged.

    `thorough` settles the eigenvalues that only a report shows. It changes no coordinate.
    """
    if distances.is_weighted and not options.is_iterative:
        raise UsageError(f"--method {options.method} cannot weigh pairs. Use --method stress")
    count, landmarks = distances.shape[0], None
    if size := landmark_count(distances, options):
        distances = distances.expecting(count * size)
        chosen = choose_landmarks(distances, size, np.random.default_rng(seed), workers)
        solution, orientation = fit_on_landmarks(distances, chosen, options, workers, seed, thorough)
        landmarks = chosen.rows
    else:
        distances = _for_all_pairs(distances, options, workers)
        solution, orientation = _fit_on_all_rows(distances, replace(options, landmarks=None), workers, seed, thorough)
    points = orientation.apply(solution.points)
    signs = conventional_signs(points)
    points, orientation = signs.apply(points), orientation.then(signs)

    search = solution.search
    if solution.stress is not None:
        stress = Estimate(solution.stress)
    else:
        stress = quality.map_stress(solution.distances or distances, points, options, seed, workers, solution.off_map)
        if search and search.sammon_stress is not None:
            search = replace(search, sammon_stress=stress.value**2)
    everyone = np.arange(count if solution.rule.needs_fitted_rows else 0)
    return Ordination(
        points=points,
        rule=solution.rule,
        orientation=orientation,
        fitted=everyone if landmarks is None else landmarks,
        stress=stress,
        landmarks=size,
        eigenvalues=solution.eigenvalues,
        search=search,
        point_stress=_point_stress(distances, points, solution, landmarks, workers) if options.point_stress else None,
        cautions=[
            *solution.cautions,
            *quality.high_stress_cautions(stress, options.method),
            *empty_cautions(orientation.rotation),
        ],
        inverted=solution.inverted,
    )


def landmark_count(distances: Distances, options: Fitting) -> int | None:
    """None if the exact map is no more work: there are no more rows than that, or it is PCA."""
    is_pca = not options.is_iterative and distances.euclidean_rows is not None
    return None if is_pca or (options.landmarks or np.inf) >= distances.shape[0] else options.landmarks


def rows_compared(distances: Distances, options: Fitting) -> int:
    """Among how many rows the fit must look at every pair."""
    is_linear = distances.euclidean_rows is not None or distances.unit_rows is not None
    all_rows = 0 if is_linear and not (options.is_iterative or options.point_stress) else distances.shape[0]
    return landmark_count(distances, options) or all_rows


def _for_all_pairs(distances: Distances, options: Fitting, workers: Workers) -> Distances:
    count = distances.shape[0]
    distances = distances.expecting(count**2 / 2)
    # Exact stress looks at every pair again after a classical fit, so a small matrix is worth keeping.
    is_seen_twice = not options.is_iterative and distances.euclidean_rows is None and count <= quality.EXACT_UP_TO
    return stored_if_it_fits(distances, workers) if is_seen_twice and distances.unit_rows is None else distances


def _fit_on_all_rows(
    distances: Distances, options: Fitting, workers: Workers, seed: int, thorough: bool
) -> tuple[Solution, Orientation]:
    if options.is_iterative:
        from mdscli.ordination.stress.iterative import iterative

        require_room_for_axes(distances.shape[0], options.axes)
        solution = iterative(distances, options, seed, workers)
        return solution, iterative_axes(distances, solution.points, options, workers)
    if (rows := distances.euclidean_rows) is not None:
        solution = principal_components(distances, rows, options, workers)
    else:
        solution = classical(distances, options, workers, thorough)
    assert solution.eigenvalues is not None
    return solution, Orientation.identity(solution.rule.axes).with_axes(len(solution.eigenvalues.largest))


def _point_stress(
    distances: Distances, points: Floats, solution: Solution, landmarks: Ints | None, workers: Workers
) -> Floats:
    if landmarks is None:
        return point_stress.over_all_pairs(distances, points, solution, workers)
    assert isinstance(solution.rule, BlockRule)
    return point_stress.against_landmarks(distances, points, landmarks, solution.rule, workers)
