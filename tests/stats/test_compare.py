import numpy as np
import pandas as pd
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform
from scipy.stats import pearsonr, spearmanr
from sklearn.manifold import trustworthiness
from support import ROOT, save, save_matrix, stress, write

import mdscli
from mdscli.stats import mantel

DATA = ROOT / "data"


def results(cli, arguments):
    return cli.table(f"compare {arguments}").set_index("test").replace("", "nan").astype(float)


def points(count, axes=2, seed=0):
    return np.random.default_rng(seed).normal(size=(count, axes))


def save_map(name, values, ids=None, prefix="MDS"):
    ids = [f"s{row}" for row in range(len(values))] if ids is None else ids
    axes = [f"{prefix}{axis + 1}" for axis in range(values.shape[1])]
    pd.DataFrame(values, ids, axes).to_csv(name, index_label="id")
    return name


def test_mantel_and_procrustes_equal_vegans(cli):
    cli(f"distance {DATA}/plots.csv --features moisture -o moisture.csv")
    # vegan had these distances rounded to nine decimals, as it would rank 0.3 − 0.2 apart from 0.2 − 0.1.
    for correlation, vegan in (("pearson", 0.8511835895), ("spearman", 0.8489212131)):
        got = results(cli, f"{DATA}/counts.csv moisture.csv --metric bray --correlation {correlation}")
        assert got.statistic["mantel"] == pytest.approx(vegan)
    cli(f"embed {DATA}/counts.csv --metric bray -o a.csv")
    cli(f"embed {DATA}/counts.csv -k 3 -o b.csv")
    assert results(cli, "a.csv b.csv").statistic["procrustes"] == pytest.approx(0.2280444797)
    assert "A Procrustes test gave m² = 0.228, p = 0.001" in cli.err


@pytest.mark.parametrize(("correlation", "scipys"), [("pearson", pearsonr), ("spearman", spearmanr)])
def test_tied_distances(cli, correlation, scipys):
    a, b = (pdist(points(30, seed=seed).round(), "cityblock") for seed in (0, 1))
    files = f"{save_matrix('a.csv', squareform(a) * 0.1)} {save_matrix('b.csv', squareform(b))}"
    got = results(cli, f"{files} --correlation {correlation}")
    assert got.statistic["mantel"] == pytest.approx(scipys(a, b).statistic)


@pytest.mark.parametrize("options", [{"threads": 1}, {"threads": 3, "memory": "1M"}])
def test_the_compiled_route_gives_the_same_p(monkeypatch, options):
    a, b = points(301), points(301, seed=1)
    at_once = mdscli.compare(a, b, permutations=99)
    monkeypatch.setattr(mantel, "_WORTH_COMPILING", 0)
    pd.testing.assert_frame_equal(mdscli.compare(a, b, permutations=99, **options), at_once)


def test_unrelated_maps_are_significant_one_time_in_twenty():
    maps = [pd.DataFrame(points(12, seed=seed), columns=["MDS1", "MDS2"]) for seed in range(151)]
    p = np.array([mdscli.compare(maps[at], maps[at + 1], permutations=39, seed=at, threads=1).p for at in range(150)])
    assert (p <= 0.05).mean(axis=0) == pytest.approx([0.05, 0.05], abs=0.045)


def test_strata_discount_what_the_blocks_share(cli):
    block = np.arange(30) % 3
    for name, seed in (("a.csv", 0), ("b.csv", 1)):
        save(name, points(30, seed=seed) + 10 * block[:, None], block=[f"b{code}" for code in block])
    assert results(cli, "a.csv b.csv").p["mantel"] == 0.001
    assert results(cli, "a.csv b.csv --strata block").p["mantel"] > 0.05


def test_rows_are_matched_by_id_in_any_order(cli):
    a, b = points(20), points(20, seed=1)
    order = np.random.default_rng(2).permutation(20)[:17]
    save_map("b.csv", b[order], [f"s{row}" for row in order], "UMAP")
    got = results(cli, f"{save_map('a.csv', a)} b.csv")
    assert got.n["mantel"] == 17
    assert got.statistic["procrustes"] == pytest.approx(procrustes(a[order], b[order])[2])
    assert "left out 3 rows that only a.csv has" in cli.err


