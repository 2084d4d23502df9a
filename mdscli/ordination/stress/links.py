"""What the known pairs say about the rows: which are duplicates, and whether they are linked well enough to map."""

import numpy as np

from mdscli.errors import PairError, counted
from mdscli.model.arrays import Ints, Sparse
from mdscli.ordination.stress.pairs import Pairs
from mdscli.ordination.stress.ties import DOUBLE_ROUNDING

_MOST_NAMED = 6


def originals(pairs: Pairs) -> Ints:
    """For each row, the first that it duplicates, or else itself.

    Duplicates are at distance 0, and alike in every distance to the other rows, which a random sum of those tells.
    """
    found, rounding = np.arange(pairs.count), DOUBLE_ROUNDING * pairs.scale
    first, second = pairs.layout.rows_at(np.flatnonzero((pairs.distances <= rounding) & pairs.known))
    if first.size:
        sums = pairs.product(pairs.distances, np.random.default_rng(0).standard_normal((pairs.count, 1)))[:, 0]
        alike = np.abs(sums[first] - sums[second]) <= rounding * pairs.count
        np.minimum.at(found, second[alike], first[alike])
    return found


def graph_of(pairs: Pairs) -> Sparse:
    """The known distances, as a symmetric matrix."""
    from scipy.sparse import csr_array

    places = np.flatnonzero(pairs.known)
    lengths = pairs.distances[places] + np.finfo(float).tiny  # a distance of 0 is still a link
    upper = csr_array((lengths, pairs.layout.rows_at(places)), shape=pairs.shape)
    return upper + upper.T


def require_linked(pairs: Pairs, k: int, are_landmarks: bool) -> None:
    """Refuses missing pairs that leave rows free to lie anywhere."""
    from scipy.sparse.csgraph import connected_components

    groups, group_of_row = connected_components(graph_of(pairs), directed=False)
    links = pairs.row_sums(pairs.known).astype(int)
    if groups > 1 and links.all():
        rows = np.sort(np.unique(group_of_row, return_index=True)[1])[:_MOST_NAMED].tolist()
        names = ", ".join(["{}"] * len(rows)) + (", ..." if groups > len(rows) else "")
        reason = f"missing pairs split the rows into {groups:,} groups that nothing links: those of {names}"
        advice = "Map each group by itself"
    elif links.min() < k:
        rows, others = [int(links.argmin())], np.count_nonzero(links < k) - 1
        reason = f"missing pairs leave {{}} with {counted(int(links.min()), 'distance')}, fewer than -k {k} needs"
        reason += f", and {counted(int(others), 'other row')} too" if others else ""
        advice = "Add pairs, or leave such rows out with --where"
    else:
        return
    if are_landmarks:
        reason, advice = f"among the landmarks, {reason}", "Fit without --landmarks"
    raise PairError(f"{reason}. {advice}", *rows)
