"""BIOM tables: version 2 in HDF5, and version 1 in JSON. Its rows are taxa, and its columns samples."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import orjson

from mdscli.io.archives import open_seekable, parsing, require_modest_expansion, size_of
from mdscli.io.extras import require_extra
from mdscli.io.frames import sheet_from_block
from mdscli.io.readers.request import Request
from mdscli.model.arrays import Sparse
from mdscli.model.sheet import Sheet

if TYPE_CHECKING:
    import h5py

_HDF5_SIGNATURE = b"\x89HDF"


@dataclass(frozen=True, eq=False)
class _Biom:
    counts: Sparse  # samples × taxa
    samples: list[str]
    taxa: list[str]
    metadata: dict[str, list[str]]  # of the samples
    lineages: list[str] | None  # of the taxa


def read(request: Request) -> Sheet:
    with open_seekable(request.path) as file:
        return read_file(file, request)


def read_file(file: BinaryIO, request: Request) -> Sheet:
    import pandas as pd

    start = file.read(100)
    file.seek(0)
    with parsing(request.source, "a BIOM table"):
        if start.startswith((b"# Constructed from biom", b"#OTU ID")):  # as `biom convert --to-tsv` leaves it
            return request.sheet_of_text(file)
        request.announce("BIOM")
        biom = _from_hdf5(file, request.source) if start.startswith(_HDF5_SIGNATURE) else _from_json(file)
        biom.counts.check_format(full_check=True)  # scipy's compiled code trusts the indices
        if request.reading.transpose is False:
            return sheet_from_block(request.source, biom.counts.T, biom.samples, biom.taxa)
        metadata = pd.DataFrame(biom.metadata, range(len(biom.samples)))
        sheet = sheet_from_block(request.source, biom.counts, biom.taxa, biom.samples, metadata)
    return replace(sheet, lineages=biom.lineages)


def _from_hdf5(file: BinaryIO, source: str) -> _Biom:
    require_extra("h5py", "reading BIOM in HDF5", "biom")
    import h5py
    from scipy.sparse import csr_array

    packed_size = size_of(file)
    with h5py.File(file) as root:
        sizes: list[int] = []
        root.visititems(lambda name, item: sizes.append(getattr(item, "nbytes", 0)))
        require_modest_expansion(source, packed_size, sum(sizes))
        samples, taxa = _texts(root["sample/ids"]), _texts(root["observation/ids"])
        arrays = tuple(root[f"sample/matrix/{name}"][:] for name in ("data", "indices", "indptr"))
        metadata = {name: _texts(column) for name, column in root.get("sample/metadata", {}).items()}
        taxonomy = root.get("observation/metadata/taxonomy")
        lineages = None if taxonomy is None else _texts(taxonomy)
    return _Biom(csr_array(arrays, shape=(len(samples), len(taxa))), samples, taxa, metadata, lineages)


def _texts(dataset: "h5py.Dataset") -> list[str]:
    import h5py

    cells = dataset.asstr("utf-8") if h5py.check_string_dtype(dataset.dtype) else dataset
    return list(map(_text, cells[:].tolist()))


def _from_json(file: BinaryIO) -> _Biom:
    from scipy.sparse import csr_array

    table = orjson.loads(file.read().removeprefix(b"\xef\xbb\xbf"))
    samples, taxa = ([str(entry["id"]) for entry in table[side]] for side in ("columns", "rows"))
    data = np.array(table["data"], float)
    if table["matrix_type"] == "dense":
        counts = csr_array(data.reshape(len(taxa), len(samples)).T)
    else:
        taxon, sample, values = data.reshape(len(data), 3).T
        counts = csr_array((values, (sample.astype(int), taxon.astype(int))), shape=(len(samples), len(taxa)))
    return _Biom(counts, samples, taxa, _metadata(table["columns"]), _metadata(table["rows"]).get("taxonomy"))


def _metadata(entries: Iterable[dict[str, Any]]) -> dict[str, list[str]]:
    records = [entry.get("metadata") or {} for entry in entries]
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [_text(record.get(name)) for record in records] for name in names}


def _text(value: object) -> str:
    """A list of ranks becomes one lineage."""
    if isinstance(value, list):
        return "; ".join(filter(None, map(_text, value)))
    return "" if value is None else str(value)
