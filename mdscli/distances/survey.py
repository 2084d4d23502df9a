"""One pass over a given matrix, which gathers all that its checks need to know."""

from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import TILE, Stored
from mdscli.model.arrays import Floats, Tile, spans
from mdscli.workers import Workers


class Asymmetry(NamedTuple):
    """How much a pair's two values differ."""

    size: float = 0.0
    row: int = 0
    column: int = 0


@dataclass(frozen=True)
class Survey:
    """Facts about the values off the diagonal."""

    least: float = np.inf
    largest: float = -np.inf
    upper_is_used: bool = False  # that half holds a value other than 0
    lower_is_used: bool = False
    has_blanks: bool = False
    missing_pairs: int = 0  # those that are blank both ways
    asymmetry: Asymmetry = Asymmetry()  # noqa: RUF009

    def merged(self, other: "Survey") -> "Survey":
        return Survey(
            min(self.least, other.least),
            max(self.largest, other.largest),
            self.upper_is_used or other.upper_is_used,
            self.lower_is_used or other.lower_is_used,
            self.has_blanks or other.has_blanks,
            self.missing_pairs + other.missing_pairs,
            other.asymmetry if other.asymmetry.size > self.asymmetry.size else self.asymmetry,
        )


def survey(given: Stored, workers: Workers) -> Survey:
    bands = workers.map(partial(_survey_band, given), spans(given.shape[0], TILE), "Checking")
    return reduce(Survey.merged, bands)


def _survey_band(given: Stored, rows: slice) -> Survey:
    """The pairs between these rows and all from them on."""
    found = Survey()
    for columns in spans(given.shape[0], TILE)[rows.start // TILE :]:
        if given.is_frugal:
            upper, lower = given.block(rows, columns), given.block(columns, rows)
        else:  # views, as copies would take longer than the survey itself
            upper, lower = given.values[rows, columns], given.values[columns, rows]
        found = found.merged(_survey_tile(upper, lower.T, (rows, columns)))
    return found


def _survey_tile(upper: Floats, lower: Floats, tile: Tile) -> Survey:
    """`lower` is the mirror image of `upper` in the matrix, turned so that their pairs line up."""
    rows, columns = tile
    places = np.triu_indices(len(upper), 1) if rows == columns else None
    if places is not None:
        upper, lower = upper[places], lower[places]
    if np.array_equal(upper, lower):  # as nearly always; a blank equals nothing
        least, largest = _range(upper)
        is_used = least < 0 or largest > 0
        return Survey(least, largest, is_used, is_used)

    differences = np.abs(upper - lower)
    has_blanks = bool(np.isnan(differences).any())
    differences = np.fmax(differences, 0)  # a blank differs from nothing
    worst = int(differences.argmax())
    row, column = divmod(worst, upper.shape[1]) if places is None else (places[0][worst], places[1][worst])
    (upper_least, upper_largest), (lower_least, lower_largest) = _range(upper), _range(lower)
    return Survey(
        least=min(upper_least, lower_least),
        largest=max(upper_largest, lower_largest),
        upper_is_used=upper_least < 0 or upper_largest > 0,
        lower_is_used=lower_least < 0 or lower_largest > 0,
        has_blanks=has_blanks,
        missing_pairs=int((np.isnan(upper) & np.isnan(lower)).sum()) if has_blanks else 0,
        asymmetry=Asymmetry(float(differences.flat[worst]), rows.start + int(row), columns.start + int(column)),
    )


def _range(values: Floats) -> tuple[float, float]:
    """Of the values that are not blank."""
    least = np.fmin.reduce(values, axis=None, initial=np.inf)
    largest = np.fmax.reduce(values, axis=None, initial=-np.inf)
    return float(least), float(largest)
