"""NumPy's .npy: a table, a square matrix, or a condensed one as scipy's pdist gives."""

import math
import os
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from mdscli.errors import DataError
from mdscli.io.archives import parsing
from mdscli.io.frames import sheet_from_array
from mdscli.io.matrices.condensed import sheet_from_condensed
from mdscli.io.readers.request import Request
from mdscli.io.streams import open_binary, suffixes
from mdscli.model.sheet import Sheet


def read(request: Request) -> Sheet:
    request.announce("a NumPy array")
    with open_binary(request.path) as file, parsing(request.source, "a .npy file"):
        if suffixes(request.path)[1]:
            array = loaded(file, request)
        else:
            if (size := _declared_size(file, request.source)) > os.fstat(file.fileno()).st_size - file.tell():
                raise ValueError(f"its header declares {size:,} bytes, which do not follow")
            array = np.lib.format.open_memmap(request.path, mode="r")  # so that a matrix may outgrow the memory
    return sheet_of(array, request)


def loaded(file: IO[bytes], request: Request) -> NDArray[Any]:
    request.require_room(_declared_size(file, request.source))
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


def sheet_of(array: NDArray[Any], request: Request) -> Sheet:
    if array.ndim == 1:
        return sheet_from_condensed(array, request.source, request.workers.memory)
    return sheet_from_array(array, request.source)


def _declared_size(file: IO[bytes], source: str) -> int:
    """In bytes. Python's integers cannot overflow on a wild header, as NumPy's would."""
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.kind not in "biuf":
        raise DataError(f"{source} must hold real numbers only; text columns need a CSV file")
    return math.prod(shape) * dtype.itemsize
