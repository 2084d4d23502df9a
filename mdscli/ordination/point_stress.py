"""Each row's share of a map's misfit, Σ w (scale · length − target)², after the best rescaling."""

from collections.abc import Callable, Sequence

import numpy as np

from mdscli.distances.blocks import ALL, TILE, Distances, straight_lines
from mdscli.model.arrays import Floats, Ints, Tile, spans, upper_tiles
from mdscli.ordination.placement import BlockRule
from mdscli.ordination.solution import Solution
from mdscli.workers import Workers

_PERFECT = 1e-13  # a misfit below this share of the targets' sum of squares is rounding


def over_all_pairs(distances: Distances, points: Floats, solution: Solution, workers: Workers) -> Floats:
    def terms(tile: Tile) -> Floats:
        rows, columns = tile
        targets = solution.targets(tile) if solution.targets else distances.block(rows, columns)
        if rows == columns:
            targets[np.tri(len(targets), dtype=bool)] = np.nan
        weights = solution.weights(tile) if solution.weights else None
        return _terms(straight_lines(points[rows], points[columns]), targets, weights)

    return _shares(terms, list(upper_tiles(len(points), TILE)), len(points), workers, counts_for_columns=True)


def against_landmarks(
    distances: Distances, points: Floats, landmarks: Ints, rule: BlockRule, workers: Workers
) -> Floats:
    to_landmarks, fixed = distances.subset(ALL, landmarks), points[landmarks]

    def terms(tile: Tile) -> Floats:
        given, lengths = to_landmarks.block(*tile), straight_lines(points[tile[0]], fixed)
        return _terms(lengths, rule.targets(given, lengths), rule.pair_weights(given, to_landmarks.weights(*tile)))

    strips = [(rows, ALL) for rows in spans(len(points), TILE)]
    return _shares(terms, strips, len(points), workers, counts_for_columns=False)


def _terms(lengths: Floats, targets: Floats, weights: Floats | None) -> Floats:
    """The three products whose sums give the misfit at any scale; 0 for a missing pair."""
    terms = np.array([lengths * lengths, lengths * targets, targets * targets])
    if weights is not None:
        terms *= weights
    terms[:, np.isnan(targets)] = 0
    return terms


def _shares(
    terms_of: Callable[[Tile], Floats], tiles: Sequence[Tile], count: int, workers: Workers, counts_for_columns: bool
) -> Floats:
    def sums(tile: Tile) -> tuple[Floats, Floats]:
        terms = terms_of(tile)
        return terms.sum(axis=2), terms.sum(axis=1)

    totals = np.zeros((3, count))
    for (rows, columns), (by_row, by_column) in zip(tiles, workers.map(sums, tiles, "Point stress"), strict=True):
        totals[:, rows] += by_row
        if counts_for_columns:
            totals[:, columns] += by_column
    squares, products, target_squares = totals
    scale = products.sum() / (squares.sum() or 1)
    misfit = np.maximum(scale**2 * squares - 2 * scale * products + target_squares, 0)
    if misfit.sum() <= _PERFECT * target_squares.sum():  # nobody is more to blame
        misfit[:] = 1
    return np.asarray(misfit / misfit.sum())
