"""How many threads BLAS may use. That is one setting for the whole process, so calls on several threads share it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock, get_ident
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = Lock()
_wishes: dict[int, list[int]] = {}  # for each thread, its limits from the outermost to the innermost
_found: list[int] = []  # each library's own setting, from before the first wish


@cache
def _libraries() -> list[Any]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def blas_threads(count: int) -> Iterator[None]:
    """The lowest wish of any thread holds. When the last one ends, BLAS is as it was found."""
    thread = get_ident()
    with _lock:
        if not _wishes:
            _found[:] = [library.num_threads for library in _libraries()]
        _wishes.setdefault(thread, []).append(count)
        _apply()
    try:
        yield
    finally:
        with _lock:
            _wishes[thread].pop()
            if not _wishes[thread]:
                del _wishes[thread]
            _apply()


def _apply() -> None:
    for library, found in zip(_libraries(), _found, strict=True):
        library.set_num_threads(min((limits[-1] for limits in _wishes.values()), default=found))
        # Newer threadpoolctl ignores every other thread until the one that set a limit lets go.
        if hasattr(library, "clear_controlling_thread"):
            library.clear_controlling_thread()
