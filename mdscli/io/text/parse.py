"""A chunk's rows, parsed by pandas. What it parsed is then checked, and an irregular chunk is left to `parse_cells`."""

import io
from collections.abc import Collection
from contextlib import suppress
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mdscli.io.columns.axes import is_own_map
from mdscli.io.text.body import Block, parse_cells
from mdscli.io.text.cells import cleaned
from mdscli.io.text.chunks import Chunk, count_byte
from mdscli.io.text.layout import Layout
from mdscli.io.text.records import BLANKS, split_line
from mdscli.io.text.runs import parse_runs
from mdscli.model.arrays import Ints

if TYPE_CHECKING:
    import pandas as pd

WIDE = 100  # pandas pays by the column, so beyond this the numbers are read as one long column
TOO_WIDE = 1000  # and beyond this, even reading cell by cell is quicker than by the column
BYTES_FOR_HABIT = 4096
EXACT_WHOLE_NUMBERS = 10**15  # below this a float holds them, and prints them without an exponent


class _Irregular(ValueError):
    """pandas' own errors are ValueErrors too."""


def parse_chunk(chunk: Chunk, layout: Layout) -> Block:
    parse = _parse_wide if layout.ragged or layout.width > WIDE else _parse_table
    if layout.sep.isascii() and (layout.exact or not _may_hold_comment(chunk.data)):
        with suppress(ValueError):
            return _checked(parse(chunk, layout), layout)
    return parse_cells(chunk, layout)


def _may_hold_comment(data: bytes) -> bool:
    return b"#" in data and (data.startswith(b"#") or b"\n#" in data or b'"#' in data)


def _checked(block: Block, layout: Layout) -> Block:
    """pandas takes a row of bare separators as a row, and a repeated tab as an empty cell."""
    for row in np.flatnonzero(np.isnan(np.fmax.reduce(block.numbers[:, :4], axis=1))).tolist():
        if not any(cells[row] for cells in block.texts.values()) and np.isnan(block.numbers[row]).all():
            raise _Irregular
    if layout.sep == "\t" and any(any(cells) for column, cells in block.texts.items() if column >= layout.needed):
        raise _Irregular
    return block


def _parse_table(chunk: Chunk, layout: Layout) -> Block:
    if layout.width > TOO_WIDE:
        raise _Irregular
    written = set(layout.written)
    # A map's ids are mostly row numbers. Those can be spelt again exactly, and a million texts cost more than the rest.
    has_numbered_ids = is_own_map(layout.names) and _lines_start_with_digits(chunk)
    frame = _read_csv(chunk.data, layout, written - {0} if has_numbered_ids else written)
    if has_numbered_ids and frame[0].dtype.kind == "i" and frame[0].max() < EXACT_WHOLE_NUMBERS:
        written.discard(0)
    elif has_numbered_ids:
        frame = _read_csv(chunk.data, layout, written)
    numbers = np.full(frame.shape, np.nan, order="F")
    surprises = set()
    for column in sorted({*range(layout.width)} - written):
        values = frame[column].to_numpy()
        if values.dtype.kind in "iuf" and not np.isinf(values).any():
            numbers[:, column] = values
        else:
            surprises.add(column)
    if surprises:  # words, or numbers in a spelling that pandas does not know
        frame = _read_csv(chunk.data, layout, written | surprises)
    texts = {column: frame[column].tolist() for column in sorted(written | surprises)}
    lines = _lines_of_rows(chunk, len(frame))
    _require_full_rows(chunk, layout, frame, texts)
    for column in surprises:
        values = layout.notation.numbers(texts[column])
        if not np.isinf(values).any():
            numbers[:, column] = values
            del texts[column]
    return Block(lines, numbers, {column: cleaned(cells) for column, cells in texts.items()})


def _lines_start_with_digits(chunk: Chunk) -> bool:
    """With none of the zeros, signs and blanks that a number would lose."""
    codes = np.frombuffer(chunk.data, np.uint8)
    starts = codes[np.append(0, np.flatnonzero(codes[:-1] == ord("\n")) + 1)]
    return bool(((starts >= ord("1")) & (starts <= ord("9"))).all())


def _read_csv(data: bytes, layout: Layout, written: Collection[int]) -> "pd.DataFrame":
    """Every default that would change a cell is turned off: no header is taken, and text is never missing."""
    import pandas as pd

    # Between blanks no cell is empty, unless pandas padded a short row.
    missing = [word for word in layout.notation.usual_missing if word or layout.sep != BLANKS]
    missing_by_column: Any = {column: missing for column in range(layout.width) if column not in written}
    frame = pd.read_csv(
        io.BytesIO(data),
        sep=r"\s+" if layout.sep == BLANKS else layout.sep,
        header=None,
        dtype=dict.fromkeys(written, object),
        na_values=missing_by_column,
        keep_default_na=False,
        decimal=layout.notation.decimal,
        skipinitialspace=_has_blanks_before_cells(data, layout.sep),
        low_memory=False,
        engine="c",
    )
    if frame.shape[1] != layout.width:
        raise _Irregular
    return frame


