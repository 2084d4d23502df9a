"""From a table's values to the rows that a metric compares: learning the steps, and applying them to new rows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdscli.api.job import Job, naming
from mdscli.api.measuring.missing import usable_rows
from mdscli.api.measuring.places import latitude_first
from mdscli.distances.metrics import METRICS, OF_DIFFERENCES, SPARSE_CORRELATION
from mdscli.distances.rarefying import rarefied
from mdscli.distances.rows import dense, is_sparse, stored
from mdscli.distances.transforms import TRANSFORMS, apply_step, keeps_zeros
from mdscli.memory import require_memory
from mdscli.model.arrays import Features, Floats, Ints
from mdscli.model.datasets import Table
from mdscli.model.recipe import Recipe, Step

_WIDE = 1000  # features: up to here correlation makes sparse rows dense, as its solver for many rows needs them so


class Prepared(NamedTuple):
    kept: Ints  # the table's rows
    rows: Features  # for each draw, a row for each of those
    recipe: Recipe


class _Stage(NamedTuple):
    name: str
    cause: str  # what messages call it
    learnt: Floats | None = None  # unless it is still to be learnt


def prepare(table: Table, recipe: Recipe, job: Job) -> Prepared:
    """Also gives the recipe its steps."""
    options = job.options.measuring
    transforms, own = list(options.transform), METRICS[options.metric].steps
    # Centring would fill sparse rows in, and these metrics can do without it.
    if is_sparse(table.values) and transforms[-1:] == ["zscore"] and options.metric in OF_DIFFERENCES:
        transforms[-1] = "scale"
    if is_sparse(table.values) and options.metric == "correlation" and table.values.shape[1] > _WIDE:
        own = SPARSE_CORRELATION.steps
    given = {"clr": np.array([options.pseudocount])}
    if options.metric == "haversine":
        given["latitude first"] = latitude_first(table.features)

    causes = [("fill", "--missing mean")] if recipe.missing == "mean" else []
    causes += [(name, f"--transform {asked}") for name, asked in zip(transforms, options.transform, strict=True)]
    causes += [(name, f"--metric {options.metric}") for name in own]
    return _through_stages(
        [_Stage(name, cause, given.get(name)) for name, cause in causes], table, recipe, job, is_fit=True
    )


def prepare_new(table: Table, recipe: Recipe, job: Job) -> Prepared:
    stages = [_Stage(step.name, "the map's metric or transform", step.learnt) for step in recipe.steps]
    return _through_stages(stages, table, recipe, job, is_fit=False)


def _through_stages(stages: list[_Stage], table: Table, recipe: Recipe, job: Job, is_fit: bool) -> Prepared:
    """Leaves out the rows that cannot be measured, rarefies, and applies each stage. The table stays as it is."""
    kept, rows, codes = usable_rows(table, recipe, _needs_content(stages, table.values), job, is_fit)
    if recipe.depth is not None:
        rows = rarefied(rows, recipe.depth, recipe.draws, recipe.seed)
    if recipe.metric == "gower" and (codes.size or (is_sparse(rows) and np.isnan(stored(rows)).any())):
        rows = _made_dense(rows, "--metric gower with missing values or text", job)
    steps, since = [], ""  # a message must not blame the file for a value that a transform made
    for name, cause, learnt in stages:
        if is_sparse(rows) and not keeps_zeros(name, rows):
            rows = _made_dense(rows, cause, job)
        if learnt is None:
            learn = TRANSFORMS[name].learn
            learnt = learn(rows) if learn else np.empty(0)
        steps.append(Step(name, learnt))
        is_own_copy = not is_sparse(rows) and not np.may_share_memory(stored(rows), stored(table.values))
        with naming(table, np.tile(kept, recipe.draws), after=f"{since}, for which {cause} is undefined"):
            rows = apply_step(steps[-1], rows, job.workers, overwrite=is_own_copy)
        if cause.startswith("--transform"):
            since = f" after {cause}"
    if codes.size:
        rows = np.hstack([dense(rows), codes])
    return Prepared(kept, rows, replace(recipe, steps=tuple(steps)))


def _needs_content(stages: list[_Stage], values: Features) -> str | None:
    """The first stage that a row of zeros reaches as it is, and that is undefined for it."""
    for stage in stages:
        if TRANSFORMS[stage.name].needs_content or (stage.name == "clr" and not np.any(stage.learnt)):
            return stage.cause
        if not keeps_zeros(stage.name, values):
            break
    return None


def _made_dense(rows: Features, cause: str, job: Job) -> Floats:
    if is_sparse(rows):
        height, width = rows.shape
        what = f"{cause} fills in the zeros of this sparse table of {height:,} × {width:,}, which"
        fix = "Use a metric and transforms that keep zeros, or raise --memory."
        require_memory(2 * 8 * height * width, job.workers.memory, what, fix)  # learning takes a second copy
    return dense(rows)
