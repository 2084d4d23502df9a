"""Every layout of one matrix gives the same distances, and every fault is named."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from support import blobs, save_matrix, write, xy

from mdscli.io.text import chunks

N = 9
SQUARE = squareform(pdist(blobs(N, 4), "cityblock")).round(3)
IDS = ["Ayr", "Bath", "Cork", "Diss", "Ely", "Fife", "Goole", "Hull", "Iona"]
NUMBERS = [str(row + 1) for row in range(N)]
FRAME = pd.DataFrame(SQUARE, IDS, IDS)
UPPER = np.triu(np.ones((N, N), bool), 1)
HALVES = {
    "lower": lambda row: slice(row),
    "lower and diagonal": lambda row: slice(row + 1),
    "upper": lambda row: slice(row + 1, N),
    "upper and diagonal": lambda row: slice(row, N),
    "square": lambda row: slice(N),
}


@pytest.fixture(params=["whole", "in chunks"], autouse=True)
def route(request, monkeypatch):
    if request.param == "in chunks":
        monkeypatch.setattr(chunks, "CHUNK_SIZE", 500)


def rows(half, sep, ids=None):
    cells = ([*([ids[row]] if ids else []), *map(str, SQUARE[row, HALVES[half](row)])] for row in range(N))
    return "".join(sep.join(row) + "\n" for row in cells if row)


def pairs(ids=IDS, more=""):
    return "".join(f"{ids[a]},{ids[b]},{SQUARE[a, b]}{more}\n" for a in range(N) for b in range(a + 1, N))


def assert_read(cli, arguments, ids, wanted=SQUARE):
    out = cli.table(f"distance {arguments} --to square")
    assert list(out.iloc[:, 0]) == ids
    assert out.iloc[:, 1:].to_numpy(float) == pytest.approx(wanted, abs=1e-6)


@pytest.mark.parametrize("half", HALVES)
@pytest.mark.parametrize("sep", [",", "\t", " "])
def test_triangles(cli, half, sep):
    assert_read(cli, write("bare", rows(half, sep)), NUMBERS)
    assert_read(cli, write("named", rows(half, sep, IDS)), IDS)
    for corner in (["town"], [], [""]):
        assert_read(cli, write("headed", sep.join(corner + IDS) + "\n" + rows(half, sep, IDS)), IDS)
    assert_read(cli, write("header only", sep.join(IDS) + "\n" + rows(half, sep)).join("''"), IDS)


@pytest.mark.parametrize("half", HALVES)
@pytest.mark.parametrize("ids", [IDS, NUMBERS, [f"Site {number}" for number in NUMBERS]])
@pytest.mark.parametrize("sep", ["\t", "  "])
def test_phylip(cli, half, ids, sep):
    assert_read(cli, write("m.dist", f"   {N}\n" + rows(half, sep, ids)), ids)


def test_phylip_rows_may_wrap(cli):
    wrapped = [
        f"{name:10}" + " ".join(map(str, row[:5])) + "\n " + " ".join(map(str, row[5:]))
        for name, row in zip(IDS, SQUARE, strict=True)
    ]
    assert_read(cli, write("m.dist", f"{N}\n" + "\n".join(wrapped)), IDS)
    cli.refuses("embed " + write("m.dist", f"{N + 1}\n" + rows("lower", "\t", IDS)), "10 rows", "9 follow")


LAYOUTS = {
    "r csv": (FRAME.to_csv(quoting=2), IDS),
    "r table": (FRAME.to_csv(sep=" ", quoting=2, index_label=False), IDS),
    "r names made legal": (FRAME.add_prefix("X").to_csv(), IDS),
    "r print": (FRAME.mask(~UPPER.T).iloc[1:, :-1].to_csv(), IDS),
    "upper without first column": (FRAME.mask(~UPPER).iloc[:-1, 1:].to_csv(), IDS),
    "numbered": (pd.DataFrame(SQUARE, NUMBERS, NUMBERS).to_csv(), NUMBERS),
    "numbered with a corner": (pd.DataFrame(SQUARE, NUMBERS, NUMBERS).to_csv(index_label="site"), NUMBERS),
    "columns shuffled": (FRAME[IDS[::-1]].to_csv(), IDS),
    "ids last": (FRAME.assign(town=IDS).to_csv(index=False), IDS),
    "remarks": (FRAME.assign(remark=["seen"] + [""] * 8).to_csv(), IDS),
    "blank upper": (FRAME.mask(UPPER).to_csv(), IDS),
    "blank lower and diagonal": (FRAME.mask(~UPPER).to_csv(), IDS),
    "NA upper and diagonal": (FRAME.mask(~UPPER.T).to_csv(na_rep="NA"), IDS),
    "zero upper": (FRAME.mask(UPPER, 0).to_csv(), IDS),
    "bare zero upper": (FRAME.mask(UPPER, 0).to_csv(index=False, header=False), NUMBERS),
    "bare blank lower": (FRAME.mask(UPPER.T).to_csv(index=False, header=False), NUMBERS),
    "bare blank upper and diagonal": (FRAME.mask(~UPPER.T).to_csv(index=False, header=False), NUMBERS),
    "rounding": ((FRAME + 1e-7 * UPPER + 1e-16 * np.eye(N)).to_csv(), IDS),
    "decimal comma": (FRAME.div(1).to_csv(sep=";", decimal=","), IDS),
    "half with a decimal comma": (FRAME.mask(UPPER).to_csv(sep=";", decimal=","), IDS),
    "title": ("Road distances\n\n" + FRAME.to_csv() + "\nSource: an atlas\n", IDS),
    "pairs": ("a,b,distance\n" + pairs(), IDS),
    "pairs and more": ("a,b,distance,hashes\n" + pairs(more=",12/1000"), IDS),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(cli, name):
    text, ids = LAYOUTS[name]
    assert_read(cli, write("m.txt", text), ids)


@pytest.mark.parametrize("text, ids", [(pairs(), IDS), ("from,to,km\n" + pairs(), IDS), (pairs(NUMBERS), NUMBERS)])
def test_other_pair_lists_must_be_declared(cli, text, ids):
    cli.refuses("embed " + write("p.csv", text), "--from pairs")
    assert_read(cli, "p.csv --from pairs", ids)


def test_names_from_another_file(cli):
    write("m.id", "#FID\tIID\n" + "".join(f"family\t{name}\n" for name in IDS))
    np.save("m.npy", SQUARE.astype(np.float32))
    assert_read(cli, write("m.dist", rows("lower", "\t")) + " --ids m.id", IDS)
    assert_read(cli, "m.npy --ids m.id", IDS, SQUARE.astype(np.float32))
    cli.refuses("embed m.npy --ids " + write("few.id", "a\nb\n"), "2 names", "9 rows")


def changed(*cells):
    frame = FRAME.astype(object)
    for row, column, value in cells:
        frame.iloc[row, column] = value
    return frame


@pytest.mark.parametrize(
    "text, words",
    [
        (changed((1, 2, 99)).to_csv(), ["'Bath'", "'Cork'", "99", "--symmetrize"]),
        (changed((1, 2, 99)).to_csv(index=False, header=False), ["'2'", "'3'", "--from table"]),
        (changed((4, 4, 5)).to_csv(), ["'Ely'", "itself"]),
        (changed((4, 4, 5)).to_csv(index=False, header=False), ["'5'", "itself"]),
        (changed((1, 2, -1), (2, 1, -1)).to_csv(), ["'Bath'", "'Cork'", "negative"]),
        (changed((1, 2, ""), (2, 1, "")).to_csv(), ["'Bath'", "'Cork'", "--method stress"]),
        (changed((6, 2, "far")).to_csv(), ["line 8", "'Cork'", "'far'"]),
        (FRAME.iloc[:-1].to_csv(), ["8 rows", "Iona"]),
        (FRAME.drop("Bath").to_csv(), ["8 rows", "Bath"]),
        (FRAME.iloc[:-2].to_csv(index=False, header=False), ["7 rows", "--from table"]),
        ((100 - FRAME).to_csv(), ["--similarity"]),
        ((np.exp(-FRAME / 5) - np.eye(N)).to_csv(), ["negative eigenvalue", "--similarity"]),
        ("a,b,distance\n" + pairs() + "Ayr,Bath,1\n", ["'Ayr'", "'Bath'", "twice"]),
        ("a,b,distance\n" + pairs() + "Bath,Ayr,1\n", ["--symmetrize"]),
    ],
)
def test_faults_are_named(cli, text, words):
    cli.refuses("embed " + write("m.csv", text), "m.csv", *words)


def test_a_mark_in_a_matrix_gets_only_advice_that_works(cli):
    cli.refuses("embed " + write("m.csv", changed((6, 2, "far")).to_csv()), "--na far")
    assert "--exclude" not in cli.err
    assert_read(cli, "m.csv --na far", IDS)


def test_symmetrize_averages(cli):
    write("m.csv", (FRAME + 2 * UPPER).to_csv())
    assert_read(cli, "m.csv --symmetrize", IDS, SQUARE + 1 - np.eye(N))


def test_similarities(cli):
    assert_read(cli, write("m.csv", (100 - FRAME).to_csv()) + " --similarity linear", IDS)
    points = blobs(N, 3)
    pd.DataFrame(points @ points.T, IDS, IDS).to_csv("gram.csv")
    assert_read(cli, "gram.csv --similarity sqrt", IDS, squareform(pdist(points)))
    cli.refuses(f"embed {save_matrix('m.csv', 1 + SQUARE)} --similarity sqrt", "more similar")


def test_a_blank_row_is_dropped_for_every_method(cli):
    holed = SQUARE.copy()
    holed[3] = holed[:, 3] = np.nan
    for method in ("classical", "stress", "nonmetric"):
        out, fit = cli.embed(f"{save_matrix('m.csv', holed)} --method {method}")
        assert fit["n"] == 8
        assert list(np.isnan(xy(out)[:, 0])) == [row == 3 for row in range(N)]


def test_points_on_a_line_are_not_a_header(cli):
    line = np.abs(np.subtract.outer(np.arange(6), np.arange(6)))
    np.savetxt("m.txt", line, fmt="%d")
    assert_read(cli, "m.txt", NUMBERS[:6], line)


@pytest.mark.parametrize("values, options", [(SQUARE, ""), (100 - SQUARE, "--similarity linear")])
def test_a_header_of_numbers_above_a_matrix(cli, values, options):
    names = ["18", "15", "24.5", "27", "23", "19", "22", "16", "28"]
    pd.DataFrame(values, columns=names).to_csv("m.csv", index=False)
    assert_read(cli, f"m.csv {options}", names)


def test_from_decides(cli):
    FRAME.to_csv("m.csv")
    assert_read(cli, "m.csv --from table", IDS, squareform(pdist(SQUARE)))
    cli.refuses("embed m.csv --metric manhattan", "--metric", "--from table", status=2)
    cli.refuses("embed $IRIS --from matrix", "150 rows")


def test_triangle_share(cli):
    square = squareform([1, 1, 1, 1, 1, 2.5])  # the long side breaks the two triples that it is in
    assert cli.embed(save_matrix("m.csv", square))[1]["triangle_violations"] == 0.5
    fit = cli.embed(save_matrix("m.csv", squareform(pdist(blobs(220, 3)))))[1]
    assert (fit["triangle_violations"], fit["triangle_violations_sampled"]) == (0, True)
