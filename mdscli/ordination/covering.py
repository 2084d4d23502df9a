"""A sample of rows that is fair to the data's shape, and still misses no small, distant group."""

from typing import NamedTuple

import numpy as np

from mdscli.distances.blocks import ALL, Distances
from mdscli.model.arrays import Floats, Ints, spans
from mdscli.workers import Workers

_FAR_SHARE = 0.04  # of the landmarks are chosen for being far from the others
_FIRST_PROBES, _SECOND_PROBES = 32, 256  # random landmarks that every row, and then every candidate, is measured to
_ROWS_A_CANDIDATE = 16
_FINALISTS = 4000  # candidates that the far ones are taken from
_BLOCK_CELLS = 1 << 18


class Landmarks(NamedTuple):
    rows: Ints  # rising
    masses: Floats  # how many rows each stands for, scaled to a mean of 1
    gaps: Floats  # for every row, its distance to the nearest of a few random ones


def choose_landmarks(distances: Distances, count: int, rng: np.random.Generator, workers: Workers) -> Landmarks:
    """`count` rows, fewer than there are: mostly random ones, and a few far ones.

    The far ones are taken farthest first (Gonzalez 1985), from the candidates that a few random rows cover worst.
    Each stands only for the rows that it is nearest to, so that they do not bias the axes.
    """
    total = distances.shape[0]
    far_count = int(np.ceil(_FAR_SHARE * count))
    random = rng.choice(total, count - far_count, replace=False)
    gaps = _gaps(distances.subset(ALL, np.sort(random[:_FIRST_PROBES])), workers)
    others = np.delete(np.arange(total), random)
    finalists = max(_FINALISTS, far_count)
    candidates = others[_widest(gaps[others], max(total // _ROWS_A_CANDIDATE, finalists))]
    candidate_gaps = _gaps(distances.subset(candidates, np.sort(random[:_SECOND_PROBES])), workers)
    widest = _widest(candidate_gaps, finalists)
    far, members = _farthest_first(distances, candidates[widest], candidate_gaps[widest], far_count)

    far_masses = np.minimum(members, total / count)
    masses = np.append(np.full(len(random), (total - far_masses.sum()) / len(random)), far_masses)
    rows = np.append(random, far)
    order = np.argsort(rows)
    return Landmarks(rows[order], masses[order] * count / total, gaps)


def _gaps(to_probes: Distances, workers: Workers) -> Floats:
    """Each row's distance to its nearest probe, or 0 if those are all missing."""
    rows, probes = to_probes.shape
    blocks = spans(rows, _BLOCK_CELLS // probes)
    nearest = workers.map(lambda some: np.fmin.reduce(to_probes.block(some, ALL), axis=1), blocks, "Landmarks")
    gaps = np.concatenate(list(nearest))
    gaps[np.isnan(gaps)] = 0
    return gaps


def _widest(gaps: Floats, count: int) -> Ints:
    """The positions of up to `count` of the widest gaps, rising."""
    count = min(count, len(gaps))
    return np.sort(np.argpartition(-gaps, count - 1)[:count])


def _farthest_first(distances: Distances, rows: Ints, gaps: Floats, count: int) -> tuple[Ints, Ints]:
    """Takes the one of `rows` with the widest gap, `count` times. Also counts the rows that each ends up nearest to."""
    chosen, nearest = np.empty(count, int), np.full(len(gaps), count)
    for step in range(count):
        row = chosen[step] = gaps.argmax()
        to_row = distances.block(rows[[row]], rows)[0]
        to_row[row] = -1  # it is never taken again
        is_nearer = to_row < gaps
        gaps[is_nearer], nearest[is_nearer] = to_row[is_nearer], step
    return rows[chosen], np.bincount(nearest, minlength=count)[:count]
