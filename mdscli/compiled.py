"""Loops that numba compiles, with a cache on disk that cannot serve the wrong code.

numba's own cache keeps an index and numbered data files, which a second process or a full disk can put out of step.
Here each compiled loop is one file. It is put in place whole, and it is used only if its checksum vouches for its
bytes, for the source that they came from and for this machine. Otherwise the loop is compiled again.
"""

import hashlib
import inspect
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

Loop = TypeVar("Loop", bound=Callable[..., Any])

_CHECKSUM_BYTES = 32
_loading = Lock()
_loaded: dict[str, Any] = {}


def compiled(
    loop: Loop, signature: str, *helpers: Callable[..., Any], any_order: bool = False, fused: bool = False
) -> Loop:
    """`loop` as machine code that leaves the GIL to other threads.

    `signature` is numba's, such as "void(f8[:, ::1], i8)". `helpers` are the plain functions that the loop calls.
    `any_order` lets sums be regrouped, so that they can use vector instructions. `fused` lets a product and a sum be
    one instruction, which rounds once. A closure is compiled for the values that it holds, which must be plain
    numbers, text or helpers.

    The first call in a process costs about 0.2 s, so small jobs should stay with NumPy.
    """
    liberties = ["reassoc", "nsz"] * any_order + ["contract"] * fused
    name = _name(loop, signature, liberties)
    with _loading:
        if name not in _loaded:
            _loaded[name] = _compile(loop, name, signature, helpers, liberties)
    return _loaded[name]  # type: ignore[no-any-return]


def is_warm() -> bool:
    """Whether this process has paid for loading numba already."""
    return bool(_loaded)


def _name(loop: Callable[..., Any], signature: str, liberties: list[str]) -> str:
    constants = [getattr(cell.cell_contents, "__name__", cell.cell_contents) for cell in loop.__closure__ or ()]
    return f"{loop.__module__}.{loop.__qualname__} {constants} {signature} {liberties}"


def _compile(loop: Any, name: str, signature: str, helpers: tuple[Any, ...], liberties: list[str]) -> Any:
    import numba.extending

    jit: Any = numba.njit
    register: Any = numba.extending.register_jitable
    settings = {"error_model": "numpy", "fastmath": set(liberties) or False}
    for helper in helpers:
        register(forceinline=True, **settings)(helper)  # a call would keep a loop from using vector instructions
    dispatcher = jit(nogil=True, **settings)(loop)
    if dispatcher is loop:  # NUMBA_DISABLE_JIT
        return loop
    with suppress(OSError, RuntimeError):  # no source to vouch for, or nowhere to write
        sources = b"".join(Path(inspect.getfile(each)).read_bytes() for each in (loop, *helpers, compiled))
        dispatcher._cache = _Cache(loop, f"{name} {numba.__version__} {sys.version}", sources)
    dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


class _Cache:
    """Stands in for numba's, and leaves the choice of folder and the serialising to it."""

    def __init__(self, loop: Any, name: str, sources: bytes) -> None:
        from numba.core import caching, registry

        numba_caching: Any = caching
        self._numba = numba_caching.CompileResultCacheImpl(loop)
        processor = registry.cpu_target.target_context.codegen().magic_tuple()
        identity = hashlib.sha256(f"{name} {processor}".encode())
        self.cache_path = self._numba.locator.get_cache_path()
        self._path = Path(self.cache_path, f"{loop.__name__}-{identity.hexdigest()[:16]}.nbc")
        self._origin = identity.digest() + sources

    def _checksum(self, payload: bytes) -> bytes:
        return hashlib.sha256(self._origin + payload).digest()

    def load_overload(self, signature: object, context: Any) -> Any:
        from numba.core.runtime.nrt import rtsys

        try:
            stored = self._path.read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != self._checksum(payload):
            return None
        rtsys.initialize(context)  # all that compiled code needs; numba's own cache also loads the whole compiler
        return self._numba.rebuild(context, pickle.loads(payload))

    def save_overload(self, signature: object, result: Any) -> None:
        from numba.core import serialize

        numba_serialize: Any = serialize
        payload = numba_serialize.dumps(self._numba.reduce(result))
        draft = self._path.with_suffix(f".{os.urandom(6).hex()}")
        with suppress(OSError):  # the next run compiles again
            try:
                draft.write_bytes(self._checksum(payload) + payload)
                draft.replace(self._path)
            finally:
                draft.unlink(missing_ok=True)
