"""Do the groups differ? From a table or matrix to PERMANOVA's table, and the sentence that reports it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

import numpy as np

from mdscli.api.job import Job
from mdscli.api.measure import Measurement, measure, read
from mdscli.api.statistics.analysis import Analysis
from mdscli.api.statistics.formula import Formula
from mdscli.api.statistics.study import Study
from mdscli.api.statistics.terms import (
    columns_named,
    described,
    factor_of,
    require_among,
    spelling_cautions,
    testable_model,
    variable_of,
)
from mdscli.api.statistics.wording import distances_text, p_text, r2_text
from mdscli.errors import UsageError, counted, listed, quoted
from mdscli.model.column import Column
from mdscli.model.datasets import Dataset
from mdscli.model.explanation import GroupTest
from mdscli.options.testing import Testing
from mdscli.stats.models import Model, Term, Variable
from mdscli.stats.permanova import Anova, Line
from mdscli.stats.permutations import adjusted

if TYPE_CHECKING:
    from pandas import DataFrame


def permanova_table(data: object, options: Testing, job: Job) -> "DataFrame":
    """With the columns test, term, df, sum_of_squares, r2, f, p and p_adjusted."""
    import pandas as pd

    formula = None if options.terms is None else Formula(options.terms)
    reserved = (*job.options.roles.reserved, *(formula.possible_names if formula else ()))
    job = job.but(roles=replace(job.options.roles, reserved=reserved))
    dataset = read(data, job)
    term_columns = formula.terms(dataset) if formula else [(_label(dataset),)]
    measurement = measure(dataset, job)

    columns = list({column.name: column for term in term_columns for column in term}.values())
    study = Study.of(dataset, measurement.kept, columns, job)
    variables = _variables(columns, options, study, job)
    factors = [variable for variable in variables.values() if variable.levels is not None]
    if not factors and (options.pairwise or ("dispersion" in options.given and options.dispersion != "none")):
        option = "--pairwise" if options.pairwise else "--dispersion"
        raise UsageError(f"{option} needs a factor, but every term is a covariate. --factors takes numbers as groups")
    terms = [Term(tuple(variables[column.name] for column in term)) for term in term_columns]
    model = testable_model(terms, options.by, study, job)

    analysis = Analysis.of(measurement, study, job, needs_axes=bool(factors) and options.dispersion == "median")
    anova = analysis.anova(model)
    _summarise(anova, model, options.by, study, measurement, job)
    rows = [_row("permanova", line) for line in (*anova.effects, anova.residual, anova.total)]
    if options.dispersion != "none":
        rows += [_row("dispersion", analysis.dispersion(factor, options.dispersion)) for factor in factors]
    for factor in factors if options.pairwise else ():
        lines = analysis.pairwise(factor, terms, options.by)
        p_adjusted = adjusted(np.array([line.p for line in lines]))
        rows += [_row("pairwise", line, p) for line, p in zip(lines, p_adjusted, strict=True)]
    return pd.DataFrame(rows)


def group_test(measurement: Measurement, column: Column, job: Job) -> GroupTest:
    """PERMANOVA of one column's values as groups, for a figure. It warns if they differ in spread."""
    study = Study.of(measurement.dataset, measurement.kept, [column], job)
    factor = factor_of(column, study.rows)
    job.log.warnings += spelling_cautions(factor)
    model = testable_model([Term((factor,))], "terms", study, job)
    analysis = Analysis.of(measurement, study, job, needs_axes=False)
    anova = analysis.anova(model)
    analysis.dispersion(factor, "centroid")
    _summarise(anova, model, "terms", study, measurement, job)

    line, permutations = anova.effects[0], job.options.permuting.permutations
    caption = f"PERMANOVA by {column.name}: {r2_text(line.r2)}"
    if permutations:
        how = f" {study.permuted(model.terms[0].cells)}" if study.strata or study.subject else ""
        caption += f", {p_text(line.p)} ({counted(permutations, 'permutation')}{how})"
    return GroupTest(line.f, line.r2, line.p if permutations else None, caption)


def _label(dataset: Dataset) -> Column:
    rows = dataset.rows
    if rows.label is None:
        others = [*rows.carried, *rows.metadata]
        hint = f", such as {listed(others)}" if others else ", perhaps from --metadata"
        raise UsageError(f"{dataset.sheet.source} has no label to test. Name columns with --terms{hint}")
    return Column(rows.label, rows.carried[rows.label])


def _variables(columns: Sequence[Column], options: Testing, study: Study, job: Job) -> dict[str, Variable]:
    named = columns_named(study.dataset, options.factors, "--factors")
    require_among(named, [column.name for column in columns])
    factors = {study.dataset.rows.label, *(column.name for column in named)}
    variables = {column.name: variable_of(column, study.rows, column.name in factors) for column in columns}
    for column in columns:
        if column.is_feature:
            job.log.warnings.append(f"{quoted(column.name)} is one of the features, so its effect on them is built in")
        job.log.warnings += spelling_cautions(variables[column.name])
    job.log.summary["terms"] = ", ".join(map(described, variables.values()))
    return variables


def _row(test: str, line: Line, p_adjusted: float = math.nan) -> dict[str, object]:
    return {"test": test, **asdict(line), "p_adjusted": p_adjusted}


def _summarise(anova: Anova, model: Model, by: str, study: Study, measurement: Measurement, job: Job) -> None:
    """One sentence that a paper could quote."""
    setting = [f"n = {len(study.rows):,}"]
    if len(model.terms) > 1:
        setting.append("marginal tests" if by == "margin" else "terms added in turn")
    if permutations := job.options.permuting.permutations:
        setting.append(f"{counted(permutations, 'permutation')} {_schemes(model, study)}")
    findings = []
    for line in anova.effects:
        p = f", {p_text(line.p)}" if permutations else ""
        findings.append(f"F({line.df}, {anova.residual.df}) = {line.f:.2f}, {r2_text(line.r2)}{p} for {line.term}")
    distances = distances_text(measurement, job.options.measuring)
    job.log.summary["result"] = f"PERMANOVA on {distances} ({'; '.join(setting)}) gave {'; '.join(findings)}."
    tested = [effect.term for effect in model.effects]
    if untested := [term.name for term in model.terms if term not in tested]:
        job.log.summary["untested"] = f"{listed(untested)}, which an interaction holds; --by terms tests every term"


def _schemes(model: Model, study: Study) -> str:
    names: dict[str, list[str]] = {}
    for effect in model.effects:
        names.setdefault(study.permuted(effect.term.cells), []).append(effect.term.name)
    if len(names) == 1:
        return next(iter(names))
    return ", and ".join(f"{scheme} for {' and '.join(terms)}" for scheme, terms in names.items())
