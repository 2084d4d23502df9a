"""Variables and species on a finished map, as vegan's envfit and wascores place them."""

import numpy as np

from mdscli.distances.rows import dense
from mdscli.model.arrays import Features, Floats, Ints, spans
from mdscli.stats.models import beyond, centred, standardised
from mdscli.stats.permutations import Advance, Runner, Statistic
from mdscli.stats.schemes import Scheme

_CELLS_AT_ONCE = 1 << 22


class Regression:
    """Least squares of variables (rows × m) on a map's axes (rows × k)."""

    def __init__(self, points: Floats) -> None:
        self.points = centred(points)
        # The axes share one scale, so that one which holds only rounding errors is left out.
        self.basis = beyond(points[:, :0], self.points / (np.linalg.norm(self.points) or 1))

    def r2(self, variables: Features) -> Floats:
        """The share of each variable's variance that the map explains: 0 for a constant, NaN if a value is missing."""
        count, width = variables.shape
        parts = (dense(variables[:, part]) for part in spans(width, max(1, _CELLS_AT_ONCE // count)))
        return np.concatenate([np.square(self.basis.T @ standardised(part)).sum(axis=0) for part in parts])

    def directions(self, variables: Floats) -> Floats:
        """m × k: the coefficients, scaled to length 1."""
        fitted = self.basis.T @ standardised(variables)
        coefficients = np.linalg.lstsq(self.basis.T @ self.points, fitted)[0].T
        lengths = np.linalg.norm(coefficients, axis=1, keepdims=True)
        return np.asarray(coefficients / np.where(lengths > 0, lengths, 1))

    def p_values(self, variables: Floats, scheme: Scheme, runner: Runner) -> Floats:
        columns = standardised(variables)

        def values(orders: Ints, advance: Advance) -> Floats:
            permuted = columns.take(orders, axis=0)  # permutations × rows × m
            explained = np.square(self.basis.T @ permuted).sum(axis=1)
            # Subjects of unequal size change a variable's variance when they swap values.
            return np.asarray(explained if scheme.subjects is None else explained / (len(columns) * permuted.var(1)))

        return runner.p_values(self.r2(variables), Statistic(values, 2 * columns.nbytes), scheme)


def weighted_means(points: Floats, abundances: Floats) -> Floats:
    """m × k: for each column of abundances (rows × m), the mean of the points that it weights."""
    return np.asarray(abundances.T @ points / abundances.sum(axis=0)[:, None])
