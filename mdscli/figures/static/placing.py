"""Where labels go, so that they cover no point, no other label and no leader line. Lengths are in points."""

import numpy as np

from mdscli.model.arrays import Floats, Mask

# Above, right, left, below, then the corners; then the same further out, on a leader line.
_SIDES = np.array([(0, 1), (1, 0), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)], float)
_LEADERS = np.array([0, 8, 18, 30, 45])
_SIDE, _LEADER = np.tile(_SIDES, (len(_LEADERS), 1)), np.repeat(_LEADERS, len(_SIDES))
_DIRECTION = _SIDE / np.linalg.norm(_SIDE, axis=1, keepdims=True)

_ALONG_LEADER = np.linspace(0, 1, 16)[:, None]  # a line is checked at these parts of its length
_SPACING = np.array([2, 0.5])  # between labels
_CLOSE = 4  # a label this close to another point could be taken for that one's
_MOST_OBSTACLES = 500
# What a position costs or gains, as the length of leader line that it is worth.
_COVERS_A_POINT, _NEARS_A_POINT, _FACES_OUTWARD = 100, 9, 5


def place_labels(
    anchors: Floats, sizes: Floats, outward: Floats, obstacles: Floats, radius: float, frame: Floats
) -> tuple[Floats, Floats]:
    """Each label in turn takes the cheapest free position. `outward` is its preferred direction, or zero.

    Returns the labels' centres, NaN where there is no room, and the far ends of their leader lines, NaN for none.
    """
    centres, ends = np.full(anchors.shape, np.nan), np.full(anchors.shape, np.nan)
    for label, (anchor, half) in enumerate(zip(anchors, sizes / 2, strict=True)):
        tips = anchor + _DIRECTION * (radius + 1.5 + _LEADER[:, None])
        options = tips + _SIDE * half
        reach = _LEADERS[-1] + 2 * (radius + half) + _CLOSE
        points = obstacles[_within(obstacles, anchor, reach)][:_MOST_OBSTACLES]
        near = _within(centres, anchor, reach + sizes / 2)
        others, other_halves = centres[near], sizes[near] / 2
        led = _within(ends, anchor, reach + _LEADERS[-1])
        other_leaders = _along(anchors[led], ends[led]).reshape(-1, 2)

        is_blocked = (
            ~_within(options, frame / 2, frame / 2 - half - 2)
            | _within(options[:, None], others, half + other_halves + _SPACING).any(axis=1)
            | _within(options[:, None], other_leaders, half + 1).any(axis=1)
            | _within(_along(anchor, tips)[:, :, None], others, other_halves + 1).any(axis=(1, 2)) & (_LEADER > 0)
        )
        covered = _within(options[:, None], points, half + radius).any(axis=1)
        neared = _within(options[:, None], points, half + radius + _CLOSE).sum(axis=1) - (_LEADER == 0)
        costs = _LEADER + _COVERS_A_POINT * covered + _NEARS_A_POINT * neared.clip(0, 2)
        costs = np.where(is_blocked, np.inf, costs - _FACES_OUTWARD * (_DIRECTION @ outward[label]))
        best = costs.argmin()
        if not is_blocked[best]:
            centres[label] = options[best]
            ends[label] = tips[best] if _LEADER[best] else np.nan
    return centres, ends


def crowded_first(anchors: Floats) -> list[int]:
    """An order to place names in: those with many neighbours have the fewest choices."""
    neighbours = _within(anchors[:, None], anchors, np.array([40, 15])).sum(axis=1)
    order: list[int] = np.argsort(-neighbours, kind="stable").tolist()
    return order


def _within(places: Floats, centres: Floats, halves: Floats) -> Mask:
    """Whether each place lies in the box of that centre and half size."""
    inside = np.abs(places - centres) < halves
    return np.asarray(inside[..., 0] & inside[..., 1])


def _along(starts: Floats, ends: Floats) -> Floats:
    return np.asarray(starts[..., None, :] + _ALONG_LEADER * (ends - starts)[..., None, :])
