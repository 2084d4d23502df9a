import re

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components, shortest_path
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

from mdscli.distances import graph, paths
from mdscli.distances.blocks import ALL, Stored
from mdscli.distances.geodesic import geodesic, geodesic_of_new_rows
from mdscli.errors import DataError, UsageError
from mdscli.workers import Workers


class Points(Stored):
    """Distances that offer their points, so that a k-d tree may search them."""

    def __init__(self, points):
        super().__init__(cdist(points, points))
        object.__setattr__(self, "points", points)

    @property
    def euclidean_rows(self):
        return self.points


def spiral(count, seed=0):
    rng = np.random.default_rng(seed)
    angle = 3 + 6 * rng.random(count)
    return np.column_stack([angle * np.cos(angle), angle * np.sin(angle), 5 * rng.random(count)])


def textbook(points, k):
    return shortest_path(kneighbors_graph(points, k, mode="distance"), directed=False)


@pytest.mark.parametrize("worth_compiling", [0, np.inf])
@pytest.mark.parametrize("tree_up_to", [0, 12])
@pytest.mark.parametrize("every_pair", [True, False])
def test_paths_equal_scipys_on_every_route(monkeypatch, worth_compiling, tree_up_to, every_pair):
    monkeypatch.setattr(paths, "_WORTH_COMPILING", worth_compiling)
    monkeypatch.setattr(graph, "_TREE_UP_TO", tree_up_to)
    points, some = spiral(300), np.array([7, 250, 3])
    distances, _ = geodesic(Points(points), 8, every_pair, Workers(2))
    square = distances.block(ALL, ALL)
    assert square == pytest.approx(textbook(points, 8), rel=1e-12)
    assert (square == square.T).all()
    assert (distances.subset(ALL, some).block(ALL, ALL) == square[:, some]).all()


@pytest.mark.parametrize("tree_up_to", [0, 12])
def test_identical_rows_are_linked_at_no_distance(monkeypatch, tree_up_to):
    monkeypatch.setattr(graph, "_TREE_UP_TO", tree_up_to)
    places = np.r_[np.zeros(6), 1.0, 2, 3]
    square = geodesic(Points(places[:, None]), 3, True, Workers(1))[0].block(ALL, ALL)
    assert square == pytest.approx(np.abs(places[:, None] - places))


def test_missing_pairs_are_no_links():
    chain = np.where(np.abs(np.subtract.outer(range(6), range(6))) == 1, 2.0, np.nan)
    assert geodesic(Stored(chain), 3, True, Workers(1))[0].block(ALL, ALL)[0].tolist() == [0, 2, 4, 6, 8, 10]
    chain[2, 3] = chain[3, 2] = np.nan
    with pytest.raises(DataError, match="missing"):
        geodesic(Stored(chain), 3, True, Workers(1))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("rows_tried", [10, 5000])
def test_the_advised_k_joins_the_pieces(monkeypatch, seed, rows_tried):
    monkeypatch.setattr(graph, "_ROWS_TRIED", rows_tried)
    rng = np.random.default_rng(seed)
    points = 30 * rng.normal(size=(5, 2)).repeat(rng.integers(5, 30, 5), axis=0)
    points += rng.normal(size=points.shape)
    with pytest.raises(DataError, match="pieces") as error:
        geodesic(Points(points), 2, True, Workers(1))
    k = int(re.search(r"--neighbors (\d+)", str(error.value))[1])
    assert connected_components(kneighbors_graph(points, k))[0] == 1


def test_new_rows_enter_through_their_nearest():
    old, new, targets = spiral(200), spiral(20, seed=1), np.arange(0, 200, 7)
    distances, links = geodesic(Points(old), 8, True, Workers(1))
    steps = cdist(np.vstack([new, old[:5]]), old)
    got = geodesic_of_new_rows(Stored(steps), 8, links, targets, Workers(1)).block(ALL, ALL)
    square = textbook(old, 8)
    wanted = [(row[row.argsort()[:8], None] + square[row.argsort()[:8]]).min(axis=0)[targets] for row in steps]
    assert got == pytest.approx(np.array(wanted))
    assert got[20:] == pytest.approx(distances.block(slice(0, 5), targets))


def test_limits():
    with pytest.raises(UsageError, match="--neighbors 9"):
        geodesic(Points(spiral(10)), 10, True, Workers(1))
    with pytest.raises(DataError, match="--landmarks"):
        geodesic(Points(spiral(400)), 10, True, Workers(1, 1 << 20))
