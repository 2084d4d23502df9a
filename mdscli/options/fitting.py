"""How distances become a map."""

from dataclasses import dataclass, replace
from typing import Any

from mdscli.errors import UsageError
from mdscli.options.groups import Group, option
from mdscli.options.rules import FLAG, TABLE, choice, whole

MOST_AXES = 10_000
ITERATIVE_METHODS = ("stress", "nonmetric", "interval", "sammon")
METHOD = choice(
    *("classical", *ITERATIVE_METHODS, "isomap"),
    aliases={"pcoa": "classical", "metric": "stress", "smacof": "stress", "nmds": "nonmetric"},
)
_AXIS_COUNT = whole(1, MOST_AXES)


def _count_or_share(value: Any) -> float:
    return float(value) if 0 < float(value) < 1 else int(_AXIS_COUNT.parse(value))


AXES = replace(
    _AXIS_COUNT, expected=f"{_AXIS_COUNT.expected}, or a share such as 0.9", parse=_count_or_share, annotation="float"
)


@dataclass(frozen=True)
class Fitting(Group):
    section = "Fitting"

    k: float = option(
        2, AXES, "The number of axes, or a share for them to hold, as 0.9.", spellings=("--dimensions",), common=True
    )
    method: str = option(
        "classical",
        METHOD,
        "classical (pcoa), stress (metric, smacof), nonmetric (nmds), interval, sammon or isomap.",
        common=True,
    )
    correction: str | None = option(
        None, choice("lingoes", "cailliez"), "For classical, remove negative eigenvalues: {choices}."
    )
    ties: str = option(
        "primary",
        choice("primary", "secondary", metavar="RULE"),
        "For nonmetric: primary lets tied distances differ; secondary does not.",
    )
    starts: int | None = option(None, whole(1, 100_000), "How many starts an iterative method tries.")
    max_iter: int = option(2000, whole(1), "Iterations for each start.")
    landmarks: int | None = option(None, whole(3), "Approximate: fit N rows, then place the rest.")
    align: Any = option(None, TABLE, "Turn and shift the map onto earlier coordinates, matched by id.")
    point_stress: bool = option(False, FLAG, "Add a column with each row's share of the misfit.")

    def __post_init__(self) -> None:
        if self.is_iterative:
            self.forbid(["correction"], "needs --method classical or isomap")
            if self.share:
                raise UsageError(f"-k {self.k} asks for a share, which only --method classical and isomap have")
        else:
            self.forbid(["starts", "max_iter"], "needs --method stress, nonmetric, interval or sammon")
        if self.method != "nonmetric":
            self.forbid(["ties"], "needs --method nonmetric")
        if self.landmarks and self.landmarks <= self.axes:
            raise UsageError(f"--landmarks must be more than the {self.axes} axes")

    @property
    def is_iterative(self) -> bool:
        return self.method in ITERATIVE_METHODS

    @property
    def share(self) -> float | None:
        """The share of the trace that the axes must hold, if -k gives that and not their number."""
        return self.k if self.k < 1 else None

    @property
    def axes(self) -> int:
        """The number of axes. With a `share`, the fit may find that it needs more."""
        return max(int(self.k), 1)
