"""Maps for an iterative fit to begin from. Each is of shape (rows, k)."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import Distances, Stored
from mdscli.model.arrays import Floats, Sparse
from mdscli.ordination.centred import Centred
from mdscli.ordination.orientation import procrustes
from mdscli.ordination.solution import padded
from mdscli.ordination.stress.links import graph_of
from mdscli.ordination.stress.pairs import Pairs
from mdscli.workers import Workers

_TOLERANCE = 1e-3  # of the eigenvectors; the descent does the rest
_PIVOTS = 100
_PATCH_ROWS, _PATCH_ROWS_A_LINK = 100, 4  # or more, so that a patch holds the neighbours of its neighbours


class Classical(NamedTuple):
    points: Floats
    inverted: bool  # a negative eigenvalue outweighs the largest


def classical_start(pairs: Pairs, k: int) -> Classical:
    if pairs.missing:
        return Classical(_from_shortest_paths(graph_of(pairs), k, pairs.workers), inverted=False)
    points, inverted = _classical(pairs, k, pairs.workers)
    return Classical(padded(points, k), inverted)


def random_starts(pairs: Pairs, k: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Clouds of the right size, without end. Where few pairs are known, every other start is a patchwork."""
    patch_rows = max(min(_PATCH_ROWS, pairs.count // 3), int(_PATCH_ROWS_A_LINK * pairs.links_a_row))
    for number in count():
        if number % 2 == 0 and patch_rows < pairs.count:
            yield patchwork(graph_of(pairs), k, patch_rows, int(rng.integers(pairs.count)), pairs.workers)
        else:
            yield rng.normal(scale=pairs.scale / np.sqrt(2 * k), size=(pairs.count, k))


def patchwork(graph: Sparse, k: int, patch_rows: int, first_row: int, workers: Workers) -> Floats:
    """Small overlapping patches, each mapped by itself and then turned to match the rows that are placed already.

    If only near pairs are known, long paths bend around every bay in the data, and their classical map is twisted.
    Within a patch they are nearly straight (Shang and Ruml 2004).
    """
    from scipy.sparse.csgraph import dijkstra

    rows, links = graph.shape[0], (graph > 0).astype(float)
    points, is_placed, centre = np.zeros((rows, k)), np.zeros(rows, bool), first_row
    while not is_placed.all():
        patch = np.argsort(dijkstra(graph, indices=[centre])[0], kind="stable")[:patch_rows]
        local, overlap = _from_shortest_paths(graph[patch][:, patch], k, workers), is_placed[patch]
        if overlap.any():
            local = procrustes(local[overlap], points[patch[overlap]]).apply(local)
        points[patch[~overlap]] = local[~overlap]
        is_placed[patch] = True
        links_to_placed = np.asarray(links @ is_placed.astype(float))
        centre = int(np.where(is_placed, -1, links_to_placed).argmax())
    return points


def _from_shortest_paths(graph: Sparse, k: int, workers: Workers) -> Floats:
    """The classical map of some rows, the pivots, with the rest placed on it by Gower's (1968) formula.

    Shortest paths stand in for the missing distances. They are needed from the pivots only, so any size is quick.
    """
    from scipy.sparse.csgraph import dijkstra

    pivots = np.sort(np.random.default_rng(0).permutation(graph.shape[0])[: max(_PIVOTS, 4 * k)])
    given = graph[pivots].toarray()
    distances = dijkstra(graph, indices=pivots)
    distances[given > 0] = given[given > 0]
    unlinked = np.isinf(distances)  # as a sample of the rows may be
    distances[unlinked] = distances[~unlinked].max()
    points = _classical(Stored(distances[:, pivots]), k, workers).points
    squares = np.square(distances).T
    return padded(-0.5 * (squares - squares[pivots].mean(axis=0)) @ (points / np.square(points).sum(axis=0)), k)


def _classical(distances: Distances, k: int, workers: Workers) -> Classical:
    """With only the axes that the data fills."""
    spectrum = Centred(distances, workers.local, keep=False).spectrum(k, tolerance=_TOLERANCE)
    values = spectrum.filled(k)
    points = spectrum.vectors[:, : len(values)] * np.sqrt(values)
    return Classical(points, inverted=bool(-spectrum.smallest > spectrum.values[0]))
