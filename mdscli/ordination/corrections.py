"""Constants that make distances Euclidean: added to their squares (Lingoes 1971) or to them (Cailliez 1983)."""

from functools import partial

import numpy as np

from mdscli.distances.blocks import Distances
from mdscli.model.arrays import Floats
from mdscli.ordination.centred import Centred, Entries
from mdscli.ordination.eigen import ROUNDING, Spectrum
from mdscli.workers import Workers

PATIENCE = 400  # the constant rests on the smallest eigenvalue, so that must settle


def _lingoes(constant: float, distances: Floats) -> Floats:
    return np.square(distances) + 2 * constant


def _cailliez(constant: float, distances: Floats) -> Floats:
    return np.square(distances + constant)


def entries(correction: str, constant: float) -> Entries:
    """The corrected squares of distances between different rows."""
    return partial(_lingoes if correction == "lingoes" else _cailliez, constant)


def find_constant(correction: str, distances: Distances, plain: Spectrum, workers: Workers) -> float:
    if correction == "lingoes":
        return -plain.smallest
    # B(c) = B + 2c·B₁ + c²/2·J, where B₁ centres the plain distances. Along the lowest eigenvector
    # that is a quadratic in c. Its root never passes the answer, and reaches it in a few rounds:
    # far cheaper than the textbook's unsymmetric eigenproblem of twice the size.
    unsquared = Centred(distances, workers, np.asarray, keep=False)
    constant, spectrum = 0.0, plain
    while spectrum.smallest < -100 * ROUNDING * spectrum.values[0]:
        vector = spectrum.smallest_vector
        slope = constant + 2 * float(vector @ unsquared.product(vector[:, None])[:, 0])
        step = np.sqrt(slope**2 - 2 * spectrum.smallest) - slope
        constant += step
        if step < 1e-6 * constant:  # each round doubles the digits, so the next would add only rounding
            break
        spectrum = Centred(distances, workers, entries(correction, constant)).spectrum(1, 1e-2, PATIENCE, vector[None])
    return float(constant)
