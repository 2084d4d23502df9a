"""How well a map keeps the distances: Kruskal's stress-1, over all pairs or estimated from a sample of them."""

from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import TILE, Distances, straight_lines
from mdscli.model.arrays import Floats, Ints, upper_tiles
from mdscli.model.report import Estimate
from mdscli.options import Fitting
from mdscli.ordination.shortcuts import for_stress
from mdscli.ordination.solution import Caution
from mdscli.ordination.stress.targets import targets_for
from mdscli.workers import Workers

EXACT_UP_TO = 2000  # rows
_BLOCKS, _BLOCK_SHAPE = 32, (128, 128)  # the sample: this many blocks, each of so many rows against so many others
_SHAPE_FOR_PATHS = (24, 1024)  # shortest paths cost a whole search for each row, however few the columns
_STRATA_AN_OCTAVE = 4
_NEARLY_PERFECT = 1e-6  # a squared stress below this has lost digits to cancellation

# A map of pure noise has a stress a little over 0.4. The more freedom a method has, the less it should leave.
_HIGH_STRESS = {"nonmetric": 0.25, "interval": 0.25, "stress": 0.3}
_HIGH_STRESS_OTHERWISE = 0.35


class _Pairs(NamedTuple):
    """Flat arrays, without missing pairs."""

    distances: Floats
    lengths: Floats  # on the map
    weights: Floats | None


def stress_one(lengths: Floats, targets: Floats) -> float:
    """After the best rescaling: the sine of the angle between the map's distances and their targets."""
    size, target_size = np.linalg.norm(lengths), np.linalg.norm(targets)
    if not size or not target_size:
        return float(size != target_size)
    cosine = lengths @ targets / size / target_size
    if 1 - cosine**2 > _NEARLY_PERFECT:
        return float(np.sqrt(1 - cosine**2))
    return float(np.linalg.norm(lengths / size * cosine - targets / target_size))


def map_stress(
    distances: Distances, points: Floats, options: Fitting, seed: int, workers: Workers, off_map: Floats | None = None
) -> Estimate:
    """Against the targets of `options.method`. `off_map` is `Solution.off_map`, which steadies an estimate."""
    distances, sampled = for_stress(distances), len(points) > EXACT_UP_TO
    blocks = _sample(distances, points, off_map, seed, workers) if sampled else _all_pairs(distances, points, workers)
    given = np.concatenate([block.distances for block in blocks])
    lengths = np.concatenate([block.lengths for block in blocks])
    if not given.size:
        return Estimate(0.0, sampled)
    some_weights = [block.weights for block in blocks if block.weights is not None]
    weights = np.concatenate(some_weights) if some_weights else None
    targets, weights = targets_for(given, lengths, weights, options.method, options.ties)
    if weights is not None:
        roots = np.sqrt(weights)
        lengths *= roots
        targets *= roots
    error = _jackknife_error(lengths, targets, [len(block.lengths) for block in blocks]) if sampled else None
    return Estimate(stress_one(lengths, targets), sampled, error)


def high_stress_cautions(stress: Estimate, method: str) -> list[Caution]:
    if stress.value < _HIGH_STRESS.get(method, _HIGH_STRESS_OTHERWISE):
        return []
    return [
        Caution(f"a stress of {stress.text(2)} is high, so distances on this map say little; a larger -k lowers it")
    ]


def _all_pairs(distances: Distances, points: Floats, workers: Workers) -> list[_Pairs]:
    distances = distances.expecting(len(points) ** 2 / 2)

    def of_tile(tile: tuple[slice, slice]) -> _Pairs:
        rows, columns = tile
        given = distances.block(rows, columns)
        if rows == columns:
            given[np.tri(len(given), dtype=bool)] = np.nan
        return _known(given, straight_lines(points[rows], points[columns]), distances.weights(rows, columns))

    return list(workers.map(of_tile, list(upper_tiles(len(points), TILE))))


def _known(given: Floats, lengths: Floats, weights: Floats | None) -> _Pairs:
    known = ~np.isnan(given)
    return _Pairs(given[known], lengths[known], None if weights is None else weights[known])


def _sample(distances: Distances, points: Floats, off_map: Floats | None, seed: int, workers: Workers) -> list[_Pairs]:
    """Independent blocks of pairs, weighted so that their sums are unbiased for those over all pairs.

    A few outliers or a rare group can hold most of every sum, and a uniform sample would meet them only by luck. So
    a third of the draws are uniform, a third favour rows far out on the map, and a third rows far off it.
    """
    count = len(points)
    chances = np.full(count, 1 / count)
    for sizes in (np.einsum("ij,ij->i", points, points), off_map):
        if sizes is not None and (total := sizes.sum()):
            chances += sizes / total
    height, width = _SHAPE_FOR_PATHS if distances.is_local and not distances.is_cheap else _BLOCK_SHAPE
    draws = _stratified_draws(chances, (height, width), np.random.default_rng(seed))
    distances = distances.expecting(_BLOCKS * height * width)

    def of_block(sides: tuple[Ints, Ints]) -> _Pairs:
        rows, columns = sides
        given = distances.block(rows, columns)
        given[rows[:, None] == columns] = np.nan
        weights = np.outer(1 / chances[rows], 1 / chances[columns])
        if (own_weights := distances.weights(rows, columns)) is not None:
            weights *= own_weights
        return _known(given, straight_lines(points[rows], points[columns]), weights)

    return list(workers.map(of_block, list(zip(*draws, strict=True))))


def _stratified_draws(chances: Floats, sizes: tuple[int, int], rng: np.random.Generator) -> list[Ints]:
    """For each size, (blocks, size) rows. A block has one draw from each equal slice of the chances, sorted."""
    strata = (_STRATA_AN_OCTAVE * np.log2(chances / chances.min())).astype(np.uint8)
    order = np.argsort(strata, kind="stable")  # bytes sort in linear time
    cumulative = np.cumsum(chances[order])
    quantiles = [(np.arange(size) + rng.random((_BLOCKS, size))) / size for size in sizes]
    return [np.sort(order[np.searchsorted(cumulative, each * cumulative[-1])]) for each in quantiles]


def _jackknife_error(lengths: Floats, targets: Floats, sizes: list[int]) -> float:
    """The standard error of stress, from how it moves when each block is left out."""
    ends = np.cumsum(sizes)[:-1]
    blocks = zip(np.split(lengths, ends), np.split(targets, ends), strict=True)
    sums = np.array([(some @ some, some @ aims, aims @ aims) for some, aims in blocks])
    squares, products, target_squares = (sums.sum(axis=0) - sums).T
    if not (squares.all() and target_squares.all()):
        return 0.0
    stresses = np.sqrt(np.maximum(1 - (products / squares) * (products / target_squares), 0))
    return float(stresses.std() * np.sqrt(len(sizes) - 1))
