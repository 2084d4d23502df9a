"""Placing rows on a fitted map, each by itself. Landmark MDS and `mdscli project` both end here."""

from abc import abstractmethod

import numpy as np

from mdscli.distances.blocks import ALL, Distances
from mdscli.errors import PairError, RowError
from mdscli.model.arrays import Floats, Mask, spans
from mdscli.model.maps import Rule
from mdscli.workers import Workers

_BLOCK_CELLS = 1 << 18  # distances at once: they stay in the cache
_BLOCKS_A_TASK = 16
_SAME = 1e-10  # of a row's largest distance: a smaller one is rounding


class BlockRule(Rule):
    """A rule that places a row by its distances to the fitted rows."""

    @abstractmethod
    def place_block(self, block: Floats, weights: Floats | None) -> Floats:
        """Points for the rows of `block`, which may be overwritten. Errors count rows from the top of the block."""

    def targets(self, block: Floats, lengths: Floats | None = None) -> Floats:
        """What these distances should be on the map. Where a range would do, it is the nearest to their `lengths`."""
        return block

    def pair_weights(self, block: Floats, weights: Floats | None) -> Floats | None:
        """How much these distances count in the fit, given the input's own weights."""
        return weights

    def place(self, distances: Distances, workers: Workers) -> Floats:
        count, width = distances.shape
        workers = workers.local if distances.is_local else workers
        blocks = spans(count, max(16, _BLOCK_CELLS // width))
        per_task = min(_BLOCKS_A_TASK, -(-len(blocks) // workers.slots))
        groups = [blocks[group] for group in spans(len(blocks), per_task)]
        shared = workers.share(self), workers.share(distances)
        placed = workers.run(_place_blocks, [(*shared, group) for group in groups], "Placing rows")
        points = np.empty((count, self.axes))
        for group, some in zip(groups, placed, strict=True):
            points[group[0].start : group[-1].stop] = some
        return points


def _place_blocks(rule: BlockRule, distances: Distances, blocks: list[slice]) -> Floats:
    points = []
    for rows in blocks:
        try:
            points.append(rule.place_block(distances.block(rows, ALL), distances.weights(rows, ALL)))
        except RowError as error:
            raise RowError(error.reason, rows.start + error.row) from None
        except PairError as error:
            raise PairError(error.reason, rows.start + error.rows[0], *error.rows[1:]) from None
    return np.concatenate(points)


def is_no_distance(block: Floats) -> Mask:
    """Which distances are zero but for rounding."""
    return np.asarray(block <= _SAME * np.fmax.reduce(block, axis=1, keepdims=True))
