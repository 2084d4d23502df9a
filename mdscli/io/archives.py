"""Inputs that are read out of order, such as zip archives. Nothing is unpacked to disk."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO

from mdscli.errors import DataError, MdsError
from mdscli.io.streams import WRITE_FAILURES, open_binary, source_name, suffixes
from mdscli.memory import size_text
from mdscli.options.rules import Path

if TYPE_CHECKING:
    from zipfile import ZipFile

# An archive may always expand to this many bytes, and beyond that by this factor. Real ones expand about tenfold.
SAFE_SIZE = 100 << 20
GREATEST_EXPANSION = 100


def expansion_limit(packed_size: int) -> int:
    return max(SAFE_SIZE, GREATEST_EXPANSION * packed_size)


def require_modest_expansion(source: str, packed_size: int, size: int) -> None:
    if size > expansion_limit(packed_size):
        raise DataError(
            f"{source} expands to over {size_text(expansion_limit(packed_size))}. The limit is "
            f"{GREATEST_EXPANSION} times a file's size, or {size_text(SAFE_SIZE)} if that is more"
        )


def size_of(file: BinaryIO) -> int:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    return size


@contextmanager
def open_seekable(path: Path) -> Iterator[BinaryIO]:
    """A plain file stays on disk. A compressed one, or a pipe, is read into memory."""
    with open_binary(path) as file:
        if suffixes(path)[1]:
            packed_size = os.path.getsize(path)
            content = file.read(expansion_limit(packed_size) + 1)
            require_modest_expansion(source_name(path), packed_size, len(content))
            yield io.BytesIO(content)
        else:
            yield file if file.seekable() else io.BytesIO(file.read())


def open_zip(file: BinaryIO, source: str) -> "ZipFile":
    """`zipfile` reads no more than the sizes that the archive declares, so checking those is enough."""
    from zipfile import ZipFile

    packed_size = size_of(file)
    archive = ZipFile(file)
    require_modest_expansion(source, packed_size, sum(member.file_size for member in archive.infolist()))
    return archive


@contextmanager
def parsing(source: str, kind: str) -> Iterator[None]:
    """Libraries raise all manner of errors on a bad file. This makes one line of any. `kind` is like "a BIOM table"."""
    try:
        yield
    except (MdsError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in a library that is written in Rust is no Exception
        if isinstance(error, OSError) and error.errno in WRITE_FAILURES:
            raise
        detail = " ".join(str(error).split())[:120]
        raise DataError(f"{source} is cut off, damaged or not {kind}" + (f" ({detail})" if detail else "")) from None
