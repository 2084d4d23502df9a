"""Input as text: standard input, decompression and decoding."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TextIO

from mdscli.errors import DataError
from mdscli.options.rules import Path

COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def source_name(path: Path) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def suffixes(path: Path) -> tuple[str, str]:
    """The suffix that names the format and the one that names the compression: ('.tsv', '.gz')."""
    stem, last = os.path.splitext(os.fspath(path).lower())
    return (os.path.splitext(stem)[1], last) if last in COMPRESSORS else (last, "")


def not_text(source: str, encoding: str, sign: str = "") -> DataError:
    return DataError(
        f"{source} is not {encoding.upper()} text{sign}. Name its encoding with --encoding (such as cp1252, gbk or "
        "utf-16). Compressed files and workbooks need their suffix: .gz, .bz2, .xz, .xlsx."
    )


@contextmanager
def open_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Any line ending reads as a newline, and any failure to read becomes a DataError."""
    source, compression = source_name(path), suffixes(path)[1]
    damage: tuple[type[Exception], ...] = ()
    try:
        with ExitStack() as stack:
            binary = stack.enter_context(open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-"))
            if compression:
                damage = (EOFError, import_module("zlib").error, import_module("lzma").LZMAError)
                binary = import_module(COMPRESSORS[compression]).open(binary)
            yield stack.enter_context(io.TextIOWrapper(binary, "utf-8-sig" if encoding == "utf-8" else encoding))
    except UnicodeError:
        raise not_text(source, encoding) from None
    except OSError as error:
        raise DataError(f"cannot read {source}: {error.strerror or error}") from None
    except damage as error:
        raise DataError(f"{source} is cut off or damaged: {error}") from None
