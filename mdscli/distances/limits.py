"""Refusing rows whose distances would overflow or vanish."""

import math

import numpy as np

from mdscli.distances.metrics import OF_DIFFERENCES
from mdscli.distances.rows import dense, extremes
from mdscli.errors import DataError
from mdscli.model.arrays import Features, Floats
from mdscli.model.recipe import Recipe

# As powers of ten. The solvers take a distance's fourth power.
_DISTANCE_DIGITS, _POWER_DIGITS = 60, 200


def require_measurable(recipe: Recipe, rows: Features, reference: "Features | None" = None) -> None:
    """Of the rows to fit, or of new rows and those of a map."""
    if recipe.metric == "minkowski" and recipe.power not in (1, 2):
        _require_usable_power(recipe.power, _ranges(rows) if reference is None else _ranges(rows, reference))
    if recipe.metric in OF_DIFFERENCES and reference is None:
        _require_some_spread(rows)


def _ranges(*sides: Features) -> Floats:
    return np.asarray(np.ptp(np.vstack([extremes(rows, axis=0) for rows in sides]), axis=0))


def _require_some_spread(rows: Features) -> None:
    """A constant column of ordinary size can hide that all the others are tiny."""
    least = 10.0**-_DISTANCE_DIGITS
    if np.abs(dense(rows[:1]) - dense(rows[-1:])).max() >= least:  # as nearly always, which saves a pass
        return
    widest = _ranges(rows).max()
    if 0 < widest < least:
        raise DataError(f"the rows differ by {widest:.3g} at most, and the limit is {least:g}. Change the unit")


def _require_usable_power(power: float, ranges: Floats) -> None:
    """Minkowski's (Σ |a − b|ᵖ)^(1/p) can overflow at the power, and if p is small at the root."""
    if not ranges.any():
        return
    digits = math.log10(ranges.max())
    if abs(digits) * power > _POWER_DIGITS:
        raise DataError(
            "these values cannot be raised to so high a --minkowski-p. Use --metric chebyshev, or --transform minmax"
        )
    if digits + math.log10(((ranges / ranges.max()) ** power).sum()) / power > _DISTANCE_DIGITS:
        raise DataError(
            f"--minkowski-p {power:g} is so low that the distances could pass 1e{_DISTANCE_DIGITS}. "
            "Raise it, or use --metric hamming, which counts the features that differ"
        )
