"""The three tests of one study's distances: the terms, each factor's spread, and each two of its levels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np

from mdscli.api.job import Job, naming
from mdscli.api.measure import MOST_ROWS, Measurement
from mdscli.api.statistics.study import SIGNIFICANT, Study, runner_of
from mdscli.api.statistics.terms import model_obstacle
from mdscli.api.statistics.wording import p_text
from mdscli.distances.blocks import Distances, stored_if_it_fits
from mdscli.errors import DataError, counted, listed, quoted
from mdscli.memory import require_memory
from mdscli.model.arrays import Floats, Ints
from mdscli.stats import dispersion
from mdscli.stats.models import Model, Term, Variable, centred
from mdscli.stats.permanova import Anova, Line, permanova
from mdscli.stats.permutations import Runner
from mdscli.stats.sums import Pairs, Points, Variation, variation_of

MOST_PAIRWISE_LEVELS = 100
_COPIES_FOR_AXES = 5  # of the full matrix, to decompose it
_SMALL_GROUPS = 6  # rows; so few distances to their own centre are far from independent
_SAME_SPREAD = 1e-7  # of the largest distance to a centre; these are square roots, so their rounding is large


def distances_to_test(measurement: Measurement, rows: Ints) -> Distances:
    """Between these of the dataset's rows."""
    distances = measurement.distances
    if distances.is_weighted:
        source = measurement.dataset.sheet.source
        raise DataError(f"the pairs in {source} have weights, which a test cannot use. Give --pairs A,B,VALUE alone")
    if not np.array_equal(rows, measurement.kept):
        places = np.searchsorted(measurement.kept, rows)
        distances = distances.subset(places, places)
    return distances


def require_few_pairs(count: int, advice: str) -> None:
    if count > MOST_ROWS:
        raise DataError(f"this test reads every pair of {count:,} rows, and takes up to {MOST_ROWS:,} rows. {advice}")


