"""A linear model's terms, as orthonormal columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from mdscli.model.arrays import Floats, Ints
from mdscli.stats.schemes import cells_of

ALIASED = 1e-7  # a column is determined by others if they leave less of its length than this, as in R


@dataclass(frozen=True, eq=False)
class Variable:
    """A factor, whose values are codes into its levels, or a covariate, which has no levels."""

    name: str
    values: Ints | Floats
    levels: list[str] | None = None

    def take(self, rows: Ints) -> "Variable":
        """Those rows, and only the levels that they have."""
        if self.levels is None:
            return Variable(self.name, self.values[rows])
        present, codes = np.unique(self.values[rows], return_inverse=True)
        return Variable(self.name, codes, [self.levels[int(level)] for level in present])


@dataclass(frozen=True, eq=False)
class Term:
    """One variable, or the interaction of several."""

    variables: tuple[Variable, ...]

    @property
    def name(self) -> str:
        return ":".join(variable.name for variable in self.variables)

    @property
    def is_grouping(self) -> bool:
        return all(variable.levels is not None for variable in self.variables)

    @cached_property
    def cells(self) -> Ints:
        """A code for each row: equal for rows that the term cannot tell apart."""
        return cells_of(*(variable.values for variable in self.variables))

    @cached_property
    def groups(self) -> Ints:
        """The same for its factors alone."""
        factors = [variable.values for variable in self.variables if variable.levels is not None]
        return cells_of(*factors) if factors else np.zeros(len(self.variables[0].values), int)

    def columns(self) -> Floats:
        """One for each combination of the factors' levels that occurs, times the product of the covariates."""
        columns = np.equal.outer(self.groups, np.arange(self.groups.max() + 1)).astype(float)
        for variable in self.variables:
            if variable.levels is None:
                columns *= variable.values[:, None] / (np.abs(variable.values).max() or 1)
        return columns

    def is_within(self, other: "Term") -> bool:
        """As a is within a:b."""
        return {variable.name for variable in self.variables} < {variable.name for variable in other.variables}

    def take(self, rows: Ints) -> "Term":
        return Term(tuple(variable.take(rows) for variable in self.variables))


@dataclass(frozen=True, eq=False)
class Effect:
    """What a term adds to the terms that it is adjusted for."""

    term: Term
    adjusted_for: Sequence[Term]
    contrasts: Floats  # orthonormal combinations of the model's basis: one for each degree of freedom

    @property
    def df(self) -> int:
        return len(self.contrasts.T)


@dataclass(frozen=True, eq=False)
class Model:
    terms: Sequence[Term]
    basis: Floats  # rows × the model's degrees of freedom: orthonormal, and centred
    effects: list[Effect]  # those to test

    @classmethod
    def in_turn(cls, terms: Sequence[Term]) -> Self:
        """Each term is adjusted for those before it."""
        return cls.testing(terms, {term: terms[:place] for place, term in enumerate(terms)})

    @classmethod
    def by_margin(cls, terms: Sequence[Term]) -> Self:
        """Each term is adjusted for all the others. One within an interaction would have nothing left to test."""
        outermost = [term for term in terms if not any(map(term.is_within, terms))]
        return cls.testing(terms, {term: [other for other in terms if other is not term] for term in outermost})

    @classmethod
    def testing(cls, terms: Sequence[Term], adjustments: dict[Term, Sequence[Term]]) -> Self:
        basis = span_of(terms, len(terms[0].groups))
        # Within the model's own coordinates the columns are short, however many rows there are.
        coordinates = {term: basis.T @ standardised(term.columns()) for term in terms}
        effects = []
        for term, others in adjustments.items():
            known = np.empty((basis.shape[1], 0))
            for other in others:
                known = np.hstack([known, beyond(known, coordinates[other])])
            effects.append(Effect(term, others, beyond(known, coordinates[term])))
        return cls(terms, basis, effects)

    @property
    def residual_df(self) -> int:
        return len(self.basis) - 1 - len(self.basis.T)


def span_of(terms: Sequence[Term], count: int) -> Floats:
    """Centred orthonormal columns, of `count` rows, that span these terms."""
    basis = np.empty((count, 0))
    for term in terms:
        basis = np.hstack([basis, beyond(basis, standardised(term.columns()))])
    return basis


def centred(columns: Floats) -> Floats:
    deviations: Floats = columns - columns[0]  # which leaves exact zeros of a constant, unlike taking its mean
    deviations -= deviations.mean(axis=0)
    return deviations


def standardised(columns: Floats) -> Floats:
    """Centred and of length 1. A constant column becomes zeros."""
    deviations = centred(columns)
    lengths = np.linalg.norm(deviations, axis=0)
    return np.asarray(deviations / np.where(lengths > 0, lengths, 1))


def group_means(columns: Floats, groups: Ints) -> Floats:
    """groups × columns."""
    means = np.empty((groups.max() + 1, columns.shape[1]))
    for place, column in enumerate(columns.T):
        means[:, place] = np.bincount(groups, column) / np.bincount(groups)
    return means


def beyond(known: Floats, columns: Floats) -> Floats:
    """Orthonormal columns for what `columns`, of length up to 1, add to the orthonormal `known`."""
    for _ in range(2):  # once leaves rounding errors, which are large beside a small remainder
        columns = columns - known @ (known.T @ columns)
    directions, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return directions[:, lengths > ALIASED]
