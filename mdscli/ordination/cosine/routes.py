"""Which way to multiply by the squared cosine distances is the fastest."""

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Sparse
from mdscli.options import Fitting
from mdscli.ordination.cosine.feature_pairs import FeaturePairs
from mdscli.ordination.cosine.moments import Moments
from mdscli.ordination.eigen import dense_is_faster
from mdscli.ordination.tiles import Products
from mdscli.workers import Workers

_AXES_FOR_A_SHARE = 10  # a guess
_KEPT_UP_TO = 30_000  # rows: beyond this, tiles are mostly computed again on every pass
_PASSES = 6
_BYTES_A_FEATURE_PAIR = 60  # while they are listed
_NEARLY_PARALLEL = 0.99  # the squared length of the mean unit row

# Rough costs, counted in the floating-point operations that a matrix product does in that time.
_TILE_OVERHEAD = 500  # for each entry of D, beside its features
_MOMENT_OVERHEAD = 64  # features
_FEATURE_PAIR_COST = 400  # for each vector


def unit_products(distances: Distances, options: Fitting, workers: Workers) -> Products | None:
    """None if tiles are faster, or the distances are of another kind."""
    rows = distances.unit_rows
    k = options.axes if options.share is None else _AXES_FOR_A_SHARE
    if rows is None or dense_is_faster(rows.shape[0], k):
        return None
    count, width = rows.shape
    vectors = 8 * k + 6  # about how many the solver multiplies
    tile_entries = count**2 * (1 if count <= _KEPT_UP_TO else _PASSES)
    by_tiles = tile_entries * (_TILE_OVERHEAD + (width if isinstance(rows, np.ndarray) else 0))
    by_moments = vectors * 2 * count * (width + _MOMENT_OVERHEAD) ** 2
    if not isinstance(rows, np.ndarray) and 2 * vectors * _cost_by_feature_pairs(rows, workers) < min(
        by_tiles, by_moments
    ):
        return FeaturePairs(rows)
    return Moments(rows, workers) if by_moments < by_tiles else None


def _cost_by_feature_pairs(rows: Sparse, workers: Workers) -> float:
    pairs = float(np.square(np.diff(rows.indptr), dtype=float).sum() / 2)
    # That route subtracts terms near 1, which would lose the digits of distances near 0.
    loses_digits = np.square(rows.mean(axis=0)).sum() > _NEARLY_PARALLEL
    return np.inf if loses_digits or _BYTES_A_FEATURE_PAIR * pairs > workers.memory else _FEATURE_PAIR_COST * pairs
