"""The checks of a given matrix: its survey, similarities, and negative values."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from support import blobs, save_matrix, xy

from mdscli.distances.blocks import TILE, Stored
from mdscli.distances.survey import survey
from mdscli.workers import Workers

POINTS = blobs(8, 2)
SQUARE = squareform(pdist(POINTS))
LOWER = np.tri(8, k=-1, dtype=bool)


@pytest.mark.parametrize("count", [2, TILE, TILE + 1, 2 * TILE + 9])
@pytest.mark.parametrize("is_frugal", [False, True])
def test_the_survey_agrees_with_the_whole(count, is_frugal):
    rng = np.random.default_rng(count)
    values = squareform(rng.normal(size=count * (count - 1) // 2)) + 99 * np.eye(count)
    if count > 2:
        values[rng.random((count, count)) < 0.1] = np.nan
    values[-1, 0], values[0, -1] = 7, -6
    found = survey(Stored(values, is_frugal), Workers())
    assert (found.least, found.largest) == (-6, 7)
    assert found.asymmetry == (13, 0, count - 1)
    assert found.missing_pairs == np.triu(np.isnan(values) & np.isnan(values.T), 1).sum()


@pytest.mark.parametrize("diagonal", [np.nan, 0])
def test_similarities_without_a_diagonal_need_one(cli, diagonal):
    name = save_matrix("m.csv", np.where(np.eye(8), diagonal, 50 - SQUARE))
    cli.refuses(f"embed {name} --similarity linear", "--self-similarity 100")
    assert cli.square(f"{name} --similarity linear --self-similarity 50") == pytest.approx(SQUARE)
    closest = pdist(POINTS).min()
    assert cli.square(f"{name} --similarity linear --self-similarity max") == pytest.approx((SQUARE - closest).clip(0))
    cli.refuses(f"embed {name} --similarity linear --self-similarity 1", "more than")


def test_ranks_need_no_self_similarity(cli):
    name = save_matrix("m.csv", np.where(LOWER, 50 - SQUARE, np.nan))
    assert cli.embed(f"{name} --similarity linear --method nonmetric")[1]["stress"] < 1e-3


def test_sqrt_takes_the_self_similarity_as_its_diagonal(cli):
    units = POINTS / np.linalg.norm(POINTS, axis=1, keepdims=True)
    name = save_matrix("m.csv", np.where(LOWER, units @ units.T, np.nan))
    cli.refuses(f"embed {name} --similarity sqrt", "--self-similarity 1")
    assert cli.square(f"{name} --similarity sqrt --self-similarity 1") == pytest.approx(squareform(pdist(units)))


def test_percentages_near_100_stop(cli):
    name = save_matrix("m.csv", np.where(LOWER, 100 - SQUARE, np.nan))
    cli.refuses(f"embed {name}", "--similarity linear --self-similarity 100", "--similarity none")
    assert cli.square(f"{name} --similarity linear --self-similarity 100") == pytest.approx(SQUARE)
    assert cli.square(f"{name} --similarity none")[1, 0] == pytest.approx(100 - SQUARE[1, 0])


@pytest.mark.parametrize("largest", [1, 100, 130])
def test_other_distances_without_a_diagonal_do_not(cli, largest):
    distances = SQUARE * largest / SQUARE.max()
    assert cli.square(save_matrix("m.csv", np.where(LOWER, distances, np.nan))) == pytest.approx(distances)


@pytest.mark.parametrize("fst", [[-0.004, 0.05, 0.045], [-0.004, 0.002, -0.001]])
def test_slightly_negative_distances_are_clipped_on_request(cli, fst):
    name = save_matrix("m.csv", squareform(fst))
    cli.refuses(f"embed {name}", "'s0'", "'s1'", "--clip-negative")
    assert "--similarity" not in cli.err
    assert np.array_equal(cli.square(f"{name} --clip-negative"), squareform(fst).clip(0))


def test_strongly_negative_values_may_be_correlations(cli):
    name = save_matrix("m.csv", squareform([-0.8, 0.5, -0.3]))
    cli.refuses(f"embed {name}", "--similarity linear --self-similarity 1")
    assert cli.square(f"{name} --similarity linear --self-similarity 1") == pytest.approx(squareform([1.8, 0.5, 1.3]))


@pytest.mark.parametrize(
    "values, options",
    [(SQUARE - 1e-3 * np.eye(8), "--clip-negative"), (50 - SQUARE, "--similarity linear --self-similarity 50")],
)
def test_a_saved_map_converts_new_rows_alike(cli, values, options):
    fitted = xy(cli.table(f"embed {save_matrix('m.csv', np.where(LOWER, values, np.nan))} {options} --save m.map"))
    pd.DataFrame(values).add_prefix("s").to_csv("new.csv", index=False)
    assert xy(cli.table("project m.map new.csv")) == pytest.approx(fitted)


@pytest.mark.parametrize(
    "options", ["--self-similarity 1", "--similarity linear --self-similarity nan", "--average", "--pairs 1,2"]
)
def test_options_that_cannot_apply(cli, options):
    cli.refuses(f"embed {save_matrix('m.csv', SQUARE)} {options}", status=2)
