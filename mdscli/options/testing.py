"""The options of `permanova` and `compare`."""

from dataclasses import dataclass
from typing import Any

from mdscli.options.commands import DISTANCE
from mdscli.options.groups import Group, option
from mdscli.options.permuting import Permuting
from mdscli.options.rules import COLUMNS, FLAG, TEXT, ColumnNames, Rule, choice, require


def _formula(value: Any) -> str:
    """Python may also give a list of terms, or a column's position."""
    require(isinstance(value, str | int | list | tuple) and not isinstance(value, bool))
    text = " + ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    require(text.strip())
    return str(TEXT.parse(text))


_TERMS = Rule("TERMS", "columns joined by +, : and *, such as 'site + depth'", _formula, "str | Sequence[str]")
_CENTRE = choice("centroid", "median", "none", metavar="CENTRE")


@dataclass(frozen=True)
class Testing(Group):
    section = "The test"

    terms: str | None = option(
        None, _TERMS, "Columns joined by +, : and *, such as 'site * depth'. Default: the label.", common=True
    )
    factors: ColumnNames = option((), COLUMNS, "Terms whose numbers name groups. Other numbers are covariates.")
    by: str = option(
        "margin",
        choice("margin", "terms", metavar="HOW"),
        "margin adjusts each term for all the others; terms, for those before it.",
    )
    dispersion: str = option(
        "centroid", _CENTRE, "Test whether groups differ in spread, about their centroid or median; or none."
    )
    pairwise: bool = option(False, FLAG, "Also test each two levels of each factor.", common=True)


@dataclass(frozen=True)
class Comparing(Group):
    section = "The test"

    correlation: str = option("pearson", choice("pearson", "spearman"), "For Mantel's r: {choices}.", common=True)


PERMANOVA = [*Testing.options(), *Permuting.options(), *DISTANCE]
COMPARE = [
    *Comparing.options(),
    *Permuting.options("permutations", "strata"),
    *(each for each in DISTANCE if each.name not in ("labels", "scheduler")),
]
