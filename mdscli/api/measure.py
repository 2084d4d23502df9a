"""From a dataset to the distances between its rows."""

from dataclasses import dataclass, replace

import numpy as np

from mdscli.api.job import Job, naming
from mdscli.api.measuring import cautions, new_rows, places
from mdscli.api.measuring.missing import warn_of_dropped
from mdscli.api.measuring.preparing import prepare
from mdscli.api.measuring.trees import tree_for
from mdscli.distances import gower, sphere
from mdscli.distances.blocks import Distances
from mdscli.distances.limits import require_measurable
from mdscli.distances.matrix import matrix_distances
from mdscli.distances.measured import between
from mdscli.distances.metrics import metric_of
from mdscli.errors import DataError, PairError, UsageError, counted, listed
from mdscli.io.datasets import read_dataset
from mdscli.model.arrays import Features, Floats, Ints
from mdscli.model.datasets import Matrix, Table
from mdscli.model.log import Log
from mdscli.model.recipe import Recipe

MOST_ROWS = 300_000  # for work on every pair, on one machine
ISOMAP_NEIGHBORS = 10


@dataclass(frozen=True, eq=False)
class Measurement:
    dataset: Table | Matrix
    kept: Ints  # the input rows that have distances
    recipe: Recipe
    prepared: Features  # their transformed features, for each draw in turn; no columns for a matrix
    distances: Distances

    @property
    def compass(self) -> Floats | None:
        """For places on the globe, each row's position east and north of their centre, to orient a map by."""
        return sphere.east_and_north(self.prepared) if self.recipe.metric == "haversine" else None

    def for_new_rows(self, fitted: Ints) -> tuple[Recipe, Features]:
        """The recipe and reference with which `measure_new` reaches these rows. Give none if none are needed."""
        recipe, count = replace(self.recipe, roles=self.dataset.roles()), len(self.kept)
        if recipe.graph is not None:  # a new row may enter the graph at any node
            recipe, fitted = replace(recipe, targets=fitted), np.arange(count)
        if isinstance(self.dataset, Matrix):
            recipe = replace(recipe, features=self.dataset.rows.ids_of(self.kept[fitted]))
        return recipe, self.prepared[np.add.outer(count * np.arange(recipe.draws), fitted).ravel()]


def read(data: object, job: Job, foreign_maps: bool = False) -> Table | Matrix:
    """With `foreign_maps`, other tools' numbered axes are coordinates rather than features."""
    roles = replace(job.options.roles, foreign_maps=foreign_maps)
    dataset = read_dataset(data, replace(job.options, roles=roles), job.workers, job.log)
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
    log.summary["id"] = (
        "row number" if rows.given_ids is None else f"{rows.id_name} ({listed(rows.given_ids[:2])}, ...)"
    )
    log.summary["label"] = rows.label or "none"
    if others := [name for name in rows.carried if name != rows.label]:
        log.summary["carried"] = listed(others)


def measure(dataset: Table | Matrix, job: Job) -> Measurement:
    measurement = _measure_table(dataset, job) if isinstance(dataset, Table) else _measure_matrix(dataset, job)
    count = len(measurement.kept)
    if count < 2:
        raise DataError(f"{dataset.sheet.source} has {counted(count, 'usable row')}; distances need two")
    neighbors = job.options.measuring.neighbors
    if neighbors is None and job.options.fitting.method == "isomap":
        neighbors = ISOMAP_NEIGHBORS
    return measurement if neighbors is None else _along_paths(measurement, neighbors, job)


def measure_new(table: Table, recipe: Recipe, reference: Features, job: Job) -> Measurement:
    """The distances from new rows to the fitted rows of a saved map."""
    rows: Features
    if recipe.metric is None:
        kept, distances = new_rows.given_distances(table, recipe, job)
        rows = np.empty((len(kept), 0))
    else:
        (kept, rows, _), distances = new_rows.measured_distances(table, recipe, reference, job)
    if recipe.neighbors is not None:
        from mdscli.distances.geodesic import geodesic_of_new_rows

        assert recipe.graph is not None
        assert recipe.targets is not None
        with naming(table, kept):
            distances = geodesic_of_new_rows(distances, recipe.neighbors, recipe.graph, recipe.targets, job.workers)
    return Measurement(table, kept, recipe, rows, distances)


