"""Placing rows on a cosine map without its fitted rows."""

from dataclasses import dataclass

from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Floats
from mdscli.model.maps import Rule
from mdscli.ordination.cosine.moments import Moments
from mdscli.ordination.gower import GowerRule
from mdscli.workers import Workers


@dataclass(frozen=True, eq=False)
class QuadraticRule(Rule):
    """Gower's rule for unit rows: a row lands at aᵀ M a + offset, with an M for each axis. See `Moments`."""

    name = "quadratic"
    needs_fitted_rows = False
    centre: Floats  # (features,)
    moments: Floats  # (axes, features + 2, features + 2)
    offset: Floats  # (axes,)

    def __post_init__(self) -> None:
        size = self.inputs + 2
        if self.centre.ndim != 1 or self.offset.ndim != 1 or self.moments.shape != (self.axes, size, size):
            raise ValueError("the parts of the rule do not fit together")

    @property
    def inputs(self) -> int:
        return len(self.centre)

    @property
    def axes(self) -> int:
        return len(self.offset)

    def place(self, distances: Distances, workers: Workers) -> Floats:
        rows = distances.unit_rows
        assert rows is not None
        return Moments(rows, workers, self.centre).quadratic_forms(self.moments) + self.offset


def compact_rule(rule: GowerRule, distances: Distances, workers: Workers) -> GowerRule | QuadraticRule:
    """The same rule without the fitted rows, where there is one and it is no larger than they are."""
    rows = distances.unit_rows
    if rows is None or rule.constant or rule.axes * rows.shape[1] ** 2 > rows.size:
        return rule
    route = Moments(rows, workers)
    return QuadraticRule(route.centre, route.moments(rule.weights), rule.offset)
