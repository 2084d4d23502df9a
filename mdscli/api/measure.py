"""From a dataset to the distances between its rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mdscli.api.job import Job, naming
from mdscli.distances.blocks import (
    Distances,
    Measured,
    Stored,
    WithBlanks,
    require_safe_size,
    stored_if_it_fits,
    strips,
)
from mdscli.distances.matrix import distances_from_matrix
from mdscli.distances.metrics import gower_codes, gower_levels, metric_named
from mdscli.distances.transforms import apply_steps, learn_step
from mdscli.errors import DataError, PairError, RowError, UsageError, counted, listed, quoted
from mdscli.io.datasets import read_dataset
from mdscli.model.arrays import Floats, Ints, Mask, spans
from mdscli.model.datasets import Matrix, Rows, Table
from mdscli.model.log import Log
from mdscli.model.recipe import Recipe

MOST_ROWS = 300_000  # for work on every pair, on one machine
_SCALE_FREE = ("mahalanobis", "canberra", "jaccard", "hamming", "gower")


@dataclass(frozen=True)
class Measurement:
    dataset: Table | Matrix
    kept: Ints  # the input rows that have distances
    recipe: Recipe
    prepared: Floats  # their transformed features; no columns for a matrix
    distances: Distances

    @property
    def compass(self) -> Floats | None:
        """For places on the globe, each row's position east and north of their centre, to orient a map by."""
        return None

    def for_new_rows(self, fitted: Ints) -> tuple[Recipe, Floats]:
        """The recipe and reference with which `measure_new` reaches these rows. Give none if none are needed."""
        recipe = replace(self.recipe, roles=self.dataset.roles())
        if isinstance(self.dataset, Matrix):
            recipe = replace(recipe, features=self.dataset.rows.ids_of(self.kept[fitted]))
        return recipe, self.prepared[fitted]


def read(data: object, job: Job) -> Table | Matrix:
    dataset = read_dataset(data, job.options, job.workers, job.log)
    describe(dataset, job.log)
    return dataset


def describe(dataset: Table | Matrix, log: Log) -> None:
    rows = dataset.rows
    if isinstance(dataset, Table):
        names = [*dataset.features, *dataset.categories]
        shape = f"{counted(rows.count, 'row')} × {counted(len(names), 'column' if dataset.is_map else 'feature')}"
    else:
        shape = f"a matrix of {counted(rows.count, 'row')}"
    log.summary["input"] = "; ".join([f"{dataset.sheet.source}: {shape}", *log.notes])
    if isinstance(dataset, Table):
        log.summary["features"] = listed(names)
    log.summary["id"] = "row number" if rows.given_ids is None else f"{rows.id_name} ({listed(rows.ids[:2])}, ...)"
    log.summary["label"] = rows.label or "none"
    if others := [name for name in rows.carried if name != rows.label]:
        log.summary["carried"] = listed(others)


def measure(dataset: Table | Matrix, job: Job) -> Measurement:
    measurement = _measure_table(dataset, job) if isinstance(dataset, Table) else _measure_matrix(dataset, job)
    if len(measurement.kept) < 2:
        raise DataError(
            f"{dataset.sheet.source} has {counted(len(measurement.kept), 'usable row')}; distances need two"
        )
    return measurement


def measure_new(table: Table, recipe: Recipe, reference: Floats, job: Job) -> Measurement:
    """The distances from new rows to the rows of a saved map."""
    if recipe.metric is None:
        job.options.measuring.forbid(["missing"], "does not apply to a map that was fitted on a matrix")
        kept = np.flatnonzero(~np.isnan(table.values).all(axis=1))
        if not kept.size:
            raise DataError(f"{table.sheet.source} is empty: all of its distances are blank")
        with naming(table, kept):
            rows = _as_distances(table.values[kept], recipe)
        return Measurement(table, kept, recipe, rows[:, :0], Stored(rows))
    kept, values, codes = usable_rows(table, _with_missing_rule(recipe, job), job.log, most_dropped=1)
    with naming(table, kept, after=", for which the map's metric or transform is undefined"):
        rows = with_codes(apply_steps(recipe.steps, values), codes)
    return Measurement(table, kept, recipe, rows, between(rows, reference, recipe, len(rows) * len(reference)))


