"""The distances of an iterative fit: fetched once, and held with each pair once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Floats, Index, Mask, spans
from mdscli.ordination.stress.layouts import Listed, Part, Points, Tiled
from mdscli.workers import Workers

T = TypeVar("T")

LISTED_UNDER = 0.2  # the share of pairs that are known, below which a list is faster than tiles
_FEWEST_PARTS_A_TASK, _MOST_TASKS = 3, 32


@dataclass(frozen=True, eq=False)
class Pairs(Distances):
    """Flat arrays with a place for each pair. Where a pair is not `known`, its distance and its weight are 0."""

    count: int  # of rows
    layout: Tiled | Listed
    distances: Floats
    known: Mask
    pair_weights: Floats | None  # None if the known pairs count alike
    workers: Workers

    @classmethod
    def fetch(cls, source: Distances, workers: Workers) -> Self:
        count, layout = source.shape[0], Tiled(source.shape[0])
        distances, known = np.empty(layout.size), np.empty(layout.size, bool)
        weights = np.empty(layout.size) if source.is_weighted else None
        runner = workers.local if source.is_local else workers
        shared = runner.share(source)
        tiles = runner.run(_fetch_tile, [(shared, part.rows, part.columns) for part in layout.parts], "Distances")
        for part, (tile, tile_known, tile_weights) in zip(layout.parts, tiles, strict=True):
            distances[part.span], known[part.span] = tile.ravel(), tile_known.ravel()
            if weights is not None and tile_weights is not None:
                weights[part.span] = tile_weights.ravel()
        pairs = cls(count, layout, distances, known, weights, workers)
        return pairs._listed() if 0 < pairs.size < LISTED_UNDER * (pairs.size + pairs.missing) else pairs

    def _listed(self) -> Self:
        places = np.flatnonzero(self.known)
        first, second = self.layout.rows_at(places)
        order = np.lexsort((second, first))
        places = places[order]
        return replace(
            self,
            layout=Listed(self.count, first[order], second[order]),
            distances=self.distances[places],
            known=self.known[places],
            pair_weights=None if self.pair_weights is None else self.pair_weights[places],
        )

    @cached_property
    def size(self) -> int:
        """How many pairs are known."""
        return int(np.count_nonzero(self.known))

    @property
    def missing(self) -> int:
        return self.count * (self.count - 1) // 2 - self.size

    @property
    def links_a_row(self) -> float:
        """How many known pairs the average row is in."""
        return 2 * self.size / self.count

    @cached_property
    def total_weight(self) -> float:
        return float(self.size if self.pair_weights is None else self.pair_weights.sum())

    @cached_property
    def scale(self) -> float:
        return self.root_mean_square(self.distances)

    def root_mean_square(self, values: Floats) -> float:
        """Weighted, of values that are 0 where a pair is not known."""
        weighted = values if self.pair_weights is None else values * self.pair_weights
        return float(np.sqrt(values @ weighted / (self.total_weight or 1)))

    # Work on every pair.

    def over_parts(self, function: Callable[[list[Part]], T]) -> Iterator[T]:
        """`function` of groups of the parts, on the threads. The groups do not depend on how many threads there are."""
        parts: list[Part] = list(self.layout.parts)
        size = max(_FEWEST_PARTS_A_TASK, -(-len(parts) // _MOST_TASKS))
        return self.workers.map(function, [parts[group] for group in spans(len(parts), size)])

    def lengths(self, points: Floats, out: Floats | None = None) -> Floats:
        """The pairs' distances on the map, known or not."""
        ready, lengths = Points(points), np.empty(self.layout.size) if out is None else out
        list(self.over_parts(lambda parts: [part.lengths(ready, lengths[part.span]) for part in parts]))
        return lengths

    def product(self, values: Floats | Mask, matrix: Floats) -> Floats:
        """V @ `matrix`, where V is the symmetric matrix of the pairs' `values`, with a diagonal of zeros."""
        out = np.zeros(matrix.shape)
        for part in self.layout.parts:
            part.add_product(np.asarray(values[part.span], float), matrix, out)
        return out

    def row_sums(self, values: Floats | Mask) -> Floats:
        return self.product(values, np.ones((self.count, 1)))[:, 0]

    # The pairs as a square matrix again.

    @property
    def shape(self) -> tuple[int, int]:
        return self.count, self.count

    @property
    def is_local(self) -> bool:
        return True

    def block(self, rows: Index, columns: Index) -> Floats:
        return self.block_of(self.distances, rows, columns)

    def weights(self, rows: Index, columns: Index) -> Floats | None:
        return None if self.pair_weights is None else self.block_of(self.pair_weights, rows, columns, missing=0)

    def block_of(self, values: Floats, rows: Index, columns: Index, missing: float = np.nan) -> Floats:
        """A block of the symmetric matrix of the pairs' `values`, whose diagonal is 0."""
        layout = self.layout
        if isinstance(layout, Tiled) and not self.missing and (part := layout.tile_above_diagonal(rows, columns)):
            return part.shaped(values[part.span]).copy()
        down, across = np.arange(self.count)[rows, None], np.arange(self.count)[columns]
        places = layout.places(np.minimum(down, across), np.maximum(down, across))
        block = values[places]
        if self.missing:
            block[(places < 0) | ~self.known[places]] = missing
        block[down == across] = 0
        return block


def _fetch_tile(source: Distances, rows: slice, columns: slice) -> tuple[Floats, Mask, Floats | None]:
    """A tile's distances, which of them are known, and their weights. A pair without weight is as good as missing."""
    tile, weights = source.block(rows, columns), source.weights(rows, columns)
    known = ~np.isnan(tile)
    if rows == columns:
        known &= ~np.tri(len(tile), dtype=bool)
    if weights is not None:
        known &= weights > 0
        weights = np.where(known, weights, 0)
    if not known.all():
        tile[~known] = 0
    return tile, known, weights
