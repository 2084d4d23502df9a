"""The advice of every stop, followed to the letter, leads to the right map."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from support import assert_same_map, blobs, dense_mds, write, xy

import mdscli
from mdscli.io.columns.total_columns import find_total_columns
from mdscli.io.columns.total_rows import find_total_rows
from mdscli.model.sheet import Sheet

VALUES = (np.abs(blobs(24, 4)) * 20).round()
CLEAN = pd.DataFrame(VALUES, columns=["cod", "ling", "hake", "sole"]).astype(int)
SITES = CLEAN.copy()
SITES.insert(0, "place", [f"s{row}" for row in range(24)])
MAP = dense_mds(pdist(VALUES))
CODES = 20210000 + np.random.default_rng(0).choice(9999, 24, replace=False)
OPTION = re.compile(r"--(?:no-)?transpose|--no-(?:totals|id|label)|--[a-z-]+ (?:'[^']*'|\S*[^\s,.])")


def summary(name, rows=SITES, how="sum"):
    return pd.DataFrame([{"place": name, **rows[list(CLEAN)].agg(how).round(1)}])


def stacked(*parts):
    return pd.concat(parts, ignore_index=True)


def with_column(frame, position, name, values):
    frame = frame.copy()
    frame.insert(position, name, values)
    return frame


def sideways(frame, corner, names=None):
    turned = frame.set_index("place").T
    return turned.set_axis(names or turned.index).rename_axis(corner).reset_index()


TOP, BOTTOM = SITES[:10], SITES[10:]
TOTAL = CLEAN.sum(axis=1)
BOTH = stacked(SITES.assign(Total=TOTAL), summary("Total").assign(Total=TOTAL.sum()))
FOOTER = [
    summary(*each)
    for each in zip(["Mean", "S.D.", "n", "Max"], [SITES] * 4, ["mean", "std", "count", "max"], strict=True)
]
NESTED = sideways(SITES, "clade_name", ["k__B|p__A|s__1", "k__B|p__A|s__2", "k__B|p__C|s__3", "k__B|p__C|s__4"])
PARENTS = pd.DataFrame([VALUES.sum(axis=1), VALUES[:, :2].sum(axis=1), VALUES[:, 2:].sum(axis=1)], columns=SITES.place)
FILES = {
    "total first": with_column(SITES, 1, "Total", TOTAL),
    "total amid its parts": with_column(SITES, 3, "Summe", TOTAL),
    "nameless total": SITES.assign(**{"all fish": TOTAL}),
    "subtotal columns": with_column(SITES, 3, "Subtotal", CLEAN.cod + CLEAN.ling).assign(Total=TOTAL),
    "total of more than is shown": SITES.assign(Total=TOTAL + CODES % 50),
    "total of a little more": SITES.assign(**{"Total catch": TOTAL + CODES % 9}),
    "mean column": SITES.assign(Average=(TOTAL / 4).round(1)),
    "total row": stacked(SITES, summary("TOTAL")),
    "total row first": stacked(summary("合计"), SITES),
    "total of more rows": stacked(SITES, summary("Total", stacked(SITES, TOP))),
    "subtotal": stacked(TOP, summary("Subtotal", TOP), BOTTOM),
    "nameless subtotals": stacked(TOP, summary("Σ", TOP), BOTTOM, summary("Σ", BOTTOM), summary("ΣΣ")),
    "pivot table": stacked(summary("North", TOP), TOP, summary("South", BOTTOM), BOTTOM, summary("Grand Total")),
    "group means": stacked(TOP, summary("mean", TOP, "mean"), BOTTOM, summary("mean", BOTTOM, "mean")),
    "footer": stacked(SITES, *FOOTER),
    "footer with shares": stacked(SITES, summary("Total"), summary("% of all", how="median")),
    "unnamed footer": stacked(SITES, summary("", how="mean"), summary("", how="std")),
    "totals both ways": BOTH,
    "student numbers": with_column(CLEAN, 0, "Αριθμός", CODES),
    "judges and a total": with_column(SITES.assign(Total=TOTAL), 1, "Κριτής", np.tile([1, 7, 14], 8)),
    "classes": SITES.assign(**{"the grade": CODES % 3}),
    "genes": sideways(SITES, "gene_id").assign(Length=[900, 1200, 450, 3000], symbol=list("abcd")),
    "taxa with totals": sideways(BOTH, "Taxon"),
    "nested ranks": stacked(PARENTS.assign(clade_name=["k__B", "k__B|p__A", "k__B|p__C"])[list(NESTED)], NESTED),
}


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("name", FILES)
def test_the_first_advice_leads_to_the_right_map(cli, name, suffix):
    if suffix == "parquet" and name in ("nameless subtotals", "pivot table", "unnamed footer"):
        pytest.skip("rows with neither a line nor a name can only be removed")
    getattr(FILES[name], "to_excel" if suffix == "xlsx" else f"to_{suffix}")(f"t.{suffix}", index=False)
    options = {}
    for _ in range(4):
        if cli.status(f"embed t.{suffix} {' '.join(options.values())}") == 0:
            break
        assert cli.err.count("\n") == 1
        first, *others = OPTION.findall(cli.err)
        for other in others:  # it may lead to another question, but is never refused
            assert cli.status(f"embed t.{suffix} {' '.join(options.values())} {other}") != 2, cli.err
        options[first.split()[0]] = first
    assert options
    assert_same_map(xy(cli.table(f"embed t.{suffix} {' '.join(options.values())}")), MAP)


def test_no_totals_keeps_them(cli):
    BOTH.to_csv("t.csv", index=False)
    _, fit = cli.embed("t.csv --no-totals")
    assert (fit["n"], fit["features"][-1]) == (25, "Total")


@pytest.mark.parametrize("option", ["--include Total", "--features cod,ling,hake,sole,Total"])
def test_a_total_that_is_asked_for_is_measured(cli, option):
    SITES.assign(Total=TOTAL).to_csv("t.csv", index=False)
    assert "Total" in cli.embed(f"t.csv {option}")[1]["features"]


def test_advice_keeps_the_lines_already_skipped(cli):
    header, body = stacked(SITES, summary("Total")).to_csv(index=False).split("\n", 1)
    cli.refuses("embed --skip-lines 2 " + write("t.csv", f"{header}\n,kg,kg,kg,kg\n{body}"), "--skip-lines 2,27-")


@pytest.mark.parametrize(
    "frame",
    [
        SITES.replace({"s5": "Total", "s23": "SD", "s22": "Max", "s0": "Mean Girls"}),
        SITES.assign(place=np.random.default_rng(0).choice(["poor", "average", "good"], 24)),
        SITES.rename(columns={"sole": "total phenols", "hake": "Mean"}),
        CLEAN.assign(**{"mean cod": (CLEAN.cod + CLEAN.ling) / 2}),
        CLEAN.assign(copy=CLEAN.cod, none=0, nil=0),
    ],
)
def test_a_name_or_a_copy_is_no_total(frame):
    assert mdscli.embed(frame).report["n"] == 24


@pytest.mark.parametrize("rows, columns", [(6, 3), (10, 2), (30, 4), (2000, 3)])
def test_chance_seldom_adds_up(rows, columns):

    rng = np.random.default_rng(0)
    tables = [rng.poisson(rng.gamma(1, scale, (rows, columns))).astype(float) for scale in (1, 3, 30) * 100]
    found = [
        find_total_rows(Sheet("t", None, each), each) or find_total_columns(each, list("abcd")[:columns])
        for each in tables
    ]
    assert sum(map(bool, found)) <= 2


@pytest.mark.parametrize("name, how", [("Subtotal", "sum"), ("Σ", "sum"), ("Mean", "mean")])
@pytest.mark.parametrize("rows", [100, 30_000])
def test_a_total_is_found_however_far_down(name, how, rows):
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 99, (rows, 4)), columns=list(CLEAN))
    frame.insert(0, "place", [f"s{row}" for row in range(rows)])
    middle = rows // 2
    with pytest.raises(mdscli.DataError, match=f"row {middle + 1}: .* sums up"):
        mdscli.embed(stacked(frame[:middle], summary(name, frame[:middle], how), frame[middle:]))


def test_a_long_run_of_signed_values_is_no_total():
    """Its sum is small beside its parts, so a tolerance that went by them would let anything pass."""
    values = np.random.default_rng(0).normal(size=(600_000, 3))
    assert not find_total_rows(Sheet("t", None, values), values)
