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
from mdscli.io.frames import finished_sheet, sheet_from_array, sheet_from_frame, sheet_from_npy
from mdscli.io.matrices.phylip import find_phylip
from mdscli.io.matrices.triangles import padded_triangle
from mdscli.io.streams import open_text, source_name, suffixes
from mdscli.io.text.body import Block, parse_cells
from mdscli.io.text.footer import without_prose
from mdscli.io.text.layout import Expected, Layout, empty, find_layout
from mdscli.io.text.records import Chunk, count_byte, read_chunks
from mdscli.io.text.rewrite import WORKBOOKS, transposed_text, workbook_text
from mdscli.memory import GrowingArray, machine_memory, require_memory
from mdscli.model.arrays import Floats, Ints
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options.reading import TEXT_OPTIONS
from mdscli.settings import Settings
from mdscli.workers import Workers

BULK_FROM = 1 << 19  # bytes; fewer are parsed sooner than Arrow is imported
TOO_LARGE = "Fit a sample of its rows with --save, and place the rest in parts with `mdscli project`."


def read_sheet(data: object, settings: Settings, expected: Expected, workers: Workers, log: Log) -> Sheet:
    if not isinstance(data, str | os.PathLike) or suffixes(data) == (".npy", ""):
        settings.forbid(TEXT_OPTIONS, "applies to text files only")
        if isinstance(data, str | os.PathLike):
            return sheet_from_npy(os.fspath(data), settings)
        return (sheet_from_frame if hasattr(data, "iloc") else sheet_from_array)(data, settings)
    reader = _TextReader(source_name(data), expected, workers, log)
    if suffixes(data)[0] in WORKBOOKS:
        settings.forbid(("sep", "encoding"), "does not apply to a workbook")
        return reader.read(workbook_text(data, settings.sheet, log), replace(settings, sep=","), announce=False)
    settings.forbid(["sheet"], "applies to workbooks only")
    with open_text(data, settings.encoding) as stream:
        reader.size = 0 if suffixes(data)[1] else os.fstat(stream.fileno()).st_size
        return reader.read(stream, settings)


class _TextReader:
    def __init__(self, source: str, expected: Expected, workers: Workers, log: Log) -> None:
        self.source, self.expected, self.workers, self.log = source, expected, workers, log
        self.size = 0  # in bytes, where that is known

    def read(self, stream: TextIO, settings: Settings, announce: bool = True) -> Sheet:
        chunks = read_chunks(stream, self.source, settings)
        head = next((chunk for chunk in chunks if not chunk.data.isspace()), None)
        if head is None:
            raise empty(self.source)
        may_be_phylip = settings.from_ in (None, "matrix") and not settings.header
        if found := may_be_phylip and find_phylip(head, chunks, self.source):
            self.log.notes.append("PHYLIP layout")
            return replace(self._parse(found[1], found[0]), phylip=True)
        layout = find_layout(head, self.source, settings, self.expected, self.log)
        if announce:
            self.log.notes.append(layout.description)
        body = (
            without_prose(chunk, layout, self.log) if chunk.last else chunk
            for chunk in chain([head.from_line(layout.start)], chunks)
        )
        if settings.transpose:
            self.log.notes.append("transposed")
            self.source += " (transposed)"
            text, notation = transposed_text(body, layout, self.log), layout.notation
            turned = replace(settings, sep=",", header=None, skip_lines=(), transpose=False)
            return self.read(text, replace(turned, decimal=notation.decimal, thousands=notation.thousands), False)
        if settings.transpose is None and layout.names and layout.names[0].startswith("#OTU ID"):
            raise DataError(
                f"{self.source}: a header that starts '#OTU ID' has its samples in columns. "
                "Give --transpose to map the samples, or --no-transpose to map the rows"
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
        sheet = Sheet(self.source, names, values, texts, worded, lines=np.concatenate(lines), triangle=layout.ragged)
        return finished_sheet(sheet, layout.notation)


def _stacked(blocks: Iterator[Block], layout: Layout, expected_rows: int, budget: int) -> Floats:
    """A matrix may go to disk. A table, with many more rows than columns, has to fit in memory."""
    width, limit = layout.width, machine_memory()
    store = GrowingArray(width, budget if expected_rows <= 2 * width else math.inf, expected_rows * 9 // 8)
    for block in blocks:
        if (count := max(expected_rows, store.count)) > 2 * width:
            require_memory(count * (8 * width + 60 * len(layout.texts)), limit, f"reading {layout.source}", TOO_LARGE)
        store.append(block.numbers)
    return store.finish()
