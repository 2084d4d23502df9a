"""Finished maps."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from mdscli.model.arrays import Features, Floats
from mdscli.model.datasets import Rows
from mdscli.model.recipe import Recipe
from mdscli.model.report import Report
from mdscli.workers import Workers


def axis_names(k: int) -> list[str]:
    return [f"MDS{axis}" for axis in range(1, k + 1)]


class Rule(ABC):
    """How a row finds its place on a fitted map.

    Each rule is a frozen dataclass in `ordination`, and a saved map holds its fields. A rule whose fields do not fit
    together raises ValueError when it is made.
    """

    name: ClassVar[str]
    needs_fitted_rows: ClassVar[bool] = True  # False if a new row's own features are enough

    @property
    @abstractmethod
    def inputs(self) -> int:
        """How many fitted rows a new row is measured against or, if it needs none, how many features it has."""

    @property
    @abstractmethod
    def axes(self) -> int: ...

    @abstractmethod
    def place(self, distances: Any, workers: Workers) -> Floats:
        """Points of shape (new rows, axes), from the `Distances` of the new rows to the fitted ones."""


@dataclass(frozen=True, eq=False)
class Orientation:
    """From the axes that a rule works in to those that are written."""

    rotation: Floats  # (the rule's axes, k); it may also mirror, and drop axes
    shift: Floats  # (k,)

    @staticmethod
    def identity(axes: int) -> "Orientation":
        return Orientation(np.eye(axes), np.zeros(axes))

    def with_axes(self, k: int) -> "Orientation":
        """Cut to k axes, or with further ones that are all zero."""
        return self.then(Orientation(np.eye(len(self.shift), k), np.zeros(k)))

    def apply(self, points: Floats) -> Floats:
        by_axis = self.rotation.T @ points.T  # NumPy is several times faster along a few long rows
        by_axis += self.shift[:, None]
        return by_axis.T

    def then(self, other: "Orientation") -> "Orientation":
        return Orientation(self.rotation @ other.rotation, self.shift @ other.rotation + other.shift)


@dataclass(frozen=True, eq=False)
class Embedding:
    """Coordinates for every input row: NaN where a row was left out."""

    rows: Rows
    points: Floats
    report: Report | None  # None for coordinates from elsewhere
    point_stress: Floats | None = None


@dataclass(frozen=True, eq=False)
class SavedMap:
    """Everything that placing new rows needs."""

    embedding: Embedding
    recipe: Recipe
    reference: Features  # the prepared rows that new rows are measured against
    rule: Rule
    orientation: Orientation
