"""Faster ways to permute a model of one factor, whose time does not grow with its groups."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdscli.compiled import compiled
from mdscli.distances.blocks import TILE, Distances
from mdscli.model.arrays import Floats, Ints
from mdscli.stats.models import Model
from mdscli.stats.permutations import TIE, Advance, Statistic, unheard
from mdscli.stats.sums import Pairs, Points, Variation, upper_squares

Labels = NDArray[np.unsignedinteger[Any]]  # rows × permutations: each row's group

_AXES_A_DF = 3  # adding up this many axes by group costs as much as one column of the general route
_WORTH_COMPILING = 8e9  # pairs × permutations × degrees of freedom: the general route takes as long as numba to load
_RUN = 64  # columns that are added up as integers
_STEPS = 2**32 // _RUN - 1  # from 0 to a tile's largest d², so that a run cannot overflow
_UNROLLED = 8  # columns for each load and store of the sums
_CACHE_LINE = 64  # bytes


def fastest(
    general: Statistic, variation: Variation, model: Model, total: float, r2: float, permutations: int
) -> Statistic:
    """The general statistic, or one that gives the same p sooner. `r2` is the observed one."""
    if len(model.terms) > 1 or not model.terms[0].is_grouping:
        return general
    count, df = model.basis.shape
    groups = model.terms[0].groups
    if isinstance(variation, Points) and variation.points.shape[1] <= _AXES_A_DF * df:
        return _from_group_sums(variation.points, groups, total)
    if isinstance(variation, Pairs) and count**2 / 2 * permutations * df > _WORTH_COMPILING:
        return _screened(general, variation, groups, total, r2)
    return general


def _from_group_sums(points: Floats, groups: Ints, total: float) -> Statistic:
    """For centred points, the sum of squares between groups is Σ |a group's sum|² / its size."""
    axes, group_count = np.ascontiguousarray(points.T), groups.max() + 1

    def values(orders: Ints, advance: Advance) -> Floats:
        bins = (groups.take(orders) + group_count * np.arange(len(orders))[:, None]).ravel()  # a set for each order
        squares = sum(np.square(np.bincount(bins, np.tile(axis, len(orders)))) for axis in axes)
        return np.asarray((squares / np.bincount(bins)).reshape(len(orders), -1).sum(axis=1, keepdims=True) / total)

    return Statistic(values, 3 * groups.nbytes)


def _screened(exact: Statistic, pairs: Pairs, groups: Ints, total: float, observed: float) -> Statistic:
    """The sum of squares within groups is Σ d² / m over the pairs that share a group of m rows (Anderson 2001).

    Vector instructions compare two rows' labels for many permutations at once, and add twice as fast if d² is rounded
    to 32-bit integers. That rounding has a known bound, and a permutation whose R² comes within it of `observed` is
    worked out by `exact`, so the p-value is the same.
    """
    codes = groups.astype(np.min_scalar_type(groups.max()))

    def values(orders: Ints, advance: Advance) -> Floats:
        permuted = codes[orders]
        sizes = np.column_stack([np.bincount(row) for row in permuted])
        # Spare rows and columns save the kernel from having remainders.
        labels = np.zeros((len(codes) + _RUN, len(orders) + -len(orders) % _CACHE_LINE), codes.dtype)
        labels[: len(codes), : len(orders)] = permuted.T
        within, error = pairs.summed(_sums_within, advance, labels, sizes) / total
        r2: Floats = (1 - within)[:, None]
        for close in np.flatnonzero(np.abs(r2[:, 0] - observed) <= error + 2 * TIE):
            r2[close] = exact.values(orders[[close]], unheard)
        return r2

    # The labels and a copy, the groups' sizes, and each worker's sums for a strip.
    bytes_each = 2 * codes.nbytes + 8 * int(groups.max()) + 4 * 8 * TILE * pairs.workers.slots
    return Statistic(values, bytes_each, uses_workers=True)


def _sums_within(distances: Distances, rows: slice, labels: Labels, sizes: Ints) -> Floats:
    """2 × permutations: one strip's part of the sum of squares within groups, and a bound on its error."""
    label = f"u{labels.itemsize}[:, ::1]"
    kernel = compiled(_add_matches, f"void(f8[:, ::1], f8, {label}, {label}, f8[:, ::1])")
    sums, largest_step = np.zeros(labels[rows].shape), 0.0
    for columns, tile in upper_squares(distances, rows):
        if step := tile.max() / _STEPS:
            kernel(np.ascontiguousarray(tile), step, labels[rows], labels[columns.start :], sums)
            largest_step = max(largest_step, step)
    used = slice(sizes.shape[1])
    within = (sums[:, used] / np.take_along_axis(sizes, labels[rows, used], axis=0)).sum(axis=0)
    # A row has fewer than m partners, and each d² / m is out by at most half a step / m.
    return np.array([within, np.full(len(within), len(sums) * largest_step / 2)])


def _add_matches(tile: Floats, step: float, row_labels: Labels, column_labels: Labels, sums: Floats) -> None:
    """sums[i, p] += Σⱼ tile[i, j], rounded to steps, over the columns j that have row i's label in permutation p."""
    height, width = tile.shape
    permutations = sums.shape[1]
    rounded = np.zeros(_RUN, np.uint32)
    spare = np.zeros(permutations + _CACHE_LINE, np.uint32)
    run = spare[-np.int64(spare.ctypes.data) % _CACHE_LINE // spare.itemsize :]  # vectors load faster when aligned
    for start in range(0, width, _RUN):
        labels = column_labels[start : start + _RUN]
        rounded[:] = 0
        for i in range(height):
            for j, square in enumerate(tile[i, start : start + _RUN]):
                rounded[j] = square / step + 0.5
            for j in range(0, _RUN, _UNROLLED):
                some = rounded[j : j + _UNROLLED]
                values = (some[0], some[1], some[2], some[3], some[4], some[5], some[6], some[7])  # held in registers
                for p in range(permutations):
                    total = run[p]
                    for k in range(_UNROLLED):
                        if labels[j + k, p] == row_labels[i, p]:
                            total = np.uint32(total + values[k])
                    run[p] = total
            for p in range(permutations):
                sums[i, p] += run[p] * step
                run[p] = 0
