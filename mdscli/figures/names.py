"""Where names go, so that they cover neither each other nor a point. All lengths are in points."""

import numpy as np

from mdscli.model.arrays import Floats

# Above, right, left, below, then the corners; then the same further out, on a leader line.
_SIDES = np.array([(0, 1), (1, 0), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)], float)
_REACHES = np.array([0, 8, 18, 30, 45])


def place_names(
    anchors: Floats, sizes: Floats, obstacles: Floats, radius: float, frame: Floats
) -> tuple[Floats, Floats]:
    """Each name's centre, NaN if it finds no room, and how far out it had to go."""
    sides, reaches = np.tile(_SIDES, (len(_REACHES), 1)), np.repeat(_REACHES, len(_SIDES))
    outward = sides / np.linalg.norm(sides, axis=1)[:, None] * (radius + 1.5 + reaches)[:, None]
    centres, gone = np.full(anchors.shape, np.nan), np.zeros(len(anchors))
    neighbours = (np.abs(anchors[:, None] - anchors) < (40, 15)).all(axis=2).sum(axis=1)
    for name in np.argsort(-neighbours, kind="stable"):  # the crowded choose first
        half = sizes[name] / 2
        options = anchors[name] + outward + sides * half
        span = _REACHES[-1] + 2 * radius + 2 * half + 5
        points = obstacles[(np.abs(obstacles - anchors[name]) < span).all(axis=1)][:500]
        near = (np.abs(centres - anchors[name]) < span + sizes / 2).all(axis=1)
        on_point = (np.abs(options[:, None] - points) < half + radius).all(axis=2).any(axis=1)
        on_name = (np.abs(options[:, None] - centres[near]) < half + sizes[near] / 2 + (2, 0.5)).all(axis=2).any(axis=1)
        outside = ((options < half + 2) | (options > frame - half - 2)).any(axis=1)
        # A name that touches another point too could be taken for that one's.
        crowding = (np.abs(options[:, None] - points) < half + radius + 4).all(axis=2).sum(axis=1) - (reaches == 0)
        cost = np.where(on_name | outside, np.inf, reaches + 100 * on_point + 9 * np.clip(crowding, 0, 2))
        if np.isfinite(cost.min()):
            centres[name], gone[name] = options[cost.argmin()], reaches[cost.argmin()]
    return centres, gone
