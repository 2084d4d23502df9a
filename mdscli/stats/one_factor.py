"""A faster way to permute one factor over many rows.

The sum of squares within groups is Σ d² / m over the pairs that share a group, where m is its size (Anderson 2001).
Comparing two rows' labels costs the same for any number of groups, and vector instructions do it for many
permutations at once. Single precision doubles their speed, so it screens the permutations; those that come near the
observed value are worked out again in double precision. The p-value is therefore that of the general route.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdscli.compiled import compiled
from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Floats, Ints
from mdscli.stats.permutations import TIE, Advance, Statistic
from mdscli.stats.sums import Pairs, upper_squares

Array = NDArray[Any]

BYTES_A_ROW = 4  # for each permutation's labels, and a copy
_WORTH_COMPILING = 8e9  # pairs × permutations × degrees of freedom: the general route takes as long as numba to load
_RUN = 32  # columns that are added up before the sum moves to double precision
_SCREEN_ERROR = (_RUN + 2) * 2.0**-24  # bounds the relative error of such a sum of positive numbers
_LANES = 64  # permutations come in multiples of this, so that vector instructions leave no remainder


def is_worth_compiling(count: int, df: int, permutations: int) -> bool:
    return count**2 / 2 * permutations * df > _WORTH_COMPILING


def explained_shares(pairs: Pairs, groups: Ints, total: float, observed: float) -> Statistic:
    """R² for permutations of the groups. It is exact wherever it is near `observed`."""
    codes = groups.astype(np.min_scalar_type(groups.max()))

    def shares(orders: Ints, precision: str, advance: Advance) -> Floats:
        labels = np.zeros((len(codes), -(-len(orders) // _LANES) * _LANES), codes.dtype)
        labels[:, : len(orders)] = codes[orders].T
        sizes = np.column_stack([np.bincount(column, minlength=codes.max() + 1) for column in labels.T])
        # Dividing by the mean of d² keeps single precision in range, whatever the unit.
        within = pairs.summed(_sums_within, advance, labels, sizes, len(codes) / total, precision)
        return 1 - within[: len(orders)] / len(codes)

    def statistic(orders: Ints, advance: Advance) -> Floats:
        values = shares(orders, "f4", advance)
        close = np.abs(values - observed) <= _SCREEN_ERROR * (1 - values) + 2 * TIE
        if close.any():
            values[close] = shares(orders[close], "f8", lambda share: None)
        return values[:, None]

    return statistic


def _sums_within(distances: Distances, rows: slice, labels: Array, sizes: Ints, scale: float, precision: str) -> Floats:
    """One strip's part of the sums within groups. `labels` is rows × permutations; `sizes`, groups × permutations."""
    label = f"u{labels.itemsize}[:, ::1]"
    kernel = compiled(_add_matches, f"void({precision}[:, ::1], {label}, {label}, f8[:, ::1])")
    sums = np.zeros(labels[rows].shape)
    for columns, tile in upper_squares(distances, rows):
        scaled = np.multiply(tile, scale, out=np.empty(tile.shape, precision))
        kernel(scaled, labels[rows], labels[columns], sums)
    return np.asarray((sums / np.take_along_axis(sizes, labels[rows], axis=0)).sum(axis=0))


def _add_matches(tile: Array, row_labels: Array, column_labels: Array, sums: Floats) -> None:
    """sums[i, p] += Σⱼ tile[i, j], over the columns j that have row i's label in permutation p."""
    height, width = tile.shape
    permutations = sums.shape[1]
    run = np.zeros(permutations, tile.dtype)
    fours = width - width % 4
    for start in range(0, fours, _RUN):
        for i in range(height):
            # Four columns at once save loads and stores.
            for j in range(start, min(start + _RUN, fours), 4):
                values = (tile[i, j], tile[i, j + 1], tile[i, j + 2], tile[i, j + 3])
                for p in range(permutations):
                    total = run[p]
                    for k in range(4):
                        if column_labels[j + k, p] == row_labels[i, p]:
                            total += values[k]
                    run[p] = total
            for p in range(permutations):
                sums[i, p] += run[p]
                run[p] = 0
    for j in range(fours, width):
        for i in range(height):
            for p in range(permutations):
                if column_labels[j, p] == row_labels[i, p]:
                    sums[i, p] += tile[i, j]
