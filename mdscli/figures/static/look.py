"""matplotlib's settings, which belong to the whole process: ours are in force only while we draw."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

from mdscli.figures.palettes import INK

_SETTINGS = threading.RLock()  # threads that overlapped would each restore the other's settings


@dataclass(frozen=True)
class Look:
    font_size: float  # in points
    families: list[str]

    @property
    def small(self) -> float:
        """The size of ticks, legends and captions."""
        return 0.9 * self.font_size

    @property
    def em(self) -> float:
        """The font size in inches, which is the unit of margins."""
        return self.font_size / 72

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Starts from matplotlib's defaults, so that no matplotlibrc or style shows through."""
        settings: Any = {name: value for name, value in matplotlib.rcParamsDefault.items() if name != "backend"}
        with _SETTINGS, matplotlib.rc_context(), warnings.catch_warnings():
            matplotlib.rcParams.update(settings | self._settings())
            # The search for fonts has said so already, once.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            yield

    def _settings(self) -> dict[str, Any]:
        tick = {"labelsize": self.small, "color": INK, "major.size": 0.3 * self.font_size, "major.width": 0.7}
        return {f"{axis}tick.{name}": value for axis in "xy" for name, value in tick.items()} | {
            "font.size": self.font_size,
            "font.family": [*self.families, "sans-serif"],
            "text.color": INK,
            "text.parse_math": False,  # $5_$10 is a label
            "axes.labelcolor": INK,
            "axes.edgecolor": INK,
            "axes.linewidth": 0.7,
            "axes.formatter.limits": (-4, 6),
            "svg.fonttype": "none",
            "svg.hashsalt": "mdscli",
            # Journals want TrueType in a PDF, but most fallback fonts are of another kind.
            "pdf.fonttype": 3 if len(self.families) > 1 else 42,
        }


class StyledFigure(Figure):
    """A figure that keeps its look whenever it is drawn or saved, and shows itself in a notebook."""

    def __init__(self, look: Look, dpi: float) -> None:
        super().__init__(dpi=dpi)
        self._look = look

    def draw(self, renderer: RendererBase) -> None:
        with self._look.applied():
            super().draw(renderer)

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with self._look.applied():
            super().savefig(*arguments, **keywords)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        file = io.BytesIO()
        self.savefig(file, format="png")
        return file.getvalue(), {"width": round(self.get_figwidth() * 96)}  # in CSS pixels, whatever the dpi
