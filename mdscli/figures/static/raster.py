"""A crowd of points as one image, in time that hardly depends on their size.

Each point is a disc. Where discs overlap, the pixel takes the colour of one of them, chosen by lot, so that no group
wins by coming last. Its opacity shows how many there are.
"""

import numpy as np
from numpy.typing import NDArray

from mdscli.model.arrays import Floats, Ints

_CODE_BITS = 8  # a palette has up to 256 colours
_MOST_COUNTED = 200  # points on one pixel, so that sums over a disc fit 16 bits
_LONE_OPACITY = 0.4
_OPAQUE_SHARE = 0.02  # of the covered pixels, the densest


def crowd_image(
    across: Floats, up: Floats, codes: Ints, palette: Floats, size: tuple[int, int], diameter: float, strength: float
) -> NDArray[np.uint8]:
    """RGBA of shape (height, width, 4), from the bottom up. Positions run from 0 to 1; `diameter` is in pixels."""
    width, height = size
    side = max(2, round(diameter))

    # First each point is only its centre, on a grid with a border of half a disc.
    border = side // 2 if side % 2 else side / 2
    grid = (height + side, width + side)
    pixels = (up * height + border).astype(np.int32) * grid[1] + (across * width + border).astype(np.int32)
    counts = np.bincount(pixels, minlength=grid[0] * grid[1]).clip(max=_MOST_COUNTED).astype(np.uint16).reshape(grid)
    best_tickets = np.zeros(grid, np.int32)
    np.maximum.at(best_tickets.ravel(), pixels, _tickets(codes))

    # Then the centres grow into discs: the grid is laid over the image once for each pixel of a disc.
    winners, overlaps = np.zeros((height, width), np.int32), np.zeros((height, width), np.uint16)
    for row, column in _disc(side):
        shifted = slice(row, row + height), slice(column, column + width)
        np.maximum(winners, best_tickets[shifted], out=winners)
        overlaps += counts[shifted]

    colours = np.rint(255 * palette).astype(np.uint8)
    image: NDArray[np.uint8] = colours.take(winners & (2**_CODE_BITS - 1), axis=0)
    image[..., 3] = (255 * strength * _opacities(overlaps)).astype(np.uint8).take(overlaps, mode="clip")
    return image


def _tickets(codes: Ints) -> NDArray[np.int32]:
    """A random number for each point, with its colour in the lowest bits: the highest ticket tells its own colour."""
    lots = np.random.default_rng(0).integers(1, 2 ** (31 - _CODE_BITS), len(codes), np.int32)
    return np.asarray((lots << _CODE_BITS) | codes.astype(np.int32))


def _disc(side: int) -> list[list[int]]:
    """The row and column of each pixel of a disc within its square."""
    offsets = np.arange(side) - (side - 1) / 2
    pixels: list[list[int]] = np.argwhere(np.hypot(offsets[:, None], offsets) <= side / 2).tolist()
    return pixels


def _opacities(overlaps: NDArray[np.uint16]) -> Floats:
    """For 0, 1, 2, ... overlapping discs. It rises with their logarithm, so that both lone points and cores show."""
    densest = max(int(np.quantile(overlaps[overlaps > 0], 1 - _OPAQUE_SHARE)), 3)
    density = np.log(np.arange(1, densest + 1)) / np.log(densest)
    return np.append(0, _LONE_OPACITY + (1 - _LONE_OPACITY) * density)
