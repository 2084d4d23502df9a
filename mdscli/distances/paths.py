"""Shortest paths in a connected graph, from many sources."""

from collections.abc import Iterator

import numpy as np

from mdscli.compiled import compiled
from mdscli.model.arrays import Floats, Index, Ints, Sparse
from mdscli.workers import Workers

_LARGEST_BATCH = 128  # sources that share a sweep, side by side in the processor's vectors
_BATCH_CELLS = 1 << 24  # nodes × sources, at most
_WORTH_COMPILING = 2e7  # sources × links


def with_exact_sums(graph: Sparse) -> Sparse:
    """Links rounded in the last digit of the longest path, so that a path is as long one way as the other."""
    longest = 2 * _from_sources(graph, np.array([0])).max()
    grain = np.spacing(2 * longest) if longest else 1.0
    rounded = graph.copy()
    rounded.data = np.rint(graph.data / grain) * grain
    return rounded


def path_lengths(graph: Sparse, sources: Ints, targets: Index, workers: Workers) -> Floats:
    """The length of the shortest path from each of the sources to each of the targets.

    Dijkstra's algorithm spends its time on a heap. But sources that lie close together reach the other nodes in
    nearly the same order. So it runs for one source of a batch only, and the batch sweeps over the nodes in that
    order until nothing improves, as in the Bellman-Ford algorithm. The result is the same.
    """
    lengths = np.empty((len(sources), len(np.arange(graph.shape[0])[targets])))
    if len(sources) * graph.nnz < _WORTH_COMPILING:
        lengths[:] = _from_sources(graph, sources)[:, targets]
        return lengths
    sweep = compiled(_sweep, "void(i8[::1], i8[::1], f8[::1], i8[::1], f8[:, ::1])")
    starts, ends = graph.indptr.astype(np.int64), graph.indices.astype(np.int64)

    def solve(batch: tuple[Ints, Ints]) -> None:
        members, order = batch
        reached = np.full((graph.shape[0], len(members)), np.inf)
        reached[sources[members], np.arange(len(members))] = 0
        sweep(starts, ends, graph.data, order, reached)
        lengths[members] = reached[targets].T

    workers.each(solve, _batches(graph, sources), "Shortest paths")
    return lengths


def _from_sources(graph: Sparse, sources: Ints) -> Floats:
    from scipy.sparse import csgraph

    return np.asarray(csgraph.dijkstra(graph, indices=sources), float)


def _batches(graph: Sparse, sources: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Positions in `sources` that lie close together, and all nodes in the order in which the first reaches them."""
    size = int(np.clip(_BATCH_CELLS // graph.shape[0], 8, _LARGEST_BATCH))
    waiting = np.arange(len(sources))
    while waiting.size:
        from_first = _from_sources(graph, sources[waiting[:1]])[0]
        waiting = waiting[np.argsort(from_first[sources[waiting]])]
        yield waiting[:size], np.argsort(from_first)
        waiting = waiting[size:]


def _sweep(starts: Ints, ends: Ints, links: Floats, order: Ints, reached: Floats) -> None:
    """Improves `reached`, nodes × sources, until it holds the shortest paths. The graph is in CSR form."""
    pending = np.ones(len(order), np.bool_)  # nodes that have not passed their latest paths on
    while pending.any():
        for node in order:
            if not pending[node]:
                continue
            pending[node] = False
            for link in range(starts[node], starts[node + 1]):
                neighbor, length = ends[link], links[link]
                improved = 0
                for source in range(reached.shape[1]):
                    known, through = reached[neighbor, source], reached[node, source] + length
                    improved += through < known
                    reached[neighbor, source] = min(known, through)
                pending[neighbor] |= improved > 0
