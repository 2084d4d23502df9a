"""A phylogeny, for UniFrac."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdscli.model.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes in postorder, as Newick lists them: each comes straight after its descendants, and the root is last."""

    parents: Ints  # the root's is itself
    lengths: Floats  # of the branch from each node up to its parent
    names: list[str]  # of the tips, in that order

    def __post_init__(self) -> None:
        """Compiled loops trust these, and a saved map may be damaged."""
        nodes = np.arange(len(self.parents))
        leads_up = (self.parents[:-1] > nodes[:-1]).all() and self.parents[-1] == self.parents.max() == nodes[-1]
        if not leads_up or self.lengths.shape != nodes.shape or len(self.names) != len(self.tips):
            raise ValueError("the tree's parts do not fit together")

    @cached_property
    def tips(self) -> Ints:
        is_tip = np.ones(len(self.parents), bool)
        is_tip[self.parents] = False
        return np.flatnonzero(is_tip)

    def find(self, names: list[str]) -> Ints:
        """The node of the tip with each name, or -1. Newick writes a blank as an underscore, so either will do."""
        nodes = dict(zip(self.names, self.tips.tolist(), strict=True))
        if not all(name in nodes for name in names):
            loose = {name.replace(" ", "_"): node for name, node in nodes.items()}
            nodes = {name: nodes.get(name, loose.get(name.replace(" ", "_"), -1)) for name in names}
        return np.array([nodes[name] for name in names], int)
