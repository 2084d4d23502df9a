"""The Python functions. They take the command line's options as keywords, and print nothing."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from mdscli.api import embed as embedding_stage
from mdscli.api.job import started
from mdscli.api.keywords import takes
from mdscli.api.measure import Measurement, measure, read, require_few_enough
from mdscli.api.project import project
from mdscli.distances.blocks import WithBlanks, whole
from mdscli.io import writers
from mdscli.io.maps import map_bytes
from mdscli.io.outputs import Outputs
from mdscli.memory import require_memory
from mdscli.model.datasets import Rows
from mdscli.model.log import Log
from mdscli.model.maps import Embedding, SavedMap
from mdscli.model.report import Report
from mdscli.options import Joining, Options, commands
from mdscli.options.rules import Path
from mdscli.options.style import Style

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    Data = Path | DataFrame | ArrayLike


def _ids(rows: Rows) -> Any:
    return rows.given_ids or np.arange(1, rows.count + 1)


@takes(commands.DISTANCE)
def distance(data: "Data", **options: Any) -> "DataFrame":
    """The distances between the rows of a file, DataFrame or array: a square DataFrame, indexed by id.

    A row that was left out is NaN throughout. Warnings are in `.attrs["warnings"]`.
    """
    import pandas as pd

    with started(Options.of(options), Log()) as job:
        measurement = measure(read(data, job), job)
        rows, distances = measurement.dataset.rows, measurement.distances
        require_few_enough(rows.count, job)
        fix = "`mdscli distance` streams it to a file, and `embed` needs none; see also --landmarks."
        require_memory(8 * rows.count**2, job.workers.memory, f"a matrix of {rows.count:,} rows", fix)
        if len(measurement.kept) < rows.count:
            distances = WithBlanks(distances, measurement.kept, rows.count)
        frame = pd.DataFrame(whole(distances, job.workers), _ids(rows), _ids(rows), copy=False)
    frame.attrs["warnings"] = job.log.warnings
    return frame


@takes(commands.EMBED)
def embed(data: "Data", k: float | None = None, **options: Any) -> "Result":
    """A map with `k` axes of a table or distance matrix, given as a file, DataFrame or array."""
    with started(Options.of(options | {"k": k}), Log()) as job:
        measurement = measure(read(data, job), job)
        saved = embedding_stage.embed(measurement, job, thorough=True)
    return Result(saved.embedding.report, job.log.warnings, saved, measurement, job.options)


@dataclass(frozen=True, eq=False)
class Result:
    """A fitted map."""

    report: Report
    """What `--report` writes."""
    warnings: list[str]
    """What the command line would warn of, from the fit and from later calls."""
    _map: SavedMap = field(repr=False)
    _measurement: Measurement = field(repr=False)
    _options: Options = field(repr=False)

    @cached_property
    def coordinates(self) -> "DataFrame":
        """The id, MDS1 ... MDSk and the carried columns, as in the CSV. Given ids and carried columns are text."""
        return self._frame(self._map.embedding)

    @takes(commands.PROJECT)
    def project(self, new: "Data", **options: Any) -> "DataFrame":
        """The coordinates of new rows on this map. Features are matched by name; an array's, by order."""
        with started(Options.of(options), Log(warnings=self.warnings)) as job:
            return self._frame(project(self._map, new, job))

    @takes([*Style.options(), *Joining.options("metadata")])
    def plot(self, **options: Any) -> "Figure":
        """The figure that `mdscli plot` draws. It belongs to no window; save it with `.savefig`."""
        from mdscli.api.draw import scene_of
        from mdscli.figures.static import figure

        style = Style.of(options)
        with started(
            replace(self._options, joining=Joining.of(options), running=replace(self._options.running, scheduler=None)),
            Log(warnings=self.warnings),
        ) as job:
            scene = scene_of(self._map.embedding, self._measurement.dataset, self._measurement, style, job)
            return figure(scene, style, job.log)

    def save(self, path: Path) -> None:
        """Write the map for `mdscli project`."""
        with Outputs([str(path)], []) as outputs:
            outputs.write(str(path), map_bytes(self._map))

    def _frame(self, embedding: Embedding) -> "DataFrame":
        import pandas as pd

        id_name, names, values, carried = writers.output_columns(embedding, Log(warnings=self.warnings))
        columns: dict[str, Any] = {id_name: _ids(embedding.rows), **dict(zip(names, np.transpose(values), strict=True))}
        return pd.DataFrame(columns | carried)
