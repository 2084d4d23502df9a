"""Transforms of a table. What one learns from the fitted rows is kept, so that new rows are treated alike."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mdscli.distances import scaling
from mdscli.distances.rows import by_row, dense, each, extremes, is_sparse, refuse_rows, refuse_values, row_sums, stored
from mdscli.errors import RowError
from mdscli.model.arrays import Features, Floats, spans
from mdscli.model.recipe import Step
from mdscli.workers import Workers

_CELLS_AT_ONCE = 1 << 16  # a transform's temporary arrays then stay in the cache
_SHORTEST = 1e-140  # a shorter row's squares lose digits


def _log1p(rows: Features, learnt: Floats) -> Features:
    refuse_values(rows, lambda values: values <= -1, "is −1 or less")
    return each(rows, np.log1p)


def _sqrt(rows: Features, learnt: Floats) -> Features:
    refuse_values(rows, lambda values: values < 0, "is negative")
    return each(rows, np.sqrt)


def _lengths(rows: Features) -> Floats:
    lengths = np.sqrt(row_sums(each(rows, np.square)))
    if (lengths > _SHORTEST).all():
        return lengths
    units = np.where(lengths > _SHORTEST, 1.0, row_sums(each(rows, np.abs)))
    refuse_rows(units == 0, "is all zero")
    return units * np.sqrt(row_sums(each(by_row(rows, np.divide, units), np.square)))


def _unit(rows: Features, learnt: Floats) -> Features:
    return by_row(rows, np.divide, _lengths(rows))


def _totals(rows: Features) -> Floats:
    refuse_values(rows, lambda values: values < 0, "is negative")
    totals = row_sums(rows)
    refuse_rows(totals == 0, "is all zero")
    return totals


def _abundances(rows: Features, learnt: Floats) -> Features:
    _totals(rows)
    return rows


def _relative(rows: Features, learnt: Floats) -> Features:
    return by_row(rows, np.divide, _totals(rows))


def _hellinger(rows: Features, learnt: Floats) -> Features:
    return each(_relative(rows, learnt), np.sqrt)


def _wisconsin(rows: Features, maxima: Floats) -> Features:
    """Each species over its maximum, and then each row over its total (Bray and Curtis 1957)."""
    return _relative(scaling.over_maxima(_abundances(rows, maxima), maxima), maxima)


def _refuse_constant(rows: Features) -> None:
    least, most = extremes(rows, axis=1)
    refuse_rows(least == most, "is the same in every column")


def _centre_rows(rows: Features, learnt: Floats) -> Features:
    _refuse_constant(rows)
    means: Floats = row_sums(rows) / rows.shape[1]
    return dense(rows) - means[:, None]


def _unit_spread(rows: Features, learnt: Floats) -> Features:
    """Rows that would have length 1 once centred."""
    _refuse_constant(rows)
    rows = _unit(rows, learnt)
    return by_row(rows, np.divide, np.sqrt(1 - row_sums(rows) ** 2 / rows.shape[1]))


def _clr(rows: Features, pseudocount: Floats) -> Features:
    refuse_values(rows, lambda values: values < 0, "is negative")
    refuse_values(rows, lambda values: values + pseudocount == 0, "is zero (--pseudocount adds to every value)")
    logs = np.log(dense(rows) + pseudocount)
    counts: Floats = np.maximum((~np.isnan(logs)).sum(axis=1), 1.0)
    return logs - (row_sums(logs) / counts)[:, None]


def _presence(rows: Features, learnt: Floats) -> Features:
    return each(rows, lambda values: (values != 0).astype(float))


def _latitude_first(rows: Features, order: Floats) -> Features:
    is_latitude = order == 0
    refuse_values(rows, lambda degrees: is_latitude & (np.abs(degrees) > 90), "is not a latitude from −90 to 90")
    refuse_values(rows, lambda degrees: (degrees < -180) | (degrees > 360), "is not a longitude from −180 to 360")
    return rows[:, order.astype(int)]


class Transform(NamedTuple):
    apply: Callable[[Features, Floats], Features]
    learn: Callable[[Features], Floats] | None = None
    shape: Callable[[int], tuple[int, ...]] = lambda features: (0,)  # of what is learnt or given
    keeps_zeros: bool = True  # so sparse rows stay sparse
    needs_content: bool = False  # it is undefined for a row of zeros


def _one_each(features: int) -> tuple[int, ...]:
    return (features,)


def _two_each(features: int) -> tuple[int, ...]:
    return (2, features)


# Saved maps hold these names.
TRANSFORMS = {
    "zscore": Transform(scaling.rescaled, scaling.mean_and_deviation, _two_each, keeps_zeros=False),
    "minmax": Transform(scaling.rescaled, scaling.least_and_range, _two_each),
    "log1p": Transform(_log1p),
    "sqrt": Transform(_sqrt),
    "unit": Transform(_unit, needs_content=True),
    "relative": Transform(_relative, needs_content=True),
    "hellinger": Transform(_hellinger, needs_content=True),
    "wisconsin": Transform(_wisconsin, lambda rows: extremes(rows, axis=0)[1], _one_each, needs_content=True),
    "clr": Transform(_clr, shape=lambda features: (1,), keeps_zeros=False),
    # The steps of metrics and of --missing mean.
    "centre rows": Transform(_centre_rows, keeps_zeros=False, needs_content=True),
    "whiten": Transform(scaling.whitened, scaling.whitener, lambda features: (features + 1, features), False),
    "abundances": Transform(_abundances, needs_content=True),
    "presence": Transform(_presence),
    "latitude first": Transform(_latitude_first, shape=_one_each, keeps_zeros=False),
    "fill": Transform(scaling.filled, scaling.column_means, _one_each),
    # For sparse rows, zscore and correlation without their centring.
    "scale": Transform(scaling.rescaled, lambda rows: scaling.mean_and_deviation(rows) * [[0], [1]], _two_each),
    "unit spread": Transform(_unit_spread, needs_content=True),
}


def keeps_zeros(name: str, rows: Features) -> bool:
    if name == "minmax":  # it moves each column's least value to 0
        return not (stored(rows) < 0).any()
    return TRANSFORMS[name].keeps_zeros


def apply_step(step: Step, rows: Features, workers: Workers, overwrite: bool = False) -> Features:
    """Dense rows are taken a few at a time, so that the result is the only large array. It can `overwrite` them."""
    apply = TRANSFORMS[step.name].apply
    if 0 in rows.shape:
        return rows
    if is_sparse(rows):
        return apply(rows, step.learnt)
    only_checks = apply is _abundances
    out = dense(rows) if overwrite or only_checks else np.empty(rows.shape)

    def apply_to(part: slice) -> None:
        try:
            result = dense(apply(np.ascontiguousarray(rows[part]), step.learnt))
        except RowError as error:
            raise RowError(error.reason, part.start + error.row, error.column) from None
        if not only_checks:
            out[part] = result

    workers.each(apply_to, spans(rows.shape[0], _CELLS_AT_ONCE // rows.shape[1] + 1))
    return out