def warn_of_depth(measurement: Measurement, points: Floats, log: Log) -> None:
    """Under an abundance metric, an axis may only show how much was counted in each row."""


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
    if (values < 0).any():
        raise RowError("gives a negative distance", *np.argwhere(values < 0)[0].tolist())
    return values


def require_few_enough(count: int, job: Job) -> None:
    if count > MOST_ROWS and job.options.running.scheduler is None:
        raise DataError(
            f"{count:,} rows have {count * (count - 1) // 2:.1e} pairs, "
            f"and one machine takes up to {MOST_ROWS:,} rows. "
            "Use `embed --landmarks 1000`, or a cluster with --scheduler"
        )


def _measure_matrix(matrix: Matrix, job: Job) -> Measurement:
    options, source = job.options, matrix.sheet.source
    unless = "" if options.matrices.from_ else " (--from table reads it as features)"
    reason = f"does not apply: {source} holds distances already{unless}"
    options.measuring.forbid_all(reason)
    options.roles.forbid(["features", "exclude", "no_id"], reason)
    options.running.forbid(["scheduler"], reason)
    everyone = np.arange(matrix.rows.count)
    with naming(matrix, everyone, after=unless):
        try:
            distances, kept, steps = distances_from_matrix(
                matrix.values, options.matrices.symmetrize, options.matrices.similarity, job.workers, job.log
            )
        except PairError:
            raise
        except DataError as error:
            raise DataError(f"{source}: {error}{unless}") from None
    _warn_of_dropped(matrix, ~kept, "no distances", job.log)
    return Measurement(matrix, everyone[kept], Recipe([], None, steps=steps), np.empty((int(kept.sum()), 0)), distances)


def _measure_table(table: Table, job: Job) -> Measurement:
    options = job.options.measuring
    job.options.matrices.forbid_all(
        f"does not apply: {table.sheet.source} is a table (--from matrix reads it as distances)", but=["from_"]
    )
    missing = "pairwise" if options.metric == "gower" and "missing" not in options.given else options.missing
    levels = {name: gower_levels(cells) for name, cells in table.categories.items()}
    recipe = Recipe([*table.features, *levels], options.metric, options.minkowski_p, missing, levels=levels)
    kept, values, codes = usable_rows(table, recipe, job.log, most_dropped=0.5)

    stages = [("fill", "--missing mean")] * (missing == "mean") + [
        (name, f"--transform {name}") for name in options.transform
    ]
    metric = metric_named(options.metric, options.minkowski_p)
    steps = []
    for name, option in stages + [(name, f"--metric {options.metric}") for name in metric.steps]:
        steps.append(learn_step(name, values, options.pseudocount))
        with naming(table, kept, after=f", for which {option} is undefined"):
            values = apply_steps(steps[-1:], values)
    if options.metric == "minkowski" and abs(np.log10(np.ptp(values, axis=0).max() or 1)) * options.minkowski_p > 200:
        raise DataError(
            "these values cannot be raised to so high a --minkowski-p. Use --metric chebyshev, or --transform minmax"
        )
    if options.metric not in _SCALE_FREE:
        _warn_of_dominance(values, table.features, job.log)
    job.log.summary["distance"] = " → ".join([*options.transform, options.metric])
    prepared = with_codes(values, codes)
    recipe = replace(recipe, steps=tuple(steps))
    return Measurement(table, kept, recipe, prepared, between(prepared, prepared, recipe, len(kept) ** 2 / 2))


def between(left: Floats, right: Floats, recipe: Recipe, pairs: float) -> Measured:
    assert recipe.metric is not None
    return Measured(left, right, metric_named(recipe.metric, recipe.power), recipe.power, pairs)


