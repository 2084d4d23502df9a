"""Lingoes's and Cailliez's constants, against the textbook's eigenproblems."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from support import assert_same_map, blobs, centred, dense_mds, stress, xy

import mdscli

CORRECTIONS = ["lingoes", "cailliez"]


def textbook_constant(correction, square):
    if correction == "lingoes":
        return -np.linalg.eigvalsh(centred(square**2))[0]
    companion = np.block([[0 * square, 2 * centred(square**2)], [-np.eye(len(square)), -4 * centred(square)]])
    return np.linalg.eigvals(companion).real.max()


def corrected(correction, given, constant):
    return given + constant if correction == "cailliez" else np.sqrt(given**2 + 2 * constant)


@pytest.mark.parametrize("correction", CORRECTIONS)
@pytest.mark.parametrize("rows, metric", [(25, "braycurtis"), (320, "braycurtis"), (320, "canberra"), (320, "cosine")])
def test_the_constant_and_the_map(correction, rows, metric):
    values = np.abs(blobs(rows, 6))
    given, result = pdist(values, metric), mdscli.embed(values, metric=metric, correction=correction)
    constant, points = textbook_constant(correction, squareform(given)), xy(result.coordinates)
    assert result.report["correction_constant"] == pytest.approx(constant)
    assert_same_map(points, dense_mds(corrected(correction, given, constant)), 1e-6)
    assert result.report["stress"] == pytest.approx(stress(points, given))
    assert xy(result.project(values)) == pytest.approx(points, abs=1e-6)


@pytest.mark.parametrize("rows", [25, 320])
def test_euclidean_distances_need_none(rows):
    assert mdscli.embed(squareform(pdist(blobs(rows, 3))), correction="cailliez").report["correction_constant"] == 0


@pytest.mark.parametrize("correction", CORRECTIONS)
@pytest.mark.parametrize("k", [2, 7, 11, 14])
def test_identical_rows_share_a_place_on_any_number_of_axes(correction, k):
    values = np.abs(blobs(12, 5))[[*range(12), 3, 3, 7]]
    result = mdscli.embed(values, k, metric="bray", correction=correction)
    points = xy(result.coordinates)
    assert points[12:] == pytest.approx(points[[3, 3, 7]], abs=1e-9)
    assert xy(result.project(values)) == pytest.approx(points, abs=1e-7)
    assert result.report["eigenvalues"] == pytest.approx(np.square(points).sum(axis=0))


@pytest.mark.parametrize("correction", CORRECTIONS)
@pytest.mark.parametrize("k", [2, 9])
def test_different_rows_at_distance_zero_keep_their_own_places(correction, k):
    square = squareform(pdist(np.abs(blobs(12, 5)), "braycurtis"))
    square[2, 5] = square[5, 2] = 0
    result = mdscli.embed(square, k, correction=correction)
    assert xy(result.project(square)) == pytest.approx(xy(result.coordinates), abs=1e-9)
