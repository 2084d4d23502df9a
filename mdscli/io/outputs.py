"""Output files: checked before the work, and put in place whole, all together, after it."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import IO, Self

from mdscli.errors import DataError, UsageError
from mdscli.io.streams import COMPRESSORS, suffixes
from mdscli.options.rules import Path

# A terminal would obey these rather than show them.
_CONTROLS = {code: f"\\x{code:02x}" for code in [*range(32), *range(127, 160)] if chr(code) not in "\t\n"}


def harmless(text: str) -> str:
    return text.translate(_CONTROLS)


class Outputs:
    """Use as a context: files written inside replace the older ones only if it ends without an error."""

    def __init__(self, outputs: Iterable[str | None], inputs: Iterable[Path | None]) -> None:
        read = {_identity(os.fspath(path), 0) for path in inputs if path is not None}
        written = set()
        for path in (path for path in outputs if path is not None):
            _check_writable(path)
            identity = _identity(path, 1)
            if identity in written:
                raise UsageError(f"two outputs would both go to {_name(path)}; give each its own file")
            if identity is not None and identity in read and not _is_stream(path, 1):
                raise UsageError(f"{_name(path)} is both an input and an output; write to another file")
            written |= {identity} - {None}
        self._drafts: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        try:
            for draft, path in self._drafts.items() if failure is None else ():
                with _explained(path):
                    os.replace(draft, os.path.realpath(path))
        finally:
            for draft in self._drafts:
                with suppress(OSError):
                    os.remove(draft)

    def write(self, path: str, pieces: Iterable[bytes]) -> None:
        with _explained(path), self._open(path) as file, _compressed(file, suffixes(path)[1]) as sink:
            shown = file.isatty()
            for piece in pieces:
                sink.write(harmless(piece.decode(errors="replace")).encode() if shown else piece)

    def _open(self, path: str) -> IO[bytes]:
        if path == "-":
            return open(sys.stdout.fileno(), "wb", closefd=False)
        if _is_written_through(path):
            return open(path, "ab")
        target = os.path.realpath(path)
        draft = os.path.join(os.path.dirname(target), f".mdscli-{os.urandom(6).hex()}.part")
        self._drafts[draft] = path
        mode = stat.S_IMODE(os.stat(target).st_mode) if os.path.exists(target) else None
        file = open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode or 0o666))  # noqa: SIM115
        if mode is not None:
            os.chmod(draft, mode)
        return file


def _name(path: str) -> str:
    return "standard output" if path == "-" else path


def _status(path: str, standard: int) -> os.stat_result | None:
    try:
        return os.stat(standard if path == "-" else path)
    except OSError:
        return None


def _identity(path: str, standard: int) -> object:
    """The same for two names of one file. None for the null device, which anything may share."""
    status, null = _status(path, standard), _status(os.devnull, standard)
    if status is None:
        return os.path.realpath(path)
    return None if null and os.path.samestat(status, null) else (status.st_dev, status.st_ino)


def _is_stream(path: str, standard: int) -> bool:
    status = _status(path, standard)
    return status is not None and not stat.S_ISREG(status.st_mode)


def _is_written_through(path: str) -> bool:
    # /dev/stdout may lead to a plain file, which the shell has opened and nobody may replace.
    return _is_stream(path, 1) or os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))


def _check_writable(path: str) -> None:
    if path == "-":
        if sys.stdout is None:
            raise DataError("cannot write standard output: it is closed")
        return
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path) or not os.path.basename(path):
        problem = "it names a folder, not a file"
    elif os.path.exists(path) and not os.access(path, os.W_OK):
        problem = "it is read-only"
    elif _is_written_through(path):
        return
    elif not os.path.isdir(folder):
        problem = f"there is no folder {os.path.dirname(path) or folder}"
    elif not os.access(folder, os.W_OK):
        problem = "its folder is read-only"
    else:
        return
    raise DataError(f"cannot write {path}: {problem}")


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DataError(f"cannot write {_name(path)}: {error.strerror or error}") from None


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
