"""New rows, measured as a saved map's recipe says."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mdscli.api.job import Job, naming
from mdscli.api.measuring.preparing import Prepared, prepare_new
from mdscli.distances.blocks import Distances, Stored, require_safe_size
from mdscli.distances.limits import require_measurable
from mdscli.distances.measured import between
from mdscli.distances.metrics import METRICS, metric_of
from mdscli.distances.rows import dense, each, refuse_values, stored, widened
from mdscli.distances.transforms import TRANSFORMS
from mdscli.errors import DataError, UsageError, counted, listed
from mdscli.model.arrays import Features, Floats, Ints
from mdscli.model.datasets import Table
from mdscli.model.recipe import Recipe, Step
from mdscli.options.measuring import UNIFRACS

# The steps of a map that was fitted on a matrix.
_CONVERSIONS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "linear similarity": lambda values, largest: largest - values,
    "sqrt similarity": lambda values, own: np.sqrt(np.maximum(2 * (own - values), 0)),
    "clip negative": lambda values, nothing: np.maximum(values, 0),
}
# A feature that the fitted rows lack is 0 in them. That has no meaning where columns are counted or scaled.
_METRICS_OF_FIXED_WIDTH = ("correlation", "mahalanobis", "hamming", "gower", "haversine")
_STEPS_OF_FIXED_WIDTH = ("zscore", "scale", "minmax", "clr")


def given_distances(table: Table, recipe: Recipe, job: Job) -> tuple[Ints, Distances]:
    """For a map of a matrix, the table holds the distances."""
    job.options.measuring.forbid(["missing"], "does not apply to a map that was fitted on a matrix")
    values = dense(table.values)
    kept = np.flatnonzero(~np.isnan(values).all(axis=1))
    if not kept.size:
        raise DataError(f"{table.sheet.source} is empty: all of its distances are blank")
    if any(np.isnan(step.learnt).any() for step in recipe.steps):
        raise DataError("this map used --similarity sqrt on a diagonal that varies, which new rows do not have")
    values = values[kept]
    require_safe_size(max(np.nanmax(np.abs(values)), 1))
    for step in recipe.steps:
        values = _CONVERSIONS[step.name](values, step.learnt)
    with naming(table, kept):
        refuse_values(values, lambda distances: distances < 0, "gives a negative distance")
    return kept, Stored(values)


def measured_distances(table: Table, recipe: Recipe, reference: Features, job: Job) -> tuple[Prepared, Distances]:
    recipe = _with_missing_rule(recipe, job)
    table = _without_strangers(table, recipe, job)
    wider = _with_features_of(table, recipe)
    prepared = prepare_new(table, wider, job)
    rows, metric = prepared.rows, metric_of(wider)
    if len(wider.features) > len(recipe.features):
        if metric.is_euclidean and not reference.shape[0]:  # a map of principal components gives them no weight
            rows = rows[:, : len(recipe.features)]
        else:
            reference = widened(reference, len(wider.features))
    require_measurable(recipe, rows, reference)
    return prepared, between(rows, reference, metric, recipe.draws)


def _with_missing_rule(recipe: Recipe, job: Job) -> Recipe:
    options = job.options.measuring
    if "missing" not in options.given:
        return recipe
    if options.missing == "mean" and recipe.missing != "mean":
        raise UsageError("--missing mean needs a map that was fitted with it, which keeps the means")
    return replace(recipe, missing=options.missing)


def _without_strangers(table: Table, recipe: Recipe, job: Job) -> Table:
    """A table of counts lists the species that the map lacks after the map's. Not every recipe can take them."""
    known = len(recipe.numeric_features)
    extra = table.features[known:]
    is_fixed = recipe.metric in _METRICS_OF_FIXED_WIDTH or any(s.name in _STEPS_OF_FIXED_WIDTH for s in recipe.steps)
    if not extra or not (is_fixed or recipe.tree):
        return table
    is_taken = np.zeros(len(extra), bool) if is_fixed or recipe.tree is None else recipe.tree.find(extra) >= 0
    if is_taken.all():
        return table
    columns = np.flatnonzero(np.append(np.ones(known, bool), is_taken))
    values = table.values[:, columns]
    share = 1 - _amount(values) / (_amount(table.values) or 1)
    strangers = [name for name, taken in zip(extra, is_taken, strict=True) if not taken]
    why = "the map lacks, and its metric or transform cannot add" if is_fixed else "the map's tree lacks"
    job.log.warnings.append(
        f"left out {counted(len(strangers), 'feature')} that {why}, with {share:.1%} of the counts: {listed(strangers)}"
    )
    return replace(table, values=values, features=[table.features[column] for column in columns])


def _amount(values: Features) -> float:
    return float(np.nansum(stored(each(values, np.abs))))


def _with_features_of(table: Table, recipe: Recipe) -> Recipe:
    """The recipe as it would be had the fitted rows listed the table's further features, as zeros."""
    extra = table.features[len(recipe.numeric_features) :]
    if not extra:
        return recipe
    steps = (
        Step(step.name, np.pad(step.learnt, (0, len(extra))) if step.learnt.size else step.learnt)
        for step in recipe.steps
    )
    return replace(recipe, features=[*recipe.features, *extra], steps=tuple(steps))


def rows_reached(recipe: Recipe, reference: Features) -> int:
    """How many fitted rows a saved map measures new ones against. A ValueError means that the map is damaged."""
    if recipe.metric is None:
        _require(
            all(step.name in _CONVERSIONS and step.learnt.size == ("similarity" in step.name) for step in recipe.steps)
        )
        count = len(recipe.features)
    else:
        _check_table_recipe(recipe, reference)
        count = reference.shape[0] // recipe.draws
    if recipe.neighbors is None:
        return count
    if recipe.graph is None or recipe.targets is None:
        raise ValueError
    _require(recipe.graph.shape == (count, count) and 0 < recipe.neighbors < count)
    _require(np.isin(recipe.targets, np.arange(count)).all())
    return len(recipe.targets)


def _check_table_recipe(recipe: Recipe, reference: Features) -> None:
    width = len(recipe.numeric_features)
    _require(recipe.metric in METRICS and recipe.missing in ("drop", "error", "mean", "pairwise") and recipe.power > 0)
    _require(all(step.name in TRANSFORMS for step in recipe.steps))
    _require(all(step.learnt.shape == TRANSFORMS[step.name].shape(width) for step in recipe.steps))
    _require(reference.shape[1:] == (len(recipe.features),))
    _require(recipe.draws > 0 and reference.shape[0] % recipe.draws == 0)
    has_tree = recipe.tree is not None and (recipe.tree.find(recipe.features) >= 0).all()
    _require(has_tree == (recipe.metric in UNIFRACS))


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
