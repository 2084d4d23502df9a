"""Output files: checked before the work, and put in place whole, all together, after it."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import IO, Self

from mdscli.errors import DataError
from mdscli.io.paths import check_outputs, is_written_in_place, output_name
from mdscli.io.streams import COMPRESSORS, suffixes
from mdscli.options.rules import Path

# A terminal would obey these rather than show them.
_CONTROLS = {code: f"\\x{code:02x}" for code in [*range(32), *range(127, 160)] if chr(code) not in "\t\n"}


def harmless(text: str) -> str:
    return text.translate(_CONTROLS)


class Outputs:
    """Use as a context: files written inside replace the older ones only if it ends without an error."""

    def __init__(self, outputs: Iterable[str | None], inputs: Iterable[Path | None]) -> None:
        check_outputs((path for path in outputs if path is not None), (path for path in inputs if path is not None))
        self._drafts: dict[str, str] = {}  # each hidden file that is being written, and the path that it is for

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        try:
            if failure is None:
                for draft, path in self._drafts.items():
                    with _explained(path):
                        os.replace(draft, os.path.realpath(path))
        finally:
            for draft in self._drafts:
                with suppress(OSError):
                    os.remove(draft)

    def write(self, path: str, pieces: Iterable[bytes]) -> None:
        with _explained(path), self._open(path) as file, _compressed(file, suffixes(path)[1]) as sink:
            is_terminal = file.isatty()
            for piece in pieces:
                sink.write(harmless(piece.decode(errors="replace")).encode() if is_terminal else piece)

    def _open(self, path: str) -> IO[bytes]:
        if path == "-":
            return open(sys.stdout.fileno(), "wb", closefd=False)
        if is_written_in_place(path):
            return open(path, "ab")
        target = os.path.realpath(path)
        draft = os.path.join(os.path.dirname(target), f".mdscli-{os.urandom(6).hex()}.part")
        self._drafts[draft] = path
        # The draft has the old file's permissions from the start, and then in spite of the umask.
        mode = stat.S_IMODE(os.stat(target).st_mode) if os.path.exists(target) else None
        file = open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode or 0o666))  # noqa: SIM115
        if mode is not None:
            os.chmod(draft, mode)
        return file


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DataError(f"cannot write {output_name(path)}: {error.strerror or error}") from None


@contextmanager
def _compressed(file: IO[bytes], compression: str) -> Iterator[IO[bytes]]:
    if not compression:
        yield file
        return
    module = import_module(COMPRESSORS[compression])
    # No name or time in the gzip header, so that runs repeat; higher levels gain little on digits.
    sink = module.GzipFile("", "wb", 1, file, mtime=0) if compression == ".gz" else module.open(file, "wb")
    with sink:
        yield sink