@dataclass(frozen=True, eq=False)
class Analysis:
    distances: Distances  # between the study's rows
    variation: Variation
    study: Study
    runner: Runner
    job: Job

    @classmethod
    def of(cls, measurement: Measurement, study: Study, job: Job, needs_axes: bool) -> Self:
        distances, count = distances_to_test(measurement, study.rows), len(study.rows)
        variation = variation_of(distances, job.workers)
        if isinstance(variation, Pairs):
            is_alone = job.options.running.scheduler is None
            if is_alone:
                require_few_pairs(count, "Test fewer with --where, or give a cluster with --scheduler")
            if needs_axes:
                what, fix = f"--dispersion median on {count:,} rows", "Use --dispersion centroid, or raise --memory."
                require_memory(8 * _COPIES_FOR_AXES * count**2, job.workers.memory, what, fix)
            # Every pass reads all the pairs. A cluster measures them faster than it could be sent them.
            if is_alone and not distances.is_cheap:
                distances = stored_if_it_fits(distances, job.workers)
                variation = variation_of(distances, job.workers)
        return cls(distances, variation, study, runner_of(job), job)

    def anova(self, model: Model) -> Anova:
        with naming(self.study.dataset, self.study.rows):
            anova = permanova(self.variation, model, self.study.design, self.runner)
        if anova is None:
            raise DataError(f"{self.study.dataset.sheet.source}: every distance is 0, so there is nothing to explain")
        if negative := [quoted(line.term) for line in (*anova.effects, anova.residual) if line.sum_of_squares < 0]:
            self.job.log.warnings.append(
                f"the sum of squares of {listed(negative)} is negative, as only distances that are not Euclidean "
                "allow. R² is then no share, and F no ratio of variances"
            )
        for effect in model.effects if self.runner.permutations else ():
            self.job.log.warnings += self.study.cautions(effect.term)
        return anova

    def dispersion(self, factor: Variable, centre: str) -> Line:
        """Analysis of variance of the rows' distances to their group's centroid or median."""
        term, log = Term((factor,)), self.job.log
        if obstacle := self.study.obstacle(term):
            log.warnings.append(f"the spread of {quoted(factor.name)} is not tested: {obstacle}")
            return Line(factor.name)
        groups = term.groups
        if centre == "median":
            spreads = dispersion.to_medians(*self.variation.axes, groups)
        else:
            spreads = dispersion.to_centroids(self.variation, groups)
        means = np.bincount(groups, spreads) / np.bincount(groups)
        if np.abs(spreads - means[groups]).max() <= _SAME_SPREAD * spreads.max():
            log.warnings.append(
                f"the spread of {quoted(factor.name)} is not tested: within each group all rows are equally far from "
                "the centre, as two rows always are"
            )
            return Line(factor.name)
        points = Points(centred(spreads[:, None]))
        anova = permanova(points, Model.in_turn([term]), self.study.design, self.runner)
        assert anova is not None
        if anova.effects[0].p <= SIGNIFICANT:
            log.warnings.append(_unequal_spread(factor, means, centre, anova.effects[0].p))
        return anova.effects[0]

    def pairwise(self, factor: Variable, terms: Sequence[Term], by: str) -> list[Line]:
        """The same model, fitted to the rows of each two levels."""
        levels = factor.levels or []
        if len(levels) > MOST_PAIRWISE_LEVELS:
            raise DataError(
                f"--pairwise takes up to {MOST_PAIRWISE_LEVELS} groups, and {quoted(factor.name)} has {len(levels):,}"
            )
        lines, untested, limited = [], {}, []
        for first, second in combinations(range(len(levels)), 2):
            name = f"{factor.name}: {levels[first]} vs {levels[second]}"
            rows = np.flatnonzero((factor.values == first) | (factor.values == second))
            study, model = self.study.take(rows), _pair_model(factor, terms, by, rows)
            term = model.effects[0].term
            obstacle = study.obstacle(term) or model_obstacle(model, study)
            variation = variation_of(self.distances.subset(rows, rows), self.job.workers)
            anova = None if obstacle else permanova(variation, model, study.design, self.runner)
            if anova is None:
                untested[name] = obstacle or "every distance is 0"
            elif self.runner.permutations and study.arrangements(term) <= 1 / SIGNIFICANT:
                limited.append(name)
            lines.append(Line(name) if anova is None else replace(anova.effects[0], term=name))
        self._warn_of_pairs(untested, limited)
        return lines

    def _warn_of_pairs(self, untested: dict[str, str], limited: list[str]) -> None:
        warnings = self.job.log.warnings
        if untested:
            first, reason = next(iter(untested.items()))
            warnings.append(f"{counted(len(untested), 'pair')} cannot be tested. For {first}, {reason}")
        if limited:
            warnings.append(
                f"too few arrangements exist for the exact p to fall below {SIGNIFICANT}: {listed(limited)}"
            )


def _pair_model(factor: Variable, terms: Sequence[Term], by: str, rows: Ints) -> Model:
    """The factor is adjusted as in the whole model, but not for the interactions that hold it."""
    alone = Term((factor,))
    own = next((term for term in terms if term.variables == (factor,)), alone)
    terms = terms if own in terms else [own, *terms]
    others = terms[: terms.index(own)] if by == "terms" else [term for term in terms if factor not in term.variables]
    taken = {term: term.take(rows) for term in terms}
    return Model.testing(list(taken.values()), {taken[own]: [taken[term] for term in others]})


def _unequal_spread(factor: Variable, means: Floats, centre: str, p: float) -> str:
    least, most = (f"{means[at]:.3g} in {quoted((factor.levels or [])[at])}" for at in (means.argmin(), means.argmax()))
    is_small = np.bincount(factor.values).min() < _SMALL_GROUPS
    doubt = ". With groups this small, the test of spread is often a false alarm" if is_small else ""
    return (
        f"the groups of {quoted(factor.name)} differ in spread ({p_text(p)}; the mean distance to the {centre} runs "
        f"from {least} to {most}), so PERMANOVA may reflect that rather than a difference in location{doubt}"
    )
