"""How the distances between a table's rows are measured."""

from dataclasses import dataclass, replace

from mdscli.errors import UsageError
from mdscli.options.groups import Group, option
from mdscli.options.rules import FILE, POSITIVE, Path, choice, repeated, whole

UNIFRACS = ("unifrac", "weighted-unifrac", "normalized-unifrac")
METRIC = choice(
    *("euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "correlation", "mahalanobis"),
    *("braycurtis", "canberra", "jaccard", "hamming", "jensenshannon", "gower", "haversine"),
    *UNIFRACS,
    aliases={"cityblock": "manhattan", "bray": "braycurtis"},
)
TRANSFORM = choice("zscore", "minmax", "log1p", "sqrt", "unit", "relative", "hellinger", "wisconsin", "clr")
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
    tree: Path | None = option(None, FILE, "A Newick or .qza tree, for the unifrac metrics.")
    rarefy: int | None = option(
        None,
        replace(whole(1, 999_999_999), metavar="DEPTH"),
        "Draw this many counts from each row, and leave out rows with fewer.",
    )
    draws: int = option(1, whole(1, 10_000), "For --rarefy: the distances are the mean over this many draws.")
    neighbors: int | None = option(
        None, replace(whole(1), metavar="K"), "Measure along the shortest paths through each row's K nearest."
    )
    missing: str = option(
        "drop",
        choice("drop", "error", "mean", metavar="RULE"),
        "For rows with missing values, or too empty for the metric: {choices}.",
    )

    def __post_init__(self) -> None:
        if self.metric != "minkowski":
            self.forbid(["minkowski_p"], "needs --metric minkowski")
        if "clr" not in self.transform:
            self.forbid(["pseudocount"], "needs --transform clr")
        if self.metric not in UNIFRACS:
            self.forbid(["tree"], f"needs --metric {', '.join(UNIFRACS[:-1])} or {UNIFRACS[-1]}")
        elif self.tree is None:
            raise UsageError(f"--metric {self.metric} needs --tree FILE")
        if self.rarefy is None:
            self.forbid(["draws"], "needs --rarefy")
        elif self.missing == "mean":
            raise UsageError("--rarefy draws from whole counts, which --missing mean would not leave")
        if self.metric == "jaccard" and (centring := [name for name in self.transform if name in ("zscore", "clr")]):
            raise UsageError(f"--transform {centring[0]} fills in the zeros, which --metric jaccard takes as absences")
        if self.metric == "gower":
            self.forbid(["rarefy"], "is for tables of counts, so it does not apply to --metric gower")
        if self.metric == "haversine":
            self.forbid(["transform", "rarefy"], "does not apply to the degrees that --metric haversine takes")
            if self.missing == "mean":
                raise UsageError("--missing mean would invent places, so it does not apply to --metric haversine")
