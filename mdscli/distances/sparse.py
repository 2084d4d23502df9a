"""A term's total for each pair of rows that are mostly zeros, in time that follows the features they share.

With t the term, Σ t(a, b) = Σ t(a, 0) + Σ t(0, b) + Σ [t(a, b) − t(a, 0) − t(0, b)], and only the features that both
rows have add to the last sum. An inverted index finds those. Features that many rows have go to the dense kernel.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from mdscli.distances import kernels, terms
from mdscli.distances.rows import compressed, each, is_all, row_sums
from mdscli.distances.terms import Term
from mdscli.model.arrays import Features, Floats, Index, Mask, Sparse, spans

_COMMON = 0.2  # the share of rows above which the dense kernel is faster for a feature
_SAMPLED_ROWS = 1000
_FEATURES_AT_ONCE = 1024

# Where each feature's entries start, and their rows and values. Unsigned indices spare the kernel a test at each use.
InvertedIndex = tuple[Any, Any, Floats]
_INDEX_TYPES = "u8[::1], u4[::1], f8[::1]"


def common_features(rows: Features) -> Mask:
    sample = rows[:: rows.shape[0] // _SAMPLED_ROWS + 1]
    counts: Floats = each(sample, lambda values: values != 0).sum(axis=0)
    return np.asarray(counts > _COMMON * sample.shape[0])


@dataclass(frozen=True, eq=False)
class Split:
    """Rows, parted by how common their features are."""

    common: Floats
    rare: Sparse
    rare_alone: Floats  # each row's Σ t(a, 0) over the rare features

    def take(self, rows: Index) -> "Split":
        if is_all(rows):
            return self  # strips of whole rows share one index
        return Split(self.common[rows], self.rare[rows], self.rare_alone[rows])

    @cached_property
    def index(self) -> InvertedIndex:
        columns = self.rare.tocsc()
        return columns.indptr.astype(np.uint64), columns.indices.astype(np.uint32), columns.data


def split(left: Features, right: Features, is_common: Mask, term: Term) -> tuple[Split, Split]:
    sides = [compressed(left)] if right is left else [compressed(left), compressed(right)]
    is_held = np.zeros(len(is_common), bool)
    for rows in sides:
        is_held[rows.indices] = True
    parts = []
    for rows in sides:
        rare = rows[:, np.flatnonzero(is_held & ~is_common)]
        alone = row_sums(each(rare, lambda values: term.of(values, 0.0)))
        parts.append(Split(rows[:, np.flatnonzero(is_common)].toarray(), rare, alone))
    return parts[0], parts[-1]


def totals(term: Term, left: Split, right: Split) -> tuple[Floats, Floats]:
    """The totals, and the part of each that the shared features were subtracted from."""
    alone = np.add.outer(left.rare_alone, right.rare_alone)
    out = kernels.totals(term, left.common, right.common, np.inf) if left.common.size else np.zeros(alone.shape)
    out += alone
    _kernel(term)(*left.index, *right.index, out)
    return out, alone


def maxima(left: Sparse, right: Sparse, pairs: float) -> Floats:
    """A maximum cannot be corrected as a sum can, so the features that these rows have are made dense, in turns."""
    held = np.union1d(left.indices, right.indices)
    sides = left[:, held].tocsc(), right[:, held].tocsc()
    out = np.zeros((left.shape[0], right.shape[0]))
    for some in spans(len(held), _FEATURES_AT_ONCE):
        a, b = (side[:, some].toarray() for side in sides)
        np.maximum(out, kernels.totals(Term(terms.largest), a, b, pairs), out=out)
    return out


@cache
def _kernel(term: Term) -> Callable[..., None]:
    function, power = term

    def correct(
        left_starts: Any, rows: Any, left: Floats, right_starts: Any, columns: Any, right: Floats, out: Floats
    ) -> None:
        """Each feature's values on the left meet its values on the right."""
        for feature in range(len(left_starts) - 1):
            for i in range(left_starts[feature], left_starts[feature + 1]):
                a, row = left[i], out[rows[i]]
                a_alone = function(a, 0.0, power)
                for j in range(right_starts[feature], right_starts[feature + 1]):
                    b_alone = function(right[j], 0.0, power)
                    alone = min(a_alone, b_alone) + max(a_alone, b_alone)  # rounds alike with the rows exchanged
                    row[columns[j]] += function(a, right[j], power) - alone

    return kernels.compiled_with(term, correct, f"void({_INDEX_TYPES}, {_INDEX_TYPES}, f8[:, ::1])")
