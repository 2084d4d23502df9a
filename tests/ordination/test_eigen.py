"""The eigensolver, on matrices whose spectrum is known."""

import numpy as np
import pytest

from mdscli.errors import DataError
from mdscli.ordination import krylov
from mdscli.ordination.eigen import Symmetric, dense_is_faster

SIZE = 500
TAIL = np.linspace(1, -1, SIZE)


class Diagonal(Symmetric):
    """Random starts make this as hard as any matrix with the same eigenvalues."""

    def __init__(self, values, is_narrow=False):
        self.values, self.size, self.is_narrow, self.passes = np.array(values, float), len(values), is_narrow, 0

    def product(self, vectors):
        self.passes += 1
        return self.values[:, None] * vectors


SPECTRA = {
    "well separated": np.r_[100, 50, 20, TAIL],
    "flat": TAIL,
    "repeated": np.r_[7, 7, 7, TAIL],
    "nearly repeated": np.r_[7, 7 - 1e-6, 7 - 2e-6, TAIL],
    "a dominant negative one": np.r_[3, 2, 1.5, TAIL, -500],
    "low rank": np.r_[5, 3, 2, np.zeros(SIZE)],
    "small": np.r_[5, 3, 2, TAIL[::10]],
}


@pytest.mark.parametrize("is_narrow", [False, True])
@pytest.mark.parametrize("name", SPECTRA)
def test_both_ends_are_found(name, is_narrow):
    matrix = Diagonal(SPECTRA[name], is_narrow)
    spectrum = matrix.spectrum(3, patience=400)
    values, vectors = spectrum.values[:3], spectrum.vectors
    assert values == pytest.approx(np.sort(matrix.values)[::-1][:3], rel=1e-9)
    assert vectors.T @ vectors == pytest.approx(np.eye(3), abs=1e-12)
    assert (np.linalg.norm(matrix.product(vectors) - values * vectors, axis=0) <= 1.01e-9 * values).all()
    assert spectrum.smallest == pytest.approx(matrix.values.min(), abs=1e-7)


@pytest.mark.parametrize("size", [336, 337])
def test_both_sides_of_the_dense_threshold(size):
    assert dense_is_faster(size, 8) == (size == 336)
    values = 1 / np.arange(1, size + 1)
    assert Diagonal(values).spectrum(8).values[:8] == pytest.approx(values[:8], rel=1e-12)


@pytest.mark.parametrize("size", [50, SIZE])
def test_each_eigenvalue_keeps_its_own_digits(size):
    values = np.r_[1e24, 1e12, 5, 3, np.linspace(1, 0, size)]
    assert Diagonal(values).spectrum(4).filled(4) == pytest.approx(values[:4], rel=1e-9)


def test_what_is_zero_is_not_filled():
    assert Diagonal(SPECTRA["low rank"]).spectrum(6).filled(6) == pytest.approx([5, 3, 2])
    assert Diagonal(np.zeros(SIZE)).spectrum(2).filled(2).size == 0


def test_patience_changes_no_digit_of_the_largest():
    hasty, patient = (Diagonal(SPECTRA["well separated"]).spectrum(2, patience=passes) for passes in (0, 100))
    assert np.array_equal(hasty.vectors, patient.vectors)
    assert patient.smallest_error < hasty.smallest_error


def test_a_misleading_hint_costs_only_time():
    class Misleading(krylov.Guide):
        def hint(self, count):
            return np.eye(count, matrix.size, 1)

    matrix = Diagonal(SPECTRA["well separated"])
    matrix.guide = Misleading()
    assert matrix.spectrum(2).values[:2] == pytest.approx([100, 50])


def test_not_settling_is_an_error(monkeypatch):
    monkeypatch.setattr(krylov, "MOST_PASSES", 3)
    with pytest.raises(DataError, match="did not settle"):
        Diagonal(TAIL).spectrum(2)
