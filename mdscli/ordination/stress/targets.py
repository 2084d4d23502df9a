"""What a map's distances aim at under each method. The methods differ in nothing else but their weights.

Every array here is flat, with a value for each pair. `lengths` are the distances on the map.
"""

import numpy as np

from mdscli.model.arrays import Floats, Mask
from mdscli.ordination.stress.curve import FAR, Curve
from mdscli.ordination.stress.monotone import Monotone
from mdscli.ordination.stress.ties import Ranking

SAMMON_SHORTEST = 1e-4  # of the root mean square distance


class Interval:
    """The line a + b·d nearest to the lengths, which neither falls nor goes below 0 at the shortest distance."""

    def __init__(self, distances: Floats, known: Mask, weights: Floats | None) -> None:
        self._known = known
        self._shortest, self._longest = distances[known].min(), distances.max()
        self._excess = np.where(known, distances - self._shortest, 0)
        self._shares = known / known.sum() if weights is None else weights / weights.sum()
        self._mean = self._shares @ self._excess
        self._deviations = self._shares * (self._excess - self._mean)
        self._variance = self._deviations @ (self._excess - self._mean)

    def __call__(self, lengths: Floats) -> Floats:
        base, slope = self._line(lengths)
        targets = slope * self._excess
        return np.add(targets, base, out=targets, where=self._known)

    def curve(self, lengths: Floats) -> Curve:
        base, slope = self._line(lengths)
        intercept = base - slope * self._shortest
        ends = np.array([-intercept / slope if intercept < 0 else 0, FAR * self._longest])
        return Curve(ends, np.maximum(intercept + slope * ends, 0))

    def _line(self, lengths: Floats) -> tuple[float, float]:
        """Its height at the shortest distance, and its slope."""
        mean_length, covariance = self._shares @ lengths, self._deviations @ lengths
        if covariance <= 0 or self._variance <= (1e-12 * self._longest) ** 2:
            return mean_length, 0.0
        slope = covariance / self._variance
        if mean_length >= slope * self._mean:
            return mean_length - slope * self._mean, slope
        return 0.0, (covariance + mean_length * self._mean) / (self._variance + self._mean**2)


Regression = Interval | Monotone


def sammon_shortest(distances: Floats) -> float:
    """The distance below which Sammon's weights stop growing, so that near duplicates do not outweigh all else."""
    return SAMMON_SHORTEST * float(np.sqrt(np.mean(np.square(distances)))) or 1.0


def sammon_weights(distances: Floats, weights: Floats | None, shortest: float) -> Floats:
    """Sammon's (1969) 1/d, times any weights that the pairs have already."""
    return (1 if weights is None else weights) / np.maximum(distances, shortest)


def targets_for(
    distances: Floats, lengths: Floats, weights: Floats | None, method: str, ties: str | None
) -> tuple[Floats, Floats | None]:
    """Any method's targets for some known pairs, on the scale of the map, and how much each pair counts."""
    if method == "sammon":
        weights = sammon_weights(distances, weights, sammon_shortest(distances))
    known = np.ones(len(distances), bool) if weights is None else weights > 0
    if method == "nonmetric":
        return Monotone(Ranking(distances, known), weights, ties or "primary")(lengths), weights
    if method == "interval":
        return Interval(distances, known, weights)(lengths), weights
    weighted = distances if weights is None else weights * distances
    return distances * (weighted @ lengths / (weighted @ distances or 1)), weights
