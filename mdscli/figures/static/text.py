"""Measuring and wrapping text. Lengths are in inches."""

import re
import textwrap

from matplotlib.artist import Artist
from matplotlib.text import Text

from mdscli.figures.scene import printable

_LONGEST = 1000  # characters


def size_of(artist: Artist) -> tuple[float, float]:
    assert artist.figure is not None
    box = artist.get_window_extent()
    return box.width / artist.figure.dpi, box.height / artist.figure.dpi


def wrapped(line: str, letters: int) -> str:
    """Never between the parts of `p = 0.001`."""
    tied = re.sub(r" ([=≈]) ", "\0\\1\0", line)
    return textwrap.fill(tied, max(letters, 8)).replace("\0", " ")


def fill(text: Text, lines: list[str], width: float) -> float:
    """Gives the text these lines, wrapped to the width, and returns its height."""
    fitted = []
    for line in filter(None, lines):
        line = printable(line, _LONGEST)
        text.set_text(line)
        letters = len(line)
        while letters > 8 and (too_wide := size_of(text)[0] / width) > 1:
            letters = min(int(letters / too_wide), letters - 1)
            text.set_text(wrapped(line, letters))
        fitted.append(text.get_text())
    text.set_text("\n".join(fitted))
    return size_of(text)[1] if fitted else 0.0