def _has_blanks_before_cells(data: bytes, sep: str) -> bool:
    """Skipping them slows pandas by a quarter. Only a quote depends on it, since cells are trimmed anyway."""
    is_habit = f"{sep} ".encode() in data[:BYTES_FOR_HABIT]
    return is_habit or (b" " in data and b'"' in data and b' "' in data)


def _lines_of_rows(chunk: Chunk, rows: int) -> Ints:
    """Empty lines are passed over. A cell that spans lines is irregular, since it may have swallowed rows."""
    if count_byte(chunk.data, b"\n") == rows:
        return np.arange(chunk.line, chunk.line + rows)
    ends = np.flatnonzero(np.frombuffer(chunk.data, np.uint8) == ord("\n"))
    lines = chunk.line + np.flatnonzero(np.diff(ends, prepend=-1) > 1)
    if len(lines) != rows:
        raise _Irregular
    return lines


def _require_full_rows(chunk: Chunk, layout: Layout, frame: "pd.DataFrame", texts: dict[int, list[str]]) -> None:
    """pandas refuses a long row but pads a short one. So if a last cell is empty, the separators are counted."""
    last = layout.width - 1
    may_be_padded = "" in texts[last] if last in texts else layout.sep != BLANKS and frame[last].isna().any()
    if not may_be_padded:
        return
    inside_cells = sum("".join(cells).count(layout.sep) for cells in texts.values()) if b'"' in chunk.data else 0
    if layout.sep == BLANKS or count_byte(chunk.data, layout.sep.encode()) - inside_cells != len(frame) * last:
        raise _Irregular


def _parse_wide(chunk: Chunk, layout: Layout) -> Block:
    """Text is cut off both ends of each line, and the numbers between are parsed as one run."""
    left = len(list(takewhile(set(layout.written).__contains__, range(layout.width))))
    right = len(layout.written) - left
    if layout.written[left:] != tuple(range(layout.width - right, layout.width)):
        return _parse_table(chunk, layout)  # text among the numbers
    if layout.sep == BLANKS:
        chunk = chunk._replace(data=_single_blanks(chunk.data))
    lines, runs, ends = [], [], []
    for number, line in enumerate(chunk.lines(), chunk.line):
        if line:
            run, cells = _cut(line.rstrip(layout.sep.encode()) if layout.ragged else line, layout.sep, left, right)
            lines.append(number)
            runs.append(run)
            ends.append(cells)
    values, lengths = parse_runs(runs, layout.sep, layout.notation)
    longest = int(lengths.max())
    numbers = np.full((len(runs), left + longest + right), np.nan)
    if layout.ragged:
        numbers[:, left:][np.arange(longest) < lengths[:, None]] = values
    elif (lengths == layout.width - left - right).all():
        numbers[:, left : left + longest] = values.reshape(len(runs), longest)
    else:
        raise _Irregular
    texts = {column: cleaned([cells[place] for cells in ends]) for place, column in enumerate(layout.written)}
    return Block(np.array(lines), numbers, texts, left + lengths if layout.ragged else None)


def _cut(line: bytes, sep: str, left: int, right: int) -> tuple[bytes, list[str]]:
    """A line's middle, and the cells that stand left and right of it."""
    separator = sep.encode()
    *before, rest = line.split(separator, left) if separator in line else (line, b"")  # a triangle's tip is a name
    run, *after = rest.rsplit(separator, right)
    ends = separator.join([*before, *after, b"."]).decode()  # the point keeps an empty last cell
    cells = (split_line(ends, sep) if '"' in ends else ends.split(sep))[:-1]
    if len(cells) != left + right:
        raise _Irregular  # a quoted cell holds a separator
    return run, cells


def _single_blanks(data: bytes) -> bytes:
    codes: NDArray[np.uint8] = np.frombuffer(b"\n" + data.replace(b"\t", b" "), np.uint8)
    spare = (codes[1:] == ord(" ")) & ((codes[:-1] == ord(" ")) | (codes[:-1] == ord("\n")))
    if b'"' in data and spare.any():
        raise _Irregular  # they might be inside a name
    return bytes(codes[1:][~spare]).replace(b" \n", b"\n")
