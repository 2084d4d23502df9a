"""The matrix that `distance` gives."""

from mdscli.api.job import Job
from mdscli.api.measure import Measurement, require_few_enough
from mdscli.distances.blocks import WithBlanks, stored_if_it_fits, strips
from mdscli.io.writers.matrices import Layout, Strips
from mdscli.model.datasets import Rows

MANY_FEATURES = 50  # from here on, measuring outweighs writing, so it pays to measure each pair only once


def matrix_rows(measurement: Measurement, layout: Layout, job: Job) -> tuple[Rows, Strips]:
    """The rows that a layout has, and their distances."""
    rows, kept, distances = measurement.dataset.rows, measurement.kept, measurement.distances
    require_few_enough(len(kept), job)
    if layout.needs_distinct_ids:
        rows.require_distinct(measurement.dataset.sheet.source)
    if len(measurement.recipe.features) > MANY_FEATURES:
        distances = stored_if_it_fits(distances, job.workers)
    if layout.is_bare:
        rows = Rows(len(kept), rows.ids_of(kept))
    elif len(kept) < rows.count:
        distances = WithBlanks(distances, kept, rows.count)
    return rows, strips(distances, job.workers, "Distances")
