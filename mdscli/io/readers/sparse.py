"""Matrix Market and scipy's .npz. Their tables stay sparse."""

from types import SimpleNamespace
from typing import BinaryIO, cast

from mdscli.errors import DataError, listed
from mdscli.io.archives import open_seekable, open_zip, parsing
from mdscli.io.frames import sheet_from_array
from mdscli.io.readers import npy
from mdscli.io.readers.request import Request
from mdscli.io.streams import open_binary
from mdscli.model.sheet import Sheet

# A few bytes can declare any shape, and each row and column costs memory even if it is empty.
LONGEST_SIDE = 20_000_000
BYTES_PER_ENTRY = 32  # two indices and a value, held twice while they are sorted


def read_mtx(request: Request) -> Sheet:
    from scipy.io import mminfo, mmread

    request.announce("Matrix Market")
    with open_binary(request.path) as file, parsing(request.source, "a Matrix Market file"):
        height, width, entries, *_ = mminfo(_unseekable(file))
        _require_modest_shape((height, width), request.source)
        request.require_room(BYTES_PER_ENTRY * entries)
        file.seek(0)
        matrix = mmread(_unseekable(file))
    return sheet_from_array(matrix, request.source)


def _unseekable(file: BinaryIO) -> BinaryIO:
    """Given a file that can seek, scipy's parser rewinds it late, and ends the process if it is closed by then."""
    return cast(BinaryIO, SimpleNamespace(read=file.read))


def read_npz(request: Request) -> Sheet:
    """As `scipy.sparse.save_npz` writes it, or `numpy.savez` with one array."""
    from scipy.sparse import load_npz

    request.announce("a NumPy archive")
    with open_seekable(request.path) as file, parsing(request.source, "a .npz file"):
        archive = open_zip(file, request.source)
        members = archive.namelist()
        if len(members) == 1:
            with archive.open(members[0]) as member:
                return npy.sheet_of(npy.loaded(member, request), request)
        if "format.npy" not in members:
            names = listed([member.removesuffix(".npy") for member in members])
            raise DataError(f"{request.source} holds neither a sparse matrix nor a single array, but: {names}")
        file.seek(0)
        matrix = load_npz(file)
        _require_modest_shape(matrix.shape, request.source)
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)  # scipy's compiled code trusts the indices
    return sheet_from_array(matrix, request.source)


def _require_modest_shape(shape: tuple[int, ...], source: str) -> None:
    if max(shape) > LONGEST_SIDE:
        sides = " × ".join(f"{side:,}" for side in shape)
        raise DataError(f"{source} declares {sides} values, and the limit is {LONGEST_SIDE:,} rows or columns")
