"""Products of a distance matrix with vectors, tile by tile, within a memory budget."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import ALL, TILE, Distances
from mdscli.model.arrays import Floats, Ints
from mdscli.ordination.krylov import Guide
from mdscli.ordination.tile_loop import compiled_product
from mdscli.workers import Workers

_TILES_A_PART = 512
COMPILED_FROM = 12_000  # rows: the compiled loop then saves more than it takes to load
_COMPILED_WIDTH = 32  # vectors: BLAS is as fast with more
_HINT_FROM = 4000  # rows
_ROWS_A_HINT = 8


class Products(Guide, ABC):
    """What classical MDS needs of the n × n distances D: products with D or with D², its entries squared."""

    is_narrow = False  # whether a product costs in proportion to its vectors

    @abstractmethod
    def times(self, vectors: Floats, power: int) -> Floats:
        """D (power 1) or D² (power 2) times an (n, any) array."""


class _Part(NamedTuple):
    """One task's share of the upper triangle."""

    distances: Distances
    power: int
    corners: Ints  # (tiles, 2): each one's first row and column


class Tiles(Products):
    """Tiles of the upper triangle are kept as far as the budget goes. The rest are computed on every pass."""

    def __init__(self, distances: Distances, workers: Workers, keep: bool = True) -> None:
        self._distances, self._keep = distances, keep
        self._workers = workers.local if distances.is_local else workers
        self._budget = self._workers.room if keep and not distances.is_cheap else 0
        self._parts: dict[int, list[tuple[_Part, Floats | None]]] = {}  # for each power, with the kept tiles
        self._passes = 0

    def times(self, vectors: Floats, power: int) -> Floats:
        if power not in self._parts:
            self._parts[power] = self._divided(power)
        self._passes += 1
        shared, total = self._workers.share(vectors), np.zeros(vectors.shape)
        tasks = [(*part, kept, shared) for part, kept in self._parts[power]]
        for product in self._workers.run(_part_product, tasks, f"Solving, pass {self._passes}"):
            total += product
        return total

    def hint(self, count: int) -> Floats | None:
        """The principal axes of a few double-centred rows of D², which save a pass or two."""
        size = self._distances.shape[0]
        if size < _HINT_FROM or not self._keep:
            return None
        rows = np.linspace(0, size - 1, min(_ROWS_A_HINT * count, max(2 * count, size // 32))).astype(int)
        block = np.nan_to_num(np.square(self._distances.block(rows, ALL)), copy=False)
        block -= block.mean(axis=0)
        block -= block.mean(axis=1, keepdims=True)
        axes = np.linalg.eigh(block @ block.T)[1].T[::-1][:count] @ block
        lengths = np.linalg.norm(axes, axis=1, keepdims=True)
        return np.asarray(np.divide(axes, lengths, out=axes, where=lengths > 0))

    def _divided(self, power: int) -> list[tuple[_Part, Floats | None]]:
        """Equal parts, as many as keep every worker busy, each with its tiles if they are kept."""
        workers, sides = self._workers, -(-self._distances.shape[0] // TILE)
        corners = TILE * np.column_stack(np.triu_indices(sides))
        rounds = -(-len(corners) // (_TILES_A_PART * workers.slots))
        shared = workers.share(self._distances)
        shares = np.array_split(corners, min(rounds * workers.slots, len(corners)))
        parts = [_Part(shared, power, share) for share in shares]
        part_bytes = 8 * TILE**2 * len(shares[0])
        kept = parts[: self._budget // part_bytes]
        self._budget -= len(kept) * part_bytes
        return list(zip_longest(parts, workers.keep(_kept_tiles, kept, "Distances")))


def _tiles(distances: Distances, power: int, corners: Ints) -> Iterator[Floats]:
    distances = distances.recycling()
    for row, column in corners.tolist():
        tile = distances.block(slice(row, row + TILE), slice(column, column + TILE))
        if row == column:
            np.fill_diagonal(tile, 0)
        yield np.square(tile, out=tile) if power == 2 else tile


def _kept_tiles(distances: Distances, power: int, corners: Ints) -> Floats:
    kept = np.empty((len(corners), TILE, TILE))  # one large array gets huge pages, and so far fewer faults
    for slot, tile in zip(kept, _tiles(distances, power, corners), strict=True):
        slot[: len(tile), : tile.shape[1]] = tile
    return kept


def _part_product(distances: Distances, power: int, corners: Ints, kept: Floats | None, vectors: Floats) -> Floats:
    tiles = _tiles(distances, power, corners) if kept is None else kept
    if len(vectors) >= COMPILED_FROM and vectors.shape[1] <= _COMPILED_WIDTH:
        return compiled_product(tiles, corners, vectors)
    total = np.zeros(vectors.shape)
    for (row, column), tile in zip(corners.tolist(), tiles, strict=True):
        rows, columns = slice(row, row + TILE), slice(column, column + TILE)
        tile = tile[: len(total) - row, : len(total) - column]
        total[rows] += tile @ vectors[columns]
        if row != column:
            total[columns] += tile.T @ vectors[rows]
    return total
