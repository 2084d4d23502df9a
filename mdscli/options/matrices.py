"""Inputs that hold distances or similarities already."""

from dataclasses import dataclass

from mdscli.options.groups import Group, option
from mdscli.options.rules import FLAG, choice


@dataclass(frozen=True)
class Matrices(Group):
    section = "Matrix input"

    from_: str | None = option(
        None, choice("table", "matrix", "pairs", metavar="KIND"), "What the input is: {choices}. Default: inferred."
    )
    symmetrize: bool = option(False, FLAG, "Average the two halves, however they differ.")
    similarity: str | None = option(
        None, choice("linear", "sqrt", "none", metavar="HOW"), "Turn similarities into distances: {choices}."
    )
