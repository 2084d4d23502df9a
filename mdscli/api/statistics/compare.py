"""How well two matrices, tables or maps agree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from mdscli.api.job import Job, naming
from mdscli.api.measure import Measurement
from mdscli.api.statistics.analysis import distances_to_test, require_few_pairs
from mdscli.api.statistics.matching import Input, read_both
from mdscli.api.statistics.study import SIGNIFICANT, Study, runner_of
from mdscli.api.statistics.terms import column_if_any
from mdscli.api.statistics.wording import distances_text, p_text
from mdscli.distances.blocks import Distances, stored_if_it_fits
from mdscli.distances.rows import dense
from mdscli.errors import DataError, counted
from mdscli.memory import require_memory
from mdscli.model.arrays import Floats, Ints
from mdscli.model.datasets import Dataset
from mdscli.options import Fitting
from mdscli.options.testing import Comparing
from mdscli.ordination import quality
from mdscli.ordination.neighbors import neighbor_scores
from mdscli.stats.mantel import Standardised, mantel, ranked
from mdscli.stats.procrustes import procrustes
from mdscli.stats.schemes import Scheme

if TYPE_CHECKING:
    from pandas import DataFrame

FEWEST_ROWS = 3
_BYTES_A_CELL_TO_RANK = 40  # both matrices of ranks, and the sorting of one
_SHARE_TO_STORE = 1 / 4  # of the memory, for each of two matrices


class Finding(NamedTuple):
    test: str
    statistic: float
    p: float = math.nan
    rounded: str = ""  # to the digits that an estimate deserves

    @property
    def text(self) -> str:
        value = self.rounded or f"{self.statistic:z.3f}"
        return value if math.isnan(self.p) else f"{value}, {p_text(self.p)}"


@dataclass(frozen=True, eq=False)
class Side:
    """One input's rows that the other has too, in the order of the first input."""

    dataset: Dataset
    rows: Ints
    distances: Distances
    points: Floats | None  # if it is a map
    name: str  # of its distances, in a sentence

    @classmethod
    def of(cls, given: Input, measurement: Measurement, rows: Ints, job: Job) -> Self:
        distances = distances_to_test(measurement, rows)
        points = dense(given.dataset.values)[rows] if given.is_map else None
        if not distances.is_cheap and 8 * len(rows) ** 2 <= _SHARE_TO_STORE * job.workers.memory:
            distances = stored_if_it_fits(distances, job.workers)
        name = f"the map in {given.source}" if given.is_map else distances_text(measurement, given.measuring)
        if given.is_table:
            name += f" in {given.source}"
        return cls(given.dataset, rows, distances, points, name)


def compare_table(first: object, second: object, options: Comparing, job: Job) -> "DataFrame":
    """With the columns test, n, statistic and p."""
    import pandas as pd

    a, b, study = _sides(first, second, job)
    count, scheme, runner = len(study.rows), Scheme(study.design.strata), runner_of(job)
    ways = scheme.arrangements(np.arange(count), are_groups=False)
    if ways == 1:
        raise DataError(f"every row has its own {study.strata}, so --strata leaves nothing to permute")
    if ways <= 1 / SIGNIFICANT and runner.permutations:
        job.log.warnings.append(
            f"the rows have only {ways} arrangements, so the exact p cannot fall below {1 / ways:.2g}"
        )

    fixed, moved = (_standardised(side, options.correlation, job) for side in (a, b))
    findings = [Finding("mantel", *mantel(fixed, moved, scheme, runner))]
    if a.points is not None and b.points is not None:
        findings.append(Finding("procrustes", *procrustes(a.points, b.points, scheme, runner)))
    elif b.points is not None:
        findings += _scores(a.distances, b.points, job)
    elif a.points is not None:
        findings += _scores(b.distances, a.points, job)
    job.log.summary["result"] = _sentence(findings, (a, b), options.correlation, study, runner.permutations)
    rows = [(finding.test, count, finding.statistic, finding.p) for finding in findings]
    return pd.DataFrame(rows, columns=["test", "n", "statistic", "p"])


def _sides(first: object, second: object, job: Job) -> tuple[Side, Side, Study]:
    a, b, partners = read_both(first, second, job)
    measured_a, measured_b = a.measured(), b.measured()
    job.log.summary = {"A": a.description, "B": b.description} | job.log.summary
    job.log.warnings += [*a.warnings, *b.warnings]

    rows = measured_a.kept[np.isin(partners[measured_a.kept], measured_b.kept)]
    study = Study.of(_with_strata(a.dataset, b.dataset, partners, job), rows, [], job)
    count = len(study.rows)
    if count < FEWEST_ROWS:
        raise DataError(f"{a.source} and {b.source} share {counted(count, 'usable row')}; a test needs three")
    require_few_pairs(count, "Compare fewer with --where")
    return Side.of(a, measured_a, study.rows, job), Side.of(b, measured_b, partners[study.rows], job), study


def _with_strata(first: Dataset, second: Dataset, partners: Ints, job: Job) -> Dataset:
    """The first input, with the second's column for --strata if only that has it. A matrix has no columns to name."""
    wanted = job.options.permuting.strata
    if wanted is None or column_if_any(first, wanted) is not None:
        return first
    if (column := column_if_any(second, wanted)) is None:
        return first
    column = column.take(partners)
    return replace(first, rows=replace(first.rows, metadata={**first.rows.metadata, column.name: column}))


def _standardised(side: Side, correlation: str, job: Job) -> Standardised:
    distances, count = side.distances, len(side.rows)
    with naming(side.dataset, side.rows):
        if correlation == "spearman":
            what, fix = f"ranking the pairs of {count:,} rows", "Use --correlation pearson, or raise --memory."
            require_memory(_BYTES_A_CELL_TO_RANK * count**2, job.workers.memory, what, fix)
            distances = ranked(distances, job.workers)
        standardised = Standardised.of(distances, job.workers)
    if not standardised.length:
        raise DataError(f"{side.dataset.sheet.source}: all the distances are equal, so they correlate with nothing")
    return standardised


def _scores(distances: Distances, points: Floats, job: Job) -> list[Finding]:
    """As `embed` reports them of its own maps."""
    seed = job.options.running.seed
    stress = quality.map_stress(distances, points, Fitting(), seed, job.workers)
    scores = neighbor_scores(distances, points, seed, job.workers)
    assert scores is not None
    decimals = 2 if scores.sampled else 3
    if scores.sampled:
        job.log.summary["sampled"] = "stress, trustworthiness and neighbors_kept are estimates"
    return [
        Finding("stress", stress.value, rounded=stress.text(3)),
        Finding("trustworthiness", scores.trustworthiness, rounded=f"{scores.trustworthiness:.{decimals}f}"),
        Finding("neighbors_kept", scores.neighbors_kept, rounded=f"{scores.neighbors_kept:.{decimals}f}"),
    ]


def _sentence(findings: list[Finding], sides: Sequence[Side], correlation: str, study: Study, permutations: int) -> str:
    """The test in one sentence that a paper could quote, and what else was found in another."""
    setting = f"n = {len(study.rows):,}"
    if permutations:
        setting += f"; {counted(permutations, 'permutation')} {study.permuted(study.rows)}"
    between = " and ".join(side.name for side in sides)
    mantel_test, *others = findings
    text = f"A Mantel test between {between} ({setting}) gave {correlation.title()}'s r = {mantel_test.text}."
    if len(others) == 1:
        return f"{text} A Procrustes test gave m² = {others[0].text}."
    if others:
        text += f" The map has {', '.join(f'{score.test} = {score.text}' for score in others)}."
    return text
