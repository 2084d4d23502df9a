"""Stress and its gradient, tile by tile: Σ(‖zᵢ − zⱼ‖ − targetᵢⱼ)² over the pairs that are present."""

from collections.abc import Callable
from itertools import accumulate

import numpy as np

from mdscli.distances.blocks import TILE, Distances, block_of
from mdscli.model.arrays import Floats, Index, Tile, upper_tiles
from mdscli.workers import Workers

Disparities = Callable[[Floats], Floats]


def distance_factors(points: Floats, largest: float | None = None) -> tuple[Floats, Floats]:
    """Two matrices whose product is the squared distances, plus just enough to outweigh rounding."""
    count, k = points.shape
    squares = np.einsum("ij,ij->i", points, points)
    left, right = np.ones((count, k + 2)), np.ones((k + 2, count))
    left[:, :k], left[:, k + 1] = points, squares + 1e-14 * (largest or squares.max()) + 1e-300
    right[:k], right[k], right[k + 1] = -2 * points.T, squares, 1
    return left, right


class Pairs:
    """Each pair once, in one flat array that is a run of tiles. Distances are in units of their root mean square."""

    def __init__(self, distances: Distances, workers: Workers) -> None:
        self.count, self.workers = distances.shape[0], workers
        self.tiles = list(upper_tiles(self.count, TILE))
        self._shapes = [(rows.stop - rows.start, columns.stop - columns.start) for rows, columns in self.tiles]
        self._ends = [0, *accumulate(height * width for height, width in self._shapes)]
        self._places = {(rows.start, columns.start): place for place, (rows, columns) in enumerate(self.tiles)}
        self.parts = [
            range(start, len(self.tiles), workers.threads) for start in range(min(workers.threads, len(self.tiles)))
        ]

        self.distances = np.empty(self._ends[-1])  # 0 where absent
        self.present: list[Floats | None] = []  # 1 or 0, for the tiles that lack some pairs
        self.size = 0
        shared = workers.share(distances)
        for place, block in enumerate(workers.run(block_of, [(shared, *tile) for tile in self.tiles], "Distances")):
            rows, columns = self.tiles[place]
            absent = np.isnan(block)
            if rows == columns:
                absent |= np.tri(len(block), dtype=bool)
            if lacking := int(absent.sum()):
                block[absent] = 0
            self.present.append((~absent).astype(float) if lacking else None)
            self.size += block.size - lacking
            self.view(self.distances, place)[:] = block
        self.unit = float(np.sqrt(self.distances @ self.distances / max(self.size, 1)))
        self.distances /= self.unit or 1
        self.missing = self.count * (self.count - 1) // 2 - self.size
        self.size = max(self.size, 1)

    @property
    def shape(self) -> tuple[int, int]:
        return self.count, self.count

    def block(self, rows: Index, columns: Index) -> Floats:
        """Answers for whole upper tiles, which is all that the classical start asks for."""
        assert isinstance(rows, slice) and isinstance(columns, slice)
        places = (self._places[rows.start, start] for start in range(*columns.indices(self.count)[:2], TILE))
        block = np.hstack([self.view(self.distances, place) for place in places])
        if rows.start == columns.start:
            block[:, : len(block)] += block[:, : len(block)].T.copy()
        return block

    def view(self, flat: Floats, place: int) -> Floats:
        return flat[self._ends[place] : self._ends[place + 1]].reshape(self._shapes[place])

    def tile(self, flat: Floats, tile: Tile) -> Floats:
        """A copy, with NaN for absent pairs."""
        place = self._places[tile[0].start, tile[1].start]
        present, values = self.present[place], self.view(flat, place)
        return values.copy() if present is None else np.where(present, values, np.nan)

    def marked(self, flat: Floats) -> Floats:
        return np.concatenate([self.tile(flat, tile).ravel() for tile in self.tiles])

    def fitted(self, points: Floats, out: Floats) -> Floats:
        """The map's own distances."""
        left, right = distance_factors(points)

        def fill(part: range) -> None:
            for place in part:
                (rows, columns), view = self.tiles[place], self.view(out, place)
                np.sqrt(np.matmul(left[rows], right[:, columns], out=view), out=view)

        self.workers.each(fill, self.parts)
        return out

    def stress(self, points: Floats, targets: Floats, fitted: Floats | None = None) -> tuple[float, Floats]:
        """The mean squared misfit, and its gradient."""
        left, right = distance_factors(points)
        extended = np.ascontiguousarray(left[:, :-1])  # the points, and ones that sum up the weights

        def pull(part: range) -> tuple[float, Floats]:
            total, sums = 0.0, np.zeros(extended.shape)
            for place in part:
                rows, columns = self.tiles[place]
                if fitted is None:
                    lengths = left[rows] @ right[:, columns]
                    np.sqrt(lengths, out=lengths)
                else:
                    lengths = self.view(fitted, place)
                misfit = lengths - self.view(targets, place)
                if (present := self.present[place]) is not None:
                    misfit *= present
                total += misfit.ravel().dot(misfit.ravel())
                misfit /= lengths
                sums[rows] += misfit @ extended[columns]
                sums[columns] += misfit.T @ extended[rows]
            return total, sums

        totals, parts = zip(*self.workers.map(pull, self.parts), strict=True)
        sums = sum(parts[1:], parts[0])
        return sum(totals) / self.size, 2 / self.size * (sums[:, -1:] * points - sums[:, :-1])

    def stress_one(self, points: Floats, targets: Floats) -> float:
        """Kruskal's, after the best rescaling. The slope of stress along the map's own size gives that."""
        value, gradient = self.stress(points, targets)
        aims, slope = targets.dot(targets) / self.size, np.vdot(points, gradient) / 2
        return float(np.sqrt(max(value - slope**2 / (aims + 2 * slope - value), 0) / aims))


class OrdinalStress:
    """Stress against disparities of a fixed size, which keeps the map from shrinking to a point.

    They are the best such disparities, so the gradient may treat them as constants.
    """

    def __init__(self, pairs: Pairs, disparities: Disparities) -> None:
        self.pairs, self.disparities = pairs, disparities
        self.fitted = np.empty(len(pairs.distances))

    def targets(self, points: Floats) -> Floats:
        targets = self.disparities(self.pairs.fitted(points, self.fitted))
        targets *= np.sqrt(self.pairs.size / targets.dot(targets))
        return targets

    def __call__(self, points: Floats) -> tuple[float, Floats]:
        return self.pairs.stress(points, self.targets(points), self.fitted)
