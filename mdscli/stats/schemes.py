"""Which rows may change places, given how a study was laid out."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdscli.model.arrays import Ints

MANY = 1e9  # arrangements are counted no further


def cells_of(*columns: NDArray[Any]) -> Ints:
    """A code from 0 for each combination of values that occurs."""
    first, *others = (np.unique(column, return_inverse=True)[1] for column in columns)
    for codes in others:
        first = np.unique(first * (codes.max() + 1) + codes, return_inverse=True)[1]
    return first


def is_constant_within(cells: Ints, groups: Ints) -> bool:
    """Whether all the rows of each group are in one cell. Both are codes from 0."""
    some_cell = np.empty(groups.max() + 1, int)
    some_cell[groups] = cells
    return bool((some_cell[groups] == cells).all())


@dataclass(frozen=True, eq=False)
class Scheme:
    """Units are shuffled within blocks. A unit is a row or, given `subjects`, all the rows of a subject."""

    blocks: Ints  # a code for each row
    subjects: Ints | None = None  # likewise; no subject spans two blocks

    def orders(self, rng: np.random.Generator, count: int) -> Ints:
        """count × rows: in each permutation, the row whose variables a row takes.

        Subjects differ in size, so all of one subject's rows take from the first row of another.
        """
        units = self._units
        shuffled = _shuffled(self.blocks[units], rng, count)
        return shuffled if self.subjects is None else units[shuffled][:, self.subjects]

    def arrangements(self, cells: Ints, are_groups: bool) -> float:
        """In how many ways the scheme can deal out the rows' cells, up to MANY. An exact p is at least 1 over this.

        If the cells `are_groups`, two ways that only swap the groups' names give the same statistic, and count as one.
        """
        units = self._units
        blocks, cells = self.blocks[units], cells[units]
        _, first, sizes = np.unique(cells_of(blocks, cells), return_index=True, return_counts=True)
        log_ways = _log_factorials(np.bincount(blocks)) - _log_factorials(sizes)
        if are_groups:
            # Groups can swap names if they have the same number of units in every block.
            shapes: dict[int, list[tuple[int, int]]] = {}
            for cell, block, size in zip(cells[first].tolist(), blocks[first].tolist(), sizes.tolist(), strict=True):
                shapes.setdefault(cell, []).append((block, size))
            log_ways -= _log_factorials(np.array([*Counter(map(tuple, shapes.values())).values()]))
        return round(math.exp(min(log_ways, math.log(MANY))))

    @cached_property
    def _units(self) -> Ints:
        """The first row of each."""
        return np.arange(len(self.blocks)) if self.subjects is None else np.unique(self.subjects, return_index=True)[1]


def _shuffled(blocks: Ints, rng: np.random.Generator, count: int) -> Ints:
    orders = np.tile(np.arange(len(blocks)), (count, 1))
    if not blocks.any():
        return rng.permuted(orders, axis=1, out=orders)
    # Sorting by block, with chance to break the ties, shuffles every block at once.
    orders[:, np.argsort(blocks, kind="stable")] = np.argsort(blocks + rng.random(orders.shape), axis=1)
    return orders


def _log_factorials(counts: Ints) -> float:
    return sum(math.lgamma(count + 1) for count in counts[counts > 1].tolist())


@dataclass(frozen=True, eq=False)
class Design:
    """How the rows depend on each other. Both are codes from 0, one for each row."""

    strata: Ints  # all 0 if there are none
    subjects: Ints | None = None

    def take(self, rows: Ints) -> "Design":
        return Design(cells_of(self.strata[rows]), None if self.subjects is None else cells_of(self.subjects[rows]))

    def is_between_subjects(self, cells: Ints) -> bool:
        return self.subjects is not None and is_constant_within(cells, self.subjects)

    def scheme_for(self, cells: Ints) -> Scheme:
        """What is constant within subjects is permuted between whole subjects, and anything else within them."""
        if self.subjects is None:
            return Scheme(self.strata)
        if self.is_between_subjects(cells):
            return Scheme(self.strata, self.subjects)
        return Scheme(cells_of(self.strata, self.subjects))
