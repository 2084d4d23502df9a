"""Empty rows, the warnings about what distances show, shortest paths, and new rows with further species."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.manifold import Isomap
from support import assert_same_map, blobs, save, save_matrix, write, xy

import mdscli
from mdscli.api.measuring import cautions

WITH_EMPTY = "id,a,b,c\np,1,2,7\nZed,0,0,0\nq,4,1,1\nr,1,6,1\n"
UNDEFINED_FOR_ZEROS = [
    *(f"--metric {metric}" for metric in ("bray", "cosine", "correlation", "jensenshannon")),
    *(f"--transform {transform}" for transform in ("unit", "relative", "hellinger", "wisconsin", "clr")),
    "--metric bray --transform sqrt",
    "--metric bray --transform minmax",
]


@pytest.mark.parametrize("options", UNDEFINED_FOR_ZEROS)
def test_an_empty_row_is_a_missing_row(cli, options):
    command = f"{write('t.csv', WITH_EMPTY)} --no-label {options}"
    out, report = cli.embed(f"{command} --save m.map")
    assert np.isnan(xy(out)).any(axis=1).tolist() == [False, True, False, False]
    assert report["dropped"] == 1
    assert "only zeros" in cli.err
    assert xy(cli.table("project m.map t.csv")) == pytest.approx(xy(out), nan_ok=True)
    cli.refuses(f"embed {command} --missing error", "line 3", "'Zed' is all zero", options.split()[0])


@pytest.mark.parametrize(
    "options", ["", "--metric jaccard", "--transform zscore --metric cosine", "--transform clr --pseudocount 1"]
)
def test_an_empty_row_stays_where_it_has_distances(cli, options):
    assert cli.embed(f"{write('t.csv', WITH_EMPTY)} --no-label {options}")[1]["n"] == 4


@pytest.mark.filterwarnings("ignore::mdscli.MdsWarning")
@pytest.mark.parametrize("form", [np.array, csr_array])
def test_means_fill_empty_rows_and_gaps(form):
    got = mdscli.distance(form([[1, 2, 7], [0, 0, 0], [4, np.nan, 1], [1, 6, 1.0]]), metric="bray", missing="mean")
    assert squareform(got) == pytest.approx(pdist([[1, 2, 7], [2, 4, 3], [4, 4, 1], [1, 6, 1]], "braycurtis"))


@pytest.mark.filterwarnings("ignore::mdscli.MdsWarning")
def test_a_column_known_only_in_an_empty_row_is_filled_with_zeros():
    got = mdscli.distance(np.array([[1, np.nan], [0, 0], [3, np.nan]]), metric="bray", missing="mean")
    assert squareform(got) == pytest.approx([1 / 3, 1 / 2, 1 / 5])


def warnings_of(cli, command):
    """But for those on how well the map fits."""
    cli(command)
    return [line for line in cli.err.splitlines() if "warning" in line and "stress" not in line and "axes" not in line]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_the_advice_on_a_dominant_column_works(cli, metric):
    numbers = np.random.default_rng(0).permutation(9000)[:30] + 2_021_000
    command = f"embed {save('t.csv', blobs(30, 3), **{'exam seat': numbers})} --include 'exam seat' --metric {metric}"
    (warning,) = warnings_of(cli, command)
    assert "--exclude 'exam seat'" in warning
    assert not warnings_of(cli, f"{command} --transform zscore")


def test_dominance_is_judged_by_the_metric_in_use(cli):
    values = np.random.default_rng(0).gamma(9, size=(200, 9)) * np.r_[12, np.ones(8)]
    (warning,) = warnings_of(cli, f"embed {save('t.csv', values)}")
    assert f"{values[:, 0].var() / values.var(axis=0).sum():.1%} of the variance" in warning
    assert "--exclude" not in warning
    assert not warnings_of(cli, "embed t.csv --metric manhattan")  # it is about 60% of those distances
    assert "zscore" not in "".join(warnings_of(cli, "embed t.csv --metric bray"))


@pytest.mark.parametrize("sampled_rows", [20, 39, 40, 41])
def test_an_axis_that_follows_the_totals(cli, sampled_rows, monkeypatch):
    monkeypatch.setattr(cautions, "_SAMPLED_ROWS", sampled_rows)
    rng = np.random.default_rng(3)
    save("t.csv", rng.multinomial(rng.integers(200, 20_000, 40), rng.dirichlet(np.ones(30))))
    command = "embed t.csv --no-label --metric bray"
    (warning,) = warnings_of(cli, command)
    assert "MDS1 follows the rows' totals" in warning
    for advice in ("--rarefy", "--transform relative"):
        assert advice in warning
    assert not warnings_of(cli, f"{command} --rarefy 200")
    assert not warnings_of(cli, f"{command} --transform relative")


@pytest.mark.parametrize("form", ["table", "matrix"])
def test_isomap_and_its_new_rows_are_scikit_learns(cli, form):
    angle, height = np.random.default_rng(0).uniform([3, 0], [9, 4], (220, 2)).T
    values = np.column_stack([angle * np.cos(angle), height, angle * np.sin(angle)])
    old, new = values[:200], values[200:]
    if form == "table":
        save("old.csv", old)
        save("new.csv", new)
    else:
        save_matrix("old.csv", cdist(old, old))
        pd.DataFrame(cdist(new, old)).add_prefix("s").to_csv("new.csv", index=False)
    peer = Isomap(n_neighbors=10).fit(old)
    fitted = xy(cli.table("embed old.csv --method isomap --save m.map"))
    both = np.vstack([fitted, xy(cli.table("project m.map new.csv"))])
    assert_same_map(both, np.vstack([peer.embedding_, peer.transform(new)]))


def test_neighbors_with_landmarks_and_in_the_matrix_written(cli):
    values = np.random.default_rng(0).random((90, 3))
    peer = Isomap(n_neighbors=8, metric="manhattan").fit(values)
    command = f"{save('t.csv', values)} --metric manhattan --neighbors 8"
    assert cli.square(command) == pytest.approx(peer.dist_matrix_)
    fitted = cli.table(f"embed {command} --landmarks 30 --save m.map")
    assert xy(cli.table("project m.map t.csv")) == pytest.approx(xy(fitted), abs=1e-8)


def save_biom(name, counts):
    rows, columns = np.nonzero(counts.to_numpy().T)
    table = {
        "format": "Biological Observation Matrix 1.0.0",
        "matrix_type": "sparse",
        "shape": counts.shape[::-1],
        "rows": [{"id": name, "metadata": None} for name in counts.columns],
        "columns": [{"id": name, "metadata": None} for name in counts.index],
        "data": np.column_stack([rows, columns, counts.to_numpy().T[rows, columns]]).tolist(),
    }
    Path(name).write_text(json.dumps(table))


@pytest.fixture
def surveys():
    """The fitted samples lack a species that the new ones have. `listed.biom` lists it all the same."""
    counts = pd.DataFrame(np.random.default_rng(0).poisson(5, (12, 5)), list("abcdefghijkl"), list("ABCDE"))
    save_biom("old.biom", counts[:9].drop(columns="E"))
    save_biom("listed.biom", counts[:9].assign(E=0))
    save_biom("new.biom", counts[9:])
    write("t.nwk", "((A:1,(B:2,E:4):1):1,(C:3,D:1):2);")


@pytest.mark.parametrize(
    "options",
    [
        "--metric bray",
        "--metric cosine",
        "--transform hellinger",
        "--metric jaccard --rarefy 8 --draws 3",
        "--metric bray --transform wisconsin",
        "--metric weighted-unifrac --tree t.nwk",
    ],
)
def test_a_species_that_only_new_rows_have_counts(cli, surveys, options):
    cli(f"embed old.biom {options} --save old.map")
    cli(f"embed listed.biom {options} --save listed.map")
    assert xy(cli.table("project old.map new.biom")) == pytest.approx(xy(cli.table("project listed.map new.biom")))


@pytest.mark.parametrize("options", ["--transform zscore", "--metric unifrac --tree short.nwk"])
def test_a_species_that_cannot_count_is_named(cli, surveys, options):
    write("short.nwk", "((A:1,B:2):1,(C:3,D:1):2);")
    cli(f"embed old.biom {options} --save old.map")
    (warning,) = warnings_of(cli, "project old.map new.biom")
    assert "% of the counts: E" in warning


@pytest.mark.parametrize(
    "change",
    [
        {"steps": ["novel"]},
        {"metric": "novel"},
        {"tree": None},
        {"draws": 5},
        {"neighbors": 99},
        {"tree": list("VWXYZ")},
    ],
)
def test_a_map_whose_recipe_is_damaged_is_refused(cli, surveys, change):
    cli("embed old.biom --metric weighted-unifrac --tree t.nwk --neighbors 5 --save m.map")
    arrays = dict(np.load("m.map"))
    header = json.loads(arrays["header"].tobytes()) | change
    np.savez("bad.npz", **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    cli.refuses("project bad.npz new.biom", "bad.npz", "damaged")
