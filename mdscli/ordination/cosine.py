"""Classical MDS of cosine and correlation distances, exactly, in time that is linear in the rows.

Between unit rows d = 1 − uᵢ·uⱼ, which is an inner product aᵢ·bⱼ of slightly longer rows. So for any vector v

    (D² v)ᵢ = Σⱼ vⱼ (aᵢ·bⱼ)² = aᵢᵀ M aᵢ,    where M = Σⱼ vⱼ bⱼ bⱼᵀ

and no pair is ever visited. The same M places a new row.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.distances.rows import dense
from mdscli.model.arrays import Features, Floats, Sparse, spans
from mdscli.model.maps import Rule
from mdscli.options import Fitting
from mdscli.ordination.eigen import dense_is_faster
from mdscli.ordination.gower import GowerRule
from mdscli.ordination.tables import runs
from mdscli.ordination.tiles import Products
from mdscli.workers import Workers

_BLOCK_ROWS = 1024
_BLOCK_CELLS = 1 << 17  # more rows than that, if they are short
_PANEL = 64  # columns of a triangle that are multiplied at once
_KEPT_UP_TO = 30_000  # rows: beyond this, tiles are mostly computed again on every pass
_BYTES_A_FEATURE_PAIR = 40  # while the pairs of a sparse row's features are listed
_AXES_FOR_A_SHARE = 10  # a guess
_NEARLY_PARALLEL = 0.99  # the squared length of the mean unit row


def unit_products(distances: Distances, options: Fitting, workers: Workers) -> Products | None:
    """The fastest of the routes here, or None if tiles are faster or the distances are of another kind."""
    rows = distances.unit_rows
    if rows is None:
        return None
    count, width = rows.shape
    k = options.axes if options.share is None else _AXES_FOR_A_SHARE
    if dense_is_faster(count, k):
        return None
    # Rough costs, in floating-point operations at the speed of a matrix product.
    vectors, passes = 10 * k + 15, 1 if count <= _KEPT_UP_TO else 6
    by_moments = vectors * 2 * count * (width + _PANEL) ** 2
    if isinstance(rows, np.ndarray):
        return Moments(rows, workers) if by_moments < passes * count**2 * (width + 500) else None
    feature_pairs = np.square(np.diff(rows.indptr), dtype=float).sum() / 2
    by_tiles, by_feature_pairs = passes * count**2 * 500, 10_000 * (k + 2) * feature_pairs
    # That route subtracts terms near 1, which would lose the digits of distances near 0.
    is_usable = np.square(rows.mean(axis=0)).sum() < _NEARLY_PARALLEL
    is_usable &= _BYTES_A_FEATURE_PAIR * feature_pairs < workers.memory
    if is_usable and by_feature_pairs < min(by_moments, by_tiles):
        return FeaturePairs(rows)
    return Moments(rows, workers) if by_moments < by_tiles else None


class Moments(Products):
    """The formula above, at about 2np² operations a vector.

    With y = u − centre and s = ½‖y‖², d = sᵢ + sⱼ − yᵢ·yⱼ, so a = (y, s, 1) and b = (−y, 1, s). Measured from their
    centre, rows that are nearly parallel lose no digits.
    """

    is_narrow = True

    def __init__(self, rows: Features, workers: Workers, centre: Floats | None = None) -> None:
        self._rows, self._workers = rows, workers
        self.centre: Floats = rows.mean(axis=0) if centre is None else centre
        count, width = rows.shape
        self._parts = runs(spans(count, max(_BLOCK_ROWS, _BLOCK_CELLS // width)), workers)
        self._passes = 0

    def times(self, vectors: Floats, power: int) -> Floats:
        self._passes += 1
        self._workers.progress("Solving", self._passes, None)
        if power == 2:
            return self.quadratic_forms(self.moments(vectors))
        sums = sum(a.T @ vectors[rows] for part in self._parts for rows, a in self._lifted(part))
        return self._linear_forms(_a_to_b(np.asarray(sums), axis=0))

    def hint(self, count: int) -> Floats:
        """The principal components of the unit rows, which differ from the map only by the term (yᵢ·yⱼ)²."""
        sample = dense(self._rows[:: -(-self._rows.shape[0] // (4 * _BLOCK_ROWS))]) - self.centre
        axes = np.linalg.eigh(sample.T @ sample)[1][:, ::-1][:, :count]
        return np.asarray(self._rows @ axes - self.centre @ axes).T

    def moments(self, vectors: Floats) -> Floats:
        """M for each column of `vectors`: an array of shape (columns, p + 2, p + 2)."""

        def of_part(part: list[slice]) -> Floats:
            size = len(self.centre) + 2
            total = np.zeros((vectors.shape[1], size, size))
            for rows, lifted in self._lifted(part):
                for moment, weights in zip(total, vectors[rows].T, strict=True):
                    # A matrix times its own transpose is half the work, but the weights must be split by sign.
                    order = np.argsort(weights < 0, kind="stable")
                    scaled = lifted[order]
                    scaled *= np.sqrt(np.abs(weights[order, None]))
                    positive, negative = np.split(scaled, [np.count_nonzero(weights >= 0)])
                    moment += positive.T @ positive
                    moment -= negative.T @ negative
            return total

        of_a = np.asarray(sum(self._workers.map(of_part, self._parts)))
        return _a_to_b(_a_to_b(of_a, axis=1), axis=2)

    def quadratic_forms(self, moments: Floats) -> Floats:
        """aᵀ M a for each row and each M, from one triangle of the symmetric M."""
        triangles = np.triu(moments) + np.triu(moments, 1)
        panels = spans(moments.shape[-1], _PANEL)
        forms = np.zeros((self._rows.shape[0], len(moments)))

        def fill(part: list[slice]) -> None:
            for rows, lifted in self._lifted(part):
                for column, triangle in enumerate(triangles):
                    for panel in panels:
                        halfway = lifted[:, : panel.stop] @ triangle[: panel.stop, panel]
                        forms[rows, column] += np.einsum("ij,ij->i", halfway, lifted[:, panel])

        self._workers.each(fill, self._parts)
        return forms

    def _linear_forms(self, weights: Floats) -> Floats:
        return np.concatenate([a @ weights for part in self._parts for _, a in self._lifted(part)])

    def _lifted(self, blocks: list[slice]) -> Iterator[tuple[slice, Floats]]:
        """The rows a of each block. New rows may have further features, which are 0 in all fitted rows."""
        width = len(self.centre)
        for rows in blocks:
            block = dense(self._rows[rows])
            lifted, further = np.empty((len(block), width + 2)), block[:, width:]
            centred = np.subtract(block[:, :width], self.centre, out=lifted[:, :width])
            lifted[:, -2] = (np.vecdot(centred, centred) + np.vecdot(further, further)) / 2
            lifted[:, -1] = 1
            yield rows, lifted


def _a_to_b(values: Floats, axis: int) -> Floats:
    """From (y, s, 1) to (−y, 1, s) along one axis."""
    y, s, one = np.split(values, [-2, -1], axis=axis)
    return np.concatenate([-y, one, s], axis=axis)


class FeaturePairs(Products):
    """For wide, sparse rows: (uᵢ·uⱼ)² = φᵢ·φⱼ, where φ lists the products of each two features that a row has."""

    def __init__(self, rows: Sparse) -> None:
        self._rows = rows

    def times(self, vectors: Floats, power: int) -> Floats:
        cosines = self._rows @ (self._rows.T @ vectors)
        if power == 1:
            return np.asarray(vectors.sum(axis=0) - cosines)
        squares = np.column_stack([self._pairs @ (self._pairs.T @ vector) for vector in vectors.T])
        return np.asarray(vectors.sum(axis=0) - 2 * cosines + squares)

    @cached_property
    def _pairs(self) -> Sparse:
        from scipy.sparse import csr_array

        rows = self._rows.sorted_indices()
        # Each stored value is paired with itself, and with those after it in its row.
        positions = np.arange(rows.nnz)
        partners = np.repeat(rows.indptr[1:], np.diff(rows.indptr)) - positions
        starts = np.append(0, partners.cumsum())
        first = np.repeat(positions, partners)
        second = np.arange(len(first)) - np.repeat(starts[:-1] - positions, partners)
        values = np.sqrt(2) * rows.data[first] * rows.data[second]  # the square has each mixed term twice
        values[starts[:-1]] = rows.data**2
        names = rows.indices[first].astype(np.int64) * rows.shape[1] + rows.indices[second]
        del first, second
        return csr_array((values, np.unique(names, return_inverse=True)[1], starts[rows.indptr]))


@dataclass(frozen=True)
class QuadraticRule(Rule):
    """Gower's rule for unit rows, without the fitted rows: a row lands at aᵀ M a + offset, with an M for each axis."""

    name = "quadratic"
    needs_fitted_rows = False
    centre: Floats  # (features,)
    moments: Floats  # (axes, features + 2, features + 2)
    offset: Floats  # (axes,)

    def __post_init__(self) -> None:
        size = self.inputs + 2
        if self.centre.ndim != 1 or self.offset.ndim != 1 or self.moments.shape != (self.axes, size, size):
            raise ValueError("the parts of the rule do not fit together")

    @property
    def inputs(self) -> int:
        return len(self.centre)

    @property
    def axes(self) -> int:
        return len(self.offset)

    def place(self, distances: Distances, workers: Workers) -> Floats:
        rows = distances.unit_rows
        assert rows is not None
        return Moments(rows, workers, self.centre).quadratic_forms(self.moments) + self.offset


def compact_rule(rule: GowerRule, distances: Distances, workers: Workers) -> GowerRule | QuadraticRule:
    """The same rule without the fitted rows, where there is one and it is no larger than they are."""
    rows = distances.unit_rows
    if rows is None or rule.constant or rule.axes * rows.shape[1] ** 2 > rows.size:
        return rule
    route = Moments(rows, workers)
    return QuadraticRule(route.centre, route.moments(rule.weights), rule.offset)
