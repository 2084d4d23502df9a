"""A term's total for each pair of rows that are mostly zeros, in time that follows the features they share.

With t the term, Σ t(a, b) = Σ t(a, 0) + Σ t(0, b) + Σ [t(a, b) − t(a, 0) − t(0, b)], and only the features that both
rows have add to the last sum. An inverted index finds those. Features that many rows have go to the dense kernel.
"""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from mdscli.distances import kernels, terms
from mdscli.distances.rows import each, row_sums
from mdscli.distances.terms import Term
from mdscli.model.arrays import Features, Floats, Index, Ints, Mask, Sparse, spans

if TYPE_CHECKING:
    from scipy.sparse import csc_array

_COMMON = 0.1  # the share of rows above which the dense kernel is faster for a feature
_SAMPLED_ROWS = 1000
_FEATURES_AT_ONCE = 1024


def common_features(rows: Features) -> Mask:
    sample = rows[:: rows.shape[0] // _SAMPLED_ROWS + 1]
    counts: Floats = each(sample, lambda values: values != 0).sum(axis=0)
    return np.asarray(counts > _COMMON * sample.shape[0])


class Split(NamedTuple):
    """Rows, parted by how common their features are."""

    common: Floats
    rare: Sparse
    rare_alone: Floats  # each row's Σ t(a, 0) over the rare features

    @classmethod
    def of(cls, rows: Sparse, is_common: Mask, term: Term) -> Self:
        rare = rows[:, np.flatnonzero(~is_common)]
        alone = row_sums(each(rare, lambda values: term.of(values, 0.0)))
        return cls(rows[:, np.flatnonzero(is_common)].toarray(), rare, alone)

    def take(self, rows: Index) -> "Split":
        return Split(self.common[rows], self.rare[rows], self.rare_alone[rows])


def totals(term: Term, left: Split, right: Split) -> tuple[Floats, Floats]:
    """The totals, and the part of each that the shared features were subtracted from."""
    alone = np.add.outer(left.rare_alone, right.rare_alone)
    out = alone + kernels.totals(term, left.common, right.common, np.inf) if left.common.size else alone.copy()
    if len(left.rare_alone) < len(right.rare_alone):  # the index costs more than the walk, so it takes the fewer rows
        _kernel(term)(*_arrays(right.rare), *_arrays(left.rare.tocsc()), out.T)
    else:
        _kernel(term)(*_arrays(left.rare), *_arrays(right.rare.tocsc()), out)
    return out, alone


def maxima(left: Sparse, right: Sparse, pairs: float) -> Floats:
    """A maximum cannot be corrected as a sum can, so the features that these rows have are made dense, in turns."""
    used = np.union1d(left.indices, right.indices)
    left_columns, right_columns = left[:, used].tocsc(), right[:, used].tocsc()
    out = np.zeros((left.shape[0], right.shape[0]))
    for some in spans(len(used), _FEATURES_AT_ONCE):
        part = kernels.totals(
            Term(terms.largest), left_columns[:, some].toarray(), right_columns[:, some].toarray(), pairs
        )
        np.maximum(out, part, out=out)
    return out


def _arrays(matrix: "Sparse | csc_array[np.float64]") -> tuple[Ints, Ints, Floats]:
    return matrix.indptr.astype(np.int64, copy=False), matrix.indices.astype(np.int64, copy=False), matrix.data


@cache
def _kernel(term: Term) -> Callable[..., None]:
    function, power = term

    def correct(
        row_starts: Ints,
        features: Ints,
        values: Floats,
        feature_starts: Ints,
        others: Ints,
        theirs: Floats,
        out: Floats,
    ) -> None:
        """Each value of a row meets the values that the other side has for its feature."""
        for i in range(len(row_starts) - 1):
            for place in range(row_starts[i], row_starts[i + 1]):
                a, feature = values[place], features[place]
                a_alone = function(a, 0.0, power)
                for other in range(feature_starts[feature], feature_starts[feature + 1]):
                    b = theirs[other]
                    b_alone = function(b, 0.0, power)
                    alone = min(a_alone, b_alone) + max(a_alone, b_alone)  # rounds alike with the rows exchanged
                    out[i, others[other]] += function(a, b, power) - alone

    return kernels.compiled_with(term, correct, f"void({'i8[::1], i8[::1], f8[::1], ' * 2}f8[:, :])")
