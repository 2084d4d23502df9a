"""Coordinates as Parquet, or as an Excel workbook. Text stays text, and a row that was left out has empty cells."""

import io
import math
from collections.abc import Iterator
from datetime import datetime

import numpy as np

from mdscli.errors import DataError, counted, quoted
from mdscli.io.writers.columns import OutputColumns, output_columns
from mdscli.model.log import Log
from mdscli.model.maps import Embedding

# What a worksheet can hold.
MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767
CREATED = datetime(2000, 1, 1)  # in place of the time of writing, so that runs repeat


def parquet(embedding: Embedding, log: Log) -> Iterator[bytes]:
    import pyarrow as pa
    from pyarrow.parquet import write_table

    columns, ids = output_columns(embedding, log), embedding.rows.ids if embedding.rows.given_ids else None
    arrays = [
        np.arange(1, len(columns.values) + 1) if ids is None else pa.array(ids, pa.string()),
        *(pa.array(axis, mask=np.isnan(axis)) for axis in columns.values.T),
        *(pa.array(cells, pa.string()) for cells in columns.carried.values()),
    ]
    file = io.BytesIO()
    write_table(pa.table(arrays, names=columns.header), file, use_dictionary=list(columns.carried))
    yield file.getvalue()


def workbook(embedding: Embedding, log: Log) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    columns, ids = output_columns(embedding, log), embedding.rows.ids if embedding.rows.given_ids else None
    _require_excel_can_hold(columns, ids or [])
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "use_zip64": True}) as book:
        book.set_properties({"created": CREATED})
        sheet = book.add_worksheet("coordinates")
        sheet.freeze_panes(1, 0)

        def write_texts(column: int, cells: list[str]) -> None:
            for row, cell in enumerate(cells, 1):
                if cell:
                    sheet.write_string(row, column, cell)  # `write` would make a formula or a link of some

        for column, name in enumerate(columns.header):
            sheet.write_string(0, column, name)
        if ids is None:
            sheet.write_column(1, 0, range(1, len(columns.values) + 1))
        else:
            write_texts(0, ids)
        for column, axis in enumerate(columns.values.T.tolist(), 1):
            for row, value in enumerate(axis, 1):
                if not math.isnan(value):
                    sheet.write_number(row, column, value)
        for column, cells in enumerate(columns.carried.values(), 1 + len(columns.names)):
            write_texts(column, cells)
    yield file.getvalue()


def _require_excel_can_hold(columns: OutputColumns, ids: list[str]) -> None:
    """XlsxWriter would leave out the excess in silence."""
    height, width = len(columns.values) + 1, len(columns.header)
    if height > MOST_ROWS or width > MOST_COLUMNS:
        raise DataError(
            f"the output has {counted(height, 'row')} and {counted(width, 'column')}, and a worksheet holds up to "
            f"{MOST_ROWS:,} and {MOST_COLUMNS:,}. Write .csv or .parquet"
        )
    for name, cells in {columns.id_name: ids, **columns.carried}.items():
        if max(map(len, [name, *cells])) > LONGEST_CELL:
            raise DataError(
                f"the column {quoted(name)} has a cell of over {LONGEST_CELL:,} characters, which a worksheet cannot "
                "hold. Write .csv or .parquet"
            )