def warn_of_depth(measurement: Measurement, points: Floats, log: Log) -> None:
    if isinstance(measurement.dataset, Table):
        cautions.warn_of_totals(measurement.dataset, measurement.kept, measurement.recipe, points, log)


def require_few_enough(count: int, job: Job) -> None:
    if count > MOST_ROWS and job.options.running.scheduler is None:
        raise DataError(
            f"{count:,} rows have {count * (count - 1) // 2:.1e} pairs, "
            f"and one machine takes up to {MOST_ROWS:,} rows. "
            "Use `embed --landmarks 1000`, or a cluster with --scheduler"
        )


def _measure_matrix(matrix: Matrix, job: Job) -> Measurement:
    options, source = job.options, matrix.sheet.source
    is_settled = options.matrices.from_ or options.matrices.lists_pairs or matrix.sheet.kind == "matrix"
    unless = "" if is_settled else " (--from table reads it as features)"
    reason = f"does not apply: {source} holds distances already{unless}"
    options.measuring.forbid_all(reason, but=["neighbors"])
    options.roles.forbid(["features", "include", "exclude", "no_id", "no_totals", "rank"], reason)
    options.running.forbid(["scheduler"], reason)
    with naming(matrix, np.arange(matrix.rows.count), after=unless):
        try:
            distances, is_kept, steps = matrix_distances(
                matrix, options.matrices, options.fitting.method, job.workers, job.log
            )
        except PairError:
            raise
        except DataError as error:
            raise DataError(f"{source}: {error}{unless}") from None
    warn_of_dropped(matrix, np.flatnonzero(~is_kept), "no distances", job.log)
    kept = np.flatnonzero(is_kept)
    return Measurement(matrix, kept, Recipe([], None, steps=steps), np.empty((len(kept), 0)), distances)


def _measure_table(table: Table, job: Job) -> Measurement:
    options = job.options.measuring
    job.options.matrices.forbid_all(
        f"does not apply: {table.sheet.source} is a table (--from matrix reads it as distances)", but=["from_"]
    )
    if options.metric == "haversine":
        table = places.only_places(table, job)
    elif "metric" not in options.given:
        places.refuse_flat_globe(table, bool(options.transform))
    kept, rows, recipe = prepare(table, _recipe_without_steps(table, job), job)
    require_measurable(recipe, rows)
    cautions.warn_of_dominance(table, rows, recipe, bool(options.transform), job.log)
    draws = f", mean of {recipe.draws:,} draws" if recipe.draws > 1 else ""
    rarefying = [f"rarefied to {recipe.depth:,}"] if recipe.depth else []
    job.log.summary["distance"] = " → ".join([*rarefying, *options.transform, options.metric]) + draws
    return Measurement(table, kept, recipe, rows, between(rows, rows, metric_of(recipe), recipe.draws))


def _recipe_without_steps(table: Table, job: Job) -> Recipe:
    options = job.options.measuring
    levels = {name: gower.levels_of(cells) for name, cells in table.categories.items()}
    return Recipe(
        features=[*table.features, *levels],
        metric=options.metric,
        power=options.minkowski_p,
        missing="pairwise" if options.metric == "gower" and "missing" not in options.given else options.missing,
        levels=levels,
        tree=None if options.tree is None else tree_for(table, options.tree, job.log),
        depth=options.rarefy,
        draws=options.draws,
        seed=job.options.running.seed,
    )


def _along_paths(measurement: Measurement, neighbors: int, job: Job) -> Measurement:
    """The shortest paths through each row's nearest, in place of the direct distances."""
    from mdscli.distances.geodesic import geodesic
    from mdscli.distances.graph import is_searchable

    distances, count = measurement.distances, len(measurement.kept)
    if distances.is_weighted:
        raise UsageError("--neighbors replaces the pairs by paths, so it cannot obey the weights that --pairs names")
    if not is_searchable(distances):
        require_few_enough(count, job)
    every_pair = (job.options.fitting.landmarks or count) >= count
    paths, graph = geodesic(distances, neighbors, every_pair, job.workers)
    direct = job.log.summary.get("distance", "as given")
    job.log.summary["distance"] = f"{direct} → shortest paths through {counted(neighbors, 'neighbour')}"
    recipe = replace(measurement.recipe, neighbors=neighbors, graph=graph)
    return replace(measurement, recipe=recipe, distances=paths)
