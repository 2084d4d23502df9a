"""New rows on a saved map."""

from mdscli.api import measure
from mdscli.api.embed import spread
from mdscli.api.job import Job, naming
from mdscli.api.measuring.new_rows import rows_reached
from mdscli.io.datasets import read_rows_for_map
from mdscli.io.maps import read_map
from mdscli.model.maps import Embedding, SavedMap
from mdscli.options.rules import Path
from mdscli.ordination.fit import RULES


def open_map(path: Path) -> SavedMap:
    return read_map(path, RULES, _check)


def _check(saved: SavedMap) -> None:
    recipe, rule = saved.recipe, saved.rule
    reached = rows_reached(recipe, saved.reference)
    if rule.inputs != (reached if rule.needs_fitted_rows else len(recipe.features)):
        raise ValueError


def project(saved: SavedMap, data: object, job: Job) -> Embedding:
    table = read_rows_for_map(data, saved, job.options, job.workers, job.log)
    measure.describe(table, job.log)
    measurement = measure.measure_new(table, saved.recipe, saved.reference, job)
    with naming(table, measurement.kept, _fitted_names(saved)):
        points = saved.orientation.apply(saved.rule.place(measurement.distances, job.workers))
    return Embedding(table.rows, spread(points, measurement.kept, table.rows.count), saved.embedding.report)


def _fitted_names(saved: SavedMap) -> list[str]:
    """What an error calls the rows that new ones are measured against."""
    if saved.recipe.metric is None and saved.recipe.neighbors is None:
        return saved.recipe.features
    return [f"reference row {row + 1}" for row in range(saved.rule.inputs)]
