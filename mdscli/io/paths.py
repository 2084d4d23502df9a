"""What an output's path leads to, and whether it may be written. "-" is standard input or output."""

import os
import stat
import sys
from collections.abc import Iterable

from mdscli.errors import DataError, UsageError
from mdscli.options.rules import Path

STDIN, STDOUT = 0, 1  # their file descriptors


def output_name(path: str) -> str:
    return "standard output" if path == "-" else path


def check_outputs(outputs: Iterable[str], inputs: Iterable[Path]) -> None:
    """Each can be written, and would overwrite neither an input nor another output."""
    read = {_identity(os.fspath(path), STDIN) for path in inputs}
    written = set()
    for path in outputs:
        if problem := _why_unwritable(path):
            raise DataError(f"cannot write {output_name(path)}: {problem}")
        identity = _identity(path, STDOUT)
        if identity is None:
            continue
        if identity in written:
            raise UsageError(f"two outputs would both go to {output_name(path)}; give each its own file")
        if identity in read and not _is_stream(path):
            raise UsageError(f"{output_name(path)} is both an input and an output; write to another file")
        written.add(identity)


def is_written_in_place(path: str) -> bool:
    """A pipe or a device cannot be replaced. Nor can the plain file to which the shell may have led /dev/stdout."""
    return _is_stream(path) or os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))


def _status(path: str, descriptor: int) -> os.stat_result | None:
    try:
        return os.stat(descriptor if path == "-" else path)
    except OSError:
        return None


def _identity(path: str, descriptor: int) -> object:
    """The same for two names of one file. None for the null device, which anything may share."""
    status, null = _status(path, descriptor), _status(os.devnull, descriptor)
    if status is None:
        return os.path.realpath(path)
    return None if null and os.path.samestat(status, null) else (status.st_dev, status.st_ino)


def _is_stream(output: str) -> bool:
    status = _status(output, STDOUT)
    return status is not None and not stat.S_ISREG(status.st_mode)


def _why_unwritable(path: str) -> str | None:
    if path == "-":
        return "it is closed" if sys.stdout is None else None
    if os.path.isdir(path) or not os.path.basename(path):
        return "it names a folder, not a file"
    if os.path.exists(path) and not os.access(path, os.W_OK):
        return "it is read-only"
    if is_written_in_place(path):
        return None
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        return f"there is no folder {os.path.dirname(path) or folder}"
    return None if os.access(folder, os.W_OK) else "its folder is read-only"
