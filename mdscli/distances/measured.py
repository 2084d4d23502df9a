"""Distances that are worked out from rows of features, when they are asked for."""

from dataclasses import dataclass, replace

from mdscli.distances import kernels
from mdscli.distances.blocks import TILE, Distances
from mdscli.distances.metrics import METRICS, Metric
from mdscli.distances.rows import is_sparse
from mdscli.distances.sums import Sums
from mdscli.model.arrays import Features, Floats, Index, spans

# Manhattan distances on so few features, and too many to stay in the cache, are made as fast as memory gives them.
_CHEAP_FEATURES, _CHEAP_ROWS = 24, 10_000


def between(left: Features, right: Features, metric: Metric, draws: int = 1) -> Distances:
    """The distances between prepared rows. Each side holds `draws` versions of its rows, one above the other."""
    is_square = left is right
    if metric.expand is not None:
        left = metric.expand(left)
        right = left if is_square else metric.expand(right)
    pairs = left.shape[0] * right.shape[0] / draws**2 / (2 if is_square else 1)
    everything = Measured(Sums(left, right, metric.term), metric, pairs)
    if draws == 1:
        return everything
    lefts = spans(left.shape[0], left.shape[0] // draws)
    rights = lefts if is_square else spans(right.shape[0], right.shape[0] // draws)
    return Averaged(tuple(map(everything.subset, lefts, rights))).expecting(pairs)


@dataclass(frozen=True, eq=False)
class Measured(Distances):
    sums: Sums
    metric: Metric
    pairs: float  # about how many will be asked for, which decides the faster kernel
    buffer: Floats | None = None  # see `recycling`

    @property
    def shape(self) -> tuple[int, int]:
        return self.sums.left.shape[0], self.sums.right.shape[0]

    def block(self, rows: Index, columns: Index) -> Floats:
        return self.metric.finish(self.sums.block(rows, columns, self.pairs, self.buffer))

    def subset(self, rows: Index, columns: Index) -> Distances:
        return replace(self, sums=self.sums.subset(rows, columns))

    @property
    def is_cheap(self) -> bool:
        count, features = self.sums.left.shape
        is_manhattan = self.metric == METRICS["manhattan"] and not is_sparse(self.sums.left)
        return is_manhattan and features <= _CHEAP_FEATURES and count > _CHEAP_ROWS

    def expecting(self, pairs: float) -> Distances:
        return replace(self, pairs=pairs)

    def recycling(self) -> Distances:
        return replace(self, buffer=kernels.new_buffer(TILE**2))

    @property
    def euclidean_rows(self) -> "Features | None":
        return self.sums.left if self.metric.is_euclidean else None

    @property
    def unit_rows(self) -> "Features | None":
        return self.sums.left if self.metric.is_cosine else None


@dataclass(frozen=True, eq=False)
class Averaged(Distances):
    """The mean over several draws of the same rows."""

    draws: tuple[Distances, ...]

    @property
    def shape(self) -> tuple[int, int]:
        return self.draws[0].shape

    def block(self, rows: Index, columns: Index) -> Floats:
        mean = self.draws[0].block(rows, columns)
        for count, draw in enumerate(self.draws[1:], 2):
            mean += (draw.block(rows, columns) - mean) / count  # a distance that every draw agrees on stays exact
        return mean

    def subset(self, rows: Index, columns: Index) -> Distances:
        return Averaged(tuple(draw.subset(rows, columns) for draw in self.draws))

    def expecting(self, pairs: float) -> Distances:
        in_all = (pairs + kernels.CALL_COST) * len(self.draws)
        return Averaged(tuple(draw.expecting(in_all) for draw in self.draws))
