"""What every stage of one run shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from mdscli.errors import DataError, PairError, RowError, quoted
from mdscli.model.arrays import Ints
from mdscli.model.datasets import Dataset, Table
from mdscli.model.log import Log
from mdscli.options import Options
from mdscli.workers import Progress, Workers


@dataclass(frozen=True, eq=False)
class Job:
    options: Options
    workers: Workers
    log: Log

    def but(self, **groups: Any) -> "Job":
        """The same job with some groups of options replaced."""
        return replace(self, options=replace(self.options, **groups))


@contextmanager
def started(options: Options, log: Log, progress: Progress | None = None) -> Iterator[Job]:
    running = options.running
    if running.scheduler is None:
        workers = Workers(running.threads, running.memory, progress)
    else:
        from mdscli.cluster import Cluster

        workers = Cluster(running.scheduler, running.threads, running.memory, progress)
    with workers:
        yield Job(options, workers, log)


@contextmanager
def naming(dataset: Dataset, rows: Ints, others: list[str] | None = None, after: str = "") -> Iterator[None]:
    """Restates the numerics' errors by name. Their row i is the input's `rows[i]`; `others` name their columns."""
    sheet = dataset.sheet
    try:
        yield
    except RowError as error:
        row = int(rows[error.row])
        what = f"row {quoted(dataset.rows.ids[row])}"
        if error.column is not None and isinstance(dataset, Table):
            what = f"{quoted(dataset.features[error.column])} in {what}"
        raise DataError(f"{sheet.where(row)}: {what} {error.reason}{after}") from None
    except PairError as error:
        ids = dataset.rows.ids
        names = [others[row] if others and place else ids[rows[row]] for place, row in enumerate(error.rows)]
        raise DataError(f"{sheet.source}: {error.reason.format(*map(quoted, names))}{after}") from None
