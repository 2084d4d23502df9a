"""Inputs that hold distances or similarities already."""

import math
from dataclasses import dataclass, replace
from typing import Any

from mdscli.errors import UsageError
from mdscli.options.groups import Group, option
from mdscli.options.rules import COLUMNS, FLAG, ColumnNames, Rule, choice, require


def _self_similarity(value: Any) -> float | str:
    if isinstance(value, str) and value.lower() == "max":
        return "max"
    require(not isinstance(value, bool) and math.isfinite(float(value)))
    return float(value)


_SELF_SIMILARITY = Rule("X", "a number, or max", _self_similarity, "float | str")


@dataclass(frozen=True)
class Matrices(Group):
    section = "Matrix input"

    from_: str | None = option(
        None, choice("table", "matrix", "pairs", metavar="KIND"), "What the input is: {choices}. Default: inferred."
    )
    pairs: ColumnNames = option(
        (), replace(COLUMNS, metavar="A,B,VALUE"), "The columns of a list of pairs. A fourth holds their weights."
    )
    average: bool = option(False, FLAG, "Average the values of a pair that is listed more than once.")
    symmetrize: bool = option(False, FLAG, "Average the two halves, however they differ.")
    similarity: str | None = option(
        None, choice("linear", "sqrt", "none", metavar="HOW"), "Turn similarities into distances: {choices}."
    )
    self_similarity: float | str | None = option(
        None, _SELF_SIMILARITY, "A row's similarity to itself, such as 1 or 100; or max, the largest value."
    )
    clip_negative: bool = option(False, FLAG, "Take negative distances, as Fst has, to be 0.")

    def __post_init__(self) -> None:
        if self.pairs and self.from_ in ("table", "matrix"):
            raise UsageError(f"--pairs contradicts --from {self.from_}")
        if not self.converts:
            self.forbid(["self_similarity"], "needs --similarity linear or sqrt")

    @property
    def converts(self) -> bool:
        """Whether the values are similarities, to be turned into distances."""
        return self.similarity in ("linear", "sqrt")

    @property
    def lists_pairs(self) -> bool:
        return bool(self.pairs) or self.from_ == "pairs"
