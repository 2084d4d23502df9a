"""Permuting one term of a model of repeated measures.

Each term has its own scheme, and subjects of unequal size cannot swap data. So the term's own columns are permuted
while the rest of the model stays in place, and are then made orthogonal to it again (the Smith procedure in Winkler
et al. 2014). The other terms' effects, however strong, drop out of every permutation. For a model of one term this is
the plain permutation of its values.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mdscli.model.arrays import Floats, Ints
from mdscli.stats.models import ALIASED, Effect, Model, beyond, group_means, span_of, standardised
from mdscli.stats.schemes import Design


@dataclass(frozen=True, eq=False)
class MovingTerm:
    """An effect's columns are `fixed + free @ loadings`, once `free` is made orthogonal to `others`."""

    free: Floats  # orthonormal: what a permutation moves
    others: Floats  # orthonormal
    loadings: Floats
    fixed: Floats

    @classmethod
    def of(cls, model: Model, effect: Effect, design: Design) -> Self:
        others = model.basis @ beyond(effect.contrasts, np.eye(model.basis.shape[1]))
        if design.is_between_subjects(effect.term.cells):
            # Adjusted only for terms of its own kind, so that it stays constant within subjects.
            peers = [term for term in effect.adjusted_for if design.is_between_subjects(term.cells)]
            free = beyond(span_of(peers, len(others)), standardised(effect.term.columns()))
            return cls(free, others, np.eye(free.shape[1]), np.zeros(free.shape))
        # Whatever the subjects or the other terms determine stays fixed, so large differences between subjects do too.
        columns, blocks = model.basis @ effect.contrasts, design.scheme_for(effect.term.cells).blocks
        others = beyond(others[:, :0], others - group_means(others, blocks)[blocks])
        free = beyond(others, columns - group_means(columns, blocks)[blocks])
        loadings = free.T @ columns
        return cls(free, others, loadings, columns - free @ loadings)

    def permuted(self, orders: Ints) -> Floats:
        """rows × permutations × df: the effect's orthonormal columns, in each permutation."""
        free = self.free.take(orders, axis=0)
        free -= free.mean(axis=1, keepdims=True)
        free -= self.others @ (self.others.T @ free)
        # Setting the singular values to 1 gives the nearest orthonormal columns.
        left, lengths, right = np.linalg.svd(free, full_matrices=False)
        left *= lengths[:, None, :] > ALIASED
        return np.ascontiguousarray((self.fixed + left @ (right @ self.loadings)).transpose(1, 0, 2))
