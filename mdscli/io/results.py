"""A test's table: as CSV for programs, and aligned for a terminal."""

import math
import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from mdscli.io.streams import suffixes
from mdscli.io.text.cells import escaped
from mdscli.io.writers.naming import refuse_foreign_suffix
from mdscli.model.sheet import number_text

if TYPE_CHECKING:
    from pandas import DataFrame

_SHOWN_DIGITS = 4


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
        cells = [str(name), *(map(_one_line, values) if is_text else _rounded(values.tolist()))]
        width = max(map(cell_len, cells))
        blanks = [" " * (width - cell_len(cell)) for cell in cells]
        columns.append([cell + blank if is_text else blank + cell for cell, blank in zip(cells, blanks, strict=True)])
    for row in zip(*columns, strict=True):
        yield ("  ".join(row).rstrip() + "\n").encode()


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda match: ascii(match[0])[1:-1], text)


def _rounded(values: list[float]) -> list[str]:
    """To the same place throughout, so that the points line up: as far as the smallest needs to show."""
    sizes = [abs(value) for value in values if math.isfinite(value) and value]
    if all(isinstance(value, int) for value in values):
        style = "d"
    elif sizes and not (min(sizes) > 1e-7 and max(sizes) < 1e12):
        style = f".{_SHOWN_DIGITS}g"
    else:
        largest, smallest = (math.floor(math.log10(size(sizes, default=1))) for size in (max, min))
        style = f".{max(0, min(_SHOWN_DIGITS - 1 - largest, 3), 2 - largest, -smallest)}f"
    return ["" if math.isnan(value) else format(value, style) for value in values]
