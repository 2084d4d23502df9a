"""Arrows and species for a finished map, from the columns that the options name."""

import math
from collections.abc import Sequence

import numpy as np

from mdscli.api.job import Job
from mdscli.api.statistics.study import Study, runner_of
from mdscli.api.statistics.terms import columns_named, flaw_in_numbers
from mdscli.api.statistics.wording import p_text
from mdscli.distances.rows import dense
from mdscli.errors import DataError, UsageError, listed, quoted
from mdscli.model.arrays import Floats, Ints
from mdscli.model.column import Column
from mdscli.model.datasets import Dataset, Table
from mdscli.model.explanation import Arrow, Explanation, Species
from mdscli.stats.arrows import Regression, weighted_means
from mdscli.stats.models import Term, Variable

_MOST_SHOWN = 6  # arrows in the summary


def arrow_columns(dataset: Dataset, job: Job) -> list[Column]:
    columns = columns_named(dataset, job.options.explaining.arrows, "--arrows")
    for column in columns:
        if flaw := flaw_in_numbers(column):
            raise DataError(f"--arrows needs only numbers. {quoted(column.name)} {flaw}. Correct or empty those cells")
        if column.numbers is None or column.kind == "categorical":
            held = listed(column.levels.labels, 4) or "no values"
            raise UsageError(
                f"--arrows needs numbers, and {quoted(column.name)} holds {held}. `mdscli permanova` tests groups"
            )
    return columns


def arrows_and_species(dataset: Dataset, points: Floats, job: Job) -> Explanation:
    options, log = job.options.explaining, job.log
    placed = np.flatnonzero(~np.isnan(points).any(axis=1))
    columns = arrow_columns(dataset, job)
    if measured := [column.name for column in columns if column.is_feature]:
        log.warnings.append(f"the map was made from {listed(measured)}, so the fit of such an arrow is built in")
    species: tuple[Species, ...] = ()
    if isinstance(dataset, Table) and options.biplot:
        named = {column.name for column in columns}
        columns += [best for best in _best_features(dataset, points, placed, options.biplot) if best.name not in named]
    if isinstance(dataset, Table) and options.species:
        species = _species(dataset, points, placed, options.species)
        log.summary["species"] = listed([each.name for each in species])
    arrows = _arrows(dataset, columns, points, placed, job)
    if arrows:
        more = f" and {len(arrows) - _MOST_SHOWN:,} more" if len(arrows) > _MOST_SHOWN else ""
        log.summary["arrows"] = ", ".join(map(_arrow_text, arrows[:_MOST_SHOWN])) + more
    return Explanation(arrows, species)


def _arrow_text(arrow: Arrow) -> str:
    return f"{arrow.name} (r² = {arrow.r2:.2f}" + (")" if arrow.p is None else f", {p_text(arrow.p)})")


def _arrows(dataset: Dataset, columns: Sequence[Column], points: Floats, placed: Ints, job: Job) -> tuple[Arrow, ...]:
    """Columns that have the same rows and the same scheme share their permutations, which is faster."""
    alike: dict[tuple[bytes, bool], tuple[Study, list[Term]]] = {}
    for column in columns:
        assert column.numbers is not None
        study = Study.of(dataset, placed, [column], job)
        term = Term((Variable(column.name, column.numbers[study.rows]),))
        if obstacle := study.obstacle(term):
            raise DataError(f"no arrow can be fitted: {obstacle}")
        key = (study.rows.tobytes(), study.design.is_between_subjects(term.cells))
        alike.setdefault(key, (study, []))[1].append(term)
    arrows = {arrow.name: arrow for study, terms in alike.values() for arrow in _fitted(terms, study, points, job)}
    return tuple(arrows[column.name] for column in columns)


def _fitted(terms: Sequence[Term], study: Study, points: Floats, job: Job) -> list[Arrow]:
    regression, runner = Regression(points[study.rows]), runner_of(job)
    count, axes = regression.basis.shape
    if not 0 < axes < count - 1:
        reason = f"{count} rows fit any values exactly" if axes else "its rows all lie at one point"
        raise DataError(f"no arrow can be fitted for {quoted(terms[0].name)}: {reason}")
    for term in terms if runner.permutations else ():
        job.log.warnings += study.cautions(term)
    values = np.column_stack([term.variables[0].values for term in terms]).astype(float)
    p_values = regression.p_values(values, study.design.scheme_for(terms[0].cells), runner).tolist()
    fits = zip(terms, regression.directions(values).tolist(), regression.r2(values).tolist(), p_values, strict=True)
    return [Arrow(term.name, tuple(direction), r2, None if math.isnan(p) else p) for term, direction, r2, p in fits]


def _best_features(table: Table, points: Floats, placed: Ints, count: int) -> list[Column]:
    """By their values in the file, before any transform. One that is constant has no direction."""
    values, points = table.values[placed], points[placed]
    r2 = Regression(points).r2(values) if table.features else np.empty(0)
    for feature in np.flatnonzero(np.isnan(r2)):
        column = dense(values[:, [feature]])
        present = ~np.isnan(column[:, 0])
        r2[feature] = Regression(points[present]).r2(column[present])[0] if present.sum() > points.shape[1] + 1 else 0
    best = _largest(r2, count)
    if not len(best):
        raise DataError(f"--biplot needs numeric features that vary, and {table.sheet.source} has none")
    columns = dense(table.values[:, best]).T
    return [Column(table.features[feature], parsed=column) for feature, column in zip(best, columns, strict=True)]


def _species(table: Table, points: Floats, placed: Ints, count: int) -> tuple[Species, ...]:
    """By their abundances in the file, before any transform. A missing value counts as 0."""
    values = table.values[placed]  # a copy
    np.nan_to_num(values if isinstance(values, np.ndarray) else values.data, copy=False)
    is_negative = np.asarray((values < 0).sum(axis=0)) > 0
    if is_negative.any():
        name = quoted(table.features[is_negative.argmax()])
        raise DataError(f"--species needs abundances, but {name} has negative values. --biplot suits measurements")
    most = _largest(np.asarray(values.sum(axis=0)), count)
    if not len(most):
        raise DataError(f"--species needs abundances, and {table.sheet.source} has none above 0")
    positions = weighted_means(points[placed], dense(values[:, most])).tolist()
    return tuple(Species(table.features[at], tuple(position)) for at, position in zip(most, positions, strict=True))


def _largest(scores: Floats, count: int) -> Ints:
    """The places of the largest positive scores, from the top."""
    order = np.argsort(-scores, kind="stable")[:count]
    return order[scores[order] > 0]
