"""Products with the squared cosine distances, through the second moments of the rows.

Between unit rows d = 1 − uᵢ·uⱼ, which is an inner product aᵢ·bⱼ of slightly longer rows. So for any vector v

    (D² v)ᵢ = Σⱼ vⱼ (aᵢ·bⱼ)² = aᵢᵀ M aᵢ,    where M = Σⱼ vⱼ bⱼ bⱼᵀ

and no pair is ever visited. The same M places a new row.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mdscli.distances.rows import dense
from mdscli.model.arrays import Features, Floats, Ints, spans
from mdscli.ordination.tables import Table, centred_columns, runs, table_of
from mdscli.ordination.tiles import Products
from mdscli.workers import Workers

_BLOCK_ROWS = 1024
_BLOCK_CELLS = 1 << 17  # more rows than that, if they are short
_PANEL = 64  # columns of a triangle that are multiplied at once
_TRUSTED_TO = 0.01  # how closely the components' variances are taken to foretell the map's eigenvalues
_LEAST_VARIANCE = 1e-10  # of the largest: a component below this is rounding, and must not be scaled up


class Moments(Products):
    """The formula above, at about 2np² operations a vector.

    With y = u − centre and s = ½‖y‖², d = sᵢ + sⱼ − yᵢ·yⱼ, so a = (y, s, 1) and b = (−y, 1, s). Measured from their
    centre, rows that are nearly parallel lose no digits.
    """

    is_narrow = True

    def __init__(self, rows: Features, workers: Workers, centre: Floats | None = None) -> None:
        self._rows, self._workers = rows, workers
        count, width = rows.shape
        self.centre = _amid(rows) if centre is None else centre
        self._runs = runs(spans(count, max(_BLOCK_ROWS, _BLOCK_CELLS // width)), workers)
        self._passes = 0

    def times(self, vectors: Floats, power: int) -> Floats:
        self._passes += 1
        self._workers.progress("Solving", self._passes, None)
        if power == 2:
            return self.quadratic_forms(self.moments(vectors))
        sums = sum(a.T @ vectors[rows] for run in self._runs for rows, a in self._lifted(run))
        return self._linear_forms(_a_to_b(np.asarray(sums), axis=0))

    def hint(self, count: int) -> Floats:
        """The principal components of the unit rows, which differ from the map mostly by the term (yᵢ·yⱼ)²."""
        table, axes, _ = self._components
        return centred_columns(table.times(axes[:, :count])).T

    def preconditioned(self, residuals: Floats, ranks: Ints) -> Floats:
        """Divides each principal component of a residual by how far its variance is from that of the wanted axis."""
        table, axes, variances = self._components
        own = variances[np.minimum(ranks, len(variances) - 1)]
        gains = (1 + _TRUSTED_TO) * own / (np.abs(variances[:, None] - own) + _TRUSTED_TO * own)
        loadings = axes.T @ table.transposed_times(centred_columns(residuals.T))
        return residuals + centred_columns(table.times(axes @ ((gains - 1) * loadings))).T

    @cached_property
    def _components(self) -> tuple[Table, Floats, Floats]:
        """The rows, the weights that make their principal components unit vectors, and those components' variances."""
        table = table_of(self._rows, self._workers)
        variances, axes = np.linalg.eigh(table.scatter())
        variances = np.maximum(variances[::-1], _LEAST_VARIANCE * variances[-1] or 1)
        return table, axes[:, ::-1] / np.sqrt(variances), variances

    def moments(self, vectors: Floats) -> Floats:
        """M for each column of `vectors`: an array of shape (columns, p + 2, p + 2)."""

        def of_run(run: list[slice]) -> Floats:
            size = len(self.centre) + 2
            total = np.zeros((vectors.shape[1], size, size))
            for rows, lifted in self._lifted(run):
                for moment, weights in zip(total, vectors[rows].T, strict=True):
                    # A matrix times its own transpose is half the work, but the weights must be split by sign.
                    order = np.argsort(weights < 0, kind="stable")
                    scaled = lifted[order]
                    scaled *= np.sqrt(np.abs(weights[order, None]))
                    positive, negative = np.split(scaled, [np.count_nonzero(weights >= 0)])
                    moment += positive.T @ positive
                    moment -= negative.T @ negative
            return total

        of_a = np.asarray(sum(self._workers.map(of_run, self._runs)))
        return _a_to_b(_a_to_b(of_a, axis=1), axis=2)

    def quadratic_forms(self, moments: Floats) -> Floats:
        """aᵀ M a for each row and each M, from one triangle of the symmetric M."""
        triangles = np.triu(moments) + np.triu(moments, 1)
        panels = spans(moments.shape[-1], _PANEL)
        forms = np.zeros((self._rows.shape[0], len(moments)))

        def fill(run: list[slice]) -> None:
            for rows, lifted in self._lifted(run):
                for column, triangle in enumerate(triangles):
                    for panel in panels:
                        halfway = lifted[:, : panel.stop] @ triangle[: panel.stop, panel]
                        forms[rows, column] += np.einsum("ij,ij->i", halfway, lifted[:, panel])

        self._workers.each(fill, self._runs)
        return forms

    def _linear_forms(self, weights: Floats) -> Floats:
        return np.concatenate([a @ weights for run in self._runs for _, a in self._lifted(run)])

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


def _amid(rows: Features) -> Floats:
    """Any point amid the rows will do as their centre. This one is exact if they are all the same."""
    sample = dense(rows[:: -(-rows.shape[0] // _BLOCK_ROWS)])
    return np.asarray(sample[0] + (sample - sample[0]).mean(axis=0))


def _a_to_b(values: Floats, axis: int) -> Floats:
    """From (y, s, 1) to (−y, 1, s) along one axis."""
    y, s, one = np.split(values, [-2, -1], axis=axis)
    return np.concatenate([-y, one, s], axis=axis)
