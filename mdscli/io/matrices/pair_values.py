"""From the rows of a list of pairs to a square matrix."""

import numpy as np

from mdscli.errors import DataError, quoted
from mdscli.io.matrices.pair_columns import Ends, PairColumns
from mdscli.memory import require_memory
from mdscli.model.arrays import Floats, Ints
from mdscli.model.log import Log
from mdscli.model.matrices import NOISE
from mdscli.model.sheet import Sheet
from mdscli.options import Matrices


def pair_matrices(
    sheet: Sheet, columns: PairColumns, ends: Ends, options: Matrices, budget: int, log: Log
) -> tuple[Floats, Floats | None]:
    """The values, with NaN for a pair that is not listed, and their weights if a column has such."""
    count, is_weighted = len(ends.ids), columns.weight is not None
    if "" in ends.ids:
        blank = ends.ids.index("")
        raise DataError(
            f"{sheet.where(int(((ends.first == blank) | (ends.second == blank)).argmax()))}: a name is missing"
        )
    what = f"a matrix of the {count:,} names in {sheet.source}"
    advice = "Raise --memory, or start from features with --landmarks."
    require_memory(8 * count**2 * (1 + is_weighted), budget, what, advice)

    values = sheet.column(columns.value)
    weights = _weights(sheet, columns.weight, values, ends)
    rows = np.flatnonzero(~np.isnan(values) & (weights > 0))  # a pair that counts for nothing is missing
    first, second, values, weights = ends.first[rows], ends.second[rows], values[rows], weights[rows]
    if options.average:
        first, second, values, weights = _averaged(first, second, values, weights, count)
        log.summary["averaged"] = f"{len(rows):,} values of {len(values):,} pairs"

    square = np.full((count, count), np.nan)
    square[first, second] = values
    if not options.average:
        _require_agreement(sheet, ends, rows, values, square, options.symmetrize)
    _fill_the_way_back(square, first, second)
    if not is_weighted:
        return square, None
    weight_square = np.zeros((count, count))
    low, high, mean_weights, _ = _averaged(first, second, weights, np.ones(len(weights)), count)
    weight_square[low, high] = weight_square[high, low] = mean_weights
    return square, weight_square


def repeats_differ(ends: Ends, values: Floats) -> bool:
    """Whether some pair has two values, neither of which is 0 or blank."""
    rows = np.flatnonzero(np.nan_to_num(values))
    pairs = _unordered(ends.first[rows], ends.second[rows], len(ends.ids))
    order = np.argsort(pairs)
    is_repeat = np.diff(pairs[order]) == 0
    return bool(np.diff(values[rows][order])[is_repeat].any())


def _unordered(first: Ints, second: Ints, count: int) -> Ints:
    """A number for each pair, which is the same either way round."""
    numbers: Ints = np.minimum(first, second) * count + np.maximum(first, second)
    return numbers


def _weights(sheet: Sheet, column: int | None, values: Floats, ends: Ends) -> Floats:
    """One for each row. A self-pair needs none."""
    if column is None:
        return np.ones(sheet.height)
    weights = np.where(ends.is_self, 1, sheet.column(column))
    faulty = ~(weights >= 0) & ~np.isnan(values)
    if faulty.any():
        raise DataError(f"{sheet.where(int(faulty.argmax()))}: the weight is missing or negative. Give 0 or more")
    return weights


def _averaged(
    first: Ints, second: Ints, values: Floats, weights: Floats, count: int
) -> tuple[Ints, Ints, Floats, Floats]:
    """Each pair once, whichever way it was listed, with its weighted mean and its total weight.

    A least-squares fit to these is the same as one to all the repeats.
    """
    pairs, group = np.unique(_unordered(first, second, count), return_inverse=True)
    totals = np.bincount(group, weights).astype(float)
    return pairs // count, pairs % count, np.bincount(group, weights * values) / totals, totals


def _fill_the_way_back(square: Floats, first: Ints, second: Ints) -> None:
    one_way = np.isnan(square[second, first])
    square[second[one_way], first[one_way]] = square[first[one_way], second[one_way]]


def _require_agreement(sheet: Sheet, ends: Ends, rows: Ints, values: Floats, square: Floats, symmetrize: bool) -> None:
    """`square` has the last of the values that were listed for each ordered pair."""
    first, second = ends.first[rows], ends.second[rows]
    checks = [(square[first, second], "--average")]
    # A triangle that was padded with zeros and then listed has zeros for one way.
    if not symmetrize and values[first < second].any() and values[first > second].any():
        checks.append((square[second, first], "--average or --symmetrize"))
    for others, advice in checks:
        differs = np.abs(values - others) > NOISE * np.abs(values).max(initial=0)
        if differs.any():
            place = int(differs.argmax())
            raise DataError(
                f"{sheet.where(int(rows[place]))}: the pair {quoted(ends.ids[first[place]])} and "
                f"{quoted(ends.ids[second[place]])} comes twice, with {values[place]:.10g} and {others[place]:.10g}. "
                f"Correct it, or take the mean with {advice}"
            )
