"""A long run of numbers, parsed as one column: pandas pays by the column, so this is how wide rows are read."""

import csv
import io
from collections.abc import Sequence

import numpy as np

from mdscli.model.arrays import Floats

# As tools spell them. Any other letter case is understood too, but more slowly.
USUAL_MISSING = ("", "NA", "N/A", "NaN", "nan", "null", "NULL", "?", "#N/A")


def parse_run(data: bytes, sep: str, decimal: str = ".", missing: Sequence[str] = USUAL_MISSING) -> Floats:
    """The fields between single separators. Raises ValueError unless each is a finite number or missing."""
    import pandas as pd

    column = pd.read_csv(
        io.BytesIO(data + sep.encode()),
        header=None,
        names=[0],
        sep="\x02",  # which no text holds
        lineterminator=sep,
        quoting=csv.QUOTE_NONE,
        decimal=decimal,
        na_values=list(missing),
        keep_default_na=False,
        skip_blank_lines=False,
        low_memory=False,
    )[0]
    if column.dtype.kind not in "iuf" or np.isinf(values := column.to_numpy(float)).any():
        raise ValueError("not all are finite numbers")
    return values
