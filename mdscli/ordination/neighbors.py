"""Whether the rows that are near each other on a map are so in the data."""

from dataclasses import dataclass

import numpy as np

from mdscli.distances.blocks import ALL, Distances
from mdscli.model.arrays import Floats, Ints, spans
from mdscli.workers import Workers

NEIGHBORS = 10
EXACT_UP_TO = 2000  # rows
_SAMPLED_PAIRS = 20_000_000  # about how many distances an estimate looks at
_FEWEST_SAMPLED = 100  # rows
_CELLS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class NeighborScores:
    trustworthiness: float
    neighbors_kept: float
    sampled: bool  # then they deserve two decimals


def neighbor_scores(distances: Distances, points: Floats, seed: int, workers: Workers) -> NeighborScores | None:
    """Scores the n × k `points` against their n × n `distances`. None if pairs are missing, or there are two rows.

    With r(i, j) the rank of row j among the neighbours of row i in the data, and K neighbours on the map,

        trustworthiness = 1 − 2 / (n K (2n − 3K − 1)) · Σᵢ Σⱼ max(0, r(i, j) − K)    (Venna and Kaski 2001)

    and `neighbors_kept` is the share of those j with r(i, j) ≤ K. Both are means over the rows i. A large map
    estimates them from a sample of the i, each still against every j, since a thinned map has other neighbours.
    """
    count = len(points)
    neighbors = min(NEIGHBORS, (count - 1) // 2)  # the formula needs fewer than half of the rows
    if neighbors < 1:
        return None
    scored = _scored_rows(count, seed)
    distances = distances.expecting(len(scored) * count)
    axes = np.ascontiguousarray(points.T)

    def ranks_of(part: slice) -> Floats:
        rows = scored[part]
        return _ranks(distances.block(rows, ALL), rows, _nearest_on_map(axes, rows, neighbors))

    parts = spans(len(scored), max(8, _CELLS_AT_ONCE // count))
    ranks = np.concatenate(list(workers.map(ranks_of, parts, "Neighbours")))
    if np.isnan(ranks).any():
        return None
    excess = np.maximum(ranks - neighbors, 0).mean()
    return NeighborScores(
        trustworthiness=float(1 - 2 * excess / (2 * count - 3 * neighbors - 1)),
        neighbors_kept=float((ranks <= neighbors).mean()),
        sampled=len(scored) < count,
    )


def _scored_rows(count: int, seed: int) -> Ints:
    if count <= EXACT_UP_TO:
        return np.arange(count)
    size = int(np.clip(_SAMPLED_PAIRS // count, _FEWEST_SAMPLED, EXACT_UP_TO))
    return np.sort(np.random.default_rng(seed).choice(count, size, replace=False))


def _nearest_on_map(axes: Floats, rows: Ints, neighbors: int) -> Ints:
    squares = np.zeros((len(rows), axes.shape[1]))
    for axis in axes:
        differences = axis[rows, None] - axis
        squares += np.square(differences, out=differences)
    squares[np.arange(len(rows)), rows] = np.inf  # no row is its own neighbour
    return np.argpartition(squares, neighbors - 1, axis=1)[:, :neighbors]


def _ranks(block: Floats, rows: Ints, nearest: Ints) -> Floats:
    """The ranks in the data, from 1, of each row's `nearest`. NaN for a row that lacks a distance."""
    block[np.arange(len(rows)), rows] = np.inf
    wanted = np.take_along_axis(block, nearest, axis=1)
    block.sort(axis=1)
    first = np.array([row.searchsorted(values, "left") + 1 for row, values in zip(block, wanted, strict=True)])
    last = np.array([row.searchsorted(values, "right") for row, values in zip(block, wanted, strict=True)])
    # Tied rows share their mean rank, but one that ties with a true neighbour is as good as that neighbour.
    ranks = np.where(first <= nearest.shape[1], first, (first + last) / 2)
    ranks[np.isnan(block[:, -1])] = np.nan
    return ranks
