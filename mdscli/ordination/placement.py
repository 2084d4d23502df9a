"""Placing rows on a fitted map, each by itself. Landmark MDS and `mdscli project` both end here."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from mdscli.distances.blocks import ALL, Distances
from mdscli.errors import PairError, RowError
from mdscli.model.arrays import Floats, Index, Ints, Mask, spans
from mdscli.model.maps import Rule
from mdscli.ordination.stress.objective import distance_factors
from mdscli.workers import Workers

_BLOCK_CELLS = 1 << 18  # distances at once: they stay in the cache
_BLOCKS_A_TASK = 16
_SAME = 1e-10  # of a row's largest distance: a smaller one is rounding


class BlockRule(Rule):
    """A rule that places a row by its distances to the fitted rows."""

    @abstractmethod
    def place_block(self, block: Floats, weights: Floats | None) -> Floats:
        """Points for the rows of `block`, which may be overwritten. Errors count rows from the top of the block."""

    def targets(self, block: Floats) -> Floats:
        """What these distances should be on the map."""
        return block

    def pair_weights(self, block: Floats, weights: Floats | None) -> Floats | None:
        """How much these distances count in the fit, given the input's own weights."""
        return weights

    def place(self, distances: Distances, workers: Workers) -> Floats:
        count, width = distances.shape
        workers = workers.local if distances.is_local else workers
        blocks = spans(count, max(16, _BLOCK_CELLS // width))
        per_task = min(_BLOCKS_A_TASK, -(-len(blocks) // workers.slots))
        groups = [blocks[group] for group in spans(len(blocks), per_task)]
        shared = workers.share(self), workers.share(distances)
        placed = workers.run(_place_blocks, [(*shared, group) for group in groups], "Placing rows")
        points = np.empty((count, self.axes))
        for group, some in zip(groups, placed, strict=True):
            points[group[0].start : group[-1].stop] = some
        return points


def _place_blocks(rule: BlockRule, distances: Distances, blocks: list[slice]) -> Floats:
    points = []
    for rows in blocks:
        try:
            points.append(rule.place_block(distances.block(rows, ALL), distances.weights(rows, ALL)))
        except RowError as error:
            raise RowError(error.reason, rows.start + error.row) from None
        except PairError as error:
            raise PairError(error.reason, rows.start + error.rows[0], *error.rows[1:]) from None
    return np.concatenate(points)


def nearest_fitted(block: Floats) -> tuple[Ints, Mask]:
    """Each row's nearest fitted row, and whether the two are the same but for rounding."""
    nearest = np.fmin(block, np.inf).argmin(axis=1)
    return nearest, block[np.arange(len(block)), nearest] <= _SAME * np.fmax.reduce(block, axis=1)


# Scaffolding from here on, while the stress rule moves and saved maps take typed rules.
_CANDIDATES = 48


def place(rule: str, arrays: Any, rows: Floats, distances: Distances, workers: Workers) -> Floats:
    from mdscli.ordination.fit import RULES

    for name in {"lingoes", "cailliez"} & set(arrays):
        arrays = {"weights": arrays["weights"], "offset": arrays["offset"]} | {
            "correction": name,
            "constant": float(arrays[name]),
        }
    return RULES[rule](**arrays).place(distances, workers)


@dataclass(frozen=True)
class StressRule(BlockRule):
    """Each row's own least stress against the fixed map. A row identical to a fitted one takes its place."""

    name = "stress"
    points: Floats
    distances: Floats | None = None
    disparities: Floats | None = None

    @property
    def inputs(self) -> int:
        return len(self.points)

    @property
    def axes(self) -> int:
        return self.points.shape[1]

    def targets(self, block: Floats) -> Floats:
        known, disparities = self.distances, self.disparities
        if known is None or disparities is None:
            return block
        far = 1e6  # beyond the fitted range, they stay in proportion
        zero = [0.0] if known[0] > 0 else []
        return np.asarray(
            np.interp(block, [*zero, *known, far * known[-1]], [*zero, *disparities, far * disparities[-1]])
        )

    def place_block(self, block: Floats, weights: Floats | None) -> Floats:
        fixed = self.points
        absent = np.isnan(block)
        for row in np.flatnonzero((~absent).sum(axis=1) < min(fixed.shape[1] + 1, len(fixed)))[:1].tolist():
            raise RowError("has too few distances to the map's rows to be placed", row)
        nearest, same = nearest_fitted(block)
        points: Floats = fixed[nearest]
        new = np.flatnonzero(~same)
        if new.size and fixed.size:
            present = (~absent[new]).astype(float) if absent.any() else None
            targets = np.nan_to_num(self.targets(block[new]), copy=False)
            points[new] = _Rows(fixed, targets, present).settle(points[new])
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
