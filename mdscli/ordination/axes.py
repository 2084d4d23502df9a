"""How many axes a classical map has, and whether they can be trusted."""

import numpy as np

from mdscli.distances.blocks import ALL, Distances
from mdscli.errors import DataError, PairError
from mdscli.memory import machine_memory, require_memory
from mdscli.model.arrays import Floats
from mdscli.model.maps import axis_names
from mdscli.options.fitting import MOST_AXES, Fitting
from mdscli.ordination.centred import Centred
from mdscli.ordination.eigen import Spectrum
from mdscli.ordination.krylov import subspace_size
from mdscli.ordination.pca import Gram
from mdscli.ordination.solution import Caution

_FIRST_GUESS = 4  # axes, for a share
_COPIES_OF_THE_MAP = 4  # that a run holds at once
_TIED = 1e-7
_SAMPLED_ROWS = 64
_ROUNDING = 1e-14  # what a scale-free metric may leave between rows that are the same to it
_VERY_FAR = 1e4  # times the usual distance
_FAINTEST_AXIS = 1e-3  # of the usual rows' sum of squares: an axis this strong must not be lost


def leading_axes(matrix: Centred | Gram, options: Fitting, rows: int, patience: int = 0) -> tuple[Spectrum, int]:
    """A spectrum that reaches the k axes that -k asks for, by number or by their share of the trace; and that k."""
    k = options.axes if options.share is None else _FIRST_GUESS
    while True:
        require_room_for_axes(rows, k, solver_vectors=2 * matrix.size * min(subspace_size(k), matrix.size))
        spectrum = matrix.spectrum(k, patience=patience)
        if options.share is None:
            return spectrum, k
        goal, values = options.share * matrix.trace, spectrum.filled(k)
        if values.sum() >= goal or len(values) < k:
            return spectrum, axes_holding(values, goal)
        if k >= MOST_AXES:
            raise DataError(f"{MOST_AXES:,} axes, the most there can be, do not hold that share. Lower -k")
        if len(spectrum.values) >= matrix.size:
            k = max(axes_holding(spectrum.values, goal), k + 1)
        else:  # no later eigenvalue is larger than the last one found
            k = max(2 * k, k + int((goal - values.sum()) / values[-1]))
        k = min(k, MOST_AXES)


def axes_holding(eigenvalues: Floats, goal: float) -> int:
    """The fewest of these falling eigenvalues whose sum reaches the goal, or else all that are positive."""
    sums = np.cumsum(eigenvalues[eigenvalues > 0])
    return max(1, min(int(np.searchsorted(sums, goal * (1 - 1e-12))) + 1, len(sums)))


def require_room_for_axes(rows: int, k: int, solver_vectors: int = 0) -> None:
    """`solver_vectors` counts their numbers."""
    size = 8 * (_COPIES_OF_THE_MAP * rows * k + solver_vectors)
    require_memory(size, machine_memory(), f"a map of {k:,} axes and {rows:,} rows", "Lower -k, or use --landmarks.")


def tie_cautions(spectrum: Spectrum, k: int) -> list[Caution]:
    values = spectrum.values
    if len(spectrum.filled(k)) == k < len(values) and values[k] > values[k - 1] * (1 - _TIED):
        return [Caution(f"axis {k} ties with axis {k + 1}, so other maps fit just as well; a larger -k shows more")]
    return []


def empty_cautions(rotation: Floats) -> list[Caution]:
    """`rotation` is the map's, in which an empty axis is a column of zeros."""
    k = rotation.shape[1]
    empty = [name for name, column in zip(axis_names(k), rotation.T, strict=True) if not column.any()]
    if not empty:
        return []
    zeros = f"{empty[0]} is" if len(empty) == 1 else f"{empty[0]} to {empty[-1]} are"
    return [Caution(f"the data fills {k - len(empty)} of the {k} axes, so {zeros} all zero")]


def require_resolved(distances: Distances, points: Floats, resolution: float) -> None:
    """Stops if the axes after these `points` may look empty only because some rows are so very far away.

    `resolution` is the least sum of squares that the solver can tell from zero.
    """
    count = len(points)
    sample = np.unique(np.linspace(0, count - 1, _SAMPLED_ROWS).astype(int))
    block = distances.expecting(len(sample) ** 2).block(sample, sample)
    known = block[block > 0]
    known = known[known > _ROUNDING * min(known.max(initial=0), 1)]
    if not points.size or not known.size:
        return
    usual = np.quantile(known, 0.25)  # within a group, even if there are two far apart
    if resolution <= _FAINTEST_AXIS * count * usual**2:
        return
    farthest = int(np.abs(points[:, 0]).argmax())
    row = np.nan_to_num(distances.expecting(count).block(slice(farthest, farthest + 1), ALL)[0])
    if row.max() > _VERY_FAR * usual:
        reason = (
            f"the distance between {{}} and {{}} is {row.max() / usual:.0e} times the usual one, so the other rows' "
            "differences are lost in rounding. Check their values, or leave the far rows out"
        )
        raise PairError(reason, farthest, int(row.argmax()))