@pytest.mark.parametrize("arguments", ["t.csv m.csv", "m.csv t.csv"])
def test_any_tools_map_is_scored_and_the_options_go_to_the_table(cli, arguments):
    values = points(60, 5)
    drawn = values[:, :2] * 7
    save("t.csv", values, site=[f"s{row}" for row in range(60)])
    save_map("m.csv", drawn, prefix="tSNE")
    got = results(cli, f"{arguments} --metric manhattan --id site --exclude x4").statistic
    given = pdist(values[:, :4], "cityblock")
    assert got["mantel"] == pytest.approx(pearsonr(given, pdist(drawn)).statistic)
    assert got["stress"] == pytest.approx(stress(drawn, given))
    assert got["trustworthiness"] == pytest.approx(
        trustworthiness(squareform(given), drawn, n_neighbors=10, metric="precomputed")
    )


def test_where_comes_before_either_table_is_scaled(cli):
    a, b, kind = points(30), points(30, seed=1), np.arange(30) % 2
    b[kind == 1, 0] *= 100
    save("a.csv", a, kind=[f"k{code}" for code in kind])
    got = results(cli, f"a.csv {save('b.csv', b)} --where kind=k0 --transform zscore")
    scaled = (pdist(each[::2] / each[::2].std(axis=0)) for each in (a, b))
    assert got.statistic["mantel"] == pytest.approx(pearsonr(*scaled).statistic)


def test_ids_name_the_input_that_has_none(cli):
    values = points(10)
    np.save("d.npy", squareform(pdist(values[::-1])))
    cli.refuses(f"compare {save_map('m.csv', values)} d.npy", "--ids")
    write("ids.txt", "".join(f"s{row}\n" for row in reversed(range(10))))
    assert results(cli, "m.csv d.npy --ids ids.txt").statistic["mantel"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("ids", "words"),
    [
        (range(10), "one from 0 and one from 1"),
        ([f"p{row}" for row in range(10)], "no id in common"),
        ([1, 2, *range(101, 109)], "share 2 usable rows"),
        ([1, *range(1, 10)], "repeats"),
    ],
)
def test_rows_that_cannot_be_matched(cli, ids, words):
    cli.refuses(f"compare {save_map('a.csv', points(10), range(1, 11))} {save_map('b.csv', points(10), ids)}", words)


def test_a_result_is_a_map():
    result = mdscli.embed(points(20))
    assert mdscli.compare(points(20), result).set_index("test").statistic["stress"] == pytest.approx(0, abs=1e-12)


def test_rows_without_ids_must_all_match(cli):
    cli.refuses(f"compare {save('a.csv', points(10))} {save('b.csv', points(11))}", "10 rows", "11")


def test_distances_that_mean_nothing(cli):
    save_map("m.csv", points(6))
    square = 0.1 - 0.1 * np.eye(6)
    cli.refuses(f"compare m.csv {save_matrix('d.csv', square)}", "d.csv", "all the distances are equal")
    square[1, 3] = square[3, 1] = np.nan
    for correlation in ("pearson", "spearman"):
        cli.refuses(f"compare m.csv {save_matrix('d.csv', square)} --correlation {correlation}", "'s1' and 's3'")


@pytest.mark.parametrize("option", ["--metric bray", "--features 2", "--similarity linear"])
def test_an_option_that_suits_neither_input(cli, option):
    cli.refuses(f"compare {DATA}/cities.csv {DATA}/cities.csv {option}", option.split()[0], status=2)


def test_the_sentence_names_both_distances_and_strata_may_come_from_either_input(cli):
    options = "--clip-negative --metric haversine --strata region"
    cli(f"compare {DATA}/fst.csv {DATA}/lakes.csv {options}")
    assert "fst.csv and great-circle distances in " in cli.err
    assert "lakes.csv (n = 12; 999 permutations of rows within region)" in cli.err
    pd.read_csv(DATA / "lakes.csv").sample(frac=1, random_state=0).to_csv("shuffled.csv", index=False)
    by_metadata = results(cli, f"{DATA}/fst.csv shuffled.csv {options} --metadata {DATA}/lakes.csv")
    assert results(cli, f"{DATA}/fst.csv shuffled.csv {options}").equals(by_metadata)
