"""Which rows can be measured: the rule for missing values, empty rows, and rows too shallow to rarefy."""

from typing import Any, NamedTuple

import numpy as np

from mdscli.api.job import Job, naming
from mdscli.distances import gower
from mdscli.distances.blocks import require_safe_size
from mdscli.distances.rarefying import depths_of
from mdscli.distances.rows import compressed, dense, each, is_sparse, rows_holding, stored
from mdscli.errors import DataError, counted, listed, quoted
from mdscli.model.arrays import Features, Floats, Ints, Mask, spans
from mdscli.model.datasets import Dataset, Table
from mdscli.model.log import Log
from mdscli.model.recipe import Recipe

_MOST_DROPPED = 0.5  # of the rows of a fit: beyond that, the fault is in a column
_CELLS_AT_ONCE = 1 << 20
_SAFE_SQUARES = (1e-100, 1e100)  # a sum of squares in this range needs no closer look


class Usable(NamedTuple):
    kept: Ints  # the table's rows
    values: Features  # their numeric features
    codes: Floats  # their text features, for Gower's distance

    def without(self, dropped: Mask) -> "Usable":
        if not dropped.any():
            return self
        rows = np.flatnonzero(~dropped)
        return Usable(self.kept[rows], self.values[rows], self.codes[rows])


def usable_rows(table: Table, recipe: Recipe, needs_content: str | None, job: Job, is_fit: bool) -> Usable:
    """`needs_content` names the metric or transform that is undefined for a row of zeros, if there is one."""
    values = compressed(table.values) if is_sparse(table.values) else table.values
    codes = [gower.codes_of(table.categories[name], levels) for name, levels in recipe.levels.items()]
    usable = Usable(np.arange(table.rows.count), values, np.reshape(codes, (len(codes), table.rows.count)).T)
    if not _is_complete(values, job) or np.isnan(usable.codes).any():
        usable = _without_missing(usable, table, recipe, job.log, is_fit)
    if recipe.depth is not None:
        return _without_shallow(usable, table, recipe.depth, job.log, is_fit)
    if needs_content and table.features:
        return _without_empty(usable, table, recipe.missing, needs_content, job.log)
    return usable


def warn_of_dropped(dataset: Dataset, rows: Ints, why: str, log: Log) -> None:
    if len(rows):
        log.warnings.append(f"left out {counted(len(rows), 'row')} with {why}: {listed(dataset.rows.ids_of(rows))}")


def _is_complete(values: Features, job: Job) -> bool:
    """Also refuses values too large or small. For most tables, one quick pass settles both."""
    numbers = stored(values)
    numbers = numbers.T if numbers.flags.f_contiguous else numbers
    parts = spans(len(numbers), rows_holding(_CELLS_AT_ONCE, numbers))
    squares = sum(job.workers.map(lambda part: float(np.vdot(numbers[part], numbers[part])), parts))
    if not _SAFE_SQUARES[0] < squares < _SAFE_SQUARES[1]:
        require_safe_size(max(np.fmax.reduce(numbers, None, initial=0), -np.fmin.reduce(numbers, None, initial=0)))
    return not np.isnan(squares)


def _without_missing(usable: Usable, table: Table, recipe: Recipe, log: Log, is_fit: bool) -> Usable:
    names = [*table.features, *recipe.levels]
    absent = each(usable.values, np.isnan)
    absent_codes = np.isnan(usable.codes)
    in_row = absent.sum(axis=1) + absent_codes.sum(axis=1)
    in_column = np.concatenate([absent.sum(axis=0), absent_codes.sum(axis=0)])
    has_blank_column = in_column.max() == len(in_row)
    can_fill = is_fit and not has_blank_column and recipe.depth is None and recipe.metric != "haversine"
    if recipe.missing == "error":
        row = int(np.flatnonzero(in_row)[0])
        column = int(np.append(dense(absent[row : row + 1]), absent_codes[row]).argmax())
        raise DataError(
            f"{table.sheet.where(row)}, column {quoted(names[column])}: the value is missing. "
            "--missing drop leaves such rows out" + (", and --missing mean fills them in" if can_fill else "")
        )
    too_many = {"drop": 1, "pairwise": len(names), "mean": np.inf}[recipe.missing]
    dropped = in_row >= too_many
    most_first = np.argsort(-in_column, kind="stable")[: np.count_nonzero(in_column)]
    worst = [f"{names[column]} ({int(in_column[column]):,})" for column in most_first]
    if dropped.all() or (is_fit and (dropped.mean() > _MOST_DROPPED or has_blank_column)):
        advice = ". Leave those columns out with --exclude" + (", or give --missing mean" if can_fill else "")
        raise DataError(
            f"{table.sheet.source}: {np.count_nonzero(in_row):,} of {counted(len(in_row), 'row')} have missing "
            f"values, in {listed(worst)}{advice if is_fit else ''}"
        )
    warn_of_dropped(table, usable.kept[dropped], f"missing values in {listed(worst, 4)}", log)
    if recipe.missing == "mean":
        log.warnings.append(f"filled in the column's mean for missing values in {listed(worst, 4)}")
    return usable.without(dropped)


def _without_empty(usable: Usable, table: Table, rule: str, needs_content: str, log: Log) -> Usable:
    values = usable.values
    is_empty = np.asarray(each(values, lambda numbers: numbers != 0).sum(axis=1, dtype=bool) == 0)
    if not is_empty.any():
        return usable
    rows, why = usable.kept[is_empty], f"for which {needs_content} is undefined"
    if rule == "error" or is_empty.all():
        name = quoted(table.rows.ids_of(rows[:1])[0])
        advice = "" if is_empty.all() else ". --missing drop leaves it out"
        raise DataError(f"{table.sheet.where(int(rows[0]))}: row {name} is all zero, {why}{advice}")
    if rule != "mean":
        warn_of_dropped(table, rows, f"only zeros, {why}", log)
        return usable.without(is_empty)
    ids = listed(table.rows.ids_of(rows))
    log.warnings.append(f"filled in the columns' means for {counted(len(rows), 'row')} with only zeros, {why}: {ids}")
    blanks: Any = np.where(is_empty, np.nan, 0.0)[:, None]  # the step that fills gaps will find these
    if is_sparse(values):
        blanks = compressed(blanks) @ compressed(np.ones((1, values.shape[1])))
    return usable._replace(values=values + blanks)


def _without_shallow(usable: Usable, table: Table, depth: int, log: Log, is_fit: bool) -> Usable:
    with naming(table, usable.kept, after=", for which --rarefy is undefined"):
        depths = depths_of(usable.values)
    is_shallow = depths < depth
    if np.count_nonzero(~is_shallow) < min(2 if is_fit else 1, len(depths)):
        raise DataError(
            f"{table.sheet.source}: too few rows have the {depth:,} counts that --rarefy draws. "
            f"They have from {depths.min():,.0f} to {depths.max():,.0f}, with a median of {np.median(depths):,.0f}"
        )
    warn_of_dropped(table, usable.kept[is_shallow], f"fewer than the {depth:,} counts that --rarefy draws", log)
    return usable.without(is_shallow)
