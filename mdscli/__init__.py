"""Multidimensional scaling: `distance` and `embed` take a path, a DataFrame or an array."""

from importlib import import_module
from typing import TYPE_CHECKING

from mdscli.errors import DataError, MdsError, MdsWarning, UsageError

if TYPE_CHECKING:
    from mdscli.api.python.functions import Result, compare, distance, embed, load, permanova

__version__ = "2.0.0"
__all__ = [
    "DataError",
    "MdsError",
    "MdsWarning",
    "Result",
    "UsageError",
    "compare",
    "distance",
    "embed",
    "load",
    "permanova",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `import mdscli` and `mdscli --help` need no numerical library.
    if name in __all__:
        return getattr(import_module("mdscli.api.python.functions"), name)
    raise AttributeError(f"module 'mdscli' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
