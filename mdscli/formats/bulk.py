"""Large files, parsed by pandas. A chunk that is irregular in any way is left to `parse_cells`."""

import io
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from mdscli.formats.body import Block, parse_cells
from mdscli.formats.layout import Layout
from mdscli.formats.records import BLANKS, Chunk, count_byte, split_line
from mdscli.model import Floats

WIDE = 200  # pandas pays by the column, so beyond this the numbers are read as one long column
_MISSING = ["", "NA", "N/A", "NaN", "nan", "null", "?", "#N/A"]


class _Irregular(ValueError):
    pass


def parse_bulk(chunk: Chunk, layout: Layout) -> Block:
    wide = [_parse_wide] if layout.ragged or layout.width > WIDE else []
    for parse in [] if layout.notation.thousands else wide + [_parse_narrow] * (not layout.ragged):
        try:
            block = parse(chunk, layout)
        except ValueError:
            continue
        if not np.isinf(block.numbers).any():
            return block
    return parse_cells(chunk, layout)


def _read(data: bytes, layout: Layout, **options: Any) -> pd.DataFrame:
    frame: pd.DataFrame = pd.read_csv(
        io.BytesIO(data),
        header=None,
        decimal=layout.notation.decimal,
        keep_default_na=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
        **options,
    )
    return frame


def _parse_narrow(chunk: Chunk, layout: Layout) -> Block:
    data, width = chunk.data, layout.width
    numeric = [column for column in range(width) if column not in layout.texts]
    frame = _read(
        data,
        layout,
        sep=r"\s+" if layout.sep == BLANKS else layout.sep,
        dtype=dict.fromkeys(layout.texts, object) | dict.fromkeys(numeric, float),
        na_values=dict.fromkeys(numeric, _MISSING),
    )
    count = count_byte(data, b"\n")
    if frame.shape != (count, width):
        raise _Irregular
    numbers = np.full((width, count), np.nan)
    for column in numeric:
        numbers[column] = frame[column].to_numpy()
    texts = {column: frame[column].tolist() for column in layout.texts}
    # pandas pads short and blank rows, and either leaves the last column empty.
    if "" in texts[width - 1] if width - 1 in texts else np.isnan(numbers[-1]).any():
        inside = sum("".join(cells).count(layout.sep) for cells in texts.values())
        if layout.sep == BLANKS or count_byte(data, layout.sep.encode()) - inside != count * (width - 1):
            raise _Irregular
        _require_no_blank_row(numbers.T, list(texts.values()))
    return Block(np.arange(count) + chunk.line, numbers.T, texts)


def _require_no_blank_row(numbers: Floats, texts: Sequence[list[str]]) -> None:
    if any(not any(cells[row].strip() for cells in texts) for row in np.flatnonzero(np.isnan(numbers).all(axis=1))):
        raise _Irregular


def _parse_wide(chunk: Chunk, layout: Layout) -> Block:
    """Text is cut off both ends of each line, and the separators between the numbers become newlines."""
    sep = layout.sep.encode()
    lead = len(list(takewhile(layout.texts.__contains__, range(layout.width))))
    trail = len(layout.texts) - lead
    if layout.texts[lead:] != tuple(range(layout.width - trail, layout.width)):
        raise _Irregular
    runs, ends = [], []
    for line in chunk.data.split(b"\n")[:-1]:
        if layout.sep == BLANKS:
            line = b" ".join(line.split()) if b"  " in line or b"\t" in line else line.strip()
        *left, rest = (line.rstrip(sep) if layout.ragged else line).split(sep, lead)
        run, *right = rest.rsplit(sep, trail)
        cells = split_line(sep.join([*left, *right, b"."]).decode(), layout.sep)[:-1]
        if len(cells) != lead + trail or b'"' in run:
            raise _Irregular
        runs.append(run)
        ends.append(cells)
    lengths = np.array([count_byte(run, sep) + 1 for run in runs])
    width = int(lengths.max()) + lead if layout.ragged else layout.width
    if not layout.ragged and (lengths != width - lead - trail).any():
        raise _Irregular
    column = b"\n".join([b"0", *runs, b""]).replace(sep, b"\n")  # the 0: pandas cannot start on a blank line
    values = _read(column, layout, sep=layout.sep, dtype=float, na_values=_MISSING).to_numpy()[1:]
    if values.shape != (lengths.sum(), 1):
        raise _Irregular
    numbers = np.full((len(runs), width), np.nan)
    for row, (length, end) in enumerate(zip(lengths.tolist(), lengths.cumsum().tolist(), strict=True)):
        numbers[row, lead : lead + length] = values[end - length : end, 0]
    texts = {column: [cells[place] for cells in ends] for place, column in enumerate(layout.texts)}
    _require_no_blank_row(numbers, list(texts.values()))
    return Block(np.arange(len(runs)) + chunk.line, numbers, texts, lengths + lead if layout.ragged else None)
