"""How a table's columns become the rows that a metric compares."""

from dataclasses import dataclass, field

from mdscli.model.arrays import Floats


@dataclass(frozen=True)
class Step:
    """A transform, with whatever it learnt from the fitted rows."""

    name: str
    learnt: Floats


@dataclass(frozen=True)
class Recipe:
    """How input columns become the rows that a metric compares."""

    features: list[str]
    metric: str | None  # None: the columns are distances already
    power: float = 2.0
    missing: str = "drop"
    steps: tuple[Step, ...] = ()
    levels: dict[str, list[str]] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)  # the columns that were the id and the label
