"""Where an iterative fit begins: the classical map, with any missing distances guessed."""

import numpy as np

from mdscli.distances.blocks import Distances, Stored, whole
from mdscli.errors import PairError
from mdscli.model.arrays import Floats
from mdscli.ordination.centred import Centred
from mdscli.ordination.fit import padded
from mdscli.ordination.stress.objective import Pairs
from mdscli.workers import Workers


def classical_start(distances: Distances, pairs: Pairs, k: int, workers: Workers) -> tuple[Floats, bool]:
    """The points, in the units of `pairs`, and whether a negative eigenvalue outweighs the largest."""
    complete = Stored(_completed(whole(distances, workers) / (pairs.unit or 1))) if pairs.missing else pairs
    spectrum = Centred(complete, workers.local, keep=False).spectrum(k, tolerance=1e-3)
    values = spectrum.filled(k)
    start = padded(spectrum.vectors[:, : len(values)] * np.sqrt(values), k)
    if pairs.stress(start, pairs.distances)[0] > 1e-12:
        # Rows that start on one spot could never part, nor could an empty axis ever fill.
        start += 1e-4 * np.random.default_rng(0).standard_normal(start.shape)
    return start, bool(-spectrum.smallest > spectrum.values[0] and not pairs.missing)


def _completed(square: Floats) -> Floats:
    """By shortest paths, or by the mean where those would take too long."""
    from scipy.sparse import csgraph, csr_array

    missing = np.isnan(square)
    graph = csr_array(np.where(missing, 0, square + 1e-300))  # a distance of 0 is still a link
    groups, group = csgraph.connected_components(graph, directed=False)
    if groups > 1:
        leaders = np.sort(np.unique(group, return_index=True)[1])[:6].tolist()
        names = ", ".join(["{}"] * len(leaders)) + ", ..." * (groups > len(leaders))
        reason = f"missing pairs split the rows into {groups:,} groups that nothing links: those of {names}"
        raise PairError(reason + ". Map each group by itself", *leaders)
    guesses = csgraph.shortest_path(graph) if len(square) * graph.nnz < 1e9 else np.nanmean(square)
    return np.where(missing, guesses, square)
