"""Parquet and Feather, which pyarrow parses."""

from typing import TYPE_CHECKING

from mdscli.errors import listed
from mdscli.io.archives import open_seekable, parsing
from mdscli.io.extras import require_extra
from mdscli.io.readers.request import Request
from mdscli.model.sheet import Sheet

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_STREAM_START = b"\xff\xff\xff\xff"  # Arrow's streaming layout, in which Hugging Face keeps its data sets


def read_parquet(request: Request) -> Sheet:
    request.announce("Parquet")
    require_extra("pyarrow", "reading Parquet", "parquet")
    from pyarrow.parquet import ParquetFile

    with open_seekable(request.path) as file, parsing(request.source, "a Parquet file"):
        parquet = ParquetFile(file)
        request.require_room(8 * parquet.metadata.num_rows * parquet.metadata.num_columns)
        frame = _frame(parquet.read(use_threads=request.workers.threads > 1), request)
    return request.sheet_of_frame(frame)


def read_feather(request: Request) -> Sheet:
    request.announce("Feather")
    require_extra("pyarrow", "reading Feather", "parquet")
    from pyarrow import feather, ipc

    with open_seekable(request.path) as file, parsing(request.source, "a Feather file"):
        is_stream = file.read(len(_STREAM_START)) == _STREAM_START
        file.seek(0)
        frame = _frame(ipc.open_stream(file).read_all() if is_stream else feather.read_table(file), request)
    return request.sheet_of_frame(frame)


def _frame(table: "pa.Table", request: Request) -> "pd.DataFrame":
    """The fields of a struct become columns, and a whole number with gaps stays whole."""
    import pandas as pd
    import pyarrow as pa

    table.validate(full=True)  # a damaged offset or character would otherwise fail much later, or crash
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    if binary := [field.name for field in table.schema if "binary" in str(field.type)]:
        request.log.warnings.append(f"{request.source}: left out binary data, such as images: {listed(binary)}")
        table = table.drop_columns(binary)
    for place, field in enumerate(table.schema):
        if pa.types.is_nested(field.type) and "string" in str(field.type):  # such as tags, which pandas may refuse
            texts = [None if cell is None else str(cell) for cell in table[place].to_pylist()]
            table = table.set_column(place, field.name, pa.array(texts, pa.string()))
    has_gaps = any(pa.types.is_int64(column.type) and column.null_count for column in table.columns)
    frame: pd.DataFrame = table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get if has_gaps else None)
    return frame
