"""From a path, DataFrame or array to a Sheet of parsed cells."""

import math
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TextIO

import numpy as np

from mdscli.errors import DataError
from mdscli.io.columns.names import is_own_map
from mdscli.io.frames import sheet_from_array, sheet_from_frame
from mdscli.io.matrices.phylip import find_phylip
from mdscli.io.matrices.triangles import padded_triangle
from mdscli.io.streams import open_text, source_name, suffixes
from mdscli.io.text.body import Block, parse_cells
from mdscli.io.text.cells import empty
from mdscli.io.text.finish import with_text, without_blank_columns
from mdscli.io.text.footer import without_prose
from mdscli.io.text.layout import Expected, Layout, find_layout
from mdscli.io.text.records import Chunk, count_byte, read_chunks
from mdscli.io.text.rewrite import WORKBOOKS, workbook_text
from mdscli.io.text.vectors import with_vectors
from mdscli.io.transposing import transposed
from mdscli.memory import GrowingArray, machine_memory, require_memory
from mdscli.model.arrays import Floats, Ints
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options.reading import TEXT_OPTIONS, Reading
from mdscli.settings import Settings
from mdscli.workers import Workers

BULK_FROM = 1 << 19  # bytes; fewer are parsed sooner than Arrow is imported
TOO_LARGE = "Fit a sample of its rows with --save, and place the rest in parts with `mdscli project`."


def read_sheet(data: object, settings: Reading, expected: Expected, workers: Workers, log: Log) -> Sheet:
    if isinstance(settings, Settings):
        may_be_matrix = expected.may_be_matrix and settings.from_ in (None, "matrix")
        expected = expected._replace(may_be_matrix=may_be_matrix, has_id=settings.id is not None)
    sheet = _read(data, settings, expected, workers, log)
    if expected.as_it_lies:
        return sheet
    if settings.transpose:
        name = 0 if 0 in sheet.written else None
        notes = {column for column in sheet.text_columns if np.isnan(sheet.column(column)).all()} - {0}
        if notes:
            log.warnings.append(f"left out the text columns {[sheet.names and sheet.names[c] for c in notes]}")
        return transposed(sheet, name, [c for c in range(sheet.width) if c != name and c not in notes])
    if settings.transpose is None and sheet.names and sheet.names[0].startswith("#OTU ID"):
        raise DataError(
            f"{sheet.source}: a header that starts '#OTU ID' has its samples in columns. "
            "Give --transpose to map the samples, or --no-transpose to map the rows"
        )
    return sheet


def _read(data: object, settings: Reading, expected: Expected, workers: Workers, log: Log) -> Sheet:
    if not isinstance(data, str | os.PathLike) or suffixes(data) == (".npy", ""):
        settings.forbid(TEXT_OPTIONS, "applies to text files only")
        if isinstance(data, str | os.PathLike):
            try:
                return sheet_from_array(np.lib.format.open_memmap(data, mode="r"), os.fspath(data))
            except (OSError, EOFError, ValueError) as error:
                raise DataError(f"cannot read {data}: {error}") from None
        if hasattr(data, "iloc") or hasattr(data, "get_columns"):
            return sheet_from_frame(data, na=settings.na, has_id=expected.has_id)
        return sheet_from_array(data)
    reader = _TextReader(source_name(data), expected, workers, log)
    if suffixes(data)[0] in WORKBOOKS:
        settings.forbid(("sep", "encoding"), "does not apply to a workbook")
        return reader.read(workbook_text(data, settings.sheet, log), replace(settings, sep=","), announce=False)
    settings.forbid(["sheet"], "applies to workbooks only")
    with open_text(data, settings.encoding) as stream:
        reader.size = 0 if suffixes(data)[1] else os.fstat(stream.fileno()).st_size
        return reader.read(stream, settings)


def read_text(stream: TextIO, source: str, options: Reading, expected: Expected, workers: Workers, log: Log) -> Sheet:
    return _TextReader(source, expected, workers, log).read(stream, options)


class _TextReader:
    def __init__(self, source: str, expected: Expected, workers: Workers, log: Log) -> None:
        self.source, self.expected, self.workers, self.log = source, expected, workers, log
        self.size = 0  # in bytes, where that is known

    def read(self, stream: TextIO, settings: Reading, announce: bool = True) -> Sheet:
        chunks = read_chunks(stream, self.source, settings)
        head = next((chunk for chunk in chunks if not chunk.data.isspace()), None)
        if head is None:
            raise empty(self.source)
        may_be_phylip = self.expected.may_be_matrix and not settings.header
        if found := may_be_phylip and find_phylip(head, chunks, self.source):
            self.log.notes.append("PHYLIP layout")
            return replace(self._parse(found[1], found[0]), kind="matrix", id_column=0)
        layout = find_layout(head, self.source, settings, self.expected, self.log)
        if announce:
            self.log.notes.append(layout.description)
        body = (
            without_prose(chunk, layout, self.log) if chunk.last else chunk
            for chunk in chain([head.from_line(layout.start)], chunks)
        )
        return self._parse(body, layout)

    def _parse(self, chunks: Iterator[Chunk], layout: Layout) -> Sheet:
        first = list(islice(chunks, 2))
        rows = self.size * count_byte(first[0].data, b"\n") // max(len(first[0].data), 1)
        parse = partial(parse_cells, layout=layout)
        if len(first) > 1 or len(first[0].data) > BULK_FROM:
            from mdscli.io.text.bulk import parse_bulk

            parse = partial(parse_bulk, layout=layout)
        blocks = self.workers.map(parse, chain(first, chunks) if len(first) > 1 else first, "Reading")
        texts: dict[int, list[str]] = {column: [] for column in layout.texts}
        lines: list[Ints] = []

        def taken() -> Iterator[Block]:
            for block in blocks:
                lines.append(block.lines)
                for column, cells in block.texts.items():
                    texts[column] += cells
                yield block

        budget = self.workers.memory
        values = padded_triangle(taken(), layout, budget) if layout.ragged else _stacked(taken(), layout, rows, budget)
        if not len(values):
            raise empty(self.source)
        names = layout.names and layout.names + [""] * (values.shape[1] - len(layout.names))
        worded = frozenset([0] if 0 in texts and is_own_map(names) else [])  # a map's ids are text, however they look
        sheet = Sheet(
            self.source,
            names,
            values,
            None,
            worded,
            lines=np.concatenate(lines),
            row_word="line",
            triangle=layout.ragged,
        )
        return with_vectors(without_blank_columns(with_text(sheet, texts, layout.notation)), {})


def _stacked(blocks: Iterator[Block], layout: Layout, expected_rows: int, budget: int) -> Floats:
    """A matrix may go to disk. A table, with many more rows than columns, has to fit in memory."""
    width, limit = layout.width, machine_memory()
    store = GrowingArray(width, budget if expected_rows <= 2 * width else math.inf, expected_rows * 9 // 8)
    for block in blocks:
        if (count := max(expected_rows, store.count)) > 2 * width:
            require_memory(count * (8 * width + 60 * len(layout.texts)), limit, f"reading {layout.source}", TOO_LARGE)
        store.append(block.numbers)
    return store.finish()
