"""Large files, parsed by Arrow. A chunk that is irregular in any way is left to `parse_cells`."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from mdscli.io.text.body import Block, parse_cells
from mdscli.io.text.cells import cleaned
from mdscli.io.text.layout import Layout
from mdscli.io.text.records import BLANKS, Chunk, count_byte, split_line
from mdscli.model.arrays import Floats

WIDE = 200  # Arrow pays by the column, so beyond this the numbers are read as one long column
_MISSING = ["", "NA", "N/A", "NaN", "nan", "null", "?", "#N/A"]


class _Irregular(ValueError):
    pass


def parse_bulk(chunk: Chunk, layout: Layout) -> Block:
    routes = [_parse_wide] * (layout.ragged or layout.width > WIDE) + [_parse_narrow] * (not layout.ragged)
    for parse in [] if layout.notation.thousands else routes:
        try:
            block = parse(chunk._replace(data=_single_blanks(chunk.data)) if layout.sep == BLANKS else chunk, layout)
        except ValueError:
            continue
        if not np.isinf(block.numbers).any() and not _has_blank_row(block):
            return block
    return parse_cells(chunk, layout)


def _single_blanks(data: bytes) -> bytes:
    codes: NDArray[np.uint8] = np.frombuffer(b"\n" + data.replace(b"\t", b" "), np.uint8)
    spare = (codes[1:] == ord(" ")) & ((codes[:-1] == ord(" ")) | (codes[:-1] == ord("\n")))
    if b'"' in data and spare.any():
        raise _Irregular  # they might be inside a name
    return bytes(codes[1:][~spare]).replace(b" \n", b"\n")


def _has_blank_row(block: Block) -> bool:
    rows = np.flatnonzero(np.isnan(np.fmax.reduce(block.numbers[:, :8], axis=1))).tolist()
    return any(
        np.isnan(block.numbers[row]).all() and not any(cells[row] for cells in block.texts.values()) for row in rows
    )


def _read(data: bytes, layout: Layout, width: int, texts: Sequence[int]) -> tuple[Floats, dict[int, list[str]]]:
    """The numeric columns, and the others. Arrow raises ValueError for a ragged row or a stray word."""
    # The first column is likely ids. Other text repeats, and is then made and cleaned once for each value.
    text = {column: pa.dictionary(pa.int32(), pa.string()) if column else pa.string() for column in texts}
    types = {str(column): text.get(column, pa.float64()) for column in range(width)}
    (batch,) = csv.read_csv(
        pa.py_buffer(data),
        csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(data) + 1),
        csv.ParseOptions(delimiter=layout.sep, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=types, null_values=_MISSING, decimal_point=layout.notation.decimal),
    ).to_batches()
    cells = {column: _cells(batch[column]) for column in texts}
    numeric = batch.select([column for column in range(width) if column not in texts])
    return numeric.to_tensor(null_to_nan=True, row_major=False).to_numpy(), cells


def _cells(array: pa.Array) -> list[str]:
    if isinstance(array, pa.DictionaryArray):
        repeated: list[str] = np.array(_cells(array.dictionary), object)[
            np.from_dlpack(array.indices).astype(int)
        ].tolist()
        return repeated
    cells = array.to_pylist()
    if '"' in "".join(cells) and any(cell.lstrip(" ").startswith('"') for cell in cells):
        raise _Irregular  # Arrow sees no quote after a blank
    return cleaned(cells)


def _parse_narrow(chunk: Chunk, layout: Layout) -> Block:
    if len(layout.texts) == layout.width:
        raise _Irregular
    values, texts = _read(chunk.data, layout, layout.width, layout.texts)
    if len(values) != count_byte(chunk.data, b"\n"):
        raise _Irregular
    numbers = np.full((len(values), layout.width), np.nan, order="F")
    numbers[:, [column for column in range(layout.width) if column not in texts]] = values
    return Block(np.arange(len(values)) + chunk.line, numbers, texts)


def _parse_wide(chunk: Chunk, layout: Layout) -> Block:
    """Text is cut off both ends of each line, and the separators between the numbers become newlines."""
    sep = layout.sep.encode()
    lead = len(list(takewhile(layout.texts.__contains__, range(layout.width))))
    trail = len(layout.texts) - lead
    if layout.texts[lead:] != tuple(range(layout.width - trail, layout.width)):
        raise _Irregular
    runs, ends = [], []
    for line in chunk.data.split(b"\n")[:-1]:
        line = line.rstrip(sep) if layout.ragged else line
        *left, rest = line.split(sep, lead) if sep in line else (line, b"")  # a triangle's tip is a name alone
        run, *right = rest.rsplit(sep, trail)
        cells = split_line(sep.join([*left, *right, b"."]).decode(), layout.sep)[:-1]
        if len(cells) != lead + trail or b'"' in run:
            raise _Irregular
        runs.append(run)
        ends.append(cells)
    lengths = np.array([count_byte(run, sep) + bool(run) for run in runs])
    width = int(lengths.max()) + lead if layout.ragged else layout.width
    if not layout.ragged and (lengths != width - lead - trail).any():
        raise _Irregular
    values = _read(b"\n".join([*filter(None, runs), b""]).replace(sep, b"\n"), layout, 1, ())[0][:, 0]
    numbers = np.full((len(runs), width), np.nan)
    for row, (length, end) in enumerate(zip(lengths.tolist(), lengths.cumsum().tolist(), strict=True)):
        numbers[row, lead : lead + length] = values[end - length : end]
    texts = {column: cleaned([cells[place] for cells in ends]) for place, column in enumerate(layout.texts)}
    return Block(np.arange(len(runs)) + chunk.line, numbers, texts, lengths + lead if layout.ragged else None)
