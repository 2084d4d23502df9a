"""From the columns that --terms names to a model that can be tested."""

import re
from collections.abc import Sequence

import numpy as np

from mdscli.api.job import Job
from mdscli.api.statistics.study import Study
from mdscli.errors import DataError, UsageError, counted, listed, quoted
from mdscli.io.columns.names import find_columns
from mdscli.memory import require_memory
from mdscli.model.arrays import Ints
from mdscli.model.column import Column
from mdscli.model.datasets import Dataset
from mdscli.options.rules import ColumnName, ColumnNames
from mdscli.stats.models import Effect, Model, Term, Variable, span_of
from mdscli.stats.repeated import MovingTerm
from mdscli.stats.schemes import Design

_PLAIN_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")
_MANY_NUMBERS = 6  # so many different ones are measurements, not the names of groups
_COPIES_OF_THE_MODEL = 5  # that finding its orthonormal columns takes


def columns_named(dataset: Dataset, wanted: ColumnNames, option: str) -> list[Column]:
    """Columns of the input or its metadata: names, positions and ranges, in a list or between commas."""
    names = list(dict.fromkeys([*dataset.names, dataset.rows.id_name, *dataset.rows.carried, *dataset.rows.metadata]))
    return [dataset.column(names[place], option) for place in find_columns(names, wanted, option)]


def column_if_any(dataset: Dataset, wanted: ColumnName) -> Column | None:
    try:
        return dataset.column(wanted, "")
    except UsageError:
        return None


def factor_of(column: Column, rows: Ints) -> Variable:
    """Its levels are in sorted order, with numbers by size."""
    labels, codes = column.levels
    present, first_rows = np.unique(codes[rows], return_index=True)
    keys = np.array(labels, object)[present] if column.numbers is None else column.numbers[rows[first_rows]]
    in_order = present[np.argsort(keys, kind="stable")]
    places = np.empty(len(labels), int)
    places[in_order] = np.arange(len(in_order))
    return Variable(column.name, places[codes[rows]], [labels[code] for code in in_order])


def variable_of(column: Column, rows: Ints, is_factor: bool) -> Variable:
    if is_factor or column.kind == "categorical":
        return factor_of(column, rows)
    if column.numbers is not None:
        return Variable(column.name, column.numbers[rows])
    if flaw := flaw_in_numbers(column.take(rows)):
        raise DataError(
            f"the term {quoted(column.name)} {flaw}. Correct or empty those cells to have a covariate, or take every "
            f"value as a group with --factors {column.name}"
        )
    return factor_of(column, rows)


def flaw_in_numbers(column: Column) -> str | None:
    """What keeps a column that was plainly meant to be numeric from being so."""
    if column.numbers is not None or column.kind == "categorical":
        return None
    labels = column.levels.labels
    words = [quoted(label) for label in labels if not _PLAIN_NUMBER.fullmatch(label)]
    if column.kind != "numeric" and len(labels) - len(words) < max(_MANY_NUMBERS, 2 * len(words)):
        return None
    others = f"also {listed(words, 3)}" if words else "commas that may or may not be decimal marks"
    return f"holds numbers, but {others}"


def spelling_cautions(variable: Variable) -> list[str]:
    """Bog and bog are two groups, as A and a may well be meant to be. More often it is a slip."""
    spellings: dict[str, list[str]] = {}
    for level in variable.levels or ():
        spellings.setdefault(" ".join(level.casefold().split()), []).append(quoted(level))
    alike = [" and ".join(names) for names in spellings.values() if len(names) > 1]
    if not alike:
        return []
    return [f"{quoted(variable.name)} has groups that differ only in letter case or blanks: {listed(alike, 3)}"]


def described(variable: Variable) -> str:
    if variable.levels is not None:
        return f"{variable.name} ({counted(len(variable.levels), 'group')})"
    values = np.unique(variable.values)
    # For two values, a slope and two groups are the same model.
    if 2 < len(values) < _MANY_NUMBERS and (values == values.round()).all():
        return f"{variable.name} (a covariate; --factors would take its {len(values)} values as groups)"
    return f"{variable.name} (a covariate)"


def testable_model(terms: Sequence[Term], by: str, study: Study, job: Job) -> Model:
    """Or an error that says why the test would mean nothing."""
    for term in terms:
        if obstacle := study.obstacle(term):
            raise DataError(obstacle)
    width = sum(int(term.groups.max()) + 1 for term in terms)
    require_memory(
        8 * _COPIES_OF_THE_MODEL * width * len(study.rows),
        job.workers.memory,
        f"a model of {width:,} columns",
        "Test fewer groups, or raise --memory.",
    )
    model = Model.by_margin(terms) if by == "margin" else Model.in_turn(terms)
    if obstacle := model_obstacle(model, study):
        raise DataError(obstacle)
    return model


def model_obstacle(model: Model, study: Study) -> str | None:
    """What is wrong with the terms together, when each is fine alone."""
    for effect in model.effects:
        if not effect.df:
            return _determined(effect, len(study.rows))
    if model.residual_df < 1:
        return (
            f"the terms use up all the degrees of freedom of {len(study.rows):,} rows, and leave no residual to test by"
        )
    return None if study.design.subjects is None else _obstacle_of_subjects(model, study.design, study.design.subjects)


def _obstacle_of_subjects(model: Model, design: Design, subjects: Ints) -> str | None:
    between = [term for term in model.terms if design.is_between_subjects(term.cells)]
    for effect in model.effects:
        if effect.term in between and span_of(between, len(subjects)).shape[1] >= subjects.max():
            return (
                f"{listed([quoted(term.name) for term in between])} can fit all {subjects.max() + 1:,} subjects "
                "exactly, which leaves no residual between subjects to test by"
            )
        if not MovingTerm.of(model, effect, design).free.size:
            return (
                f"within each subject the other terms determine {quoted(effect.term.name)}, as the day does an age. "
                "Use its value at the subject's first row instead, or leave it out"
            )
    return None


def _determined(effect: Effect, count: int) -> str:
    """Names as few of the other terms as determine this one."""
    needed = list(effect.adjusted_for)
    for other in effect.adjusted_for:
        fewer = [term for term in needed if term is not other]
        if span_of([*fewer, effect.term], count).shape[1] == span_of(fewer, count).shape[1]:
            needed = fewer
    name, others = quoted(effect.term.name), listed([quoted(term.name) for term in needed])
    if not needed:
        return f"{name} is the same in all {count:,} rows, so there is nothing to compare"
    is_nested = all(effect.df for effect in Model.in_turn([effect.term, *needed]).effects)
    is_movable = is_nested and all(len(term.variables) >= len(effect.term.variables) for term in needed)
    advice = ", or put it first and give --by terms" if is_movable else ""
    if is_movable and len(needed) == 1 and needed[0].is_grouping and len(needed[0].variables) == 1:
        # Its rows are not independent, so testing them as if they were would find effects that are not there.
        advice += f". If each {others} was sampled several times, move that from --terms to --subject"
    return f"{name} is determined by {others}, so it adds nothing to test. Leave it out of --terms{advice}"


def require_among(factors: Sequence[Column], names: Sequence[str]) -> None:
    for factor in factors:
        if factor.name not in names:
            raise UsageError(f"--factors names {quoted(factor.name)}, which is not among the terms: {listed(names)}")
