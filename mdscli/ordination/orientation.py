"""Which way a map faces."""

import numpy as np

from mdscli.model.arrays import Floats, spans
from mdscli.model.maps import Orientation
from mdscli.ordination.solution import padded

_EMPTY = 1e-12  # an axis with less than this share of the first one's variance
_TIED = 1e-12


def principal_axes(points: Floats, k: int) -> Orientation:
    """Centred, with the widest spread first. An axis that has none becomes exactly zero."""
    centre = points.mean(axis=0)
    parts = (points[rows] - centre for rows in spans(len(points), 4096))
    spreads, axes = np.linalg.eigh(np.asarray(sum(part.T @ part for part in parts)))
    rotation = padded(axes[:, spreads > _EMPTY * spreads.max(initial=0)][:, ::-1], k)
    return Orientation(rotation, -centre @ rotation)


def signs(points: Floats) -> Floats:
    """Makes each axis's largest magnitude positive. Where two tie, as on a grid, the first row's counts."""
    found = np.ones(points.shape[1])
    for axis, values in enumerate(points.T):
        sizes = np.abs(values)
        found[axis] = -1 if values[np.argmax(sizes >= sizes.max() * (1 - _TIED))] < 0 else 1
    return found


def procrustes(points: Floats, reference: Floats) -> Orientation:
    """The rotation, mirroring and shift that bring the points nearest to the reference, row by row."""
    centre, goal = points.mean(axis=0), reference.mean(axis=0)
    left, _, right = np.linalg.svd((points - centre).T @ (reference - goal))
    rotation = left @ right
    return Orientation(rotation, goal - centre @ rotation)
