"""How a table's columns become the rows that a metric compares."""

from dataclasses import dataclass, field

from mdscli.model.arrays import Floats, Ints, Sparse
from mdscli.model.tree import Tree


@dataclass(frozen=True, eq=False)
class Step:
    """A transform, with whatever it learnt from the fitted rows."""

    name: str
    learnt: Floats


@dataclass(frozen=True, eq=False)
class Recipe:
    """How input columns become the rows that a metric compares."""

    features: list[str]
    metric: str | None  # None: the columns are distances already
    power: float = 2.0  # Minkowski's
    missing: str = "drop"
    steps: tuple[Step, ...] = ()
    levels: dict[str, list[str]] = field(default_factory=dict)  # the values of each text feature
    roles: dict[str, str] = field(default_factory=dict)  # the columns that were the id and the label
    tree: Tree | None = None  # UniFrac's

    # Rarefying, which comes before the steps.
    depth: int | None = None
    draws: int = 1
    seed: int = 0

    # Shortest paths, which come after the metric.
    neighbors: int | None = None
    graph: "Sparse | None" = None
    targets: Ints | None = None  # the graph's nodes that the map was fitted on

    @property
    def numeric_features(self) -> list[str]:
        """Text features come after them."""
        return self.features[: len(self.features) - len(self.levels)]
