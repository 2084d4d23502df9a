"""Placing rows on a fitted map, each by itself. Landmark MDS and `mdscli project` both end here."""

from collections.abc import Callable

import numpy as np

from mdscli.distances.blocks import ALL, Distances
from mdscli.errors import PairError, RowError
from mdscli.model.arrays import Floats, Index, Ints, Mask, spans
from mdscli.ordination import corrections
from mdscli.ordination.centred import MISSING_PAIR, squared
from mdscli.ordination.stress.objective import distance_factors
from mdscli.workers import Workers

Arrays = dict[str, Floats]

_CELLS = 1 << 18  # distances at once: they stay in the cache
_CHUNKS_A_TASK = 16
_CANDIDATES = 48


def place(rule: str, arrays: Arrays, rows: Floats, distances: Distances, workers: Workers) -> Floats:
    """`rows` are prepared features, which is all that a linear map needs; `distances` lead to the map's rows."""
    if rule == "linear":
        return place_linearly(arrays, rows, workers)
    count, width = distances.shape
    chunks = spans(count, max(16, _CELLS // width))
    size = min(_CHUNKS_A_TASK, -(-len(chunks) // workers.slots))
    shared = workers.share(distances), workers.share(arrays)
    groups = [chunks[group] for group in spans(len(chunks), size)]
    out = np.empty((count, arrays["weights" if rule == "squared" else "points"].shape[1]))
    tasks = [(RULES[rule], *shared, group) for group in groups]
    for group, points in zip(groups, workers.run(_place_chunks, tasks, "Placing rows"), strict=True):
        out[group[0].start : group[-1].stop] = points
    return out


def place_linearly(arrays: Arrays, rows: Floats, workers: Workers) -> Floats:
    parts = spans(len(rows), max(16, (1 << 16) // rows.shape[1]))
    return np.concatenate(list(workers.map(lambda part: (rows[part] - arrays["centre"]) @ arrays["weights"], parts)))


def _place_chunks(
    rule: Callable[[Arrays, Floats, int], Floats], distances: Distances, arrays: Arrays, chunks: list[slice]
) -> Floats:
    return np.concatenate([rule(arrays, distances.block(rows, ALL), rows.start) for rows in chunks])


def _nearest(block: Floats) -> tuple[Ints, Mask]:
    """Each row's nearest fitted row, and whether the two are the same but for rounding."""
    nearest = np.fmin(block, np.inf).argmin(axis=1)
    return nearest, block[np.arange(len(block)), nearest] <= 1e-10 * np.fmax.reduce(block, axis=1)


def _by_squares(arrays: Arrays, block: Floats, first_row: int) -> Floats:
    correction = next((name for name in ("lingoes", "cailliez") if name in arrays), None)
    if correction is None:
        squares = squared(block)
    else:
        squares = corrections.entries(correction, float(arrays[correction]))(block)
        nearest, same = _nearest(block)
        squares[same, nearest[same]] = 0  # no constant comes between a row and itself
    points: Floats = squares @ arrays["weights"] + arrays["offset"]
    if np.isnan(points).any():
        for row, column in np.argwhere(np.isnan(squares))[:1].tolist():
            raise PairError(MISSING_PAIR, first_row + row, column)
    return points


def ideal_distances(arrays: Arrays, block: Floats) -> Floats:
    """What distances should be on the map: themselves, or on a non-metric map their disparities."""
    if "disparities" not in arrays:
        return block
    known, disparities = arrays["distances"], arrays["disparities"]
    far = 1e6  # beyond the fitted range, they stay in proportion
    zero = [0.0] if known[0] > 0 else []
    return np.asarray(np.interp(block, [*zero, *known, far * known[-1]], [*zero, *disparities, far * disparities[-1]]))


def _by_stress(arrays: Arrays, block: Floats, first_row: int) -> Floats:
    """Each row's own least stress against the fixed map. A row identical to a fitted one takes its place."""
    fixed = arrays["points"]
    absent = np.isnan(block)
    for row in np.flatnonzero((~absent).sum(axis=1) < min(fixed.shape[1] + 1, len(fixed)))[:1].tolist():
        raise RowError("has too few distances to the map's rows to be placed", first_row + row)
    nearest, same = _nearest(block)
    points: Floats = fixed[nearest]
    new = np.flatnonzero(~same)
    if new.size and fixed.size:
        present = (~absent[new]).astype(float) if absent.any() else None
        points[new] = _Rows(fixed, np.nan_to_num(ideal_distances(arrays, block[new]), copy=False), present).settle(
            points[new]
        )
    return points


class _Rows:
    """Many small problems at once, each with its own step length (Barzilai and Borwein 1988)."""

    def __init__(self, fixed: Floats, targets: Floats, present: Floats | None) -> None:
        self.fixed, self.targets, self.present = fixed, targets, present
        self.left, self.right = distance_factors(fixed)
        self.size = float(np.sqrt(self.right[-2].max()))

    def settle(self, nearest: Floats) -> Floats:
        counts = np.full(len(nearest), len(self.fixed)) if self.present is None else self.present.sum(axis=1)
        points, moving = self._start(nearest), np.arange(len(nearest))
        value, gradient = self._stress(points, ALL)
        steps = 1 / counts  # majorisation's step, which never raises stress
        for _ in range(200):
            moved = -steps[moving, None] * gradient[moving]
            new_value, new_gradient = self._stress(points[moving] + moved, moving if len(moving) < len(points) else ALL)
            better, safe = new_value <= value[moving], steps[moving] * counts[moving] <= 1
            length, curvature = ((moved * moved).sum(axis=1), (moved * (new_gradient - gradient[moving])).sum(axis=1))
            ideal = length / np.maximum(curvature, length * counts[moving] / 30 + 1e-300)
            steps[moving] = np.where(better, np.maximum(ideal, 1 / counts[moving]), 1 / counts[moving])
            taken = moving[better]
            points[taken] += moved[better]
            value[taken], gradient[taken] = new_value[better], new_gradient[better]
            moving = moving[(length > (1e-6 * self.size) ** 2) & (better | ~safe)]
            if not moving.size:
                break
        return points

    def _start(self, nearest: Floats) -> Floats:
        """The nearest fitted row's place, unless one of a few others has less stress."""
        some = slice(None, None, len(self.fixed) // _CANDIDATES + 1)
        lengths = np.sqrt(self.left[some] @ self.right).T
        squares = (lengths**2).sum(axis=0) if self.present is None else self.present @ lengths**2
        values = squares - 2 * self.targets @ lengths + np.einsum("ij,ij->i", self.targets, self.targets)[:, None]
        elsewhere = values.min(axis=1) < self._stress(nearest, ALL)[0]
        return np.where(elsewhere[:, None], self.fixed[some][values.argmin(axis=1)], nearest)

    def _stress(self, points: Floats, rows: Index) -> tuple[Floats, Floats]:
        left = distance_factors(points, self.size**2)[0]
        left[:, -1] *= 1 + 1e-14
        lengths = left @ self.right
        misfit = np.sqrt(lengths, out=lengths) - self.targets[rows]
        if self.present is not None:
            misfit *= self.present[rows]
        value = np.vecdot(misfit, misfit)
        sums = np.divide(misfit, lengths, out=misfit) @ self.left[:, :-1]
        return value, sums[:, -1:] * points - sums[:, :-1]


RULES = {"squared": _by_squares, "stress": _by_stress}
