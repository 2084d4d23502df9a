"""The fits that a figure needs."""

from typing import TYPE_CHECKING

from mdscli.api.draw import scene_of
from mdscli.api.job import Job
from mdscli.api.measure import Measurement
from mdscli.model.datasets import Dataset
from mdscli.model.maps import Embedding
from mdscli.options.style import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def figure_of(
    embedding: Embedding,
    dataset: Dataset,
    measurement: Measurement | None,
    style: Style,
    job: Job,
    ax: "Axes | None" = None,
) -> "Figure":
    """What `Result.plot` returns. A loaded map has no `measurement`."""
    from mdscli.figures.static import figure

    return figure(scene_of(embedding, dataset, measurement, style, job), style, job.log)
