from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from skbio import TreeNode
from skbio.diversity import beta_diversity
from support import write, xy

import mdscli
from mdscli.distances import sums, unifrac

FORMS = {
    "unifrac": ("unweighted_unifrac", {}),
    "weighted-unifrac": ("weighted_unifrac", {}),
    "normalized-unifrac": ("weighted_unifrac", {"normalized": True}),
}


def random_tree(tips, rng):
    """With polytomies, and chains that do not fork."""
    groups = [f"t{tip}:{rng.random():.4f}" for tip in range(tips)]
    while len(groups) > 4:
        joined = [groups.pop(rng.integers(len(groups))) for _ in range(rng.integers(1, 4))]
        groups.append(f"({','.join(joined)}){rng.random():.2f}:{rng.random():.4f}")
    return f"(({','.join(groups[1:])}):0.5,{groups[0]});"


def study(seed, rows=30, tips=80):
    """The table lacks a quarter of the tips."""
    rng = np.random.default_rng(seed)
    write("t.nwk", random_tree(tips, rng))
    names = [f"t{tip}" for tip in rng.permutation(tips)[: tips * 3 // 4]]
    counts = rng.poisson(3, (rows, len(names))) * (rng.random((rows, len(names))) < 0.08)
    counts[np.arange(rows), rng.integers(len(names), size=rows)] += 1
    counts[1] = counts[0]
    return pd.DataFrame(counts, [f"s{row}" for row in range(rows)], names)


@pytest.mark.parametrize("metric", FORMS)
@pytest.mark.parametrize("seed, compiled", [(0, False), (1, False), (2, True)])
def test_unifrac_is_scikit_bios(metric, seed, compiled, monkeypatch):
    if compiled:
        monkeypatch.setattr(unifrac, "_WORTH_COMPILING", 0)
        monkeypatch.setattr(sums, "SMALL_TABLE", 0)
    table, (name, options) = study(seed), FORMS[metric]
    wanted = beta_diversity(name, table.to_numpy(), taxa=table.columns, tree=TreeNode.read("t.nwk"), **options).data
    got = mdscli.distance(table, metric=metric, tree="t.nwk").to_numpy()
    assert got == pytest.approx(wanted, abs=1e-12)
    assert got[0, 1] == 0


@pytest.mark.parametrize("metric", ["unifrac", "normalized-unifrac"])
def test_samples_on_different_sides_of_the_root_are_exactly_one_apart(cli, metric):
    write("t.nwk", "((A:0.1,B:0.7):0.3,(C:0.2,(D:0.9,E:0.1):0.6):0.7):5;")
    write("t.csv", "id,A,B,C,D,E\np,3,7,0,0,0\nq,0,0,1,9,3\nr,1,0,2,0,0\n")
    assert cli.square(f"t.csv --no-label --metric {metric} --tree t.nwk")[0, 1] == 1


def test_a_tree_far_deeper_than_pythons_stack(cli):
    depth = 100_000
    write("t.nwk", "(" * depth + "t0:1" + "".join(f",t{tip}:1):1" for tip in range(1, depth + 1)) + ";")
    write("t.csv", f"id,t0,t{depth},t50000\np,1,0,0\nq,0,2,0\nr,0,0,5\ns,0,4,0\n")
    assert cli.square("t.csv --no-label --metric weighted-unifrac --tree t.nwk")[0].tolist() == [
        0,
        depth + 1,
        50_001,
        depth + 1,
    ]


@pytest.mark.parametrize("options", ["", "--landmarks 12", "--method stress", "--rarefy 2 --draws 3", "--neighbors 12"])
def test_a_saved_map_needs_no_tree_file(cli, options):
    study(3).to_csv("t.csv")
    fitted = cli.table(f"embed t.csv --no-label --metric normalized-unifrac --tree t.nwk --save m.map {options}")
    Path("t.nwk").unlink()
    assert xy(cli.table("project m.map t.csv")) == pytest.approx(xy(fitted), abs=1e-8, nan_ok=True)


def test_refusals(cli):
    write("t.csv", "id,A,B b,C\np,2,0,2\nq,0,4,0\nr,1,1,6\n")
    command = "distance t.csv --no-label --metric unifrac --tree t.nwk"
    write("t.nwk", "(A:1,C:1);")
    cli.refuses(command, "B b", "--exclude")
    cli(f"{command} --exclude 'B b'")
    write("t.nwk", "(p:1,q:1,r:1);")
    cli.refuses(command, "--transpose")
    cli.refuses("distance t.csv --metric unifrac", "--tree", status=2)
    cli.refuses("distance t.csv --tree t.nwk", "--metric unifrac", status=2)
