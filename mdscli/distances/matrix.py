"""From a matrix as a file has it to distances: one half or two, similarities, and the checks.

The values are never changed or copied, so this works alike on a caller's array and on a file on disk.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import TILE, Distances, Stored, Subset, require_safe_size
from mdscli.errors import DataError, PairError
from mdscli.model.arrays import Floats, Index, Ints, Mask, Tile, upper_tiles
from mdscli.model.log import Log
from mdscli.model.recipe import Step
from mdscli.workers import Workers

NOISE = 1e-6  # of the largest value
NAME_SIMILARITY = "Convert them with --similarity linear or sqrt, or take them as distances with --similarity none"


@dataclass(frozen=True)
class _Mended:
    raw: Stored
    zero_half: bool  # one half is only zeros standing in for blanks
    similarity: str | None
    own: Floats  # the diagonal
    largest: float

    @property
    def shape(self) -> tuple[int, int]:
        return self.raw.shape

    def block(self, rows: Index, columns: Index) -> Floats:
        block = self.signed(rows, columns)
        np.maximum(block, 0, out=block)
        return np.sqrt(block, out=block) if self.similarity == "sqrt" else block

    def signed(self, rows: Index, columns: Index) -> Floats:
        """Before the last steps, which would hide a negative value."""
        here, mirrored = self.raw.block(rows, columns), self.raw.block(columns, rows).T.copy()
        block = here + mirrored if self.zero_half else (np.fmin(here, mirrored) + np.fmax(here, mirrored)) / 2
        if self.similarity == "linear":
            block = self.largest - block
        elif self.similarity == "sqrt":
            block = np.add.outer(self.own[rows], self.own[columns]) - 2 * block
        positions = np.arange(len(self.own))
        block[positions[rows][:, None] == positions[columns]] = 0
        return block


class _Survey(NamedTuple):
    least: float
    largest: float
    gap: tuple[float, int, int]  # the worst difference between the halves
    upper_used: bool
    lower_used: bool
    blank: bool


def _survey(raw: Stored, tile: Tile) -> _Survey:
    rows, columns = tile
    upper, lower = raw.block(rows, columns), raw.block(columns, rows).T
    if rows == columns:
        off = np.triu_indices(len(upper), 1)
        upper, lower = upper[off], lower[off]
    same = np.array_equal(upper, lower)
    halves = (upper,) if same else (upper, lower)
    least = [np.fmin.reduce(half, axis=None, initial=np.inf) for half in halves]
    most = [np.fmax.reduce(half, axis=None, initial=-np.inf) for half in halves]
    used = [bool(low < 0 or high > 0) for low, high in zip(least, most, strict=True)]
    gap, blank = (0.0, 0, 0), False
    if not same:
        gaps = np.abs(upper - lower)
        blank = bool(np.isnan(gaps).any())
        worst = int(np.fmax(gaps, 0).argmax())
        row, column = (off[0][worst], off[1][worst]) if rows == columns else divmod(worst, upper.shape[1])
        gap = (float(np.fmax(gaps.flat[worst], 0)), rows.start + int(row), columns.start + int(column))
    return _Survey(min(least), max(most), gap, used[0], used[-1], blank)


def distances_from_matrix(
    values: Floats, symmetrize: bool, similarity: str | None, workers: Workers, log: Log
) -> tuple[Distances, Mask, tuple[Step, ...]]:
    """The distances between the rows that are not blank, which rows those are, and how to convert new rows."""
    count, raw = len(values), Stored(values)
    tiles = list(upper_tiles(count, TILE))
    own = np.concatenate([raw.block(rows, rows).diagonal().copy() for rows, columns in tiles if rows == columns])
    found = list(workers.map(partial(_survey, raw), tiles, "Checking"))
    least, largest = (min(tile.least for tile in found), np.fmax.reduce([*own, *(tile.largest for tile in found)]))
    noise = NOISE * max(abs(largest), abs(least) if least < 0 else 0)
    require_safe_size(noise / NOISE)
    upper, lower, blank = (any(getattr(tile, fact) for tile in found) for fact in ("upper_used", "lower_used", "blank"))
    gap, first, second = max((tile.gap for tile in found), key=lambda gap: gap[0])

    zero_half = upper != lower and gap > 0 and not blank
    if gap > noise and not zero_half:
        pair = f"{{}} to {{}} is {values[first, second]:.10g}, but the way back is {values[second, first]:.10g}"
        if not symmetrize:
            raise PairError(
                f"the matrix is not symmetric: {pair}. Correct it, or average the halves with --symmetrize",
                first,
                second,
            )
        log.summary["halves"] = f"averaged; they differed by up to {gap:.4g}"
    _check_diagonal(own, noise, similarity, log)

    plain = similarity in (None, "none")
    mended = _Mended(raw, zero_half, similarity, own, largest)
    if (plain and least < -noise) or similarity == "sqrt":
        _refuse_negative(mended, tiles, noise)
    as_it_is = plain and not (gap or blank or least < 0 or own.any())
    distances: Distances = raw if as_it_is else mended
    kept = _rows_with_values(raw, own) if blank else np.ones(count, bool)
    if not kept.all():
        distances = Subset(distances, np.flatnonzero(kept), np.flatnonzero(kept))
    constant = own[kept][:1] if np.ptp(own[kept]) <= noise else np.array([np.nan])
    conversion = (
        ()
        if plain
        else (Step(f"{similarity} similarity", np.array([largest]) if similarity == "linear" else constant),)
    )
    return distances, kept, conversion


def _check_diagonal(own: Floats, noise: float, similarity: str | None, log: Log) -> None:
    stated = own[~np.isnan(own)]
    if similarity == "sqrt" and not stated.any():
        raise DataError(
            "--similarity sqrt needs each row's similarity to itself, on the diagonal. Try --similarity linear"
        )
    if similarity in ("linear", "sqrt") or not (np.abs(stated) > noise).any():
        return
    if np.ptp(stated) > noise:
        row = int(np.nanargmax(np.abs(own)))
        raise PairError(
            f"the distance from {{}} to itself is {own[row]:.10g}, not 0. Correct it or, if these are similarities or "
            "covariances, give --similarity linear or sqrt",
            row,
            row,
        )
    if similarity is None:
        raise DataError(f"the diagonal is {stated[0]:.10g} throughout, which suggests similarities. {NAME_SIMILARITY}")
    log.warnings.append(f"the diagonal is {stated[0]:.10g}; it is taken as 0")


def _refuse_negative(mended: _Mended, tiles: list[Tile], noise: float) -> None:
    for rows, columns in tiles:
        for row, column in np.argwhere(mended.signed(rows, columns) < -noise)[:1].tolist():
            reason = (
                "{} and {} are more similar to each other than to themselves, "
                "so --similarity sqrt gives no distance. Try linear"
                if mended.similarity == "sqrt"
                else "the distance between {} and {} is negative. If these are similarities, give --similarity linear"
            )
            raise PairError(reason, rows.start + row, columns.start + column)


def _rows_with_values(raw: Stored, own: Floats) -> Mask:
    kept = ~np.isnan(own)
    for rows, columns in upper_tiles(len(own), TILE) if not kept.all() else ():
        present = ~(np.isnan(raw.block(rows, columns)) & np.isnan(raw.block(columns, rows).T))
        kept[rows] |= present.any(axis=1)
        kept[columns] |= present.any(axis=0)
    if not kept.any():
        raise DataError("the matrix is empty: all of its cells are blank")
    return kept


def triangle_violations(distances: Distances, rng: np.random.Generator) -> tuple[float, bool]:
    """The share of triples in which one side is longer than the other two, and whether they were sampled."""
    count = distances.shape[0]
    sampled = count > 200
    groups: list[Ints] = (
        [np.sort(rng.choice(count, 24, replace=False)) for _ in range(200)] if sampled else [np.arange(count)]
    )
    size = np.arange(len(groups[0]))
    first, second, third = np.nonzero((size[:, None, None] < size[:, None]) & (size[:, None] < size))
    broken = complete = 0
    for group in groups:
        square = distances.block(group, group)
        a, b, c = square[first, second], square[first, third], square[second, third]
        broken += int((2 * np.maximum(np.maximum(a, b), c) > (a + b + c) * (1 + 1e-9)).sum())
        complete += int((~np.isnan(a + b + c)).sum())
    return broken / max(complete, 1), sampled
