"""Every format but delimited text. A reader takes a `Request` and gives a `Sheet`.

To add a format, write its reader and give it a row in `READERS`.
"""

from collections.abc import Callable, Iterable

from mdscli.errors import DataError
from mdscli.io.readers import arff, arrow, biom, jsonl, npy, ordination, phylip, qza, sparse, word_vectors, workbooks
from mdscli.io.readers.request import Request
from mdscli.io.streams import COMPRESSORS, piped_input_starts_with, suffixes
from mdscli.model.sheet import Sheet
from mdscli.options.rules import Path

__all__ = ["READERS", "Request", "parser_for", "readable_formats", "reader_for"]

Reader = Callable[[Request], Sheet]
Parser = Callable[[Iterable[str], Request], Sheet]  # takes all of a text's lines, from the first

READERS: dict[str, Reader] = {
    ".xlsx": workbooks.read,
    ".xlsm": workbooks.read,
    ".xls": workbooks.read,
    ".ods": workbooks.read,
    ".parquet": arrow.read_parquet,
    ".pq": arrow.read_parquet,
    ".feather": arrow.read_feather,
    ".arrow": arrow.read_feather,
    ".jsonl": jsonl.read,
    ".ndjson": jsonl.read,
    ".arff": arff.read,
    ".npy": npy.read,
    ".npz": sparse.read_npz,
    ".mtx": sparse.read_mtx,
    ".biom": biom.read,
    ".qza": qza.read,
}

# Files that people are likely to try. Read as delimited text, they would get a message that misleads.
UNREADABLE = (
    *(".json", ".xml", ".html", ".pdf", ".docx", ".png", ".svg", ".xlsb", ".zip", ".zst", ".tar", ".qzv"),
    *(".rds", ".rda", ".rdata", ".h5", ".hdf5", ".h5ad", ".loom", ".pkl", ".pickle", ".sav", ".sas7bdat", ".nwk"),
)


def readable_formats() -> str:
    return f"{' '.join(READERS)}, and {' '.join(COMPRESSORS)} for compression"


def reader_for(path: Path) -> Reader | None:
    """None for text."""
    if path == "-" and piped_input_starts_with(npy.SIGNATURE):  # as from `distance --to npy`
        return npy.read
    suffix = suffixes(path)[0]
    if suffix in UNREADABLE:
        raise DataError(
            f"cannot read {path}: mdscli does not know {suffix} files. It reads delimited text such as .csv and .tsv, "
            f"PHYLIP, the ordination format, {readable_formats()}"
        )
    return READERS.get(suffix)


def parser_for(head: str, request: Request) -> Parser | None:
    """For the text formats that their first lines give away. `head` is the text's start, in whole lines."""
    if ordination.recognises(head):
        return ordination.parse
    if request.reading.header:
        return None
    if word_vectors.recognises(head):
        return word_vectors.parse
    return phylip.parser_for(head) if request.expected.may_be_matrix else None
