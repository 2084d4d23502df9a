"""The transforms that learn something about each column. Each has a function to learn, and one to apply."""

import numpy as np

from mdscli.distances.rows import by_column, compressed, dense, each, extremes
from mdscli.errors import DataError
from mdscli.model.arrays import Features, Floats, Sparse

_REDUNDANT = 1e-12  # a direction's variance, as a share of the largest


def column_means(rows: Features) -> Floats:
    """Of the values that are not missing, or 0 if all are."""
    means: Floats = rows.sum(axis=0) / rows.shape[0]
    if np.isnan(means).any():
        counts = rows.shape[0] - each(rows, np.isnan).sum(axis=0)
        means = each(rows, np.nan_to_num).sum(axis=0) / np.maximum(counts, 1)
    return means


def least_and_range(rows: Features) -> Floats:
    least, most = extremes(rows, axis=0)
    return np.array([least, np.where(most > least, most - least, 1.0)])


def mean_and_deviation(rows: Features) -> Floats:
    means, (least, most) = column_means(rows), extremes(rows, axis=0)
    varies = most > least  # a constant column stays constant, even where rounding gives it a spread
    unit = np.where(varies, most - least, 1.0)  # in which squares can neither overflow nor vanish
    if isinstance(rows, np.ndarray):
        squares = rescaled(rows, np.array([means, unit]))
        variances = column_means(np.square(dense(squares), out=dense(squares)))
    else:
        variances = _sparse_variances(rows, means, unit)
    return np.array([means, np.where(varies, unit * np.sqrt(variances), 1.0)])


def _sparse_variances(rows: Sparse, means: Floats, unit: Floats) -> Floats:
    height, width = rows.shape
    squares = ((rows.data - means[rows.indices]) / unit[rows.indices]) ** 2
    zeros = height - np.bincount(rows.indices, minlength=width)
    return np.asarray((np.bincount(rows.indices, squares, width) + zeros * (means / unit) ** 2) / height)


def rescaled(rows: Features, learnt: Floats) -> Features:
    shift, scale = learnt
    if isinstance(rows, np.ndarray):
        shifted: Floats = rows - shift
        shifted /= scale
        return shifted
    shifts = compressed(shift[None])[np.zeros(rows.shape[0], int)]  # minmax only shifts columns that have no zeros
    return by_column(rows - shifts, np.divide, scale)


def whitener(rows: Features) -> Floats:
    """The mean, above a p × p matrix that turns the covariance into the identity."""
    count, features = rows.shape
    if count > features:
        learnt = mean_and_deviation(rows)
        scores = dense(rescaled(rows, learnt))
        variances, axes = np.linalg.eigh(scores.T @ scores / (count - 1))
        if variances[0] > _REDUNDANT * variances[-1]:
            return np.vstack([learnt[0], (axes / np.sqrt(variances)) @ axes.T / learnt[1][:, None]])
    raise DataError(
        "--metric mahalanobis needs more rows than features, and no feature that is constant or follows from "
        "the others. Leave some out with --exclude"
    )


def whitened(rows: Features, learnt: Floats) -> Floats:
    return np.asarray((dense(rows) - learnt[0]) @ learnt[1:])


def filled(rows: Features, means: Floats) -> Features:
    return by_column(rows, lambda values, mean: np.where(np.isnan(values), mean, values), means)


def over_maxima(rows: Features, maxima: Floats) -> Features:
    """A species that only new rows have is its own maximum."""
    return by_column(
        rows, lambda values, most: np.where(most > 0, values / np.where(most > 0, most, 1), np.sign(values)), maxima
    )
