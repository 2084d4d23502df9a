"""The formats that coordinates are written in, and which one an output asks for."""

from collections.abc import Callable, Iterator
from functools import partial

from mdscli.errors import UsageError
from mdscli.io.extras import require_extra
from mdscli.io.streams import suffixes
from mdscli.io.writers import binary, text
from mdscli.io.writers.naming import refuse_foreign_suffix
from mdscli.model.log import Log
from mdscli.model.maps import Embedding

Writer = Callable[[Embedding, Log], Iterator[bytes]]

TEXT_WRITERS: dict[str, Writer] = {  # by --to
    "csv": partial(text.delimited, ","),
    "tsv": partial(text.delimited, "\t"),
    "ordination": text.ordination,
}
BINARY_WRITERS: dict[str, Writer] = {".parquet": binary.parquet, ".xlsx": binary.workbook}  # by suffix


def coordinate_writer(path: str, to: str | None = None) -> Writer:
    """Call it before the work, so that a name that will not do is refused at once."""
    suffix = suffixes(path)[0]
    if suffix not in BINARY_WRITERS:
        refuse_foreign_suffix(path, "Use .csv, .tsv, .parquet or .xlsx")
        return TEXT_WRITERS[to or ("tsv" if suffix == ".tsv" else "csv")]
    if to is not None:
        raise UsageError(f"--to {to} writes text, so {path} would be misnamed")
    if suffix == ".parquet":
        require_extra("pyarrow", "writing Parquet", "parquet")
    return BINARY_WRITERS[suffix]
