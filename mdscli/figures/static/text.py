"""Measuring and wrapping text. Lengths are in inches."""

import re
import textwrap

from matplotlib.artist import Artist
from matplotlib.text import Text

from mdscli.figures.scene import printable

_SHORTEST, _LONGEST = 8, 1000  # characters in a line
_TIE = "\x7f"  # stands for a blank that no line may end at


def size_of(artist: Artist) -> tuple[float, float]:
    assert artist.figure is not None
    box = artist.get_window_extent()
    return box.width / artist.figure.dpi, box.height / artist.figure.dpi


def wrapped(line: str, letters: int) -> str:
    """Between clauses where they fit a line, and never between the parts of `p = 0.001`."""
    clauses = re.split(r"(?<=;) | (?=\()", re.sub(r" ([=≈]) ", rf"{_TIE}\1{_TIE}", line))
    tied = " ".join(clause.replace(" ", _TIE) if len(clause) <= letters else clause for clause in clauses)
    return textwrap.fill(tied, max(letters, _SHORTEST)).replace(_TIE, " ")


def fill(text: Text, lines: list[str], width: float) -> float:
    """Gives the text these lines, wrapped to the width, and returns its height."""
    fitted = []
    for line in filter(None, lines):
        line = printable(line, _LONGEST)
        text.set_text(line)
        letters = len(line)
        while letters > _SHORTEST and (too_wide := size_of(text)[0] / width) > 1:
            letters = min(int(letters / too_wide), letters - 1)
            text.set_text(wrapped(line, letters))
        fitted.append(text.get_text())
    text.set_text("\n".join(fitted))
    return size_of(text)[1] if fitted else 0.0
