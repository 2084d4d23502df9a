"""What is known of a finished fit. docs/methods.md says what each value means."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from mdscli.model.explanation import Arrow, Species

_MOST_DECIMALS = 4
_ROUNDING = 1e-9
_INFLATING = 1e-4  # of the trace; negative eigenvalues come in crowds, so the lowest need not be large


@dataclass(frozen=True)
class Estimate:
    """A value that is exact, or that was estimated from a sample."""

    value: float
    sampled: bool = False
    error: float | None = None  # the standard error, if it was sampled and that is known

    def text(self, most_decimals: int = _MOST_DECIMALS) -> str:
        """With no decimal that is finer than twice the standard error."""
        deserved = math.floor(-math.log10(2 * self.error)) if self.error else most_decimals
        return f"{self.value:.{min(max(deserved, 1), most_decimals)}f}"


@dataclass(frozen=True)
class Eigenvalues:
    """What classical MDS learns of the double-centred matrix."""

    largest: list[float]  # one for each axis, after any correction
    trace: float
    smallest: float = 0.0  # before any correction
    smallest_error: float | None = None
    positive_sum: float | None = None  # of all the positive ones, where that is known
    correction: str | None = None
    correction_constant: float = 0.0

    @property
    def explained(self) -> list[float]:
        return [value / (self.trace or 1) for value in self.largest]

    @property
    def explained_positive(self) -> list[float] | None:
        if self.positive_sum is None:
            return None
        return [value / (self.positive_sum or 1) for value in self.largest]

    @property
    def shares(self) -> list[float]:
        """`explained`, or nothing if negative eigenvalues push its sum past 100%."""
        return self.explained if sum(self.explained) <= 1 + _ROUNDING else []

    @property
    def is_inflated(self) -> bool:
        """Whether negative eigenvalues take enough from the trace to show in a share of one decimal."""
        return not self.correction_constant and -self.smallest > _INFLATING * self.trace


@dataclass(frozen=True)
class Search:
    """How an iterative method came by its map."""

    converged: bool
    iterations: int
    starts: int
    starts_at_best: int
    missing_pairs: int
    sammon_stress: float | None = None
    sampled_rows: int | None = None  # the starts were compared on a sample of this many


@dataclass(frozen=True)
class Report:
    n: int
    k: int
    method: str
    stress: Estimate
    metric: str | None = None  # None for a matrix
    minkowski_p: float | None = None
    rarefy: int | None = None  # the depth
    draws: int | None = None  # that the distances are the mean of, if rarefied
    transform: list[str] = field(default_factory=list)
    neighbors: int | None = None  # the distances are shortest paths through this many nearest rows
    features: list[str] = field(default_factory=list)
    label: str | None = None
    dropped: int = 0
    seed: int = 0
    aligned: bool = False
    north_up: bool = False
    ties: str | None = None  # for nonmetric
    landmarks: int | None = None
    eigenvalues: Eigenvalues | None = None  # for classical and isomap
    search: Search | None = None  # for the others
    trustworthiness: Estimate | None = None
    neighbors_kept: Estimate | None = None
    triangle_violations: Estimate | None = None  # for a matrix
    arrows: Sequence[Arrow] = ()
    species: Sequence[Species] = ()
    version: str | None = None  # of the mdscli that fitted it; the first release did not say

    @property
    def is_rotated(self) -> bool:
        """Whether the written axes are no longer the principal ones, to which the eigenvalues belong."""
        return self.aligned or self.north_up

    @property
    def axis_shares(self) -> list[float]:
        """The share that each written axis explains, where that means something."""
        return [] if self.eigenvalues is None or self.is_rotated else self.eigenvalues.shares

    @property
    def total_share(self) -> float | None:
        """The share that the k axes explain together, which no rotation changes."""
        return sum(self.eigenvalues.shares) if self.eigenvalues and self.eigenvalues.shares else None
