"""PERMANOVA's numbers: against vegan 2.6, textbook formulas, and every route against the others."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from scipy.spatial.distance import pdist, squareform
from scipy.stats import f_oneway
from support import ROOT

import mdscli
from mdscli.stats import one_factor
from mdscli.stats.dispersion import spatial_median

pytestmark = pytest.mark.filterwarnings("ignore::mdscli.MdsWarning")

# Without these plots the design is unbalanced, and no meadow is fenced.
LEFT_OUT = "id!=" + ",".join(f"plot{plot:02}" for plot in (1, 2, 5, 9, 14, 26, 28, 30, 32, 34, 36))


def plots(terms, **options):
    data = ROOT / "data"
    table = mdscli.permanova(
        data / "counts.csv", terms, metric="bray", metadata=data / "plots.csv", where=LEFT_OUT, **options
    )
    return table.set_index(["test", "term"])


def frame(values, **columns):
    return pd.DataFrame(values).add_prefix("x").assign(**columns)


def letters(codes):
    return [f"g{code}" for code in codes]


@pytest.mark.parametrize(
    ("terms", "options", "vegan"),
    [
        (
            "habitat + grazing + moisture",
            {},
            {"habitat": (2, 7.452810089, 0), "grazing": (1, 4.673054819, 0.004), "moisture": (1, 4.241042426, 0.006)},
        ),
        (
            "habitat * grazing + moisture",
            {"by": "terms"},
            {
                "habitat": (2, 25.018583558, 0),
                "grazing": (1, 4.868704159, 0.004),
                "moisture": (1, 4.294812098, 0.008),
                "habitat:grazing": (1, 1.253568187, 0.285),
            },
        ),
        ("habitat * moisture", {}, {"habitat:moisture": (2, 2.698518784, 0.014)}),
        ("habitat:grazing", {}, {"habitat:grazing": (4, 12.08433938, 0)}),
        ("grazing:moisture", {}, {"grazing:moisture": (2, 11.98358397, 0)}),
        ("grazing", {"strata": "habitat"}, {"grazing": (1, 4.853722547, 0.004)}),
    ],
)
def test_terms_equal_adonis2(terms, options, vegan):
    got = plots(terms, permutations=4999, **options).loc["permanova"]
    assert got.index.tolist() == [*vegan, "Residual", "Total"]
    assert got.sum_of_squares["Total"] == pytest.approx(3.0282581295)
    for term, (df, f, p) in vegan.items():
        assert got.df[term] == df
        assert got.f[term] == pytest.approx(f)
        assert got.p[term] == pytest.approx(p, abs=0.003 + 0.03 * np.sqrt(p))


@pytest.mark.parametrize(("centre", "f", "p"), [("centroid", 0.5252593739, 0.606), ("median", 0.3629726197, 0.707)])
def test_dispersion_equals_betadisper(centre, f, p):
    got = plots("habitat", dispersion=centre).loc["dispersion", "habitat"]
    assert got.f == pytest.approx(f, rel=1e-3 if centre == "median" else 1e-8)  # vegan stops its search sooner
    assert got.p == pytest.approx(p, abs=0.05)


def test_a_pair_is_the_same_model_on_its_own_rows():
    got = plots("habitat + moisture", pairwise=True).loc["pairwise"]
    assert got.index.tolist() == ["habitat: bog vs heath", "habitat: bog vs meadow", "habitat: heath vs meadow"]
    assert got.f.iloc[0] == pytest.approx(2.858282312)
    assert (got.p_adjusted >= got.p).all()


def test_one_variable_gives_fishers_f():
    values, groups = np.random.default_rng(0).normal(size=30), np.arange(30) % 4
    got = mdscli.permanova(frame(values, g=letters(groups)), "g")
    assert got.f[0] == pytest.approx(f_oneway(*(values[groups == group] for group in range(4))).statistic)


def test_p_approaches_that_of_every_arrangement_although_most_distances_tie():
    values = np.array([[0, 0, 0.1], [0, 0.1, 0], [0.1, 0, 0], [0.1, 0.1, 0], [0.1, 0.1, 0.1], [0, 0.1, 0.1]])
    groups, counts = np.array([0, 0, 0, 1, 1, 1]), squareform(pdist(values * 10, "cityblock")).round() ** 2
    within = np.array([counts[np.equal.outer(order, order)].sum() for order in permutations(groups)])
    got = mdscli.permanova(frame(values, g=letters(groups)), "g", metric="manhattan", permutations=9999)
    assert got.p[0] == pytest.approx(np.mean(within <= within[0]), abs=0.02)


def repeated_measures(count, seed=0):
    rng = np.random.default_rng(seed)
    animal = np.sort(rng.integers(count // 5, size=count))
    columns = {"animal": letters(animal), "diet": letters(animal % 3), "site": letters(rng.integers(4, size=count))}
    return frame(rng.normal(size=(count, 3)), day=rng.normal(size=count), **columns)


@pytest.mark.parametrize("options", [{}, {"subject": "animal"}, {"dispersion": "median"}])
def test_rows_and_their_matrix_give_the_same_table(options):
    data = repeated_measures(300)
    options |= {"terms": "diet * day + site", "by": "terms", "permutations": 99}
    matrix, metadata = mdscli.distance(data[["x0", "x1", "x2"]]), data.assign(id=range(1, 301))
    pd.testing.assert_frame_equal(
        mdscli.permanova(data, **options), mdscli.permanova(matrix, metadata=metadata, **options)
    )


def test_threads_and_memory_change_nothing():
    data, options = repeated_measures(600), {"terms": "diet + day", "metric": "canberra", "permutations": 99}
    alone = mdscli.permanova(data, threads=1, **options)
    pd.testing.assert_frame_equal(mdscli.permanova(data, threads=3, memory="1M", **options), alone)


def test_one_term_within_subjects_is_permuted_as_within_strata():
    data = repeated_measures(60).drop(columns="day")
    pd.testing.assert_frame_equal(*(mdscli.permanova(data, "site", **{how: "animal"}) for how in ("subject", "strata")))


@pytest.mark.parametrize(
    ("term", "options", "change"),
    [
        ("site", {}, lambda values: values),
        ("site", {"strata": "animal", "memory": "2M"}, lambda values: values * 1e-30),
        ("diet", {"subject": "animal"}, lambda values: values * 1e30),
        ("site", {}, lambda values: (values > 2.5) + 0.5),  # nearly every permutation ties with another
        ("site", {}, lambda values: values + 1e5 * (np.arange(len(values)) == 7)[:, None]),  # one outlier
        ("pair", {}, lambda values: values),  # more groups than a byte holds
    ],
)
def test_the_compiled_route_gives_the_same_p(monkeypatch, term, options, change):
    data = repeated_measures(531).assign(pair=letters(np.arange(531) // 2))
    data[["x0", "x1", "x2"]] = change(data[["x0", "x1", "x2"]].to_numpy())
    options |= {"features": "x0,x1,x2", "metric": "manhattan", "permutations": 70, "dispersion": "none"}
    general = mdscli.permanova(data, term, **options)
    monkeypatch.setattr(one_factor, "_WORTH_COMPILING", 0)
    pd.testing.assert_frame_equal(mdscli.permanova(data, term, **options), general)


@pytest.mark.parametrize(("term", "options"), [("site", {}), ("diet", {"subject": "animal"})])
def test_group_sums_give_the_same_p(monkeypatch, term, options):
    summed = mdscli.permanova(repeated_measures(90), term, **options)
    monkeypatch.setattr(one_factor, "_AXES_A_DF", 0)
    pd.testing.assert_frame_equal(mdscli.permanova(repeated_measures(90), term, **options), summed)


def test_a_cluster_gives_the_same_table():
    data = repeated_measures(300)
    options = {"terms": "diet + day", "metric": "manhattan", "permutations": 49, "pairwise": True}
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        remote = mdscli.permanova(data, scheduler=cluster.scheduler_address, **options)
        assert cluster.scheduler.n_tasks
    pd.testing.assert_frame_equal(remote, mdscli.permanova(data, **options))


def test_a_covariates_unit_and_origin_do_not_matter():
    data = repeated_measures(40)
    seconds = data.assign(day=1.7e9 + 86_400 * data.day)
    pd.testing.assert_frame_equal(*(mdscli.permanova(each, "site * day", by="terms") for each in (data, seconds)))


def test_groups_of_copies_have_an_infinite_f():
    groups = np.arange(12) % 3
    got = mdscli.permanova(frame(np.eye(3)[groups] * 0.1 + 0.7, g=letters(groups)), "g")
    assert got.f[0] == np.inf
    assert got.p[0] < 0.01


@pytest.mark.parametrize("seed", range(5))
def test_no_point_nearby_beats_the_spatial_median(seed):
    rng = np.random.default_rng(seed)
    points = rng.integers(3, size=(7, 2)).astype(float)  # some coincide, and the median may be one of them
    median = spatial_median(points)
    tried = median + np.vstack([[0, 0], rng.normal(size=(200, 2)) * 0.01])
    totals = np.linalg.norm(points - tried[:, None], axis=2).sum(axis=1)
    assert totals[0] <= totals.min() + 1e-9
