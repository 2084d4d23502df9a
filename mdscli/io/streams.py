"""Opening an input: standard input, decompression and decoding."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import BinaryIO, TextIO, cast

from mdscli.errors import DataError
from mdscli.options.rules import Path

COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
# Only writing fails in these ways, so the fault lies with a temporary file and not with the input.
WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def source_name(path: Path) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def suffixes(path: Path) -> tuple[str, str]:
    """The suffix that names the format and the one that names the compression: ('.tsv', '.gz')."""
    stem, last = os.path.splitext(os.fspath(path).lower())
    return (os.path.splitext(stem)[1], last) if last in COMPRESSORS else (last, "")


def not_text(source: str, encoding: str, sign: str = "") -> DataError:
    from mdscli.io.readers import readable_formats  # the readers import this module

    return DataError(
        f"{source} is not {encoding.upper()} text{sign}. Name its encoding with --encoding (such as cp1252, gbk or "
        f"utf-16). Other formats are known by their suffix: {readable_formats()}"
    )


def piped_input_starts_with(signature: bytes) -> bool:
    """Nothing is consumed."""
    with open_binary("-") as file:
        return cast(io.BufferedReader, file).peek(len(signature)).startswith(signature)


@contextmanager
def open_binary(path: Path) -> Iterator[BinaryIO]:
    """Decompressed if the suffix says so. Any failure to read becomes a DataError."""
    source, compression = source_name(path), suffixes(path)[1]
    damage = (EOFError, import_module("zlib").error, import_module("lzma").LZMAError) if compression else ()
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            yield stack.enter_context(import_module(COMPRESSORS[compression]).open(file)) if compression else file
    except OSError as error:
        if error.errno in WRITE_FAILURES:
            raise
        raise DataError(f"cannot read {source}: {error.strerror or error}") from None
    except damage as error:
        raise DataError(f"{source} is cut off or damaged: {error}") from None


@contextmanager
def open_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Any line ending reads as a newline."""
    with open_binary(path) as file:
        stream = io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf-8" else encoding)
        try:
            yield stream
        except UnicodeError:
            raise not_text(source_name(path), encoding) from None
        finally:
            stream.detach()  # or it would close standard input
