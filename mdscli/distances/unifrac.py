"""UniFrac (Lozupone and Knight 2005; Lozupone et al. 2007) compares samples by the branches of a tree that they use.

A sample becomes a sparse row with a feature for each branch: its length, times the sample's share of the tips below
it (weighted) or times 1 if the sample has any of them (unweighted). Ordinary metrics do the rest.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mdscli.compiled import compiled
from mdscli.distances.rows import compressed
from mdscli.memory import machine_memory, require_memory
from mdscli.model.arrays import Features, Floats, Ints, Sparse
from mdscli.model.tree import Tree

_WORTH_COMPILING = 200_000  # rows × branches, the most steps that Python could need
_BYTES_A_VALUE = 40  # with its index, here and in the kernels' copy
_CLIMB_TYPES = "void(i8[::1], i8[::1], f8[::1], i8[::1], f8[::1], b1, i8[::1], i4[::1], f8[::1])"


@dataclass(frozen=True, eq=False)
class Branches:
    """The part of a tree that leads to some features, with each chain that does not fork as one branch."""

    parents: Ints  # in postorder, with the root last
    lengths: Floats
    tips: Ints  # each feature's node
    is_weighted: bool

    @classmethod
    def of(cls, tree: Tree, features: list[str], is_weighted: bool) -> Self:
        tips, root = tree.find(features), len(tree.parents) - 1
        parents, lengths = tree.parents.tolist(), tree.lengths.tolist()
        ways_down = [0] * len(parents)  # how many of a node's children lead to features
        for tip in tips.tolist():
            ways_down[tip] = 2  # a tip is kept, as a fork is
        for node in range(root):
            ways_down[parents[node]] += ways_down[node] > 0
        ways_down[root] = 2
        for node in reversed(range(root)):  # from the root down, each branch takes over the chain above it
            if ways_down[parent := parents[node]] == 1:
                lengths[node] += lengths[parent]
                parents[node] = parents[parent]
        is_kept = np.array(ways_down) > 1
        numbers = is_kept.cumsum() - 1
        return cls(numbers[np.array(parents)[is_kept]], np.array(lengths)[is_kept], numbers[tips], is_weighted)

    def expand(self, rows: Features) -> Sparse:
        """From n × features to n × branches."""
        from scipy.sparse import csr_array

        rows = compressed(rows)
        shape = rows.shape[0], len(self.parents)
        at_tips = csr_array((rows.data.copy(), self.tips[rows.indices], rows.indptr.copy()), shape=shape)
        at_tips.eliminate_zeros()
        at_tips.sum_duplicates()
        climb = compiled(_climb, _CLIMB_TYPES) if shape[0] * shape[1] > _WORTH_COMPILING else _climb
        given = (at_tips.indptr.astype(np.int64), at_tips.indices.astype(np.int64), np.asarray(at_tips.data, float))
        tree = (self.parents, self.lengths, self.is_weighted)
        starts = np.zeros(shape[0] + 1, np.int64)
        climb(*given, *tree, starts, np.empty(0, np.int32), np.empty(0))  # only to count
        count = int(starts[-1])
        what = f"UniFrac on {shape[0]:,} rows and {shape[1]:,} branches"
        require_memory(_BYTES_A_VALUE * count, machine_memory(), what, "Use fewer rows or --draws.")
        nodes, values = np.empty(count, np.int32), np.empty(count)
        climb(*given, *tree, starts, nodes, values)
        narrowest = np.int32 if count <= np.iinfo(np.int32).max else np.int64  # scipy widens `nodes` to match
        return csr_array((values, nodes, starts.astype(narrowest)), shape=shape)


def _climb(
    row_starts: Ints,
    tips: Ints,
    shares: Floats,
    parents: Ints,
    lengths: Floats,
    is_weighted: bool,
    starts: Ints,
    nodes: Ints,
    values: Floats,
) -> None:
    """Fills `starts`, and `nodes` and `values` unless they are empty, as a CSR array's.

    From each of a row's tips it climbs until the next tip comes first in postorder. So it passes each branch once,
    in order, and after all the tips below it. The root has no branch.
    """
    below = np.zeros(len(parents))
    count = 0
    for row in range(len(row_starts) - 1):
        end = row_starts[row + 1]
        for place in range(row_starts[row], end):
            node = tips[place]
            below[node] = shares[place]
            stop = tips[place + 1] if place + 1 < end else len(parents) - 1
            while node < stop:
                if len(nodes):
                    nodes[count] = node
                    values[count] = lengths[node] * below[node] if is_weighted else lengths[node]
                count += 1
                below[parents[node]] += below[node]
                below[node] = 0
                node = parents[node]
        starts[row + 1] = count
