"""From a path, a DataFrame or an array to a Sheet."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, repeat
from typing import TextIO

import numpy as np

from mdscli.io.frames import sheet_from_array, sheet_from_frame
from mdscli.io.matrices.condensed import sheet_from_condensed
from mdscli.io.readers import Request, parser_for, reader_for
from mdscli.io.streams import open_text, suffixes
from mdscli.io.text.cells import Notation, empty
from mdscli.io.text.chunks import Chunk, read_chunks
from mdscli.io.text.layout import Expected
from mdscli.io.text.reader import read_delimited
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options.reading import TEXT_OPTIONS, Reading
from mdscli.workers import Workers


def read_sheet(data: object, options: Reading, expected: Expected, workers: Workers, log: Log) -> Sheet:
    """The input as it lies: no column has a role yet, and samples that are in columns are still there."""
    if isinstance(data, str | os.PathLike):
        sheet = (reader_for(data) or _read_text_file)(Request(data, options, expected, workers, log))
    else:
        options.forbid(TEXT_OPTIONS, "applies to text files only")
        sheet = _from_python(data, options, expected, workers.memory)
    return _with_more_missing(sheet, options.na) if options.na else sheet


def read_stream(stream: TextIO, request: Request, size: int = 0) -> Sheet:
    """Text in a format that its first lines give away, or else a delimited table. `size` is in bytes, if known."""
    chunks = read_chunks(stream, request.source, request.reading)
    head = next((chunk for chunk in chunks if not chunk.data.isspace()), None)
    if head is None:
        raise empty(request.source)
    if parse := parser_for(head.data.decode(), request):
        return parse(chain(repeat("\n", head.line - 1), _lines(chain([head], chunks))), request)
    return read_delimited(head, chunks, request, size)


def _read_text_file(request: Request) -> Sheet:
    request.reading.forbid(["sheet"], "applies to workbooks only")
    is_compressed = suffixes(request.path)[1]
    with open_text(request.path, request.reading.encoding) as stream:
        return read_stream(stream, request, 0 if is_compressed else os.fstat(stream.fileno()).st_size)


def _lines(chunks: Iterable[Chunk]) -> Iterator[str]:
    return (line.decode() + "\n" for chunk in chunks for line in chunk.lines())


def _from_python(data: object, options: Reading, expected: Expected, budget: int) -> Sheet:
    if hasattr(data, "iloc") or hasattr(data, "collect_schema"):  # pandas or polars, neither of which need be loaded
        return sheet_from_frame(data, na=options.na, has_id=expected.has_id)
    if isinstance(data, np.ndarray) and data.ndim == 1:
        return sheet_from_condensed(data, "the array", budget)
    return sheet_from_array(data)


def _with_more_missing(sheet: Sheet, na: tuple[str, ...]) -> Sheet:
    """Numbers that --na names, such as -999, are missing however they are spelt and whatever the format."""
    sheet = replace(sheet, missing=Notation(na=na).missing)
    block = sheet.block
    marks = Notation().numbers(na)
    is_mark = np.isin(block if isinstance(block, np.ndarray) else block.data, marks[np.isfinite(marks)])
    if not is_mark.any():
        return sheet
    block = block.copy()  # it may be the caller's
    (block if isinstance(block, np.ndarray) else block.data)[is_mark] = np.nan
    return replace(sheet, block=block)
