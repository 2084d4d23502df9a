"""How much memory there is, and arrays that move to disk when they outgrow their share."""

import mmap
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np

from mdscli.errors import DataError
from mdscli.model.arrays import Floats


def container_limits(*files: str) -> list[list[str]]:
    """The fields of these control-group files, in this process's group and those above it."""
    groups = {Path("/")}
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            group = Path(line.split(":", 2)[2])
            groups |= {group, *group.parents}
    found = []
    for group in groups:
        for file in map(Path, files):
            with suppress(OSError):
                found.append(Path(f"/sys/fs/cgroup/{file.parent}/{group}/{file.name}").read_text().split())
    return found


def machine_memory() -> int:
    physical = 8 << 30 if sys.platform == "win32" else os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE
    limits = container_limits("memory.max", "memory/memory.limit_in_bytes")
    return min([physical, *(int(fields[0]) for fields in limits if fields[0].isdigit())])


def size_text(size: float) -> str:
    return f"{size / 2**30:,.1f} GB" if size >= 2**30 else f"{size / 2**20:,.0f} MB"


def require_memory(size: float, budget: int, what: str, fix: str) -> None:
    if size > budget:
        raise DataError(f"{what} needs {size_text(size)} of memory, and {size_text(budget)} is allowed. {fix}")


def _scratch_file() -> IO[bytes]:
    import tempfile

    return tempfile.TemporaryFile()  # it has no name, so not even a kill leaves it behind


@contextmanager
def _blaming_the_scratch_folder() -> Iterator[None]:
    """Otherwise whoever is reading the input would take the failure for its own."""
    try:
        yield
    except OSError as error:
        import tempfile

        raise DataError(
            f"cannot write a temporary file in {tempfile.tempdir or 'any folder'}: {error.strerror}. "
            "Point TMPDIR at a folder with more room, or raise --memory"
        ) from None


def _mapped(file: IO[bytes], shape: tuple[int, int]) -> Floats:
    with file:
        file.flush()
        return np.ndarray(shape, buffer=mmap.mmap(file.fileno(), 0))


def _mapping(array: Floats) -> mmap.mmap | None:
    base: object = array
    while isinstance(base, np.ndarray):
        base = base.base
    return base if isinstance(base, mmap.mmap) else None


def is_on_disk(array: Floats) -> bool:
    return _mapping(array) is not None


def release(array: Floats) -> None:
    """Give back the pages of an array that lives on disk. Its values stay."""
    if (mapping := _mapping(array)) is not None and sys.platform != "win32":
        mapping.madvise(mmap.MADV_DONTNEED)


class GrowingArray:
    """Rows appended block by block: in memory up to a budget, then in a temporary file."""

    def __init__(self, width: int, budget: float, expected_rows: int = 0) -> None:
        self.width, self.budget, self.count = width, budget, 0
        # Pages are only taken once written, so a generous guess costs nothing.
        self._array = np.empty((int(min(expected_rows, budget / (8 * max(width, 1)))), width))
        self._file: IO[bytes] | None = None

    @_blaming_the_scratch_folder()
    def append(self, block: Floats) -> None:
        end = self.count + len(block)
        if self._file is None and end * self.width * 8 > self.budget:
            self._file = _scratch_file()
            self._file.write(self._array[: self.count].data)
            self._array = np.empty((0, self.width))
        if self._file is not None:
            self._file.write(np.ascontiguousarray(block, dtype=float).data)
        else:
            if end > len(self._array):
                self._array.resize((end, self.width), refcheck=False)
            self._array[self.count : end] = block
        self.count = end

    @_blaming_the_scratch_folder()
    def finish(self) -> Floats:
        if self._file is not None:
            return _mapped(self._file, (self.count, self.width))
        return self._array[: self.count]
