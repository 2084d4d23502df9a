"""Distances along the data: the shortest paths through each row's nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from mdscli.distances.blocks import ALL, Distances, Stored
from mdscli.distances.graph import Nearest, nearest, neighbor_graph
from mdscli.distances.paths import path_lengths, with_exact_sums
from mdscli.errors import RowError
from mdscli.memory import require_memory
from mdscli.model.arrays import Floats, Index, Ints, Sparse
from mdscli.workers import Workers


def geodesic(distances: Distances, k: int, every_pair: bool, workers: Workers) -> tuple[Distances, Sparse]:
    """The path lengths, and their graph. Unless `every_pair` is needed, they are found only when asked for."""
    count = distances.shape[0]
    if every_pair:
        _require_room(count, count, workers)
    graph = with_exact_sums(neighbor_graph(distances, k, workers))
    paths = _Paths(graph, workers.local)
    return (paths.subset(ALL, ALL) if every_pair else paths), graph


def geodesic_of_new_rows(to_nodes: Distances, k: int, graph: Sparse, targets: Ints, workers: Workers) -> Distances:
    """From new rows to the graph's `targets`. A row enters the graph through its `k` nearest nodes."""
    entries = nearest(to_nodes, k, workers)
    stranded = np.isinf(entries.distances[:, 0])
    if stranded.any():
        raise RowError("has no distance to any of the map's rows", int(stranded.argmax()))
    nodes, places = np.unique(entries.columns, return_inverse=True)
    onward = _Paths(graph, workers.local).subset(nodes, targets)
    return _Entering(Nearest(places, entries.distances), onward)


def _require_room(height: int, width: int, workers: Workers) -> None:
    what = f"holding {height:,} × {width:,} shortest paths"
    require_memory(8 * height * width, workers.memory, what, "Use --landmarks 1000 or fewer, or raise --memory.")


@dataclass(frozen=True, eq=False)
class _Paths(Distances):
    graph: Sparse
    workers: Workers

    @property
    def shape(self) -> tuple[int, int]:
        return self.graph.shape

    @property
    def is_local(self) -> bool:
        return True

    def block(self, rows: Index, columns: Index) -> Floats:
        # The caller may be one of the workers' threads, and must not wait for the others.
        return np.ascontiguousarray(self._lengths(rows, columns, Workers(1, self.workers.memory)))

    def subset(self, rows: Index, columns: Index) -> Distances:
        """Worked out at once: a search reaches every node, so block after block would repeat it."""
        nodes = np.arange(self.shape[0])
        _require_room(len(nodes[rows]), len(nodes[columns]), self.workers)
        return Stored(self._lengths(rows, columns, self.workers))

    def _lengths(self, rows: Index, columns: Index, workers: Workers) -> Floats:
        """Searches from the shorter side."""
        nodes = np.arange(self.shape[0])
        if len(nodes[rows]) <= len(nodes[columns]):
            return path_lengths(self.graph, nodes[rows], columns, workers)
        return path_lengths(self.graph, nodes[columns], rows, workers).T


@dataclass(frozen=True, eq=False)
class _Entering(Distances):
    """The best of a row's K ways: a step to one of its nearest nodes, and the shortest path from there."""

    entries: Nearest  # its columns count the rows of `onward`
    onward: Distances

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.entries.columns), self.onward.shape[1]

    @property
    def is_local(self) -> bool:
        return True

    def block(self, rows: Index, columns: Index) -> Floats:
        steps = zip(self.entries.columns[rows].T, self.entries.distances[rows].T, strict=True)
        ways = (self.onward.block(nodes, columns) + lengths[:, None] for nodes, lengths in steps)
        best: Floats = next(ways)
        for way in ways:
            np.minimum(best, way, out=best)
        return best
