"""Colours, as #rrggbb."""

from itertools import product

import numpy as np

from mdscli.errors import UsageError, quoted
from mdscli.figures.backend import load_matplotlib
from mdscli.model.arrays import Floats

# Okabe and Ito's colours, then Paul Tol's: both sets are made to be told apart by colour-blind readers.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933", "#882255", "#222222")
GREY = "#a6a6a6"  # for rows without a group
PALE = "#dddddd"  # for the other facets' points
SLATE = "#555555"  # for marks that belong to no colour
INK = "#222222"
SPECIES_INK = "#9a2b1e"
CURVE_INK = "#d55e00"

_RAMP = "viridis"
_RAMP_END = 0.93  # beyond this its yellow fades into the paper
_MOST_LISTED = 20  # a colour map with no more entries is a list of distinct colours, not a ramp
_LIGHTNESS = (0.4, 0.83)  # in Oklab: darker colours all look black, and lighter ones are lost on white
_CHROMA = (0.05, 0.2)  # neither grey nor garish


def distinct_colours(count: int, palette: str | None) -> list[str]:
    """For groups that have no order."""
    if palette is not None:
        return _chosen(palette, count, smooth=False)
    return list(PALETTE[:count]) if count <= len(PALETTE) else _extended(count)


def ordered_colours(count: int, palette: str | None) -> list[str]:
    """For a few groups that have an order."""
    return smooth_colours(count, None) if palette is None else _chosen(palette, count, smooth=False)


def smooth_colours(count: int, palette: str | None) -> list[str]:
    """Even steps along a ramp."""
    return _chosen(palette or _RAMP, count, smooth=True, end=1.0 if palette else _RAMP_END)


def channels(colours: list[str]) -> Floats:
    """Red, green and blue from 0 to 1, one row for each colour."""
    return np.array([[level / 255 for level in bytes.fromhex(colour[1:])] for colour in colours])


def _extended(count: int) -> list[str]:
    """The palette, and then each time the colour that is farthest from all those taken (Glasbey et al. 2007)."""
    candidates = [f"#{bytes(levels).hex()}" for levels in product(range(0, 256, 17), repeat=3)]
    places = oklab(candidates)
    lightness, chroma = places[:, 0], np.hypot(places[:, 1], places[:, 2])
    usable = (lightness == lightness.clip(*_LIGHTNESS)) & (chroma == chroma.clip(*_CHROMA))
    gaps = usable * np.linalg.norm(places[:, None] - oklab([*PALETTE, GREY]), axis=2).min(axis=1)
    colours = list(PALETTE)
    while len(colours) < count:
        farthest = gaps.argmax()
        colours.append(candidates[farthest])
        gaps = np.minimum(gaps, np.linalg.norm(places - places[farthest], axis=1))
    return colours


def oklab(colours: list[str]) -> Floats:
    """Coordinates in which distance follows how different colours look (Ottosson 2020)."""
    to_cones = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
    to_lab = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])
    linear = channels(colours) ** 2.2
    return np.asarray(np.cbrt(linear @ to_cones.T) @ to_lab.T)


def _chosen(palette: str, count: int, smooth: bool, end: float = 1.0) -> list[str]:
    """From the name of a matplotlib colour map, or from a comma list of colours."""
    load_matplotlib()
    from matplotlib import colormaps, colors

    names = [part.strip() for part in palette.split(",")]
    steps = np.linspace(0, end, count)
    if palette in colormaps:
        ramp = colormaps[palette]
        is_list = count <= ramp.N <= _MOST_LISTED and not smooth
        picks = ramp(np.arange(count) if is_list else steps)
    elif not all(map(colors.is_color_like, names)):
        raise UsageError(
            "--palette takes a matplotlib colour map such as Set2, or colours such as navy,#e69f00; "
            f"not {quoted(palette)}"
        )
    elif smooth:
        stops = names if len(names) > 1 else ["#e8e8e8", *names]
        picks = colors.LinearSegmentedColormap.from_list("", stops)(steps)
    elif len(names) < count:
        raise UsageError(f"--palette has {len(names)} colours for {count} groups")
    else:
        picks = colors.to_rgba_array(names[:count])
    return [colors.to_hex(pick) for pick in picks]
