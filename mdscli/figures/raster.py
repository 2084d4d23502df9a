"""A crowd of points as one image. Each pixel shows one of its points, by lot, so no group wins by coming last."""

import numpy as np
from numpy.typing import NDArray

from mdscli.model.arrays import Floats, Ints

_CODE_BITS = 9


def crowd_image(
    places: list[Floats], codes: Ints, palette: Floats, size: tuple[int, int], diameter: float, strength: float
) -> NDArray[np.uint8]:
    """RGBA from the bottom up. `places` are the x and y, from 0 to 1; `diameter` is in pixels."""
    width, height = size
    reach = max(2, round(diameter))
    wide, high = width + reach, height + reach
    x, y = (
        (place * side + reach / 2 + 0.5 * (reach % 2 == 0) - 0.5).astype(np.int32)
        for place, side in zip(places, size, strict=True)
    )
    pixels = y * wide + x
    tickets = np.random.default_rng(0).integers(1, 1 << 22, len(pixels), np.int32) << _CODE_BITS | codes.astype(
        np.int32
    )
    winners = np.zeros(high * wide, np.int32)
    np.maximum.at(winners, pixels, tickets)
    counts = np.bincount(pixels, minlength=high * wide).clip(max=200).astype(np.uint16)

    shown, layers = np.zeros((height, width), np.int32), np.zeros((height, width), np.uint16)
    offsets = np.arange(reach) - (reach - 1) / 2
    for up, right in np.argwhere(np.hypot(offsets[:, None], offsets) <= reach / 2).tolist():  # a disc
        window = slice(up, up + height), slice(right, right + width)
        np.maximum(shown, winners.reshape(high, wide)[window], out=shown)
        layers += counts.reshape(high, wide)[window]
    colours = np.rint(255 * palette).astype(np.uint8).view(np.uint32).ravel()
    image = colours.take(shown & (1 << _CODE_BITS) - 1).view(np.uint8).reshape(height, width, 4)
    # Opacity follows the logarithm of the density, so that both lone points and the cores show.
    densest = max(int(np.quantile(layers[layers > 0], 0.98)), 3)
    opacities = np.append(0, 0.4 + 0.6 * np.log(np.arange(1, densest + 1)) / np.log(densest))
    image[..., 3] = (255 * strength * opacities).astype(np.uint8).take(layers, mode="clip")
    return image
