import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform
from support import save, write, xy

from mdscli.distances.rarefying import rarefied
from mdscli.distances.rows import dense

RNG = np.random.default_rng(3)
COUNTS = RNG.multinomial(RNG.integers(100, 5000, 20), RNG.dirichlet(np.ones(12) / 3)).astype(float)


def test_draws_are_hypergeometric():
    counts = np.array([[30.0, 0, 10, 60]])
    draws = dense(rarefied(counts, 50, 4000, seed=0))
    shares = counts[0] / 100
    assert (draws.sum(axis=1) == 50).all()
    assert (draws <= counts).all()
    assert draws.mean(axis=0) == pytest.approx(50 * shares, abs=0.15)
    assert draws.var(axis=0) == pytest.approx(50 * shares * (1 - shares) * 50 / 99, rel=0.1)


def test_a_rows_draw_depends_on_the_seed_and_on_no_other_row():
    whole = rarefied(COUNTS, 100, 1, seed=7)
    assert (dense(rarefied(csr_array(COUNTS[:4:-1]), 100, 1, seed=7)) == whole[:4:-1]).all()
    assert (rarefied(COUNTS, 100, 1, seed=8) != whole).any()


def test_distances_are_the_mean_over_the_draws(cli):
    draws = dense(rarefied(COUNTS, 100, 5, seed=0)).reshape(5, *COUNTS.shape)
    wanted = np.mean([pdist(np.sqrt(draw), "braycurtis") for draw in draws], axis=0)
    got = cli.square(f"{save('t.csv', COUNTS)} --no-label --metric bray --transform sqrt --rarefy 100 --draws 5")
    assert squareform(got) == pytest.approx(wanted)


@pytest.mark.parametrize(
    "options", ["", "--draws 4", "--metric bray --draws 4 --landmarks 8", "--transform zscore --draws 2"]
)
def test_fitted_rows_return_to_their_places(cli, options):
    fitted = cli.table(f"embed {save('t.csv', COUNTS)} --no-label --rarefy 100 --seed 5 --save m.map {options}")
    assert xy(cli.table(f"project m.map {save('new.csv', COUNTS[3:6])}")) == pytest.approx(xy(fitted)[3:6])


def test_shallow_rows_are_left_out(cli):
    write("t.csv", "id,a,b,c\np,5,5,0\nthin,1,2,0\nnone,0,0,0\nq,9,3,1\nr,0,2,30\n")
    assert cli.embed("t.csv --no-label --metric bray --rarefy 10")[1]["n"] == 3
    assert "2 rows with fewer than the 10 counts that --rarefy draws: thin, none" in cli.err
    cli.refuses("embed t.csv --no-label --rarefy 20", "from 0 to 32")


def test_refusals(cli):
    cli.refuses("embed $IRIS --rarefy 5", "'V1' in row '1' is not a count", "--rarefy")
    cli.refuses("embed $IRIS --draws 5", "--rarefy", status=2)
    cli.refuses("embed $IRIS --rarefy 5 --missing mean", "--missing mean", status=2)
