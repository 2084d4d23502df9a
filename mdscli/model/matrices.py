"""What the readers of a matrix and its checks must agree on."""

import math

NOISE = 1e-6  # differences below this share of the largest value are rounding


def likely_self_similarity(largest: float) -> str:
    """For advice: the next power of ten, which is 1 for shares, 10 for ratings and 100 for percentages."""
    return f"{10.0 ** math.ceil(math.log10(max(largest, 1))):g}"
