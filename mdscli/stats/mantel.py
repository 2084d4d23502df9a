"""Mantel's (1967) test: the correlation between two sets of distances, over the same pairs of rows."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mdscli.compiled import compiled
from mdscli.distances.blocks import ALL, Distances, Stored, strips, whole
from mdscli.model.arrays import Floats, Ints, spans
from mdscli.stats.permutations import Advance, Runner, Statistic
from mdscli.stats.schemes import Scheme
from mdscli.stats.sums import missing_pair, share_of_pairs
from mdscli.workers import Workers

_WORTH_COMPILING = 4e7  # pairs × permutations: NumPy takes about as long over these as numba takes to load
_MOST_ROWS_FOR_NUMPY = 1000
_SAME = 1e-12  # distances that differ by less than this share of their size differ only by rounding
_STRIP_HEIGHT = 128


@dataclass(frozen=True, eq=False)
class Standardised:
    """Distances less their mean, with a sum of squares of 1 over the pairs. The diagonal means nothing."""

    distances: Distances
    mean: float
    length: float  # 0 if all the distances are equal

    @classmethod
    def of(cls, distances: Distances, workers: Workers) -> Self:
        count = distances.shape[0]
        pairs = count * (count - 1) / 2
        # Sums about some typical value keep their digits where the distances hardly differ.
        typical = float(np.median(distances.block(slice(0, 1), slice(1, count))))
        total = squares = 0.0
        for rows, strip in strips(distances, workers, "Distances"):
            strip -= typical
            np.fill_diagonal(strip[:, rows], 0)
            total += strip.sum() / 2
            squares += np.vdot(strip, strip) / 2
        if np.isnan(total):
            raise missing_pair(distances)
        variance = squares / pairs - (total / pairs) ** 2
        is_constant = variance <= (_SAME * typical) ** 2
        return cls(distances, typical + total / pairs, 0 if is_constant else float(np.sqrt(variance * pairs)))

    def rows(self, rows: slice) -> Floats:
        strip = self.distances.block(rows, ALL)
        strip -= self.mean
        strip /= self.length
        return strip


def ranked(distances: Distances, workers: Workers) -> Distances:
    """Each distance's rank among all the pairs, for Spearman's correlation. Ties share their mean rank."""
    square = whole(distances, workers)
    upper = ~np.tri(len(square), dtype=bool)
    values = square[upper]
    if np.isnan(values).any():
        raise missing_pair(distances)
    order = np.argsort(values)
    ascending = values[order]
    starts = np.flatnonzero(np.append(True, np.diff(ascending) > _SAME * ascending[1:]))
    sizes = np.diff(starts, append=len(values))
    values[order] = np.repeat(starts + (sizes + 1) / 2, sizes)
    square[upper] = square.T[upper] = values
    return Stored(square)


def mantel(fixed: Standardised, moved: Standardised, scheme: Scheme, runner: Runner) -> tuple[float, float]:
    """Pearson's r, and the one-sided p for r above chance. The rows of `moved` are permuted along with its columns."""
    count = fixed.distances.shape[0]
    pairs = count * (count - 1) // 2
    if count <= _MOST_ROWS_FOR_NUMPY and pairs * runner.permutations <= _WORTH_COMPILING:
        statistic = _all_pairs_at_once(fixed, moved)
    else:
        statistic = _strip_by_strip(fixed, moved, runner.workers)
    observed = statistic.observed(count)
    return float(np.clip(observed[0], -1, 1)), float(runner.p_values(observed, statistic, scheme)[0])


def _all_pairs_at_once(fixed: Standardised, moved: Standardised) -> Statistic:
    square = moved.rows(ALL)
    first, second = np.triu_indices(len(square), 1)
    values = fixed.rows(ALL)[first, second]

    def correlations(orders: Ints, advance: Advance) -> Floats:
        return square[orders[:, first], orders[:, second]] @ values[:, None]

    return Statistic(correlations, 2 * values.nbytes)


def _strip_by_strip(fixed: Standardised, moved: Standardised, workers: Workers) -> Statistic:
    """As much of `moved` is held as the memory allows. `fixed` passes by it in strips that fit in the cache."""
    count = fixed.distances.shape[0]
    budget = workers.memory // 4 // (8 * count)  # in rows
    held_rows = spans(count, max(1, budget))
    strip_rows = spans(count, max(1, min(_STRIP_HEIGHT, budget // workers.threads)))
    index = np.min_scalar_type(count)  # small indices stay in the cache
    signature = f"void(f8[:, ::1], i8, f8[:, ::1], i8, u{index.itemsize}[:, ::1], i8[::1], f8[::1])"
    kernel = compiled(_add_products, signature, any_order=True, fused=True)

    def strip_sums(held: Floats, first_held: int, orders: NDArray[Any], rows: slice) -> Floats:
        partners, sums = orders[:, rows].ravel(), np.zeros(len(orders))
        visits = np.flatnonzero((partners >= first_held) & (partners < first_held + len(held)))
        visits = visits[np.argsort(partners[visits], kind="stable")]  # so that a held row is fetched only once
        kernel(fixed.rows(rows), rows.start, held, first_held, orders, visits, sums)
        return sums

    def correlations(orders: Ints, advance: Advance) -> Floats:
        small_orders, sums = orders.astype(index), np.zeros(len(orders))
        for done, rows in enumerate(held_rows):
            parts = workers.map(partial(strip_sums, moved.rows(rows), rows.start, small_orders), strip_rows)
            for strip, part in zip(strip_rows, parts, strict=True):
                sums += part
                advance((done + share_of_pairs(strip.stop, count)) / len(held_rows))
        return sums[:, None]

    return Statistic(correlations, index.itemsize * count + 32 * _STRIP_HEIGHT * workers.threads, uses_workers=True)


def _add_products(
    strip: Floats, first: int, held: Floats, first_held: int, orders: NDArray[Any], visits: Ints, sums: Floats
) -> None:
    """sums[p] += Σ fixed[i, j] · moved[πi, πj] over j > i, where π is orders[p].

    Each visit is a permutation p and a row i of the strip, as an index into permutations × strip.
    """
    count = np.uint64(strip.shape[1])  # unsigned indices need no test for a negative one
    for visit in visits:
        p, row = divmod(visit, len(strip))
        order, i = orders[p], first + row
        fixed_row, moved_row = strip[row], held[order[i] - first_held]
        total = 0.0
        for j in range(np.uint64(i + 1), count):
            total += fixed_row[j] * moved_row[order[j]]
        sums[p] += total
