"""The Python functions. They take the command line's options as keywords, and print nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from mdscli.api import embed as embedding_stage
from mdscli.api.job import started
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
from mdscli.settings import FIT_OPTIONS, MATRIX_OPTIONS, TABLE_OPTIONS, Column, Columns, Path, Settings, Style

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    Data = Path | DataFrame | ArrayLike


class ReadOptions(TypedDict, total=False):
    sep: str
    decimal: str
    thousands: str
    header: bool
    encoding: str
    sheet: Column
    skip_lines: str | Sequence[int]
    transpose: bool
    id: Column
    no_id: bool
    label: Column
    no_label: bool
    missing: str
    memory: str | int
    threads: int
    scheduler: str


class DistanceOptions(ReadOptions, total=False):
    from_: str
    ids: Path
    features: Columns
    exclude: Columns
    transform: str | Sequence[str]
    pseudocount: float
    metric: str
    minkowski_p: float
    symmetrize: bool
    similarity: str
    seed: int


class EmbedOptions(DistanceOptions, total=False):
    method: str
    correction: str
    ties: str
    starts: int
    max_iter: int
    point_stress: bool
    align: "Path | DataFrame"
    landmarks: int


class PlotOptions(TypedDict, total=False):
    kind: str
    color: Column
    shape: Column
    metadata: "Path | DataFrame"
    annotate: bool
    ellipse: bool
    axes: str | Sequence[int]
    title: str
    palette: str
    figsize: str | tuple[float, float]
    dpi: int


def _ids(rows: Rows) -> Any:
    return rows.given_ids or np.arange(1, rows.count + 1)


def distance(data: "Data", **options: Unpack[DistanceOptions]) -> "DataFrame":
    """The distances between the rows of a file, DataFrame or array: a square DataFrame, indexed by id.

    A row that was left out is NaN throughout. Warnings are in `.attrs["warnings"]`.
    """
    import pandas as pd

    settings = Settings.of(**options)
    settings.forbid(FIT_OPTIONS, "applies to embed, not to distance")
    with started(settings, Log()) as job:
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


def embed(data: "Data", k: int = 2, **options: Unpack[EmbedOptions]) -> "Result":
    """A map with `k` axes of a table or distance matrix, given as a file, DataFrame or array."""
    with started(Settings.of(k=None if k == 2 else k, **options), Log()) as job:
        measurement = measure(read(data, job), job)
        saved = embedding_stage.embed(measurement, job, thorough=True)
    return Result(saved.embedding.report, job.log.warnings, saved, measurement, job.settings)


@dataclass(frozen=True, eq=False)
class Result:
    """A fitted map."""

    report: Report
    """What `--report` writes."""
    warnings: list[str]
    """What the command line would warn of, from the fit and from later calls."""
    _map: SavedMap = field(repr=False)
    _measurement: Measurement = field(repr=False)
    _settings: Settings = field(repr=False)

    @cached_property
    def coordinates(self) -> "DataFrame":
        """The id, MDS1 ... MDSk and the carried columns, as in the CSV. Given ids and carried columns are text."""
        return self._frame(self._map.embedding)

    def project(self, new: "Data", **options: Unpack[ReadOptions]) -> "DataFrame":
        """The coordinates of new rows on this map. Features are matched by name; an array's, by order."""
        settings = Settings.of(**options)
        settings.forbid({*FIT_OPTIONS, *TABLE_OPTIONS, *MATRIX_OPTIONS} - {"missing"}, "is settled by the map")
        with started(settings, Log(warnings=self.warnings)) as job:
            return self._frame(project(self._map, new, job))

    def plot(self, **options: Unpack[PlotOptions]) -> "Figure":
        """The figure that `mdscli plot` draws. It belongs to no window; save it with `.savefig`."""
        from mdscli.api.draw import scene_of
        from mdscli.figures.static import figure

        style = Style.of(**options)
        with started(replace(self._settings, scheduler=None), Log(warnings=self.warnings)) as job:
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
