"""The loss that every iterative method minimises, and its gradient."""

import numpy as np

from mdscli.model.arrays import Floats
from mdscli.ordination.quality import stress_one
from mdscli.ordination.stress.layouts import Part, Points
from mdscli.ordination.stress.pairs import Pairs
from mdscli.ordination.stress.targets import Regression


class Loss:
    """Σ wᵢⱼ (eᵢⱼ − tᵢⱼ)² / Σ wᵢⱼ dᵢⱼ² over the known pairs, with eᵢⱼ = ‖zᵢ − zⱼ‖ for points z of shape (rows, k).

    The targets t are the distances d, or else a `regression` of e on them. That is scaled to the size of d, so that
    the map cannot shrink to a point. They are the best such targets, so the gradient may treat them as constants:

        ∂/∂zᵢ = 2 Σⱼ rᵢⱼ (zᵢ − zⱼ) / Σ w d²,  with rᵢⱼ = wᵢⱼ (eᵢⱼ − tᵢⱼ) / eᵢⱼ

    At a minimum the map has its best size, and there the loss is the square of stress-1.
    """

    def __init__(self, pairs: Pairs, regression: Regression | None = None) -> None:
        self.pairs, self.regression = pairs, regression
        self.divisor = pairs.total_weight * pairs.scale**2
        self._lengths = None if regression is None else np.empty(pairs.layout.size)  # reused: new pages are slow
        self._weights = {part.span.start: self._weights_of(part) for part in pairs.layout.parts}

    def _weights_of(self, part: Part) -> Floats | None:
        if self.pairs.pair_weights is not None:
            return self.pairs.pair_weights[part.span]
        known = self.pairs.known[part.span]
        return None if known.all() else known.astype(float)

    def targets(self, points: Floats) -> Floats:
        if self.regression is None:
            return self.pairs.distances
        targets = self.regression(self.pairs.lengths(points, self._lengths))
        targets *= self.pairs.scale / self.pairs.root_mean_square(targets)
        return targets

    def __call__(self, points: Floats) -> tuple[float, Floats]:
        targets, ready, k = self.targets(points), Points(points), points.shape[1]

        def sums(parts: list[Part]) -> tuple[float, Floats]:
            """Σ w (e − t)², and r @ `ready.left`, which begins with Σⱼ rᵢⱼ zⱼ and Σⱼ rᵢⱼ."""
            total, by_row = 0.0, np.zeros(ready.left.shape)
            for part in parts:
                wanted, weights = targets[part.span], self._weights[part.span.start]
                if self._lengths is None:
                    lengths = part.lengths(ready, np.empty(len(wanted)))
                else:
                    lengths = self._lengths[part.span]
                residuals = lengths - wanted
                weighted = residuals if weights is None else residuals * weights
                total += residuals.dot(weighted)
                weighted /= lengths
                part.add_product(weighted, ready.left, by_row)
            return total, by_row

        total, by_row = 0.0, np.zeros(ready.left.shape)
        for some_total, some_by_row in self.pairs.over_parts(sums):
            total += some_total
            by_row += some_by_row
        gradient = 2 * (by_row[:, k, None] * points - by_row[:, :k])
        return total / self.divisor, gradient / self.divisor

    def stress(self, points: Floats, targets: Floats) -> float:
        """Stress-1, without holding every length at once.

        It is a matter of the angle between lengths and targets. So each part's two vectors are replaced by their
        coordinates in the plane that they span, which keeps their sizes and their product.
        """
        ready = Points(points)

        def in_plane(part: Part) -> Floats:
            wanted, weights = targets[part.span], self._weights[part.span.start]
            lengths = part.lengths(ready, np.empty(len(wanted)))
            # A length of 0 comes out as the root of the margin, which is no misfit.
            np.minimum(lengths, wanted, out=lengths, where=lengths < 2 * np.sqrt(ready.margin))
            if weights is not None:
                lengths, wanted = lengths * np.sqrt(weights), wanted * np.sqrt(weights)
            size = np.linalg.norm(lengths) or 1
            along = wanted @ lengths / size
            across = np.linalg.norm(wanted - along / size * lengths)
            return np.array([[np.linalg.norm(lengths), 0], [along, across]])

        planes = self.pairs.over_parts(lambda parts: np.hstack([in_plane(part) for part in parts]))
        return stress_one(*np.hstack(list(planes)))
