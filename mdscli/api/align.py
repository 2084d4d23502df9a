"""--align: turning a map onto earlier coordinates, which may be another tool's."""

from typing import NamedTuple

import numpy as np

from mdscli.api.job import Job
from mdscli.api.measure import Measurement
from mdscli.errors import DataError, counted
from mdscli.io.datasets import read_dataset
from mdscli.model.arrays import Floats, Ints
from mdscli.model.datasets import Table
from mdscli.model.log import Log
from mdscli.options import Options
from mdscli.ordination.fit import Ordination
from mdscli.ordination.orientation import procrustes


class Reference(NamedTuple):
    source: str
    places: Floats  # where it has each of the measured rows, or NaN

    def shared_rows(self, k: int) -> Ints:
        """The rows that it has. Too few of them, or too few axes, would leave the rotation open."""
        count, axes = self.places.shape
        if axes < k:
            raise DataError(f"--align needs {k} axes, MDS1 to MDS{k} or the like, but {self.source} has {axes}")
        shared = np.flatnonzero(~np.isnan(self.places[:, :k]).any(axis=1))
        if len(shared) < min(k + 1, count):
            raise DataError(f"--align needs {k + 1} ids in common, but {self.source} has {len(shared)} of the input's")
        return shared


def read_reference(measurement: Measurement, job: Job) -> Reference:
    """Read and checked before the fit, which may be long."""
    dataset = measurement.dataset
    table = read_dataset(job.options.fitting.align, Options(), job.workers, Log())
    source = table.sheet.source
    if not (isinstance(table, Table) and table.is_map):
        raise DataError(f"--align needs coordinates, in columns such as MDS1 or PC1, which {source} does not have")
    dataset.rows.require_distinct(dataset.sheet.source)
    matches = table.rows.find(dataset.rows.ids, source)[measurement.kept]
    places = np.asarray(table.values)[matches]
    places[matches < 0] = np.nan
    reference = Reference(source, places)
    reference.shared_rows(job.options.fitting.axes)
    return reference


def aligned(ordination: Ordination, reference: Reference, log: Log) -> Ordination:
    k = ordination.points.shape[1]
    shared = reference.shared_rows(k)
    log.summary["aligned"] = f"to {reference.source}, on {counted(len(shared), 'shared id')}"
    return ordination.moved(procrustes(ordination.points[shared], reference.places[shared, :k]))
