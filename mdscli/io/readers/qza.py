"""QIIME 2 artifacts: zip archives that hold one result, as <uuid>/data/<a name that tells its kind>."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

from mdscli.errors import DataError, listed
from mdscli.io.archives import open_seekable, open_zip, parsing
from mdscli.io.readers import biom, ordination
from mdscli.io.readers.request import Request
from mdscli.io.streams import open_text, source_name, suffixes
from mdscli.model.sheet import Sheet
from mdscli.options.rules import Path

_TABLE, _MATRIX, _ORDINATION, _TREE = "feature-table.biom", "distance-matrix.tsv", "ordination.txt", "tree.nwk"
_KINDS = {_TABLE: "a feature table", _MATRIX: "a distance matrix", _ORDINATION: "an ordination", _TREE: "a tree"}


def read(request: Request) -> Sheet:
    request.announce("a QIIME 2 artifact")
    with _result(request.path) as (name, file):
        if name == _TABLE:
            return biom.read_file(io.BytesIO(file.read()), request)  # HDF5 is read out of order
        if name == _MATRIX:
            return request.sheet_of_text(file)
        if name == _ORDINATION:
            return ordination.parse(io.TextIOWrapper(file, "utf-8"), request)
    raise DataError(f"{request.source} holds a tree. Give a feature table, with --metric unifrac and this as --tree")


def newick_text(path: Path) -> str:
    """A tree's text, from a plain file, a compressed one or an artifact."""
    if suffixes(path)[0] != ".qza":
        with open_text(path) as stream:
            return stream.read()
    with _result(path) as (name, file):
        if name != _TREE:
            raise DataError(f"{path} holds {_KINDS[name]}, where a tree is needed")
        return file.read().decode()


@contextmanager
def _result(path: Path) -> Iterator[tuple[str, BinaryIO]]:
    """The name of the artifact's result, and its content."""
    source = source_name(path)
    with open_seekable(path) as file, parsing(source, "a QIIME 2 artifact"):
        archive = open_zip(file, source)
        members = {
            member.split("/")[-1]: member for member in archive.namelist() if member.split("/")[1:-1] == ["data"]
        }
        name = next((name for name in _KINDS if name in members), None)
        if name is None:
            raise DataError(
                f"{source} holds {listed(list(filter(None, members))) or 'no QIIME 2 result'}. "
                "mdscli reads an artifact's feature table, distance matrix, ordination or tree"
            )
        with archive.open(members[name]) as member:
            yield name, cast(BinaryIO, member)
