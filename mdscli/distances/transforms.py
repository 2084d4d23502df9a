"""Transforms of a table. What one learns from the fitted rows is kept, so that new rows are treated alike."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, RowError
from mdscli.model.arrays import Floats, Mask
from mdscli.model.recipe import Step


def _refuse(bad: Mask, reason: str) -> None:
    if bad.any():
        raise RowError(reason, *np.argwhere(bad)[0].tolist())


def _row_sums(values: Floats) -> Floats:
    sums: Floats = values.sum(axis=1)
    return np.nansum(values, axis=1) if np.isnan(sums).any() else sums  # only Gower's distance keeps NaN


def _spread_or_one(values: Floats, spread: Floats) -> Floats:
    """A constant column stays constant, even where rounding gives it a spread."""
    return np.where(np.fmax.reduce(values) > np.fmin.reduce(values), spread, 1.0)


def _mean_and_deviation(values: Floats) -> Floats:
    mean = values.mean(axis=0)
    if np.isnan(mean).any():
        return np.array([np.nanmean(values, axis=0), _spread_or_one(values, np.nanstd(values, axis=0))])
    centred = values - mean
    return np.array([mean, _spread_or_one(values, np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(values)))])


def _least_and_range(values: Floats) -> Floats:
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    return np.array([least, np.where(most > least, most - least, 1.0)])


def _rescaled(values: Floats, learnt: Floats) -> Floats:
    shifted: Floats = values - learnt[0]
    shifted /= learnt[1]
    return shifted


def _whitener(values: Floats) -> Floats:
    """The mean, above a matrix that turns the covariance into the identity."""
    mean, deviation = _mean_and_deviation(values)
    if len(values) > values.shape[1]:
        scores = (values - mean) / deviation
        variances, axes = np.linalg.eigh(scores.T @ scores / (len(values) - 1))
        if variances[0] > 1e-12 * variances[-1]:
            return np.vstack([mean, (axes / np.sqrt(variances)) @ axes.T / deviation[:, None]])
    raise DataError(
        "--metric mahalanobis needs more rows than features, and no feature that is constant or follows from "
        "the others. Leave some out with --exclude"
    )


def _log1p(values: Floats, learnt: Floats) -> Floats:
    _refuse(values <= -1, "is −1 or less")
    return np.log1p(values)


def _sqrt(values: Floats, learnt: Floats) -> Floats:
    _refuse(values < 0, "is negative")
    return np.sqrt(values)


def _unit(values: Floats, learnt: Floats) -> Floats:
    lengths = np.sqrt(_row_sums(values * values))
    _refuse(lengths == 0, "is all zero")
    return values / lengths[:, None]


def _abundances(values: Floats, learnt: Floats) -> Floats:
    _refuse(values < 0, "is negative")
    _refuse(_row_sums(values) == 0, "is all zero")
    return values


def _relative(values: Floats, learnt: Floats) -> Floats:
    return _abundances(values, learnt) / _row_sums(values)[:, None]


def _centre_rows(values: Floats, learnt: Floats) -> Floats:
    _refuse(np.ptp(values, axis=1) == 0, "is the same in every column")
    means: Floats = values.mean(axis=1, keepdims=True)
    return values - means


def _clr(values: Floats, pseudocount: Floats) -> Floats:
    _refuse(values < 0, "is negative")
    _refuse(values + pseudocount == 0, "is zero (--pseudocount adds to every value)")
    logs = np.log(values + pseudocount)
    counts: Floats = np.maximum((~np.isnan(logs)).sum(axis=1), 1.0)
    return logs - (_row_sums(logs) / counts)[:, None]


def _presence(values: Floats, learnt: Floats) -> Floats:
    return np.where(values != 0, 1.0, 0.0)


class _Transform(NamedTuple):
    apply: Callable[[Floats, Floats], Floats]
    learn: Callable[[Floats], Floats] | None = None


TRANSFORMS = {
    "zscore": _Transform(_rescaled, _mean_and_deviation),
    "minmax": _Transform(_rescaled, _least_and_range),
    "log1p": _Transform(_log1p),
    "sqrt": _Transform(_sqrt),
    "unit": _Transform(_unit),
    "relative": _Transform(_relative),
    "hellinger": _Transform(lambda values, learnt: np.sqrt(_relative(values, learnt))),
    "clr": _Transform(_clr),
    # The steps of metrics, --missing and --similarity.
    "centre rows": _Transform(_centre_rows),
    "whiten": _Transform(lambda values, learnt: (values - learnt[0]) @ learnt[1:], _whitener),
    "abundances": _Transform(_abundances),
    "presence": _Transform(_presence),
    "fill": _Transform(
        lambda values, means: np.where(np.isnan(values), means, values), lambda v: np.nanmean(v, axis=0)
    ),
    "linear similarity": _Transform(lambda values, largest: largest - values),
    "sqrt similarity": _Transform(lambda values, own: np.sqrt(np.maximum(2 * (own - values), 0))),
}


def learn_step(name: str, values: Floats, pseudocount: float) -> Step:
    learn = TRANSFORMS[name].learn
    return Step(name, learn(values) if learn else np.array([pseudocount] if name == "clr" else [], float))


def apply_steps(steps: Iterable[Step], values: Floats) -> Floats:
    for step in steps:
        values = TRANSFORMS[step.name].apply(values, step.learnt) if values.size else values
    return values
