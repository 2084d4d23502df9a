"""New rows on a saved map."""

from dataclasses import replace

import numpy as np

from mdscli.api.embed import spread
from mdscli.api.job import Job, naming
from mdscli.api.measure import between, describe, usable_rows, with_codes
from mdscli.distances.blocks import Distances, Stored
from mdscli.distances.transforms import apply_steps
from mdscli.errors import DataError, RowError, UsageError
from mdscli.io.new_rows import read_new_rows
from mdscli.model.arrays import Floats
from mdscli.model.maps import Embedding, SavedMap
from mdscli.model.recipe import Recipe
from mdscli.ordination.placement import place
from mdscli.settings import Settings


def project(saved: SavedMap, data: object, job: Job) -> Embedding:
    recipe, placement = saved.recipe, saved.placement
    table = read_new_rows(data, saved, Settings.merged(job.options), job.workers, job.log)
    describe(table, job.log)
    distances: Distances
    if recipe.metric is None:
        job.options.measuring.forbid(["missing"], "does not apply to a map that was fitted on a matrix")
        kept = np.flatnonzero(~np.isnan(table.values).all(axis=1))
        if not kept.size:
            raise DataError(f"{table.sheet.source} is empty: all of its distances are blank")
        with naming(table, kept):
            rows = _as_distances(table.values[kept], recipe)
        distances = Stored(rows)
    else:
        kept, values, codes = usable_rows(table, _with_missing_rule(recipe, job), job.log, most_dropped=1)
        with naming(table, kept, after=", for which the map's metric or transform is undefined"):
            rows = with_codes(apply_steps(recipe.steps, values), codes)
        distances = between(rows, saved.reference, recipe, len(rows) * len(saved.reference))
    others = (
        recipe.features
        if recipe.metric is None
        else [f"reference row {row + 1}" for row in range(len(saved.reference))]
    )
    with naming(table, kept, others):
        points = (
            place(placement.rule, placement.arrays, rows, distances, job.workers) @ placement.turn + placement.shift
        )
    return Embedding(table.rows, spread(points, kept, table.rows.count), saved.embedding.report)


def _with_missing_rule(recipe: Recipe, job: Job) -> Recipe:
    if "missing" not in job.options.measuring.given:
        return recipe
    if job.options.measuring.missing == "mean" != recipe.missing:
        raise UsageError("--missing mean needs a map that was fitted with it, which keeps the means")
    return replace(recipe, missing=job.options.measuring.missing)


def _as_distances(values: Floats, recipe: Recipe) -> Floats:
    if any(np.isnan(step.learnt).any() for step in recipe.steps):
        raise DataError("this map used --similarity sqrt on a diagonal that varies, which new rows do not have")
    values = apply_steps(recipe.steps, values)
    for row, column in np.argwhere(values < 0)[:1].tolist():
        raise RowError("gives a negative distance", row, column)
    return values
