"""A scene as a matplotlib figure, and as PNG, SVG or PDF."""

from mdscli.figures.backend import load_matplotlib

load_matplotlib()  # before anything in this folder imports it

from mdscli.figures.static.drawing import figure, picture  # noqa: E402

__all__ = ["figure", "picture"]
