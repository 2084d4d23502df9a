"""Warnings that the distances may show something else than the user means them to."""

import shlex
from typing import Any

import numpy as np

from mdscli.distances.rows import dense, each, is_sparse, row_sums, rows_holding, stored
from mdscli.distances.scaling import column_means
from mdscli.errors import quoted
from mdscli.model.arrays import Features, Floats, Ints
from mdscli.model.datasets import Table
from mdscli.model.log import Log
from mdscli.model.maps import axis_names
from mdscli.model.recipe import Recipe

_DOMINANT = 0.9  # a feature's share
_SAMPLED_CELLS = 1 << 19
_LEAST_SAMPLED_ROWS = 200
_LONG_NUMBER, _MOSTLY_DISTINCT = 10_000, 0.9

_FOLLOWS = 0.8  # a rank correlation
_FEWEST_ROWS = 10  # with fewer, chance gives such a correlation too often
_UNEVEN = 2  # the largest total over the least
_AXES_CHECKED = 3
_SAMPLED_ROWS = 5000
_EVENING_STEPS = {"hellinger", "wisconsin", "unit", "clr", "zscore", "scale"}
_OF_AMOUNTS = ("braycurtis", "canberra")
_OF_SHARES = ("jensenshannon", "weighted-unifrac", "normalized-unifrac")
_OF_PRESENCE = ("jaccard", "unifrac")


def warn_of_dominance(table: Table, rows: Features, recipe: Recipe, is_transformed: bool, log: Log) -> None:
    """For the metrics that a column's unit sways. Under the abundance metrics, common species are meant to count."""
    if len(table.features) < 2 or table.is_map:
        return
    sample_size = max(rows_holding(_SAMPLED_CELLS, rows), _LEAST_SAMPLED_ROWS)
    sample = rows[:: rows.shape[0] // sample_size + 1]
    # Under a higher power than 2, the one largest difference would hold most of any sum.
    powers = {"manhattan": 1, "chebyshev": 2, "minkowski": min(recipe.power, 2)}
    if recipe.metric in powers:
        parts, what = _differences(sample, powers[recipe.metric]), "the differences between rows"
    elif recipe.metric == "euclidean" or (recipe.metric in ("cosine", "correlation") and not is_sparse(rows)):
        parts, what = _variances(sample), "the variance"  # on sparse unit rows, zscore would fill the zeros in
    else:
        return
    column = int(parts.argmax())
    if parts[column] <= _DOMINANT * parts.sum():
        return
    name, share = table.features[column], parts[column] / parts.sum()
    advice = f"--transform zscore{' after the others' if is_transformed else ''} gives every feature the same weight"
    if _may_be_serial(dense(table.values[:_SAMPLED_ROWS, [column]])):
        advice = f"If it only numbers the rows, leave it out with --exclude {shlex.quote(name)}; otherwise {advice}"
    log.warnings.append(f"{quoted(name)} holds {share:.1%} of {what}, so the distances show little else. {advice}")


def _may_be_serial(values: Floats) -> bool:
    """Whole numbers that are all long, or that hardly repeat."""
    values = values[~np.isnan(values)]
    if not values.size or (values % 1).any():
        return False
    return bool(values.min() >= _LONG_NUMBER or len(np.unique(values)) > _MOSTLY_DISTINCT * len(values))


def _variances(rows: Features) -> Floats:
    if isinstance(rows, np.ndarray):
        centred = rows - rows.mean(axis=0)
        return np.asarray(np.einsum("ij,ij->j", centred, centred))
    return np.maximum(column_means(each(rows, np.square)) - column_means(rows) ** 2, 0)


def _differences(rows: Features, power: float) -> Floats:
    """Each feature's Σ |a − b|ᵖ, over some pairs of rows."""
    differences: Any = rows - rows[np.random.default_rng(0).permutation(rows.shape[0])]
    return np.asarray(each(differences, lambda values: np.abs(values) ** power).sum(axis=0))


def warn_of_totals(table: Table, kept: Ints, recipe: Recipe, points: Floats, log: Log) -> None:
    """Under an abundance metric, an axis may only show how much was counted in each row."""
    steps = {step.name for step in recipe.steps}
    is_even = recipe.depth or steps & _EVENING_STEPS or ("relative" in steps and recipe.metric in _OF_AMOUNTS)
    if recipe.metric not in (*_OF_AMOUNTS, *_OF_SHARES, *_OF_PRESENCE) or is_even or len(kept) < _FEWEST_ROWS:
        return
    some = slice(None, None, len(kept) // _SAMPLED_ROWS + 1)
    is_everyone = len(kept[some]) == table.rows.count
    rows = table.values if is_everyone else table.values[kept[some]]
    totals = row_sums(rows)
    if totals.max() <= _UNEVEN * totals.min():
        return
    correlations = [abs(_rank_correlation(totals, axis)) for axis in points[some, :_AXES_CHECKED].T]
    axis = int(np.argmax(correlations))
    advice = _evening_advice(stored(rows), str(recipe.metric)) if correlations[axis] > _FOLLOWS else None
    if advice:
        log.warnings.append(
            f"{axis_names(axis + 1)[-1]} follows the rows' totals (rank correlation {correlations[axis]:.2f}), "
            f"so it may only show how much was counted. {advice}"
        )


def _evening_advice(values: Floats, metric: str) -> str | None:
    if (values < 0).any() or np.isnan(values).any() or values.max() <= 1:  # not abundances, or only presence
        return None
    are_counts = not (values % 1).any()
    if metric in _OF_AMOUNTS and are_counts:
        return "--rarefy DEPTH or --transform relative makes the totals equal"
    if metric in _OF_AMOUNTS:
        return "--transform relative makes the totals equal (--rarefy is only for whole counts)"
    return (
        "--rarefy DEPTH makes the totals equal (--transform relative leaves this metric as it is)"
        if are_counts
        else None
    )


def _rank_correlation(first: Floats, second: Floats) -> float:
    """Spearman's."""
    a, b = _centred_ranks(first), _centred_ranks(second)
    return float(a @ b / (np.sqrt((a @ a) * (b @ b)) or 1))


def _centred_ranks(values: Floats) -> Floats:
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2 - len(values) / 2)[level])
