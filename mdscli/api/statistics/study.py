"""--strata and --subject: the rows that a test can use, how they are permuted, and what that cannot test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mdscli.api.job import Job
from mdscli.errors import DataError, counted, listed, quoted
from mdscli.model.arrays import Ints
from mdscli.model.column import Column
from mdscli.model.datasets import Dataset
from mdscli.stats.models import Term
from mdscli.stats.permutations import Runner
from mdscli.stats.schemes import Design, cells_of, is_constant_within

SIGNIFICANT = 0.05
_FEW_BLOCKS = 1 / 4  # a term that varies within no more of the blocks may just have a slip in it


def runner_of(job: Job) -> Runner:
    permutations = job.options.permuting.permutations
    if 0 < permutations < 1 / SIGNIFICANT:
        job.log.warnings.append(f"with --permutations {permutations}, p cannot fall below {SIGNIFICANT}")
    return Runner(permutations, job.options.running.seed, job.workers)


@dataclass(frozen=True, eq=False)
class Study:
    dataset: Dataset
    rows: Ints  # of the dataset
    design: Design
    strata: str | None  # the columns' names
    subject: str | None

    @classmethod
    def of(cls, dataset: Dataset, rows: Ints, columns: Sequence[Column], job: Job) -> Self:
        """Those of the `rows` that have a value in each of the columns, a stratum and a subject."""
        options = job.options.permuting
        strata = None if options.strata is None else dataset.column(options.strata, "--strata")
        subject = None if options.subject is None else dataset.column(options.subject, "--subject")
        needed = {column.name: column for column in (*columns, strata, subject) if column is not None}
        for column in needed.values():
            lacking = column.missing[rows]
            if lacking.all():
                raise DataError(
                    f"{dataset.sheet.source}: none of the rows to test has a value of {quoted(column.name)}"
                )
            if lacking.any():
                ids = dataset.rows.ids_of(rows[lacking])
                job.log.warnings.append(
                    f"left {counted(len(ids), 'row')} with no {quoted(column.name)} out of the test: {listed(ids)}"
                )
            rows = rows[~lacking]
        design = Design(
            np.zeros(len(rows), int) if strata is None else cells_of(strata.levels.codes[rows]),
            None if subject is None else cells_of(subject.levels.codes[rows]),
        )
        names = (None if column is None else column.name for column in (strata, subject))
        return cls(dataset, rows, design, *names)

    def take(self, rows: Ints) -> Self:
        """Some of its own rows."""
        return replace(self, rows=self.rows[rows], design=self.design.take(rows))

    def permuted(self, cells: Ints) -> str:
        """How a variable with these cells is permuted, to follow "999 permutations"."""
        within = f" within {self.strata}" if self.strata else ""
        if self.design.subjects is None:
            return f"of rows{within}"
        if self.design.is_between_subjects(cells):
            return f"of {self.design.subjects.max() + 1:,} whole subjects ({self.subject}){within}"
        return f"within subjects ({self.subject})" + (f" and {self.strata}" if self.strata else "")

    def obstacle(self, term: Term) -> str | None:
        """Why permuting cannot test this term, if it cannot."""
        name, cells, design = quoted(term.name), term.cells, self.design
        if not cells.any():
            return f"{name} is the same in all {len(cells):,} rows, so there is nothing to compare"
        if term.is_grouping and cells.max() + 1 == len(cells):
            return f"every row is its own group of {name}, so nothing shows how much rows vary within a group"
        if design.subjects is not None and design.is_between_subjects(cells):
            if term.is_grouping and cells.max() == design.subjects.max():
                return (
                    f"every subject is its own group of {name}, so swapping them changes nothing. Leave that term out"
                )
            if not is_constant_within(design.strata, design.subjects):
                return f"{name} is permuted between whole subjects, but some of them span --strata {self.strata}"
        scheme = design.scheme_for(cells)
        if is_constant_within(cells, scheme.blocks):
            return self._constant_within_strata(term)
        if scheme.arrangements(cells, term.is_grouping) == 1:
            return f"every permutation {self.permuted(cells)} gives the same groups of {name}"
        return None

    def _constant_within_strata(self, term: Term) -> str:
        fact = f"{quoted(term.name)} is constant within each {quoted(str(self.strata))}, so --strata never moves it."
        if term.name == self.strata:
            return f"{quoted(term.name)} cannot be tested within itself. Give it only as --strata or --subject"
        if self.subject is not None:
            return f"{fact} Leave out --strata; --subject is enough"
        if term.is_grouping and is_constant_within(self.design.strata, term.cells):
            return f"{fact} Leave it out of the terms: --strata, like --subject, allows for it already"
        return f"{fact} For repeated measures, give --subject {self.strata} instead, which permutes whole subjects"

    def arrangements(self, term: Term) -> float:
        return self.design.scheme_for(term.cells).arrangements(term.cells, term.is_grouping)

    def cautions(self, term: Term) -> list[str]:
        """What limits the test of a term that has no obstacle."""
        name, cautions = quoted(term.name), []
        if (ways := self.arrangements(term)) <= 1 / SIGNIFICANT:
            cautions.append(
                f"permutations {self.permuted(term.cells)} can arrange {name} in only {ways} ways, so its exact p "
                f"cannot fall below {1 / ways:.2g}, however large the effect"
            )
        blocks = self.design.scheme_for(term.cells).blocks
        first_rows = np.unique(cells_of(blocks, term.cells), return_index=True)[1]
        varied, repeated = np.bincount(blocks[first_rows]) > 1, np.bincount(blocks) > 1
        if varied.sum() <= _FEW_BLOCKS * repeated.sum():
            example = self.dataset.rows.ids_of(self.rows[varied[blocks]][:1])[0]
            cautions.append(
                f"{name} varies within only {varied.sum():,} of the {len(varied):,} groups of "
                f"{quoted(str(self.subject or self.strata))}, such as that of row {quoted(example)}, and only those "
                "inform its p. Check it for slips"
            )
        return cautions