def with_codes(values: Floats, codes: Floats) -> Floats:
    return np.hstack([values, codes]) if codes.size else values


def usable_rows(table: Table, recipe: Recipe, log: Log, most_dropped: float) -> tuple[Ints, Floats, Floats]:
    """The rows that the rule for missing values keeps, their numbers, and codes for their text features."""
    values, everyone = table.values, np.arange(table.rows.count)
    codes = np.array([gower_codes(table.categories[name], levels) for name, levels in recipe.levels.items()])
    codes = codes.reshape(-1, len(values)).T
    largest = np.abs([values.min(initial=0), values.max(initial=0)]).max()
    require_safe_size(np.fmax.reduce(np.abs(values), axis=None, initial=0) if np.isnan(largest) else largest)
    if not np.isnan(largest) and not np.isnan(codes).any():
        return everyone, values, codes

    absent = np.isnan(with_codes(values, codes))
    if recipe.missing == "error":
        row, column = np.argwhere(absent)[0].tolist()
        raise DataError(
            f"{table.sheet.where(row)}, column {quoted(recipe.features[column])}: the value is missing. "
            "--missing drop leaves such rows out, and --missing mean fills them in"
        )
    dropped = absent.sum(axis=1) >= {"drop": 1, "pairwise": absent.shape[1], "mean": np.inf}[recipe.missing]
    counts = absent.sum(axis=0)
    worst = [
        f"{recipe.features[column]} ({counts[column]:,})"
        for column in np.argsort(-counts, kind="stable")
        if counts[column]
    ]
    if dropped.mean() > most_dropped or dropped.all() or (most_dropped < 1 and counts.max() == len(values)):
        raise DataError(
            f"{table.sheet.source}: {absent.any(axis=1).sum():,} of {counted(len(values), 'row')} have missing "
            "values, in "
            f"{listed(worst)}. Leave those columns out with --exclude, or give --missing mean"
        )
    _warn_of_dropped(table, dropped, f"missing values in {listed(worst, 4)}", log)
    if recipe.missing == "mean":
        log.warnings.append(f"filled in the column's mean for missing values in {listed(worst, 4)}")
    return everyone[~dropped], values[~dropped], codes[~dropped]


def _warn_of_dropped(dataset: Table | Matrix, dropped: Mask, why: str, log: Log) -> None:
    if dropped.any():
        ids = dataset.rows.ids_of(np.flatnonzero(dropped))
        log.warnings.append(f"left out {counted(len(ids), 'row')} with {why}: {listed(ids)}")


def _warn_of_dominance(values: Floats, names: list[str], log: Log) -> None:
    if len(names) < 2 or names[0] == "MDS1":
        return
    sample = values[:: len(values) // 20_000 + 1]
    variances = np.concatenate(
        [sample[:, part].var(axis=0) for part in spans(len(names), 1 + (1 << 18) // len(sample))]
    )
    if variances.max() > 0.9 * variances.sum():
        log.warnings.append(
            f"{quoted(names[int(variances.argmax())])} holds {variances.max() / variances.sum():.1%} of the "
            "variance, so "
            "the distances show little else. --transform zscore gives every feature the same weight"
        )


def matrix_rows(measurement: Measurement, layout: str, job: Job) -> tuple[Rows, Iterator[tuple[slice, Floats]]]:
    """The rows that a layout of the distance matrix has, and its values."""
    rows, kept = measurement.dataset.rows, measurement.kept
    require_few_enough(len(kept), job)
    if layout == "pairs":
        rows.require_distinct(measurement.dataset.sheet.source)
    distances = measurement.distances
    if measurement.prepared.shape[1] > 50:  # measuring outweighs writing, so it pays to measure each pair once
        distances = stored_if_it_fits(distances, job.workers)
    if layout in ("square", "phylip"):
        rows = Rows(len(kept), rows.ids_of(kept))
    elif len(kept) < rows.count:
        distances = WithBlanks(distances, kept, rows.count)
    return rows, strips(distances, job.workers, "Distances")
