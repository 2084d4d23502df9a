"""The double-centred matrix B = −½ J D² J, which classical MDS decomposes, without ever building it."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import ALL, TILE, Distances, expecting, is_cheap, recycling, whole
from mdscli.errors import PairError
from mdscli.memory import require_memory
from mdscli.model.arrays import Floats, Ints
from mdscli.ordination.eigen import TOLERANCE, Spectrum, block_width, dense_is_faster, dense_spectrum, krylov_spectrum
from mdscli.workers import Workers

Entries = Callable[[Floats], Floats]  # from distances to what is centred; it may work in place

MISSING_PAIR = (
    "the distance between {} and {} is missing. Only --method stress and --method nonmetric accept missing pairs"
)
_TILES_A_PART = 512


def squared(distances: Floats) -> Floats:
    return np.square(distances, out=distances)


class _Part(NamedTuple):
    """One task's share of the upper triangle."""

    distances: Distances
    entries: Entries
    corners: Ints  # each tile's first row and column


def _tiles(distances: Distances, entries: Entries, corners: Ints) -> Iterator[Floats]:
    distances = recycling(distances)
    for row, column in corners.tolist():
        tile = entries(distances.block(slice(row, row + TILE), slice(column, column + TILE)))
        if row == column:
            np.fill_diagonal(tile, 0)
        yield tile


def _kept_tiles(distances: Distances, entries: Entries, corners: Ints) -> Floats:
    kept = np.empty((len(corners), TILE, TILE))  # one large array gets huge pages, and so far fewer faults
    for room, tile in zip(kept, _tiles(distances, entries, corners), strict=True):
        room[: len(tile), : tile.shape[1]] = tile
    return kept


def _part_product(
    distances: Distances, entries: Entries, corners: Ints, kept: Floats | None, vectors: Floats
) -> Floats:
    out = np.zeros(vectors.shape)
    tiles = _tiles(distances, entries, corners) if kept is None else kept
    for (row, column), tile in zip(corners.tolist(), tiles, strict=True):
        rows, columns = slice(row, row + TILE), slice(column, column + TILE)
        tile = tile[: len(out) - row, : len(out) - column]
        out[rows] += tile @ vectors[columns]
        if row != column:
            out[columns] += tile.T @ vectors[rows]
    return out


class Centred:
    """Tiles of the upper triangle are kept as far as the budget goes. The rest are computed on every pass."""

    def __init__(self, distances: Distances, workers: Workers, entries: Entries = squared, keep: bool = True) -> None:
        self.distances, self.workers, self.entries, self.keep = distances, workers, entries, keep
        self.count = distances.shape[0]
        self.row_means = np.empty(0)  # of the entries; known after the first product
        self._parts: list[tuple[_Part, Floats | None]] = []
        self._passes = 0

    def spectrum(self, k: int, tolerance: float = TOLERANCE, patience: int = 0, hint: Floats | None = None) -> Spectrum:
        if dense_is_faster(self.count, k):
            return dense_spectrum(self.dense(), k, self.workers.threads)
        hint = self._some_rows(block_width(k)) if hint is None else hint
        return krylov_spectrum(self.product, self.count, k, tolerance, patience, hint)

    def _some_rows(self, count: int) -> Floats | None:
        """Rows of B are its products with unit vectors: as a start, they save a pass."""
        if self.count < 4000 or not self.keep:
            return None
        rows = np.linspace(0, self.count - 1, count + 1).astype(int)
        block = np.diff(
            np.nan_to_num(self.entries(expecting(self.distances, count * self.count).block(rows, ALL))), axis=0
        )
        block -= block.mean(axis=1, keepdims=True)
        return block if block.any() else None

    def dense(self) -> Floats:
        if self.count > 1000:
            require_memory(
                32 * self.count**2,
                self.workers.memory,
                "this many axes",
                "Lower -k, raise --memory or use --landmarks.",
            )
        matrix = self.entries(whole(self.distances, self.workers))
        np.fill_diagonal(matrix, 0)
        self._set_row_means(matrix.mean(axis=1))
        matrix -= self.row_means
        matrix -= (self.row_means - self.row_means.mean())[:, None]
        matrix *= -0.5
        return matrix

    def product(self, vectors: Floats) -> Floats:
        vectors = vectors - vectors.mean(axis=0)
        if self._parts:
            out = self._pass(vectors)
        else:
            self._parts = self._divided()
            out = self._pass(np.column_stack([vectors, np.full(self.count, 1 / self.count)]))
            self._set_row_means(out[:, -1].copy())
            out = out[:, :-1]
        out -= out.mean(axis=0)
        return -0.5 * out

    def _divided(self) -> list[tuple[_Part, Floats | None]]:
        """Equal parts, as many as keep every worker busy, each with its tiles if they are kept."""
        corners, workers = TILE * np.column_stack(np.triu_indices(-(-self.count // TILE))), self.workers
        rounds = -(-len(corners) // (_TILES_A_PART * workers.slots))
        shared = workers.share(self.distances)
        parts = [
            _Part(shared, self.entries, some)
            for some in np.array_split(corners, min(rounds * workers.slots, len(corners)))
        ]
        room = workers.room if self.keep and not is_cheap(self.distances) else 0
        fitting = parts[: room // (8 * TILE**2 * len(parts[0].corners))]
        return list(zip_longest(parts, workers.keep(_kept_tiles, fitting, "Distances")))

    def _pass(self, vectors: Floats) -> Floats:
        self._passes += 1
        shared, out = self.workers.share(vectors), np.zeros(vectors.shape)
        for part in self.workers.run(
            _part_product, [(*part, kept, shared) for part, kept in self._parts], f"Solving, pass {self._passes}"
        ):
            out += part
        return out

    def _set_row_means(self, means: Floats) -> None:
        for row in np.flatnonzero(np.isnan(means))[:1].tolist():
            raise PairError(MISSING_PAIR, row, int(np.isnan(self.distances.block(slice(row, row + 1), ALL)).argmax()))
        self.row_means = means
