"""Finished maps."""

from dataclasses import dataclass

from mdscli.model.arrays import Floats
from mdscli.model.datasets import Rows
from mdscli.model.recipe import Recipe
from mdscli.model.report import Report


def axis_names(k: int) -> list[str]:
    return [f"MDS{axis}" for axis in range(1, k + 1)]


@dataclass(frozen=True)
class Placement:
    """How a row finds its place on a fitted map: a rule, then `@ turn + shift`."""

    rule: str
    arrays: dict[str, Floats]
    turn: Floats
    shift: Floats


@dataclass(frozen=True)
class Embedding:
    """Coordinates for every input row: NaN where a row was left out."""

    rows: Rows
    points: Floats
    report: Report
    point_stress: Floats | None = None


@dataclass(frozen=True)
class SavedMap:
    """Everything that placing new rows needs."""

    embedding: Embedding
    recipe: Recipe
    placement: Placement
    reference: Floats  # prepared rows that new rows are measured against
