"""From the parsed blocks of a text file or worksheet to one sheet."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from mdscli.io.columns.axes import is_own_map
from mdscli.io.text.body import Block
from mdscli.io.text.cells import Notation, empty
from mdscli.io.text.finish import with_text, without_blank_columns
from mdscli.io.text.layout import Layout
from mdscli.io.text.marks import Cell, has_mark, is_telling
from mdscli.io.text.qiime import padded
from mdscli.io.text.repeated_header import refuse_repeated_header
from mdscli.io.text.triangles import padded_triangle
from mdscli.io.text.vectors import with_vectors
from mdscli.memory import GrowingArray, machine_memory, require_memory
from mdscli.model.arrays import Floats, Ints
from mdscli.model.sheet import Sheet

BYTES_PER_TEXT = 60
TOO_LARGE = "Fit a sample of its rows with --save, and place the rest in parts with `mdscli project`."


class Gathered:
    """The blocks' numbers in one array, their lines, and the pieces of their columns of text."""

    def __init__(self, blocks: Iterable[Block], layout: Layout, expected_rows: int, budget: float) -> None:
        self.layout = layout
        self._lines: list[Ints] = []
        self._pieces: dict[int, dict[int, list[str]]] = {}  # column -> first row -> cells
        noted = self._noting_text(blocks)
        if layout.ragged:
            self.numbers = padded_triangle(noted, layout, budget)
        else:
            self.numbers = self._stacked(noted, expected_rows, budget)
        if not len(self.numbers):
            raise empty(layout.source)
        self.lines = np.concatenate(self._lines)

    def telling_cells(self, marks_are_settled: bool) -> Iterator[Cell]:
        """Each different cell that was left as text and bears on the decimal and thousands marks."""
        layout = self.layout
        measured = range(layout.width)[layout.measured]
        ignored = layout.text_columns.union(layout.written if marks_are_settled else ())
        for column in sorted(self._pieces.keys() - ignored):
            for first, cells in self._pieces[column].items():
                if column in measured and has_mark("".join(cells)):
                    for row, cell in _first_of_each(cells, first):
                        if is_telling(cell):
                            yield Cell(int(self.lines[row]), column - measured.start, cell)

    def sheet(self, notation: Notation) -> Sheet:
        layout = self.layout
        names = layout.names and padded(layout.names, self.numbers.shape[1])
        texts = {column: self._whole_column(column, notation) for column in sorted(self._pieces)}
        kinds = layout.qiime.column_kinds if layout.qiime else {}
        kinds = {column: kind for column, kind in kinds.items() if column < layout.width}
        ids_of_map = [0] if 0 in texts and is_own_map(names) else []  # they are text, however they look
        sheet = Sheet(layout.source, names, self.numbers, text_columns=frozenset(ids_of_map), column_kinds=kinds)
        sheet = replace(with_text(sheet, texts, notation), lines=self.lines, row_word="line", triangle=layout.ragged)
        sheet = without_blank_columns(sheet)
        refuse_repeated_header(sheet, notation, layout.options)
        return with_vectors(sheet, {})

    def _noting_text(self, blocks: Iterable[Block]) -> Iterator[Block]:
        count = 0
        for block in blocks:
            if len(block.lines):
                self._lines.append(block.lines)
                for column, cells in block.texts.items():
                    self._pieces.setdefault(column, {})[count] = cells
                count += len(block.lines)
                yield block

    def _stacked(self, blocks: Iterator[Block], expected_rows: int, budget: float) -> Floats:
        """A matrix may go to disk. A table, with many more rows than columns, has to fit in memory."""
        width, limit = self.layout.width, machine_memory()
        row_size = 8 * width + BYTES_PER_TEXT * len(self.layout.written)
        store = GrowingArray(width, budget if expected_rows <= 2 * width else math.inf, expected_rows)
        for block in blocks:
            if (count := max(expected_rows, store.count)) > 2 * width:
                require_memory(count * row_size, limit, f"reading {self.layout.source}", TOO_LARGE)
            store.append(block.numbers)
        return store.finish()

    def _whole_column(self, column: int, notation: Notation) -> list[str]:
        """Where a word came only in some blocks, the others' cells are spelt from their numbers."""
        cells: list[str] = []
        for first, piece in [*self._pieces[column].items(), (len(self.numbers), [])]:
            cells += map(notation.text, self.numbers[len(cells) : first, column].tolist())
            cells += piece
        return cells


def _first_of_each(cells: list[str], first_row: int) -> list[tuple[int, str]]:
    """Each different cell, with the row in which it first stands."""
    rows: dict[str, int] = {}
    for row, cell in enumerate(cells, first_row):
        rows.setdefault(cell, row)
    return [(row, cell) for cell, row in rows.items()]
