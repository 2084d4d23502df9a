"""From a matrix as a file has it to distances: one half or two, blanks, similarities and negative values.

The values are never changed or copied, so this works alike on a caller's array and on a file on disk.
"""

import math
from dataclasses import dataclass

import numpy as np

from mdscli.distances.blocks import TILE, Distances, Stored, Weighted, require_safe_size
from mdscli.distances.similarities import Conversion, find_conversion, refuse_similarities
from mdscli.distances.survey import Survey, survey
from mdscli.errors import DataError, PairError, UsageError, counted
from mdscli.model.arrays import Floats, Index, Mask, spans, upper_tiles
from mdscli.model.datasets import Matrix
from mdscli.model.log import Log
from mdscli.model.matrices import NOISE
from mdscli.model.recipe import Step
from mdscli.options import Fitting, Matrices
from mdscli.workers import Workers

SLIGHTLY_NEGATIVE = 0.1  # an estimate such as Fst falls below 0 by less than this, or this share of its largest value


@dataclass(frozen=True)
class _Completed(Distances):
    """A matrix whose blocks are made symmetric, converted and kept from being negative as they are read."""

    given: Stored
    has_zero_half: bool  # one half is only zeros, which stand for blanks
    conversion: Conversion | None

    @property
    def shape(self) -> tuple[int, int]:
        return self.given.shape

    @property
    def is_local(self) -> bool:
        return True

    def block(self, rows: Index, columns: Index) -> Floats:
        block = self.signed(rows, columns)
        np.maximum(block, 0, out=block)
        return np.sqrt(block, out=block) if self.conversion and self.conversion.name == "sqrt" else block

    def signed(self, rows: Index, columns: Index) -> Floats:
        """Before the last steps, which would hide a negative value."""
        here, mirrored = self.given.block(rows, columns), self.given.block(columns, rows).T.copy()
        # fmin and fmax pass over a blank, so this mean is the one value where there is only one.
        block = here + mirrored if self.has_zero_half else (np.fmin(here, mirrored) + np.fmax(here, mirrored)) / 2
        if self.conversion:
            block = self.conversion.applied(block, rows, columns)
        positions = np.arange(self.shape[0])
        block[positions[rows][:, None] == positions[columns]] = 0
        return block


def matrix_distances(
    matrix: Matrix, options: Matrices, method: str, workers: Workers, log: Log
) -> tuple[Distances, Mask, tuple[Step, ...]]:
    """The distances between the rows that are not blank, which rows those are, and how to convert new rows."""
    weights = _obeyed_weights(matrix, options, method)
    given = Stored(matrix.values, is_frugal=matrix.values.nbytes > workers.memory / 2)
    found = survey(given, workers)
    diagonal = np.concatenate([given.block(rows, rows).diagonal().copy() for rows in spans(given.shape[0], TILE)])
    scale = max(found.largest, -found.least, float(np.nan_to_num(np.abs(diagonal), posinf=np.inf).max()))
    require_safe_size(scale)
    noise = NOISE * scale

    kept = _rows_with_values(given, diagonal, found)
    has_zero_half = found.upper_is_used != found.lower_is_used and not found.has_blanks
    if found.asymmetry.size > noise and not has_zero_half:
        _require_averaging(matrix.values, found, options, log)
    conversion = None
    if options.converts:
        conversion = find_conversion(diagonal, found, options, method == "nonmetric", log)
    else:
        refuse_similarities(diagonal, given.block(slice(0, TILE), slice(0, TILE)), found, options, noise, log)
    completed = _Completed(given, has_zero_half, conversion)
    _check_negative(completed, found, options, noise, log)
    _count_missing(found, kept, log)

    is_clean = not (conversion or found.asymmetry.size or found.has_blanks or found.least < 0 or diagonal.any())
    distances: Distances = given if is_clean else completed
    if weights is not None:
        distances = Weighted(distances, Stored(weights))
    if not kept.all():
        distances = distances.subset(np.flatnonzero(kept), np.flatnonzero(kept))
    steps = [conversion.step(noise)] if conversion else []
    if options.clip_negative:
        steps.append(Step("clip negative", np.empty(0)))
    return distances, kept, tuple(steps)


def _obeyed_weights(matrix: Matrix, options: Matrices, method: str) -> Floats | None:
    if Fitting(method=method).is_iterative:
        return matrix.weights
    if matrix.weights is not None and not options.average:  # which has used them already
        raise UsageError(
            "--pairs names a column of weights, which only an iterative fit obeys. "
            "Leave it out, or use `embed --method stress`"
        )
    return None


def _require_averaging(values: Floats, found: Survey, options: Matrices, log: Log) -> None:
    size, row, column = found.asymmetry
    if not options.symmetrize:
        raise PairError(
            f"the matrix is not symmetric: {{}} to {{}} is {values[row, column]:.10g}, but the way back is "
            f"{values[column, row]:.10g}. Correct it, or average the halves with --symmetrize",
            row,
            column,
        )
    log.summary["halves"] = f"averaged; they differed by up to {size:.4g}"


def _check_negative(completed: _Completed, found: Survey, options: Matrices, noise: float, log: Log) -> None:
    if options.clip_negative:
        log.summary["negative"] = "taken as 0"
        return
    may_be_negative = options.similarity == "sqrt" or (not options.converts and found.least < -noise)
    if not may_be_negative:
        return
    for rows, columns in upper_tiles(completed.shape[0], TILE):
        block = completed.signed(rows, columns)
        if (block < -noise).any():
            row, column = np.argwhere(block < -noise)[0].tolist()
            reason = _why_negative(block[row, column], found, options)
            raise PairError(reason, rows.start + row, columns.start + column)


def _why_negative(value: float, found: Survey, options: Matrices) -> str:
    """With a {} for each of the two rows' names."""
    if options.similarity == "sqrt":
        return (
            "{} and {} are more similar to each other than to themselves, so --similarity sqrt gives no distance. "
            "Try linear, or take such pairs as identical with --clip-negative"
        )
    fault = f"the distance between {{}} and {{}} is negative ({value:.4g}). --clip-negative takes such distances as 0"
    if options.similarity == "none" or -found.least <= SLIGHTLY_NEGATIVE * max(found.largest, 1):
        return fault
    return f"{fault}. If these are correlations, give --similarity linear --self-similarity 1"


def _rows_with_values(given: Stored, diagonal: Floats, found: Survey) -> Mask:
    count = len(diagonal)
    if found.missing_pairs < count - 1:  # too few to leave any row blank
        return np.ones(count, bool)
    kept = ~np.isnan(diagonal)
    for rows, columns in upper_tiles(count, TILE):
        if not (kept[rows].all() and kept[columns].all()):
            present = ~(np.isnan(given.block(rows, columns)) & np.isnan(given.block(columns, rows).T))
            kept[rows] |= present.any(axis=1)
            kept[columns] |= present.any(axis=0)
    if not kept.any():
        raise DataError("the matrix is empty: all of its cells are blank")
    return kept


def _count_missing(found: Survey, kept: Mask, log: Log) -> None:
    """Among the rows that are kept. The others have a warning of their own."""
    pairs = math.comb(int(kept.sum()), 2)
    missing = found.missing_pairs - (math.comb(len(kept), 2) - pairs)
    if missing:
        log.summary["missing"] = f"{missing:,} of {counted(pairs, 'pair')}"
