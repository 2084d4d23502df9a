"""Prints mdscli/api/python/keyword_types.py. Editors and type checkers run no code, so they need it spelt out."""

from mdscli.options import commands, testing

# Each with the type that it extends, and the options that are not keywords alone.
TYPES = {
    "DistanceOptions": (commands.DISTANCE, None, ()),
    "EmbedOptions": (commands.EMBED, "DistanceOptions", ("k",)),
    "PermanovaOptions": (testing.PERMANOVA, "DistanceOptions", ("terms",)),
    "CompareOptions": (testing.COMPARE, None, ()),
    "ProjectOptions": (commands.PROJECT, None, ()),
    "PlotOptions": (commands.PLOT_RESULT, None, ()),
}

print('''"""The keywords, for editors and type checkers. `make keywords` writes this from the options."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict

from mdscli.options.rules import Path

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from pandas import DataFrame''')
for name, (options, base, positional) in TYPES.items():
    inherited = TYPES[base][0] if base else []
    print(f"\n\nclass {name}({base or 'TypedDict'}, total=False):")
    for option in options:
        if option not in inherited and option.name not in positional:
            print(f"    {option.name}: {option.rule.annotation} | None")
