"""What one feature adds to a pair's total. Every metric is such a sum, or a maximum, and then a last step.

Each function takes two numbers, when it is compiled, or two arrays. It gives the same bits either way round.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

MULTIPLIED_BELOW = 8  # the powers that `multiplied` takes
_TINY = 5e-324  # turns 0 / 0 into 0, and changes no other quotient

_LOG_2 = math.log(2)
_FRACTION_BITS = 52
_BITS_OF_ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))
_ATANH_SERIES = tuple(2 / odd for odd in range(19, 0, -2))  # enough for 16 digits


class Term(NamedTuple):
    function: Callable[[Any, Any, float], Any]
    power: float = 0.0  # Minkowski's

    def of(self, a: Any, b: Any) -> Any:
        return self.function(a, b, self.power)


def squared(a: Any, b: Any, power: float) -> Any:
    difference = a - b
    difference *= difference
    return difference


def absolute(a: Any, b: Any, power: float) -> Any:
    return abs(a - b)


def largest(a: Any, b: Any, power: float) -> Any:
    """The one term of which the kernels take the maximum instead of the sum."""
    return abs(a - b)


def relative(a: Any, b: Any, power: float) -> Any:
    return abs(a - b) / (abs(a) + abs(b) + _TINY)


def unequal(a: Any, b: Any, power: float) -> Any:
    return 1.0 * (a != b)


def only_one(a: Any, b: Any, power: float) -> Any:
    """For ones and zeros, whose total a matrix product gives exactly."""
    return abs(a - b)


def capped(a: Any, b: Any, power: float) -> Any:
    """At most 1. A missing value adds nothing."""
    size = abs(a - b)
    if isinstance(size, float):  # compiled, plain comparisons are several times faster
        return 1.0 if size > 1 else size if size > 0 else 0.0
    return np.fmax(np.minimum(size, 1.0), 0.0)


def raised(a: Any, b: Any, power: float) -> Any:
    return abs(a - b) ** power


def multiplied(a: Any, b: Any, power: float) -> Any:
    """The same for a small power that is a multiple of ½, many times faster."""
    size, whole = abs(a - b), int(power)
    result = 1.0 if power == whole else np.sqrt(size)
    if whole & 1:
        result = result * size
    if whole & 2:
        result = result * (size * size)
    if whole & 4:
        result = result * ((size * size) * (size * size))
    return result


def pooled(a: Any, b: Any, power: float) -> Any:
    both = a + b
    return both * logarithm(both + 1e-300)


def logarithm(x: Any) -> Any:
    """Written out for compiled loops, which cannot use vector instructions if they call the C library's.

    With x = m · 2ᵉ and √½ ≤ m < √2, log x = e · log 2 + 2 · atanh((m − 1) / (m + 1)).
    """
    if not isinstance(x, float):
        return np.log(x)
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _BITS_OF_ROOT_HALF) >> _FRACTION_BITS
    mantissa = np.int64(bits - (exponent << _FRACTION_BITS)).view(np.float64)
    ratio = (mantissa - 1) / (mantissa + 1)
    series = 0.0
    for coefficient in _ATANH_SERIES:
        series = series * (ratio * ratio) + coefficient
    return exponent * _LOG_2 + ratio * series
