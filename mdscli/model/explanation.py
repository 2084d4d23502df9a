"""What a map's axes mean, and whether its groups differ."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Arrow:
    """The direction on a map in which a variable rises fastest."""

    name: str
    direction: tuple[float, ...]  # of length 1, with a value for each of the map's axes
    r2: float  # the share of the variable's variance that the map explains
    p: float | None  # None without permutations


@dataclass(frozen=True)
class Species:
    """A feature, at the mean of the rows weighted by its abundance."""

    name: str
    position: tuple[float, ...]


@dataclass(frozen=True)
class Explanation:
    arrows: tuple[Arrow, ...] = ()
    species: tuple[Species, ...] = ()


@dataclass(frozen=True)
class GroupTest:
    """PERMANOVA of one factor."""

    f: float
    r2: float
    p: float | None
    caption: str  # such as "PERMANOVA: R² = 0.31, p = 0.001 (999 permutations)"
