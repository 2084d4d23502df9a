"""Two inputs for `compare`: each read with the options that suit it, and their rows matched by id."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from mdscli.api.job import Job
from mdscli.api.measure import Measurement, measure, read
from mdscli.errors import DataError, MdsError, UsageError, counted, listed
from mdscli.io.rows.joins import Joins
from mdscli.io.rows.where import taken
from mdscli.model.arrays import Ints
from mdscli.model.datasets import Dataset, Matrix, Table
from mdscli.model.log import Log
from mdscli.options import Joining, Matrices, Measuring, Options, Roles
from mdscli.options.groups import Group

SomeGroup = TypeVar("SomeGroup", bound=Group)

_TABLE_READING = ("transpose",)
_MATRIX_READING = ("pairs", "average", "from_")


@dataclass(frozen=True, eq=False)
class Input:
    dataset: Table | Matrix
    job: Job  # with the options that apply to it, and a log of its own

    @property
    def is_map(self) -> bool:
        return isinstance(self.dataset, Table) and self.dataset.is_map

    @property
    def is_table(self) -> bool:
        return isinstance(self.dataset, Table) and not self.is_map

    @property
    def source(self) -> str:
        return self.dataset.sheet.source

    @property
    def description(self) -> str:
        """For the summary, once it is measured."""
        summary = self.job.log.summary
        return summary["input"] + (f"; {summary['distance']} on {summary['features']}" if self.is_table else "")

    @property
    def warnings(self) -> list[str]:
        """Each says which input it is about."""
        return [text if self.source in text else f"{self.source}: {text}" for text in self.job.log.warnings]

    @property
    def measuring(self) -> Measuring:
        return self.job.options.measuring if self.is_table else Measuring()

    def measured(self) -> Measurement:
        options = self.job.options
        if self.is_table:
            return measure(self.dataset, self.job.but(matrices=Matrices()))
        matrices = Matrices() if self.is_map else options.matrices
        return measure(self.dataset, self.job.but(measuring=Measuring(), roles=Roles(), matrices=matrices))


def read_both(first: object, second: object, job: Job) -> tuple[Input, Input, Ints]:
    """The two inputs, and for each row of the first the row of the second that has its id, or -1."""
    inputs = [_read(data, job) for data in (first, second)]
    _refuse_unused(inputs, job.options)
    reading = job.options.reading
    joins = Joins.read(job.options.joining, reading.encoding, job.workers, job.log, reading.na)
    if joins.ids is not None:
        if all(each.dataset.rows.given_ids for each in inputs):
            raise UsageError("--ids is for a file without names, and both inputs have their own")
        naming = replace(joins, options=Joining(ids=joins.options.ids), metadata=None)
        inputs = [each if each.dataset.rows.given_ids else _joined(each, naming, job) for each in inputs]
    a, b = inputs
    partners = _partners(a.dataset, b.dataset, job.log)
    everyone, a = a.dataset.rows, _joined(a, replace(joins, ids=None), job)
    if job.options.joining.where:
        # The second input must learn nothing, such as a mean to centre by, from the rows that were not wanted.
        partners = partners[everyone.find(a.dataset.rows.ids, a.source)]
        found = partners >= 0
        b = replace(b, dataset=taken(b.dataset, partners[found], job.workers.memory)) if found.any() else b
        partners = np.where(found, found.cumsum() - 1, -1)
    return a, b, partners


def _joined(given: Input, joins: Joins, job: Job) -> Input:
    return replace(given, dataset=joins.applied(given.dataset, Roles(), job.workers.memory, job.log))


def _read(data: object, job: Job) -> Input:
    """Options that say how to read a table or a list of pairs are not for a map or a matrix beside it."""
    job = replace(job.but(joining=Joining()), log=Log())
    options = job.options
    plain = replace(
        options,
        roles=Roles(text_features=options.roles.text_features, reserved=options.roles.reserved),
        reading=_without(options.reading, _TABLE_READING),
        matrices=options.matrices if options.matrices.from_ == "table" else _without(options.matrices, _MATRIX_READING),
    )
    is_stream = isinstance(data, str | os.PathLike) and not os.path.isfile(data)  # it can be read only once
    if plain != options and not is_stream:
        with suppress(MdsError):
            trial = Job(plain, job.workers, Log())
            if not (found := Input(read(data, trial, foreign_maps=True), trial)).is_table:
                return found
    return Input(read(data, job, foreign_maps=True), job)


def _without(group: SomeGroup, names: Sequence[str]) -> SomeGroup:
    defaults = {option.name: option.default for option in group.options(*names)}
    return replace(group, given=group.given.difference(names), **defaults)


def _refuse_unused(inputs: Sequence[Input], options: Options) -> None:
    if not any(each.is_table for each in inputs):
        reason = "does not apply: neither input is a table of features"
        options.measuring.forbid_all(reason)
        options.reading.forbid(_TABLE_READING, reason)
        options.roles.forbid_all(reason)
    matrices = sum(isinstance(each.dataset, Matrix) for each in inputs)
    if not matrices:
        options.matrices.forbid_all("does not apply: neither input is a matrix", but=["from_"])
    if matrices == 2 and options.matrices.converts:
        raise UsageError(
            "--similarity could mean either matrix, or both. Convert each that needs it with `mdscli distance` first"
        )


def _partners(first: Dataset, second: Dataset, log: Log) -> Ints:
    a, b = first.rows, second.rows
    sources = f"{first.sheet.source} and {second.sheet.source}"
    a.require_distinct(first.sheet.source)
    partners = b.find(a.ids, second.sheet.source)
    shared = int((partners >= 0).sum())
    is_numbered = a.given_ids is None or b.given_ids is None
    if shared == a.count == b.count:
        log.summary["matched"] = f"all {shared:,} rows, by {'their numbers' if is_numbered else 'id'}"
        return partners
    sizes = f"{counted(a.count, 'row')} ({listed(a.ids[:3])}, ...) and {b.count:,} ({listed(b.ids[:3])}, ...)"
    if is_numbered:
        advice = ". --ids FILE names the rows of an input that has no ids" if a.count == b.count else ""
        raise DataError(f"rows without ids must all match, but {sources} have {sizes}{advice}")
    if not shared:
        raise DataError(f"{sources} have no id in common: they have {sizes}. --id names a table's column of ids")
    if _counts_from_another_start(a.ids, b.ids):
        raise DataError(f"{sources} seem to number the same rows, one from 0 and one from 1. Give them the same ids")
    for dataset, alone in ((first, np.flatnonzero(partners < 0)), (second, np.setdiff1d(np.arange(b.count), partners))):
        if alone.size:
            ids = listed(dataset.rows.ids_of(alone))
            log.warnings.append(f"left out {counted(len(alone), 'row')} that only {dataset.sheet.source} has: {ids}")
    log.summary["matched"] = f"{counted(shared, 'row')}, by id"
    return partners


def _counts_from_another_start(first: list[str], second: list[str]) -> bool:
    from_zero, from_one = ({str(start + row) for row in range(len(first))} for start in (0, 1))
    return [{*first}, {*second}] in ([from_zero, from_one], [from_one, from_zero])
