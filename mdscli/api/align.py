"""The earlier coordinates that --align turns a map onto."""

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


class Anchors(NamedTuple):
    rows: Ints  # the measured rows that the reference has as well
    points: Floats  # where it has them


def read_anchors(measurement: Measurement, job: Job) -> Anchors:
    k, dataset = job.options.fitting.axes, measurement.dataset
    reference = read_dataset(job.options.fitting.align, Options(), job.workers, Log())
    source = reference.sheet.source
    if not (isinstance(reference, Table) and reference.is_map and len(reference.features) >= k):
        raise DataError(f"--align needs coordinates with the columns MDS1 to MDS{k}, which {source} does not have")
    dataset.rows.require_distinct(dataset.sheet.source)
    matched = reference.rows.find(dataset.rows.ids, source)[measurement.kept]
    goals = np.asarray(reference.values)[:, :k]
    shared = np.flatnonzero((matched >= 0) & ~np.isnan(goals[matched]).any(axis=1))
    if len(shared) < min(k + 1, len(matched)):
        raise DataError(
            f"--align needs {k + 1} ids in common, but {source} shares {len(shared)} with {dataset.sheet.source}"
        )
    job.log.summary["aligned"] = f"to {source}, on {counted(len(shared), 'shared id')}"
    return Anchors(shared, goals[matched[shared]])
