import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.manifold import trustworthiness
from support import blobs

from mdscli.distances.blocks import Stored
from mdscli.ordination import neighbors
from mdscli.ordination.neighbors import neighbor_scores
from mdscli.workers import Workers


def scores(values, points):
    return neighbor_scores(Stored(cdist(values, values)), points, 0, Workers(2))


def nearest(values):
    return cdist(values, values).argsort(axis=1)[:, 1:11]


@pytest.mark.parametrize("sampled", [False, True])
def test_scores_equal_the_definitions(monkeypatch, sampled):
    monkeypatch.setattr(neighbors, "EXACT_UP_TO", 300 if sampled else 600)
    values = blobs(600, 6)
    found = scores(values, values[:, :2])
    kept = np.mean([np.isin(a, b).mean() for a, b in zip(nearest(values), nearest(values[:, :2]), strict=True)])
    tolerance = 0.02 if sampled else 1e-12
    assert found.sampled == sampled
    assert found.trustworthiness == pytest.approx(trustworthiness(values, values[:, :2], n_neighbors=10), abs=tolerance)
    assert found.neighbors_kept == pytest.approx(kept, abs=tolerance)


def test_a_perfect_map_scores_one_in_spite_of_ties():
    grid = np.indices((9, 9)).reshape(2, -1).T.astype(float)
    found = scores(grid, grid[:, ::-1])
    assert (found.trustworthiness, found.neighbors_kept) == (1, 1)


def test_few_rows_take_fewer_neighbors():
    values = blobs(9, 4)
    wanted = trustworthiness(values, values[:, :1], n_neighbors=4)
    assert scores(values, values[:, :1]).trustworthiness == pytest.approx(wanted)
    assert scores(values[:2], values[:2]) is None


def test_missing_pairs_give_no_score():
    square = cdist(blobs(30, 2), blobs(30, 2))
    square[3, 4] = square[4, 3] = np.nan
    assert neighbor_scores(Stored(square), blobs(30, 2), 0, Workers(1)) is None
