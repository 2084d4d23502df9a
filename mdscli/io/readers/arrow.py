"""Parquet and Feather, which pyarrow parses."""

from typing import TYPE_CHECKING

from mdscli.io.archives import open_seekable, parsing
from mdscli.io.extras import require_extra
from mdscli.io.readers.request import Request
from mdscli.model.sheet import Sheet

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def read_parquet(request: Request) -> Sheet:
    request.announce("Parquet")
    require_extra("pyarrow", "reading Parquet", "parquet")
    from pyarrow.parquet import ParquetFile

    with open_seekable(request.path) as file, parsing(request.source, "a Parquet file"):
        parquet = ParquetFile(file)
        request.require_room(8 * parquet.metadata.num_rows * parquet.metadata.num_columns)
        frame = _frame(parquet.read(use_threads=request.workers.threads > 1))
    return request.sheet_of_frame(frame)


def read_feather(request: Request) -> Sheet:
    request.announce("Feather")
    require_extra("pyarrow", "reading Feather", "parquet")
    from pyarrow.feather import read_table

    with open_seekable(request.path) as file, parsing(request.source, "a Feather file"):
        frame = _frame(read_table(file, use_threads=request.workers.threads > 1))
    return request.sheet_of_frame(frame)


def _frame(table: "pa.Table") -> "pd.DataFrame":
    """The fields of a struct become columns, and a whole number with gaps stays whole."""
    import pandas as pd
    import pyarrow as pa

    table.validate(full=True)  # a damaged offset or character would otherwise fail much later, or crash
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    has_gaps = any(pa.types.is_int64(column.type) and column.null_count for column in table.columns)
    frame: pd.DataFrame = table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get if has_gaps else None)
    return frame
