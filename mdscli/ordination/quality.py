"""How well a map fits: Kruskal's stress-1, and each row's share of it."""

from collections.abc import Callable, Sequence

import numpy as np

from mdscli.distances import kernels
from mdscli.distances.blocks import TILE, Distances, expecting
from mdscli.model.arrays import Floats, Index, Tile, upper_tiles
from mdscli.ordination.stress.disparities import Ranking, disparities_for
from mdscli.workers import Workers

EXACT_UP_TO = 2000  # rows
_GROUPS, _GROUP = 32, 128  # the sample: this many blocks, each of so many rows against so many others


def stress_one(fitted: Floats, targets: Floats) -> float:
    """After the best rescaling: the sine of the angle between the two."""
    size, target_size = np.linalg.norm(fitted), np.linalg.norm(targets)
    if not size or not target_size:
        return float(size != target_size)
    cosine = fitted @ targets / size / target_size
    if cosine < 1 - 1e-6:
        return float(np.sqrt(1 - cosine**2))
    return float(np.linalg.norm(fitted / size * cosine - targets / target_size))  # keeps its digits near 0


def _map_distances(left: Floats, right: Floats) -> Floats:
    return np.sqrt(kernels.totals(kernels.SQUARE, left, right, 2, compiled=False))


def compared_pairs(distances: Distances, points: Floats, seed: int, workers: Workers) -> tuple[Floats, Floats]:
    """The distances and the map's own: for all pairs, or above EXACT_UP_TO rows for a sample."""
    count = len(points)
    blocks: list[tuple[Index, Index]] = list(upper_tiles(count, TILE)) if count <= EXACT_UP_TO else []
    if not blocks:
        rng = np.random.default_rng(seed)
        draws = (rng.choice(count, 2 * _GROUP, replace=False) for _ in range(_GROUPS))
        blocks = [(np.sort(draw[:_GROUP]), np.sort(draw[_GROUP:])) for draw in draws]

    distances = expecting(distances, count**2 / 2 if count <= EXACT_UP_TO else _GROUPS * _GROUP**2)

    def compare(block: tuple[Index, Index]) -> tuple[Floats, Floats]:
        rows, columns = block
        given = distances.block(rows, columns)
        present = ~np.isnan(given)
        if isinstance(rows, slice) and rows == columns:
            present &= ~np.tri(len(given), dtype=bool)
        return given[present], _map_distances(points[rows], points[columns])[present]

    given, fitted = zip(*workers.map(compare, blocks), strict=True)
    return np.concatenate(given), np.concatenate(fitted)


def aims(given: Floats, fitted: Floats, ties: str | None) -> Floats:
    """What the map's distances should be: the distances, or with `ties` the best monotone function of them."""
    return given if ties is None else disparities_for(Ranking(given), ties)(fitted)


def misfit_shares(
    points: Floats, others: Floats | None, tiles: Sequence[Tile], targets: Callable[[Tile], Floats], workers: Workers
) -> Floats:
    """Each row's share, from upper tiles; or, given `others`, from tiles of the rows against those."""

    def sums(tile: Tile) -> tuple[Floats, Floats]:
        rows, columns = tile
        wanted, fitted = (targets(tile), _map_distances(points[rows], (points if others is None else others)[columns]))
        absent = np.isnan(wanted)
        if others is None and rows == columns:
            absent |= np.tri(len(wanted), dtype=bool)
        wanted[absent] = fitted[absent] = 0
        products = np.array([fitted * fitted, fitted * wanted, wanted * wanted])
        return products.sum(axis=2), products.sum(axis=1)

    totals = np.zeros((3, len(points)))
    for (rows, columns), (by_row, by_column) in zip(tiles, workers.map(sums, tiles, "Point stress"), strict=True):
        totals[:, rows] += by_row
        if others is None:
            totals[:, columns] += by_column
    scale = totals[1].sum() / (totals[0].sum() or 1)
    misfit = np.maximum(scale * (scale * totals[0] - 2 * totals[1]) + totals[2], 0)
    if misfit.sum() <= 1e-13 * totals[2].sum():  # a perfect fit: nobody is more to blame
        misfit[:] = 1
    return np.asarray(misfit / misfit.sum())
