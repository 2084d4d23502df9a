"""The graph that joins each row to its K nearest, for Isomap (Tenenbaum, de Silva and Langford 2000)."""

from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import ALL, Distances
from mdscli.errors import DataError, UsageError
from mdscli.model.arrays import Floats, Ints, Sparse, spans
from mdscli.workers import Workers

_CELLS_AT_ONCE = 1 << 19
_TREE_UP_TO = 12  # features: with more, a k-d tree looks at most of the rows anyway
_ROWS_TRIED = 5000  # in looking for a K that joins the pieces


class Nearest(NamedTuple):
    columns: Ints  # m × K
    distances: Floats  # m × K; infinite where a row has fewer than K distances


def nearest(distances: Distances, k: int, workers: Workers, skip_own: bool = False) -> Nearest:
    """Each row's `k` nearest columns. Of equally near ones, the first count."""
    height, width = distances.shape
    workers = workers.local if distances.is_local else workers
    shared = workers.share(distances.expecting(height * width))
    tasks = [(shared, rows, k, skip_own) for rows in spans(height, max(16, _CELLS_AT_ONCE // width))]
    parts = list(workers.run(_nearest_in_strip, tasks, "Neighbours"))
    return Nearest(np.vstack([part.columns for part in parts]), np.vstack([part.distances for part in parts]))


def _nearest_in_strip(distances: Distances, rows: slice, k: int, skip_own: bool) -> Nearest:
    block = distances.block(rows, ALL)
    np.fmin(block, np.inf, out=block)  # a missing pair is no neighbour
    if skip_own:
        np.fill_diagonal(block[:, rows], np.inf)
    reach = np.partition(block, k - 1, axis=1)[:, k - 1 : k]
    row, column = np.nonzero(block <= reach)
    order = np.lexsort((block[row, column], row))
    firsts = np.searchsorted(row, np.arange(len(block)))
    columns = column[order[firsts[:, None] + np.arange(k)]]
    return Nearest(columns, np.take_along_axis(block, columns, axis=1))


def is_searchable(distances: Distances) -> bool:
    """Whether a k-d tree finds the neighbours without a look at every pair."""
    points = distances.euclidean_rows
    return isinstance(points, np.ndarray) and points.shape[1] <= _TREE_UP_TO


def _nearest_by_tree(points: Floats, k: int, workers: Workers) -> Nearest:
    from scipy.spatial import KDTree

    distances, columns = map(np.asarray, KDTree(points).query(points, k + 1, workers=workers.threads))
    others = columns != np.arange(len(points))[:, None]
    others[others.all(axis=1), -1] = False  # its duplicates crowded the row itself out
    return Nearest(columns[others].reshape(-1, k), distances[others].reshape(-1, k))


def neighbor_graph(distances: Distances, k: int, workers: Workers) -> Sparse:
    """A symmetric n × n graph with a link wherever either row is among the other's `k` nearest.

    A stored 0 is a link between identical rows.
    """
    from scipy.sparse import csgraph, csr_array

    count = distances.shape[0]
    if k >= count:
        raise UsageError(f"--neighbors {k} needs more rows than {count:,}; give --neighbors {count - 1} or fewer")
    if is_searchable(distances):
        found = _nearest_by_tree(np.asarray(distances.euclidean_rows), k, workers)
    else:
        found = nearest(distances, k, workers, skip_own=True)
    rows, place = np.nonzero(np.isfinite(found.distances))
    columns, lengths = found.columns[rows, place], found.distances[rows, place]
    # Each link once, and then in both directions.
    links, first = np.unique(np.minimum(rows, columns) * count + np.maximum(rows, columns), return_index=True)
    low, high = np.divmod(links, count)
    graph = csr_array((np.tile(lengths[first], 2), (np.r_[low, high], np.r_[high, low])), shape=(count, count))
    pieces, piece = csgraph.connected_components(graph, directed=False)
    if pieces > 1:
        raise _in_pieces(distances, k, piece)
    return graph


def _in_pieces(distances: Distances, k: int, piece: Ints) -> DataError:
    sizes = np.sort(np.bincount(piece))
    fault = f"with {k} neighbours the rows fall into {len(sizes):,} unconnected pieces (the smallest has {sizes[0]:,})"
    enough = _joining_k(distances, piece)
    if enough is None:
        return DataError(f"{fault}, as the pairs between them are missing. Map each piece by itself")
    return DataError(f"{fault}. --neighbors {enough} joins them; or map each piece by itself, with --where")


def _joining_k(distances: Distances, piece: Ints) -> int | None:
    """Round by round, each piece joins the other piece that one of its rows ranks highest (Borůvka's scheme)."""
    from scipy.sparse import coo_array, csgraph

    count, enough = len(piece), 0
    tried = np.union1d(np.arange(0, count, count // _ROWS_TRIED + 1), np.unique(piece, return_index=True)[1])
    while (pieces := int(piece.max()) + 1) > 1:
        parts = spans(len(tried), max(16, _CELLS_AT_ONCE // count))
        ranks, outsiders = np.hstack([_nearest_outside(distances, tried[part], piece) for part in parts])
        by_rank = np.argsort(ranks, kind="stable")
        best = by_rank[np.unique(piece[tried[by_rank]], return_index=True)[1]]
        if ranks[best].max() >= count:
            return None
        enough = max(enough, int(ranks[best].max()))
        joins = coo_array((np.ones(pieces), (np.arange(pieces), piece[outsiders[best]])), shape=(pieces, pieces))
        piece = csgraph.connected_components(joins, directed=False)[1][piece]
    return enough


def _nearest_outside(distances: Distances, rows: Ints, piece: Ints) -> Ints:
    """For each row, the rank of its nearest row in another piece, above that row. The rank is n if there is none."""
    block = np.fmin(distances.block(rows, ALL), np.inf)
    outside = np.where(piece[rows, None] == piece, np.inf, block)
    gaps = outside.min(axis=1, keepdims=True)
    as_near = (block <= gaps * (1 + 1e-12)).sum(axis=1) - 1  # rounding may order near ties either way
    return np.array([np.where(np.isinf(gaps[:, 0]), len(piece), as_near), outside.argmin(axis=1)])
