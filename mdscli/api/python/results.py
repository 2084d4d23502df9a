"""Maps as Python objects."""

from dataclasses import replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from mdscli.api.embed import scored
from mdscli.api.job import started
from mdscli.api.measure import Measurement
from mdscli.api.project import project
from mdscli.api.python.calls import calling
from mdscli.api.python.keyword_types import PlotOptions, ProjectOptions
from mdscli.api.python.keywords import takes
from mdscli.api.report import fit_summary
from mdscli.io.maps import map_bytes
from mdscli.io.outputs import Outputs
from mdscli.io.reports import report_dict
from mdscli.io.rows.joins import Joins
from mdscli.io.writers.columns import output_columns
from mdscli.model.datasets import Dataset, Rows
from mdscli.model.log import Log
from mdscli.model.maps import Embedding, SavedMap
from mdscli.model.report import Report
from mdscli.model.sheet import Sheet
from mdscli.options import Options, commands
from mdscli.options.rules import Path
from mdscli.options.style import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from mdscli.api.python.functions import Data

_ROWS_SHOWN = 6  # in a notebook


class Result:
    """A fitted map, from `embed` or `load`."""

    warnings: list[str]
    """What the command line would warn of, from the fit and from later calls."""

    def __init__(self, saved: SavedMap, measurement: Measurement | None, options: Options, log: Log) -> None:
        self._saved, self._measurement = saved, measurement
        self._options = replace(options, running=replace(options.running, scheduler=None))
        self._summary = log.summary | {"fit": fit_summary(_report_of(saved))}
        self.warnings = list(dict.fromkeys(log.warnings))

    @cached_property
    def coordinates(self) -> "DataFrame":
        """The id, MDS1 ... MDSk and the carried columns, as in the CSV. Given ids and carried columns are text."""
        return _frame(self._saved.embedding, Log(warnings=self.warnings))

    @cached_property
    def report(self) -> dict[str, Any]:
        """What `--report` writes."""
        return report_dict(_report_of(self._scored))

    @takes(commands.PROJECT)
    def project(self, new: "Data", **options: Unpack[ProjectOptions]) -> "DataFrame":
        """The coordinates of new rows on this map. Features are matched by name; an array's, by order."""
        with calling(Options.of(options), self.warnings) as job:
            return _frame(project(self._saved, new, job), job.log)

    @takes(commands.PLOT_RESULT)
    def plot(self, *, ax: "Axes | None" = None, **options: Unpack[PlotOptions]) -> "Figure":
        """The figure that `mdscli plot` draws: a new one that belongs to no window, or the one that holds `ax`."""
        from mdscli.api.plotting.plot import figure_of

        style, asked = Style.of(options), Options.of(options)
        with calling(
            replace(self._options, explaining=asked.explaining, permuting=asked.permuting), self.warnings
        ) as job:
            reading = self._options.reading
            joins = Joins.read(asked.joining, reading.encoding, job.workers, job.log, reading.na)
            dataset = replace(self._dataset, rows=joins.joined_rows(self._dataset, asked.roles, job.log))
            embedding = replace(self._saved.embedding, rows=dataset.rows)
            return figure_of(embedding, dataset, self._measurement, style, job, ax)

    def save(self, path: Path) -> None:
        """Write the map, for `mdscli.load` and `mdscli project`."""
        with Outputs([str(path)], []) as outputs:
            outputs.write(str(path), map_bytes(self._scored))

    @cached_property
    def _scored(self) -> SavedMap:
        """Some scores cost more than the map did, so they wait until they are asked for."""
        if self._measurement is None:
            return self._saved
        with started(self._options, Log()) as job:
            return scored(self._saved, self._measurement, job)

    @property
    def _dataset(self) -> Dataset:
        if self._measurement is not None:
            return self._measurement.dataset
        rows = self._saved.embedding.rows
        return Dataset(Sheet("the map", None, np.empty((rows.count, 0))), [], rows)

    def __repr__(self) -> str:
        return f"<mdscli.Result: {self._summary['fit']}>"

    def _repr_html_(self) -> str:
        lines = [*self._summary.items(), *(("warning", text) for text in self.warnings)]
        cells = "".join(
            f'<tr><th>{escape(name)}</th><td style="text-align: left">{escape(text)}</td></tr>' for name, text in lines
        )
        # The classes keep MathJax from reading a $ in the user's text as a formula.
        table = self.coordinates.to_html(max_rows=_ROWS_SHOWN, index=False, border=0)
        return f'<div class="tex2jax_ignore mathjax_ignore"><table>{cells}</table>{table}</div>'


def ids_or_numbers(rows: Rows) -> Any:
    return rows.ids if rows.given_ids else np.arange(1, rows.count + 1)


def _report_of(saved: SavedMap) -> Report:
    assert saved.embedding.report is not None  # only coordinates from elsewhere have none
    return saved.embedding.report


def _frame(embedding: Embedding, log: Log) -> "DataFrame":
    import pandas as pd

    id_name, names, values, carried = output_columns(embedding, log)
    columns = {id_name: ids_or_numbers(embedding.rows), **dict(zip(names, np.transpose(values), strict=True))}
    return pd.DataFrame(columns | carried)
