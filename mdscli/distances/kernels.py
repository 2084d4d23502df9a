"""A term's total for each pair of dense rows. NumPy adds it up for small jobs, and numba for large ones.

Both take the features in order, so they give the same bits, except in the last place of a logarithm.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from mdscli.compiled import compiled, is_warm
from mdscli.distances import terms
from mdscli.distances.terms import Term
from mdscli.model.arrays import Floats, spans

# Work is counted as pairs × features.
WORTH_COMPILING = 3e8  # NumPy takes about as long over this as numba takes to load
_WORTH_IT_WHEN_WARM = 3e6
CALL_COST = 4000  # NumPy's overhead for each feature of a block, in pairs

_CACHED_CELLS = 1 << 15
_PANEL_FEATURES, _PANEL_ROWS = 16, 256  # 32 kB, which stays in the first cache
_UNROLLED = 4  # features for each load and store of a total
_LINE = 8  # numbers in a cache line
_ANY_ROWS = "Array(f8, 2, 'A', readonly=True)"


def totals(term: Term, left: Floats, right: Floats, pairs: float, buffer: Floats | None = None) -> Floats:
    """m × p and n × p rows give m × n totals, perhaps in `buffer`. The whole job is about so many `pairs`."""
    if term.function is terms.only_one:
        return _by_product(left, right)
    if not _worth_compiling(term, (pairs + CALL_COST) * left.shape[1]):
        return _by_numpy(term, left, right)
    out = aligned(len(left), len(right), buffer)
    panels = aligned(len(left), _PANEL_FEATURES), aligned(_PANEL_FEATURES, _PANEL_ROWS + _LINE)
    _kernel(term)(left, right, *panels, out)
    return np.ascontiguousarray(out[:, : len(right)])


def new_buffer(cells: int) -> Floats:
    return np.empty(cells + _LINE)


def compiled_with(term: Term, loop: Callable[..., None], signature: str) -> Callable[..., None]:
    """A loop that calls the term."""
    if term.function is terms.pooled:
        return compiled(loop, signature, term.function, terms.logarithm, fused=True)
    return compiled(loop, signature, term.function)


def _worth_compiling(term: Term, work: float) -> bool:
    if term.function is terms.raised:  # NumPy's powers use vector instructions, and numba's do not
        return False
    if term.function is terms.pooled:  # its last bit must not depend on what the process did before
        return work > WORTH_COMPILING / 4
    return work > WORTH_COMPILING or (is_warm() and work > _WORTH_IT_WHEN_WARM)


def _by_product(left: Floats, right: Floats) -> Floats:
    """Single precision is twice as fast, and counts exactly up to 16 million features."""
    left_bits, right_bits = left.astype(np.float32), right.astype(np.float32)
    in_both = left_bits @ right_bits.T
    in_one = (left_bits.sum(axis=1)[:, None] - in_both) + (right_bits.sum(axis=1) - in_both)
    return np.asarray(in_one, float)


def _by_numpy(term: Term, left: Floats, right: Floats) -> Floats:
    combine = np.maximum if term.function is terms.largest else np.add
    by_feature, out = np.ascontiguousarray(right.T), np.zeros((len(left), len(right)))
    with np.errstate(all="ignore"):
        for rows in spans(len(left), _CACHED_CELLS // max(len(right), 1) + 1):
            part = out[rows]
            for a, b in zip(left[rows].T[:, :, None], by_feature, strict=True):
                combine(part, term.of(a, b), out=part)
    return out


def aligned(height: int, width: int, buffer: Floats | None = None) -> Floats:
    """Unfilled, and widened so that every row starts on a cache line, which nearly doubles the kernel's speed."""
    width += -width % _LINE
    if buffer is None or len(buffer) < height * width + _LINE:
        buffer = new_buffer(height * width)
    start = -(buffer.ctypes.data // buffer.itemsize) % _LINE
    return buffer[start : start + height * width].reshape(height, width)


@cache
def _kernel(term: Term) -> Callable[..., None]:
    function, power = term
    is_maximum = function is terms.largest

    def kernel(left: Floats, right: Floats, left_panel: Floats, right_panel: Floats, out: Floats) -> None:
        """A few features at a time are copied to panels, so that the innermost loop runs along a row of `out`."""
        unsigned: Any = np.uint64  # such an index is not tested for being negative
        for first in range(0, len(right), _PANEL_ROWS):
            width = min(_PANEL_ROWS, len(right) - first)
            padded, offset = width + -width % _LINE, unsigned(first)
            for start in range(0, left.shape[1], _PANEL_FEATURES):
                depth = min(_PANEL_FEATURES, left.shape[1] - start)
                unrolled = depth - depth % _UNROLLED
                for i in range(len(left)):
                    for f in range(unsigned(depth)):
                        left_panel[i, f] = left[i, unsigned(start) + f]
                for j in range(padded):
                    for f in range(unsigned(depth)):
                        right_panel[f, j] = right[first + min(j, width - 1), unsigned(start) + f]
                for i in range(len(left)):
                    if start == 0:
                        for j in range(unsigned(padded)):
                            out[i, offset + j] = 0
                    for f in range(0, unrolled, _UNROLLED):
                        for j in range(unsigned(padded)):
                            total = out[i, offset + j]
                            for g in range(_UNROLLED):
                                value = function(left_panel[i, f + g], right_panel[f + g, j], power)
                                total = max(total, value) if is_maximum else total + value
                            out[i, offset + j] = total
                    for f in range(unrolled, depth):
                        for j in range(unsigned(padded)):
                            total, value = out[i, offset + j], function(left_panel[i, f], right_panel[f, j], power)
                            out[i, offset + j] = max(total, value) if is_maximum else total + value

    return compiled_with(term, kernel, f"void({_ANY_ROWS}, {_ANY_ROWS}, f8[:, ::1], f8[:, ::1], f8[:, ::1])")
