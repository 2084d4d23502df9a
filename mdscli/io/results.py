"""A test's table: as CSV for programs, and aligned for a terminal."""

import math
import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from mdscli.errors import one_line
from mdscli.io.streams import suffixes
from mdscli.io.text.cells import escaped
from mdscli.io.writers.naming import refuse_foreign_suffix
from mdscli.model.sheet import number_text

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_SHOWN_DIGITS = 4  # of the largest number in a column
_PLAIN_SIZES = (1e-5, 1e12)  # numbers beyond these take an exponent
_P_VALUES = ("p", "p_adjusted")


def results_writer(path: str) -> Callable[["DataFrame"], Iterator[bytes]]:
    """Ask for it before the work, as it refuses a name that does not suit."""
    refuse_foreign_suffix(path, "Use .csv or .tsv")
    if path == "-" and os.isatty(1):
        return aligned
    return partial(as_csv, sep="\t" if suffixes(path)[0] == ".tsv" else ",")


def as_csv(table: "DataFrame", sep: str) -> Iterator[bytes]:
    """The numbers read back exactly. Those that do not apply are left empty."""
    for row in [tuple(table.columns), *table.itertuples(index=False)]:
        cells = [escaped([cell], sep)[0] if isinstance(cell, str) else number_text(float(cell)) for cell in row]
        yield (sep.join(cells) + "\n").encode()


def aligned(table: "DataFrame") -> Iterator[bytes]:
    """Text to the left and rounded numbers to the right. A column with no values is left out."""
    from rich.cells import cell_len

    columns = []
    for name, values in table.dropna(axis="columns", how="all").items():
        is_text = values.dtype.kind not in "if"
        cells = [str(name), *(map(one_line, values) if is_text else _rounded(values))]
        width = max(map(cell_len, cells))
        blanks = [" " * (width - cell_len(cell)) for cell in cells]
        columns.append([cell + blank if is_text else blank + cell for cell, blank in zip(cells, blanks, strict=True)])
    for row in zip(*columns, strict=True):
        yield ("  ".join(row).rstrip() + "\n").encode()


def _rounded(values: "Series[float]") -> list[str]:
    """To the same place throughout, so that the points line up."""
    sizes = [abs(value) for value in values if math.isfinite(value) and value] or [1]
    if values.dtype.kind == "i":
        style = "d"
    elif values.name in _P_VALUES:
        style = f".{max(3, -math.floor(math.log10(min(sizes))))}f"  # the smallest must not show as 0
    elif _PLAIN_SIZES[0] < max(sizes) < _PLAIN_SIZES[1]:
        style = f".{max(0, _SHOWN_DIGITS - 1 - math.floor(math.log10(max(sizes))))}f"
    else:
        style = f".{_SHOWN_DIGITS - 1}e"
    return ["" if math.isnan(value) else format(value, style) for value in values]
