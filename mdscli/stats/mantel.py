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
from mdscli.stats.sums import missing_pair
from mdscli.workers import Workers

_WORTH_COMPILING = 4e7  # pairs × permutations: NumPy takes about as long over these as numba takes to load
_MOST_ROWS_FOR_NUMPY = 1000
_SAME = 1e-12  # distances that differ by less than this share of their size differ only by rounding
_STRIP_CELLS = 1 << 18  # what one thread holds of the permuted distances
_PERMUTATIONS_IN_CACHE = 32


@dataclass(frozen=True)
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
        correlations, bytes_each = _all_pairs_at_once(fixed, moved), 24 * pairs
    else:
        correlations, bytes_each = _strip_by_strip(fixed, moved, runner.workers), 16 * count
    observed = correlations(np.arange(count)[None], lambda share: None)[0]
    return float(np.clip(observed[0], -1, 1)), float(runner.p_values(observed, correlations, scheme, bytes_each)[0])


def _all_pairs_at_once(fixed: Standardised, moved: Standardised) -> Statistic:
    square = moved.rows(ALL)
    first, second = np.triu_indices(len(square), 1)
    values = fixed.rows(ALL)[first, second]
    return lambda orders, advance: square[orders[:, first], orders[:, second]] @ values[:, None]


def _strip_by_strip(fixed: Standardised, moved: Standardised, workers: Workers) -> Statistic:
    """As much of `fixed` is held as the memory allows. `moved` passes by it in small strips, one to a thread."""
    count = fixed.distances.shape[0]
    held_rows = spans(count, max(1, workers.memory // (4 * 8 * count)))
    passing_rows = spans(count, max(1, _STRIP_CELLS // count))
    index = np.dtype(np.uint16 if count < 2**16 else np.uint32)  # small ones stay in the cache
    indices = f"u{index.itemsize}[:, ::1]"
    kernel = compiled(_add_products, f"void(f8[:, ::1], i8, f8[:, ::1], {indices}, {indices}, f8[::1])", any_order=True)

    def part(held: Floats, first_held: int, orders: NDArray[Any], inverses: NDArray[Any], rows: slice) -> Floats:
        sums = np.zeros(len(orders))
        kernel(held, first_held, moved.rows(rows), orders, np.ascontiguousarray(inverses[:, rows]), sums)
        return sums

    def correlations(orders: Ints, advance: Advance) -> Floats:
        inverses = np.empty(orders.shape, index)
        np.put_along_axis(inverses, orders, np.arange(count, dtype=index), axis=1)
        sums, done = np.zeros(len(orders)), 0
        for rows in held_rows:
            task = partial(part, fixed.rows(rows), rows.start, orders.astype(index), inverses)
            for some in workers.map(task, passing_rows):
                sums += some
                done += 1
                advance(done / (len(held_rows) * len(passing_rows)))
        return sums[:, None]

    return correlations


def _add_products(
    held: Floats, first_held: int, passing: Floats, orders: NDArray[Any], inverses: NDArray[Any], sums: Floats
) -> None:
    """sums[p] += Σ fixed[i, j] · moved[πi, πj] over j > i, for the rows i that are held and whose πi is passing.

    π is orders[p], and inverses[p, a] is the row i that it pairs with the passing row a. That row is read out of order,
    so it is the outer loop, and stays in the cache.
    """
    count = np.uint64(held.shape[1])  # unsigned indices need no test for a negative one
    for start in range(0, len(orders), _PERMUTATIONS_IN_CACHE):
        for a in range(len(passing)):
            for p in range(start, min(start + _PERMUTATIONS_IN_CACHE, len(orders))):
                i = int(inverses[p, a])
                if first_held <= i < first_held + len(held):
                    fixed_row, moved_row, order = held[i - first_held], passing[a], orders[p]
                    total = 0.0
                    for j in range(np.uint64(i + 1), count):
                        total += fixed_row[j] * moved_row[order[j]]
                    sums[p] += total
