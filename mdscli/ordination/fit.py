"""The one entry point: from distances and options to a finished, typed ordination."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from mdscli.distances.blocks import ALL, TILE, Distances, stored_if_it_fits
from mdscli.model.arrays import Floats, Ints, Tile, spans, upper_tiles
from mdscli.model.maps import Orientation, Rule
from mdscli.model.report import Eigenvalues, Estimate, Search
from mdscli.options import Fitting
from mdscli.ordination import orientation, quality
from mdscli.ordination.classical import classical, principal_components
from mdscli.ordination.gower import GowerRule
from mdscli.ordination.pca import LinearRule
from mdscli.ordination.placement import BlockRule, StressRule
from mdscli.ordination.solution import Caution, Solution, padded
from mdscli.workers import Workers

__all__ = ["RULES", "Fit", "Ordination", "fit", "padded"]

RULES: dict[str, type[Rule]] = {rule.name: rule for rule in (LinearRule, GowerRule, StressRule)}
LANDMARK_AXES = 32  # the sample's first axes are not quite everyone's, but these span them


@dataclass(frozen=True)
class Fit:
    """Scaffolding, while the iterative methods move to `Solution`."""

    points: Floats
    report: dict[str, Any]
    rule: str
    arrays: dict[str, Floats]
    warnings: list[str] = field(default_factory=list)
    targets: Callable[[Tile], Floats] | None = None
    inverted: bool = False


@dataclass(frozen=True)
class Ordination:
    points: Floats  # (rows, k)
    rule: Rule
    orientation: Orientation
    fitted: Ints  # the rows that `rule` measures a new row against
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
    """`thorough` adds eigenvalues that only a report shows. It changes no coordinate."""
    count, k = distances.shape[0], options.axes
    linear = not options.is_iterative and distances.euclidean_rows is not None
    landmarks = None
    if options.landmarks and options.landmarks < count:
        landmarks = np.sort(np.random.default_rng(seed).choice(count, options.landmarks, replace=False))
    distances = distances.expecting(count * min(options.landmarks or count, count / 2))
    if not options.is_iterative and not linear and landmarks is None and count <= quality.EXACT_UP_TO:
        distances = stored_if_it_fits(distances, workers)
    among = distances if landmarks is None else distances.subset(landmarks, landmarks)
    wanted = k if landmarks is None else max(k, min(max(LANDMARK_AXES, 2 * k), len(landmarks) // 8))
    if options.is_iterative:
        from mdscli.ordination.stress.iterative import iterative

        old: Any = iterative(among, options, seed, workers)
        if isinstance(old, Fit):
            stress = old.report.pop("stress")
            rule, cautions = StressRule(**old.arrays), [Caution(text) for text in old.warnings]
            old = Solution(
                old.points, rule, stress, Search(**old.report), None, cautions, old.targets, inverted=old.inverted
            )
        solution: Solution = old
    elif linear:
        solution = principal_components(among.euclidean_rows, wanted, workers)  # type: ignore[arg-type]
    else:
        solution = classical(among, wanted, options.correction, thorough, workers)
    raw = solution.points if landmarks is None else solution.rule.place(distances.subset(ALL, landmarks), workers)
    ready = not options.is_iterative and landmarks is None
    turn = Orientation(np.eye(raw.shape[1], k), np.zeros(k)) if ready else orientation.principal_axes(raw, k)
    turn = turn.then(Orientation(np.diag(orientation.signs(turn.apply(raw))), np.zeros(k)))
    points = turn.apply(raw)
    cautions = list(solution.cautions if options.is_iterative or landmarks is None else [])
    if empty := [f"MDS{axis + 1}" for axis in range(k) if not turn.rotation[:, axis].any()]:
        zeros = f"{empty[0]} is" if len(empty) == 1 else f"{empty[0]} to {empty[-1]} are"
        cautions.append(Caution(f"the data fills {k - len(empty)} of the {k} axes, so {zeros} all zero"))
    if solution.stress is None or landmarks is not None:
        given, fitted = quality.compared_pairs(distances, points, seed, workers)
        targets = quality.aims(given, fitted, options.ties if options.method == "nonmetric" else None)
        stress = Estimate(quality.stress_one(fitted, targets), count > quality.EXACT_UP_TO)
    else:
        stress = Estimate(solution.stress)
    spectrum, shares, placer = solution.spectrum, None, solution.rule
    if spectrum and landmarks is not None:
        values, growth = np.einsum("ij,ij->j", points, points), count / len(landmarks)
        trace = float(values.sum() + growth * (spectrum.trace - sum(spectrum.largest[:k])))
        smallest = growth * spectrum.smallest
        spectrum = replace(spectrum, largest=values.tolist(), trace=trace, smallest=smallest, positive_sum=None)
    if options.point_stress and landmarks is None:
        aim = solution.targets or (lambda tile: distances.block(*tile))
        shares = quality.misfit_shares(points, None, list(upper_tiles(count, TILE)), aim, workers)
    elif options.point_stress and landmarks is not None:
        tiles = [(rows, slice(0, len(landmarks))) for rows in spans(count, TILE)]
        ideal = placer.targets if isinstance(placer, BlockRule) else np.asarray
        shares = quality.misfit_shares(
            points, points[landmarks], tiles, lambda tile: ideal(distances.block(tile[0], landmarks)), workers
        )
    rows = np.arange(count * placer.needs_fitted_rows) if landmarks is None or linear else landmarks
    size = None if landmarks is None else len(landmarks)
    return Ordination(
        points, placer, turn, rows, stress, size, spectrum, solution.search, shares, cautions, solution.inverted
    )
