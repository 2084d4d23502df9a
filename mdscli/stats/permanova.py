"""PERMANOVA: analysis of variance on distances (Anderson 2001; McArdle and Anderson 2001).

F is (SS / df) of a term over (SS / df) of the residual. Permutations compare the partial R², SS / (SS + residual SS),
which orders them as F does but stays finite.
"""

import math
from dataclasses import dataclass

import numpy as np

from mdscli.model.arrays import Floats, Ints
from mdscli.stats import one_factor
from mdscli.stats.models import Model
from mdscli.stats.permutations import Advance, Runner, Statistic
from mdscli.stats.repeated import MovingTerm
from mdscli.stats.schemes import Design, Scheme
from mdscli.stats.sums import Pairs, Variation

_ROUNDING = 1e-14  # a sum of squares below this share of the total is 0


@dataclass(frozen=True)
class Line:
    """One line of the table. What does not apply to it is NaN."""

    term: str
    df: int = 0
    sum_of_squares: float = math.nan
    r2: float = math.nan
    f: float = math.nan
    p: float = math.nan


@dataclass(frozen=True)
class Anova:
    effects: list[Line]
    residual: Line
    total: Line


def permanova(variation: Variation, model: Model, design: Design, runner: Runner) -> Anova | None:
    """None if the rows do not differ at all. Every effect, and the residual, must have a degree of freedom."""
    explained, total = variation.partition(model.basis)
    if not total > 0:
        return None
    sums, residual = _sums_of_squares(model, explained, total)
    sums, residual = (np.where(np.abs(each) < _ROUNDING * total, 0, each) for each in (sums, residual))
    p_values = _p_values(variation, model, design, runner, sums, float(residual), total)
    with np.errstate(divide="ignore", invalid="ignore"):
        f = sums / [effect.df for effect in model.effects] / (residual / model.residual_df)
    return Anova(
        [
            Line(effect.term.name, effect.df, sums[place], sums[place] / total, f[place], p_values[place])
            for place, effect in enumerate(model.effects)
        ],
        Line("Residual", model.residual_df, float(residual), float(residual / total)),
        Line("Total", len(model.basis) - 1, total, 1),
    )


def _sums_of_squares(model: Model, explained: Floats, total: float) -> tuple[Floats, Floats]:
    """Those of the effects (... × effects) and of the residual (...), from VᵀBV (... × p × p) for the basis V."""
    sums = [((explained @ effect.contrasts) * effect.contrasts).sum(axis=(-2, -1)) for effect in model.effects]
    return np.stack(sums, axis=-1), total - np.trace(explained, axis1=-2, axis2=-1)


def _partial_r2(sums: Floats, residual: Floats | float) -> Floats:
    unexplained = sums + residual
    return np.divide(sums, unexplained, out=np.zeros(sums.shape), where=unexplained != 0)


def _p_values(
    variation: Variation, model: Model, design: Design, runner: Runner, sums: Floats, residual: float, total: float
) -> Floats:
    observed = _partial_r2(sums, residual)

    def p_values(statistic: Statistic, scheme: Scheme, places: slice) -> Floats:
        """For the effects in these places."""
        statistic = one_factor.fastest(statistic, variation, model, total, observed[0], runner.permutations)
        return runner.p_values(observed[places], statistic, scheme)

    if design.subjects is None:
        return p_values(_permuting_the_model(variation, model, total), Scheme(design.strata), slice(None))
    found = []
    for place, effect in enumerate(model.effects):
        statistic = _permuting_one_term(variation, MovingTerm.of(model, effect, design), sums[place] + residual)
        found.append(p_values(statistic, design.scheme_for(effect.term.cells), slice(place, place + 1)))
    return np.concatenate(found)


def _permuting_the_model(variation: Variation, model: Model, total: float) -> Statistic:
    """All the variables move together, which is to permute the raw data, as vegan's adonis2 does."""

    def values(orders: Ints, advance: Advance) -> Floats:
        explained = variation.explained(model.basis.take(orders.T, axis=0), advance)
        sums, residual = _sums_of_squares(model, explained, total)
        return _partial_r2(sums, residual[:, None])

    return Statistic(values, variation.bytes_for(model.basis), isinstance(variation, Pairs))


def _permuting_one_term(variation: Variation, term: MovingTerm, unexplained: float) -> Statistic:
    """`unexplained` is the sum of squares that the rest of the model leaves."""

    def values(orders: Ints, advance: Advance) -> Floats:
        sums = np.trace(variation.explained(term.permuted(orders), advance), axis1=1, axis2=2)[:, None]
        return _partial_r2(sums, unexplained - sums)

    return Statistic(values, variation.bytes_for(term.free) + 3 * term.free.nbytes, isinstance(variation, Pairs))
