"""Telling similarities from distances, and turning the one into the other."""

from dataclasses import dataclass

import numpy as np

from mdscli.distances.survey import Survey
from mdscli.errors import DataError, PairError
from mdscli.model.arrays import Floats, Index
from mdscli.model.log import Log
from mdscli.model.matrices import likely_self_similarity
from mdscli.model.recipe import Step
from mdscli.options import Matrices

# Identities in percent, such as genomes' ANI, are at most 100, and three quarters of them are above this.
HIGH_PERCENTAGE = 70


@dataclass(frozen=True, eq=False)
class Conversion:
    """From similarities s to signed values: d = largest − s for `linear`, and d² = sᵢᵢ + sⱼⱼ − 2sᵢⱼ for `sqrt`.

    The second gives the straight-line distances between points whose inner products are s.
    """

    name: str
    diagonal: Floats
    largest: float

    def applied(self, block: Floats, rows: Index, columns: Index) -> Floats:
        if self.name == "linear":
            return self.largest - block
        squares: Floats = np.add.outer(self.diagonal[rows], self.diagonal[columns]) - 2 * block
        return squares

    def step(self, noise: float) -> Step:
        """The same for new rows. These have no diagonal, so `sqrt` learns NaN unless ours is constant."""
        stated = self.diagonal[~np.isnan(self.diagonal)]
        constant = stated[0] if np.ptp(stated) <= noise else np.nan
        return Step(f"{self.name} similarity", np.array([self.largest if self.name == "linear" else constant]))


def find_conversion(diagonal: Floats, found: Survey, options: Matrices, only_ranks: bool, log: Log) -> Conversion:
    """`only_ranks`: the method sees only the order of the distances, which no self-similarity changes."""
    assert options.similarity is not None
    own = options.self_similarity
    if own is None and np.nan_to_num(diagonal).any():
        return Conversion(options.similarity, diagonal, max(found.largest, float(np.nanmax(diagonal))))
    if own is None and not (only_ranks and options.similarity == "linear"):
        raise DataError(
            f"--similarity {options.similarity} needs each row's similarity to itself, which is not on the diagonal. "
            f"Give it, as in --self-similarity {likely_self_similarity(found.largest)}. With --self-similarity max, "
            "the closest pair counts as identical"
        )
    value = own if isinstance(own, float) else found.largest
    if value < found.largest and not options.clip_negative:
        raise DataError(
            f"the largest similarity is {found.largest:.10g}, which is more than --self-similarity {value:.10g}. "
            "Give a larger one, or --clip-negative to take such pairs as identical"
        )
    log.summary["similarity"] = f"{options.similarity}, with {value:.10g} for a row and itself"
    return Conversion(options.similarity, np.full(len(diagonal), value), value)


def refuse_similarities(
    diagonal: Floats, corner: Floats, found: Survey, options: Matrices, noise: float, log: Log
) -> None:
    """For values that are to be distances. `corner` is the matrix's first rows and columns."""
    stated = diagonal[~np.isnan(diagonal)]
    if not stated.size and options.similarity is None and _are_high_percentages(corner, found.largest):
        raise DataError(
            f"its values are near 100 (the largest is {found.largest:.4g}) and it has no diagonal, which suggests "
            "similarities in percent. Convert them with --similarity linear --self-similarity 100, or take them as "
            "distances with --similarity none"
        )
    if not (np.abs(stated) > noise).any():
        return
    if np.ptp(stated) > noise:
        row = int(np.nanargmax(np.abs(diagonal)))
        raise PairError(
            f"the distance from {{}} to itself is {diagonal[row]:.10g}, not 0. Correct it or, if these are "
            "similarities or covariances, give --similarity linear or sqrt",
            row,
            row,
        )
    if options.similarity is None:
        raise DataError(
            f"the diagonal is {stated[0]:.10g} throughout, which suggests similarities. Convert them with "
            "--similarity linear or sqrt, or take them as distances with --similarity none"
        )
    log.warnings.append(f"the diagonal is {stated[0]:.10g}; it is taken as 0")


def _are_high_percentages(corner: Floats, largest: float) -> bool:
    aligned = corner[corner > 0]  # some programs write 0 for genomes that are too far apart to compare
    return bool(largest <= 100 and aligned.size and np.quantile(aligned, 0.25) >= HIGH_PERCENTAGE)
