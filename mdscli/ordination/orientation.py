"""Which way a map faces. Each function gives a turn and a shift: `points @ turn + shift`."""

import numpy as np

from mdscli.model.arrays import Floats, spans
from mdscli.ordination.fit import padded

_EMPTY = 1e-12  # an axis with less than this share of the first one's variance


def principal_axes(points: Floats, k: int) -> tuple[Floats, Floats]:
    """Centred, with the widest spread first. An axis that has none becomes exactly zero."""
    centre = points.mean(axis=0)
    parts = (points[rows] - centre for rows in spans(len(points), 4096))
    spreads, axes = np.linalg.eigh(np.asarray(sum(part.T @ part for part in parts)))
    turn = padded(axes[:, spreads > _EMPTY * spreads.max(initial=0)][:, ::-1], k)
    return turn, -centre @ turn


def signs(points: Floats) -> Floats:
    """Makes each axis's largest magnitude positive. Where two tie, as on a grid, the first row's counts."""
    found = np.ones(points.shape[1])
    for axis, values in enumerate(points.T):
        sizes = np.abs(values)
        found[axis] = -1 if values[np.argmax(sizes >= sizes.max() * (1 - 1e-12))] < 0 else 1
    return found


def alignment(points: Floats, reference: Floats) -> tuple[Floats, Floats]:
    """The rotation, mirroring and shift that bring the points nearest to the reference (Procrustes)."""
    centre, goal = points.mean(axis=0), reference.mean(axis=0)
    left, _, right = np.linalg.svd((points - centre).T @ (reference - goal))
    return left @ right, goal - centre @ left @ right
