"""Long runs of numbers, parsed as one column: pandas pays by the column, so this is how wide rows are read."""

import csv
import io
from collections.abc import Sequence

import numpy as np

from mdscli.io.text.cells import Notation
from mdscli.model.arrays import Floats, Ints

_UNUSED = "\x02"  # a separator that no text holds


def parse_runs(runs: Sequence[bytes], sep: str, notation: Notation) -> tuple[Floats, Ints]:
    """The fields between single separators, of all runs in a row, and how many each run has.

    Raises ValueError unless each is a finite number or missing.
    """
    # An infinity closes each run, which is cheaper than counting its separators.
    separator = sep.encode()
    closed = [part for run in runs for part in ((run, b"inf") if run else (b"inf",))]
    values = _parse(separator.join([*closed, b""]), sep, notation)
    is_end = np.isinf(values)
    ends = np.flatnonzero(is_end)
    if len(ends) != len(runs):
        raise ValueError("an infinity among the numbers")
    return values[~is_end], np.diff(ends, prepend=-1) - 1


def _parse(data: bytes, sep: str, notation: Notation) -> Floats:
    import pandas as pd

    column = pd.read_csv(
        io.BytesIO(data),
        header=None,
        sep=_UNUSED,
        lineterminator=sep,
        quoting=csv.QUOTE_NONE,
        decimal=notation.decimal,
        na_values=notation.usual_missing,
        keep_default_na=False,
        skip_blank_lines=False,
        low_memory=False,
        names=[0],
    )[0]
    if column.dtype.kind not in "iuf":
        raise ValueError("a word among the numbers")
    return column.to_numpy(float)
