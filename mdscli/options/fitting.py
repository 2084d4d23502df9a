"""How distances become a map."""

from dataclasses import dataclass
from typing import Any

from mdscli.errors import UsageError
from mdscli.options.groups import Group, option
from mdscli.options.rules import FLAG, TABLE, choice, whole

MOST_AXES = 10_000
METHOD = choice(
    *("classical", "stress", "nonmetric"),
    aliases={"pcoa": "classical", "metric": "stress", "smacof": "stress", "nmds": "nonmetric"},
)


@dataclass(frozen=True)
class Fitting(Group):
    section = "Fitting"

    k: int = option(2, whole(1, MOST_AXES), "The number of axes.", spellings=("--dimensions",), common=True)
    method: str = option(
        "classical", METHOD, "classical (pcoa), stress (metric, smacof) or nonmetric (nmds).", common=True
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
        if self.method == "classical":
            self.forbid(["starts", "max_iter"], "needs --method stress or nonmetric")
        else:
            self.forbid(["correction"], "needs --method classical")
        if self.method != "nonmetric":
            self.forbid(["ties"], "needs --method nonmetric")
        if self.landmarks and self.landmarks <= self.k:
            raise UsageError(f"--landmarks must be more than the {self.k} axes")
