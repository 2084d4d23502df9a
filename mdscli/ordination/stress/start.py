"""Where an iterative fit begins: the classical map."""

from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import ALL, Distances, Stored
from mdscli.model.arrays import Floats
from mdscli.ordination.centred import Centred
from mdscli.ordination.solution import padded
from mdscli.ordination.stress.links import graph_of
from mdscli.ordination.stress.pairs import Pairs
from mdscli.workers import Workers

_TOLERANCE = 1e-3  # of the eigenvectors; the descent does the rest
_PIVOTS = 100


class Start(NamedTuple):
    points: Floats  # (rows, k)
    inverted: bool  # a negative eigenvalue outweighs the largest


def classical_start(pairs: Pairs, k: int) -> Start:
    if pairs.missing:
        return Start(padded(_from_shortest_paths(pairs, k), k), inverted=False)
    points, inverted = _classical(pairs, k, pairs.workers)
    return Start(padded(points, k), inverted)


def _classical(distances: Distances, k: int, workers: Workers) -> Start:
    """With only the axes that the data fills."""
    spectrum = Centred(distances, workers.local, keep=False).spectrum(k, tolerance=_TOLERANCE)
    values = spectrum.filled(k)
    return Start(spectrum.vectors[:, : len(values)] * np.sqrt(values), bool(-spectrum.smallest > spectrum.values[0]))


def _from_shortest_paths(pairs: Pairs, k: int) -> Floats:
    """The classical map of some rows, the pivots, with the rest placed on it by Gower's (1968) formula.

    Shortest paths stand in for the missing distances. They are needed from the pivots only, so any size is quick.
    """
    from scipy.sparse.csgraph import dijkstra

    pivots = np.sort(np.random.default_rng(0).permutation(pairs.count)[: max(_PIVOTS, 4 * k)])
    given = pairs.block(pivots, ALL)
    filled = np.where(np.isnan(given), dijkstra(graph_of(pairs), directed=False, indices=pivots), given)
    unlinked = np.isinf(filled)  # only in a sample of the rows
    filled[unlinked] = filled[~unlinked].max()
    points = _classical(Stored(filled[:, pivots]), k, pairs.workers).points
    squares = np.square(filled).T
    return np.asarray(-0.5 * (squares - squares[pivots].mean(axis=0)) @ (points / np.square(points).sum(axis=0)))
