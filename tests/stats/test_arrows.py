"""--arrows, --biplot and --species, and the test in a figure's caption."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from support import ROOT, save, xy

import mdscli

DATA = ROOT / "data"
PLOTS = f"{DATA}/counts.csv --metric bray --metadata {DATA}/plots.csv"
MICE = f"{DATA}/gut.biom --metric bray --metadata {DATA}/gut-metadata.tsv"


def test_arrows_and_species_equal_vegans(cli):
    report = cli.embed(f"{PLOTS} --arrows moisture --biplot 2 --species 2")[1]
    moisture = report["arrows"][0]
    assert {arrow["name"]: arrow["r2"] for arrow in report["arrows"]} == pytest.approx(
        {"moisture": 0.9563247978, "sp02": 0.8502251127, "sp04": 0.8241387991}
    )
    assert np.abs(moisture["direction"]) == pytest.approx([0.99631187967, 0.08580581812])
    assert moisture["p"] == 0.001
    assert [species["name"] for species in report["species"]] == ["sp10", "sp07"]
    assert np.abs(report["species"][0]["position"]) == pytest.approx([0.1185183763, 0.04453198148])


def test_an_arrow_is_the_regression_on_the_rows_that_have_a_value(cli):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(30, 3)) * [5, 2, 1]
    depth = values[:, 1] + rng.normal(size=30)
    values[3, 0] = depth[7] = np.nan
    out, report = cli.embed(f"{save('t.csv', values, depth=depth)} --exclude depth --arrows depth -k 4")
    assert "left 1 row with no 'depth' out" in cli.err
    rows = np.setdiff1d(np.arange(30), [3, 7])
    slopes = np.linalg.lstsq(np.column_stack([xy(out)[rows], np.ones(28)]), depth[rows])[0][:4]
    assert report["arrows"][0]["direction"] == pytest.approx(slopes / np.linalg.norm(slopes))


def test_sparse_and_dense_tables_agree():
    counts = np.random.default_rng(0).poisson(np.linspace(0, 2, 40), size=(25, 40)).astype(float)
    dense, sparse = (
        mdscli.embed(data, metric="bray", biplot=99, species=5).report for data in (counts, csr_array(counts))
    )
    assert len(dense["arrows"]) == (counts.std(axis=0) > 0).sum()
    for key in ("arrows", "species"):
        pd.testing.assert_frame_equal(pd.DataFrame(dense[key]), pd.DataFrame(sparse[key]))


def test_an_arrow_of_whole_subjects_keeps_its_error_rate():
    rng, p = np.random.default_rng(0), []
    for seed in range(60):
        animal = np.repeat(np.arange(12), rng.integers(3, 8, 12))
        data = pd.DataFrame(3 * rng.normal(size=(12, 3))[animal] + rng.normal(size=(len(animal), 3))).add_prefix("x")
        data = data.assign(animal=[f"a{code}" for code in animal], weight=rng.normal(size=12)[animal])
        options = {"exclude": "weight", "arrows": "weight", "subject": "animal", "permutations": 39, "seed": seed}
        p.append(mdscli.embed(data, threads=1, **options).report["arrows"][0]["p"])
    assert np.mean(p) == pytest.approx(0.5, abs=0.12)


def test_an_arrow_of_a_feature_warns(cli):
    cli(f"embed {PLOTS} --arrows sp01 -q")
    assert "built in" in cli.err


@pytest.mark.parametrize(
    ("arguments", "word", "status"),
    [
        (f"{PLOTS} --arrows habitat", "needs numbers", 2),
        (f"{PLOTS} --species 3 --strata habitat", "--strata", 2),
        (f"{DATA}/cities.csv --biplot 2", "holds distances", 2),
        (f"{MICE} --arrows day --where day=7", "same in all", 1),
        (f"{PLOTS} --arrows moisture --where id=plot01,plot02,plot20", "fit any values", 1),
        (f"{DATA}/capitals.csv --metric haversine --species 2", "negative", 1),
    ],
)
def test_refusals(cli, arguments, word, status):
    cli.refuses(f"embed {arguments}", word, status=status)


def test_a_figures_test_is_the_commands(cli):
    row = cli.table(f"permanova {MICE} --terms diet --subject mouse --permutations 199").iloc[0]
    cli(f"plot {MICE} --color diet --test --subject mouse --permutations 199 -o map.svg")
    assert f"R² = {float(row.r2):.3f}, p = {row.p} for diet" in cli.err
