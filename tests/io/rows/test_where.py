import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from support import assert_same_map, blobs, dense_mds, iris, save_matrix, write, xy

TABLE = 'id,x,y,site\na,1,2.5,"bog, wet"\nb,4,1,fen\nc,0,7,dry\u00a0heath\nd,5.0,,dry heath\ne,5,3,\nf,2,2,fen\n'


@pytest.mark.parametrize(
    "conditions, ids",
    [
        (["site=fen,dry heath"], "bcdf"),
        (["SITE != fen"], "acde"),
        (["site!=bog, wet", "site!=NA"], "bcdf"),
        (["x=5,0"], "cde"),
        (["y<=2.5"], "abf"),
        (["y>1", "2>=2"], "ef"),
        (["id!=a,b"], "cdef"),
    ],
)
def test_conditions(cli, conditions, ids):
    options = " ".join(f"--where '{condition}'" for condition in conditions)
    assert "".join(cli.table(f"embed {write('t.csv', TABLE)} --missing mean {options}").id) == ids


def test_nothing_is_learnt_from_the_other_rows(cli):
    out, values = cli.table("embed $IRIS --where label!=Iris-setosa --transform zscore"), iris()[50:]
    assert out.id[0] == "51"
    assert_same_map(xy(out), dense_mds(pdist((values - values.mean(axis=0)) / values.std(axis=0))))


@pytest.mark.parametrize("memory", ["1M", "1G"])
def test_a_matrix_is_cut_before_it_is_checked(cli, memory):
    points = blobs(420, 3)
    square = squareform(pdist(points))
    square[300, 400] = -5
    save_matrix("m.csv", square)
    out = cli.table(f"embed m.csv --where id!=s300 --memory {memory}")
    assert_same_map(xy(out), dense_mds(pdist(np.delete(points, 300, axis=0))))


@pytest.mark.parametrize(
    "condition, words, status",
    [
        ("site=fen,fne", "'fne'", 1),
        ("site!=fne", "'fne'", 1),
        ("x>9", "no row", 1),
        ("site>3", "needs numbers", 1),
        ("x>much", "takes a number", 2),
        ("depth=3", "no column", 2),
        ("site", "site=gut", 2),
    ],
)
def test_refusals(cli, condition, words, status):
    cli.refuses(f"embed {write('t.csv', TABLE)} --where '{condition}'", words, status=status)


def test_a_word_in_another_row_is_no_fault(cli):
    write("t.csv", "id,x,y\na,1,2.5\nb,lost,1\nc,0,7\nd,5,3\ne,2,2\n")
    assert "".join(cli.table("embed t.csv --where id!=b").id) == "acde"
    cli.refuses("embed t.csv --where id!=a", "line 3", "'lost'")
