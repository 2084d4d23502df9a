"""NumPy's .npy: a table, a square matrix, or a condensed one as scipy's pdist gives."""

import math
import os
from typing import IO, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdscli.errors import DataError
from mdscli.io.archives import parsing
from mdscli.io.frames import sheet_from_array
from mdscli.io.matrices.condensed import sheet_from_condensed
from mdscli.io.readers.request import Request
from mdscli.io.streams import open_binary, suffixes
from mdscli.model.sheet import Sheet

SIGNATURE = b"\x93NUMPY"


class _Header(NamedTuple):
    shape: tuple[int, ...]
    order: Literal["C", "F"]
    dtype: np.dtype[Any]

    @property
    def size(self) -> int:
        """In bytes. Python's integers cannot overflow on a wild shape, as NumPy's would."""
        return math.prod(self.shape) * self.dtype.itemsize


def read(request: Request) -> Sheet:
    request.announce("a NumPy array")
    with open_binary(request.path) as file, parsing(request.source, "a .npy file"):
        if suffixes(request.path)[1] or not file.seekable():
            array = loaded(file, request)
        else:
            array = _mapped(file, _header(file, request.source))
    return sheet_of(array, request)


def loaded(file: IO[bytes], request: Request) -> NDArray[Any]:
    header = _header(file, request.source)
    request.require_room(header.size)
    return np.frombuffer(file.read(header.size), header.dtype).reshape(header.shape, order=header.order)


def _mapped(file: IO[bytes], header: _Header) -> NDArray[Any]:
    """Left on disk, so that a matrix may outgrow the memory."""
    if header.size > os.fstat(file.fileno()).st_size - file.tell():
        raise ValueError(f"its header declares {header.size:,} bytes, which do not follow")
    return np.memmap(file, header.dtype, "r", file.tell(), header.shape, header.order)


def sheet_of(array: NDArray[Any], request: Request) -> Sheet:
    if array.ndim == 1:
        return sheet_from_condensed(array, request.source, request.workers.memory)
    return sheet_from_array(array, request.source)


def _header(file: IO[bytes], source: str) -> _Header:
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, is_fortran, dtype = read_header(file)
    if dtype.kind not in "biuf":
        raise DataError(f"{source} must hold real numbers only; text columns need a CSV file")
    if min(shape, default=0) < 0:
        raise ValueError("its shape is negative")
    return _Header(shape, "F" if is_fortran else "C", dtype)
