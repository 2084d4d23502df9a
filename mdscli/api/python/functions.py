"""The Python functions. They take the command line's options as keywords, and return what it writes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from mdscli.api import embed as embedding
from mdscli.api.measure import measure, read, require_few_enough
from mdscli.api.project import open_map
from mdscli.api.python.calls import calling
from mdscli.api.python.keyword_types import CompareOptions, DistanceOptions, EmbedOptions, PermanovaOptions
from mdscli.api.python.keywords import takes
from mdscli.api.python.results import Result, ids_or_numbers
from mdscli.distances.blocks import WithBlanks, whole
from mdscli.memory import require_memory
from mdscli.model.log import Log
from mdscli.options import Options, commands
from mdscli.options.rules import Path
from mdscli.options.testing import COMPARE, PERMANOVA, Comparing, Testing

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["Data", "Result", "compare", "distance", "embed", "load", "permanova"]

Data: TypeAlias = Any
"""A path, a pandas or polars DataFrame, an array or a scipy sparse array."""


@takes(commands.DISTANCE)
def distance(data: Data, **options: Unpack[DistanceOptions]) -> "DataFrame":
    """The distances between the rows of a file, DataFrame or array: a square DataFrame, indexed by id.

    A row that was left out is NaN throughout. Warnings are also in `.attrs["warnings"]`.
    """
    import pandas as pd

    with calling(Options.of(options)) as job:
        measurement = measure(read(data, job), job)
        rows, distances = measurement.dataset.rows, measurement.distances
        require_few_enough(rows.count, job)
        fix = "`mdscli distance` streams it to a file, and `embed` needs none; see also --landmarks."
        require_memory(8 * rows.count**2, job.workers.memory, f"a matrix of {rows.count:,} rows", fix)
        if len(measurement.kept) < rows.count:
            distances = WithBlanks(distances, measurement.kept, rows.count)
        ids = ids_or_numbers(rows)
        frame = pd.DataFrame(whole(distances, job.workers), ids, ids, copy=False)
    frame.attrs["warnings"] = job.log.warnings
    return frame


@takes(commands.EMBED)
def embed(data: Data, k: float | None = None, **options: Unpack[EmbedOptions]) -> Result:
    """A map with `k` axes of a table or distance matrix, given as a file, DataFrame or array."""
    with calling(Options.of({**options, "k": k})) as job:
        measurement = measure(read(data, job), job)
        saved = embedding.embed(measurement, job, thorough=True)
    return Result(saved, measurement, job.options, job.log)


@takes(PERMANOVA)
def permanova(data: Data, terms: str | Sequence[str] | None = None, **options: Unpack[PermanovaOptions]) -> "DataFrame":
    """Whether groups or covariates explain the distances: the table that `mdscli permanova` writes.

    `.attrs["result"]` says it in one sentence. Warnings are also in `.attrs["warnings"]`.
    """
    from mdscli.api.statistics.permanova import permanova_table

    testing = Testing.of({**options, "terms": terms})
    with calling(Options.of(options)) as job:
        table = permanova_table(data, testing, job)
    table.attrs.update(result=job.log.summary["result"], warnings=job.log.warnings)
    return table


@takes(COMPARE)
def compare(a: Data, b: Data, **options: Unpack[CompareOptions]) -> "DataFrame":
    """How well two matrices, tables or maps agree, with rows matched by id: the table that `mdscli compare` writes.

    A map may be a `Result`. `.attrs["result"]` says it in one sentence. Warnings are also in `.attrs["warnings"]`.
    """
    from mdscli.api.statistics.compare import compare_table

    comparing = Comparing.of(options)
    a, b = (each.coordinates if isinstance(each, Result) else each for each in (a, b))
    with calling(Options.of(options)) as job:
        table = compare_table(a, b, comparing, job)
    table.attrs.update(result=job.log.summary["result"], warnings=job.log.warnings)
    return table


def load(path: Path) -> Result:
    """A map that `Result.save` or `mdscli embed --save` wrote, to `project` onto or to `plot`."""
    return Result(open_map(path), None, Options(), Log())
