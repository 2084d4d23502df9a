"""How the distances between a table's rows are measured."""

from dataclasses import dataclass, replace

from mdscli.options.groups import Group, option
from mdscli.options.rules import POSITIVE, choice, repeated, whole

METRIC = choice(
    *("euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "correlation", "mahalanobis"),
    *("braycurtis", "canberra", "jaccard", "hamming", "jensenshannon", "gower"),
    aliases={"cityblock": "manhattan", "bray": "braycurtis"},
)
TRANSFORM = choice("zscore", "minmax", "log1p", "sqrt", "unit", "relative", "hellinger", "clr")
_POWER = replace(POSITIVE, metavar="P", expected="a positive number (--metric chebyshev is the infinite case)")


@dataclass(frozen=True)
class Measuring(Group):
    section = "Distances"

    metric: str = option("euclidean", METRIC, "{choices}. bray is short for braycurtis.", common=True)
    transform: tuple[str, ...] = option(
        (), repeated(TRANSFORM), "{choices}. Repeat it to apply several, in order.", common=True
    )
    minkowski_p: float = option(2.0, _POWER, "The power for minkowski.")
    pseudocount: float = option(0.0, POSITIVE, "Added to every value before clr.")
    neighbors: int | None = option(
        None, replace(whole(1), metavar="K"), "Measure along the shortest paths through each row's K nearest."
    )
    missing: str = option(
        "drop", choice("drop", "error", "mean", metavar="RULE"), "For rows with missing values: {choices}."
    )

    def __post_init__(self) -> None:
        if self.metric != "minkowski":
            self.forbid(["minkowski_p"], "needs --metric minkowski")
        if "clr" not in self.transform:
            self.forbid(["pseudocount"], "needs --transform clr")
