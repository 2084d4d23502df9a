"""Every metric is a sum over features. NumPy adds it up for small jobs, and numba for large ones.

Both run the one `accumulate` below in the same order, so they give the same bits.
"""

from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np

from mdscli.compiled import compiled
from mdscli.model.arrays import Floats, spans

SQUARE, ABSOLUTE, LARGEST, RELATIVE, UNEQUAL, CAPPED, POWER, ENTROPY = range(8)
_NUMPY_ONLY = (POWER, ENTROPY)  # NumPy's powers and logarithms are vectorised, and numba's are not
_TINY = 5e-324

_WORTH_COMPILING = 6e8  # pairs × features: NumPy takes about as long over these as numba takes to load
_CALL_COST = 4000  # NumPy's overhead for each feature of a block, in pairs
_loading = Lock()
_loaded: dict[int, Callable[[Floats, Floats, Floats], None]] = {}


def accumulate(kind: int, total: Any, a: Any, b: Any, power: float) -> Any:
    """One more feature, for two numbers or for arrays of them."""
    if kind == SQUARE:
        difference = a - b
        difference *= difference
        total += difference
    elif kind == ABSOLUTE:
        total += abs(a - b)
    elif kind == LARGEST:
        total = np.maximum(total, abs(a - b))
    elif kind == RELATIVE:
        total += abs(a - b) / (abs(a) + (abs(b) + _TINY))
    elif kind == UNEQUAL:
        total += a != b
    elif kind == CAPPED:
        total += np.fmax(np.minimum(abs(a - b), 1.0), 0.0)  # a missing value adds nothing
    elif kind == POWER:
        total += abs(a - b) ** power
    else:
        both = a + b
        total += (a * np.log(a + 1e-300) + b * np.log(b + 1e-300)) - both * np.log(both / 2 + 1e-300)
    return total


def worth_compiling(kind: int, pairs: float, features: int) -> bool:
    return kind not in _NUMPY_ONLY and (kind in _loaded or (pairs + _CALL_COST) * features > _WORTH_COMPILING)


def totals(kind: int, left: Floats, right: Floats, power: float, compiled: bool, room: Floats | None = None) -> Floats:
    """The sum for each row of `left` with each row of `right`. It may be written into `room`."""
    if compiled:
        with _loading:
            kernel = _loaded[kind] = _loaded.get(kind) or _compiled(kind)
        across, out = _aligned_zeros(right.shape[1], len(right)), _aligned_zeros(len(left), len(right), room)
        across[:, : len(right)] = right.T
        kernel(np.require(left, requirements="W"), across, out)
        return np.ascontiguousarray(out[:, : len(right)])
    across, out = np.ascontiguousarray(right.T), np.zeros((len(left), len(right)))
    step = max(1, (1 << 15) // max(len(right), 1))  # few enough rows to stay in the cache
    with np.errstate(all="ignore"):
        for start in range(0, len(left), step):
            total = out[start : start + step]
            for a, b in zip(left[start : start + step].T[:, :, None], across, strict=True):
                total = accumulate(kind, total, a, b, power)
            out[start : start + step] = total
    return out


def sparse_totals(kind: int, left: Floats, right: Floats, power: float) -> Floats:
    """The same for rows that are mostly zeros: each row's sum against zeros, corrected where both have a value."""

    def term(a: Any, b: Any) -> Any:
        return accumulate(kind, 0.0, a, b, power)

    (features, rows), (other_features, columns) = np.nonzero(left.T != 0), np.nonzero(right.T != 0)
    a, b = left[rows, features], right[columns, other_features]
    alone_a, alone_b = term(a, 0.0), term(b, 0.0)
    out = np.zeros(len(left) * len(right))
    # Each value on the left meets the run of values that its feature has on the right.
    bounds = np.append(0, np.bincount(other_features, minlength=right.shape[1]).cumsum())
    starts, ends = bounds[features], bounds[features + 1]
    for part in spans(len(a), max(1, (1 << 18) // len(right))):
        counts = ends[part] - starts[part]
        i = np.repeat(np.arange(part.start, part.stop), counts)
        j = np.repeat(ends[part] - counts.cumsum(), counts) + np.arange(len(i))
        np.add.at(out, rows[i] * len(right) + columns[j], term(a[i], b[j]) - (alone_a[i] + alone_b[j]))
    out += np.add.outer(np.bincount(rows, alone_a, len(left)), np.bincount(columns, alone_b, len(right))).ravel()
    return out.reshape(len(left), len(right))


def _aligned_zeros(height: int, width: int, room: Floats | None = None) -> Floats:
    """Widened so that every row starts on a cache line, which nearly doubles the kernel's speed."""
    width = -(-width // 8) * 8
    room = np.empty(height * width + 8) if room is None or len(room) < height * width + 8 else room
    start = -room.ctypes.data % 64 // 8
    zeros = room[start : start + height * width].reshape(height, width)
    zeros.fill(0)
    return zeros


def _compiled(kind: int) -> Callable[[Floats, Floats, Floats], None]:
    def kernel(left: Floats, across: Floats, out: Floats) -> None:
        # Blocks of `across` stay in the first cache, and four features at once save loads and stores.
        features, width = across.shape
        for first in range(0, width, 256):
            columns = range(np.uint64(first), np.uint64(min(first + 256, width)))  # unsigned: no test for j < 0
            for start in range(0, features, 16):
                stop = min(start + 16, features)
                fours = stop - (stop - start) % 4
                for row in range(len(left)):
                    for f in range(start, fours, 4):
                        for j in columns:
                            total = out[row, j]
                            for g in range(4):
                                total = accumulate(kind, total, left[row, f + g], across[f + g, j], 0.0)
                            out[row, j] = total
                    for f in range(fours, stop):
                        for j in columns:
                            out[row, j] = accumulate(kind, out[row, j], left[row, f], across[f, j], 0.0)

    return compiled(kernel, "void(f8[:, :], f8[:, ::1], f8[:, ::1])", accumulate)
