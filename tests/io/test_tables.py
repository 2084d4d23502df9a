"""A table gives one map however it was saved, or a message that names the cause."""

import bz2
import gzip
import lzma
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from support import assert_same_map, blobs, dense_mds, write, xy

from mdscli.io.text import chunks, reader
from mdscli.io.text.body import parse_cells

VALUES = blobs(40, 3) + 20
IDS = [f"p{row}" for row in range(40)]
FRAME = pd.DataFrame(VALUES, columns=["len", "wid", "ht"]).assign(kind=["oak", "red fir"] * 20)
FRAME.insert(0, "plot", IDS)
CLEAN = FRAME.to_csv(index=False)
HEADER, BODY = CLEAN.split("\n", 1)
TABS = CLEAN.replace(",", "\t")
MAP = dense_mds(pdist(VALUES))


@pytest.fixture(params=["at once", "in chunks", "by cell"], autouse=True)
def route(request, monkeypatch):
    """Everything here holds for small files, and for large ones that come in many chunks."""
    if request.param == "in chunks":
        monkeypatch.setattr(chunks, "CHUNK_SIZE", 500)
    if request.param == "by cell":
        monkeypatch.setattr(reader, "parse_chunk", parse_cells)


SAVED = {
    "clean": CLEAN,
    "tabs": TABS,
    "pipes": CLEAN.replace(",", "|"),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "decimal comma and tabs": TABS.replace(".", ","),
    "quoted decimal comma": FRAME.to_csv(index=False, decimal=","),
    "blanks": FRAME.to_csv(index=False, sep=" "),
    "aligned blanks": "  " + CLEAN.replace("red fir", '"red fir"').replace(",", "   ").replace("\n", " \n "),
    "blank after comma": CLEAN.replace(",", ", ").replace("red fir", '"red fir"'),
    "all quoted": FRAME.to_csv(index=False, quoting=1),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "blank rows": "\n\n" + CLEAN.replace("\np7,", "\n\n,,,,\np7,") + ",,,,\n\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on rows": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "trailing separator on some": CLEAN.replace("oak\n", "oak,\n"),
    "empty columns": re.sub(r"(?m)^(\w+),", r",\1,,", CLEAN),
    "comments": "# made, on Monday, by hand, in rain, outside\n#\n" + CLEAN,
    "commented header": "# " + CLEAN,
    "qiime types": TABS.replace("\n", "\n#q2:types\tnumeric\tnumeric\tnumeric\tcategorical\n", 1),
    "repeated tabs": TABS.replace("\toak", "\t\toak"),
    "one repeated tab": TABS.replace("p38\t", "p38\t\t"),
    "r table": CLEAN.replace("plot,", ""),
    "r table in blanks": FRAME.set_index("plot").to_csv(sep=" ", quoting=2, index_label=False),
    "title": "Trees of 2024\n\n" + CLEAN,
    "padded title": "Trees,,,,\nSurveyed,2024,,,\n,,,,\n" + CLEAN,
    "prose": "Trees, all of them\n" + CLEAN + "\nSource: our survey, 2024\nEnd\n",
    "padded prose": CLEAN + "Heights are in metres,,,,\n",
    "prose in blanks": "Trees\n" + FRAME.to_csv(index=False, sep=" ") + "Measured in 2024 with a tape\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_same_table_saved_another_way(cli, name):
    out, fit = cli.embed(write("t.txt", SAVED[name]))
    assert_same_map(xy(out), MAP)
    assert (list(out.iloc[:, 0]), list(out.kind), fit["features"]) == (IDS, list(FRAME.kind), ["len", "wid", "ht"])
    assert ("skipped" in cli.err) == ("title" in name or "prose" in name)


@pytest.mark.parametrize("suffix, module", [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compression(cli, suffix, module):
    Path(f"t.csv.{suffix}").write_bytes(packed := module.compress(CLEAN.encode()))
    cli(f"embed t.csv.{suffix} -o out.tsv.{suffix}")
    assert_same_map(xy(pd.read_csv(f"out.tsv.{suffix}", sep="\t")), MAP)
    for damaged in (packed[:-30], packed[:40] + bytes(30) + packed[70:], b"plain"):
        Path(f"t.csv.{suffix}").write_bytes(damaged)
        cli.refuses(f"embed t.csv.{suffix}", f"t.csv.{suffix}")


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "cp1252"])
def test_other_encodings_must_be_named(cli, encoding):
    write("t.csv", CLEAN.replace("oak", "é"), encoding)
    cli.refuses("embed t.csv", "--encoding")
    assert cli.table(f"embed t.csv --encoding {encoding}").kind[0] == "é"


def test_workbook(cli):
    with pd.ExcelWriter("t.xlsx") as book:
        FRAME.to_excel(book, sheet_name="trees", index=False, startrow=2, startcol=1)
        FRAME.assign(len=["dead", *VALUES[1:, 0]]).to_excel(book, sheet_name="bad", index=False, startrow=4)
    assert_same_map(xy(cli.table("embed t.xlsx")), MAP)
    cli.refuses("embed t.xlsx --sheet bad", "line 6", "dead")
    cli.refuses("embed t.xlsx --sheet 3", "trees, bad", status=2)
    cli.refuses("embed " + write("fake.xlsx", CLEAN), "fake.xlsx")


def test_arrays_have_only_features(cli):
    np.save("t.npy", counted := np.column_stack([np.arange(40), VALUES]))
    assert_same_map(xy(cli.table("embed t.npy")), dense_mds(pdist(counted)))
    np.save("objects.npy", np.array([[{}, {}]]))
    cli.refuses("embed objects.npy", "objects.npy")


@pytest.mark.parametrize("order", [["len", "wid", "ht", "kind"], ["kind", "len", "wid", "ht"]])
def test_samples_in_columns(cli, order):
    FRAME.set_index("plot")[order].T.to_csv("t.csv", index_label="trait")
    out = cli.table("embed t.csv --transpose")
    assert_same_map(xy(out), MAP)
    assert (list(out.id), list(out.kind)) == (IDS, list(FRAME.kind))


def test_biom_table_waits_for_a_decision(cli):
    rows = "".join(f"{otu}\t{otu}\t{7 - otu}\t{otu * otu}\tk__B; p__F\n" for otu in range(1, 6))
    write("t.tsv", "# Constructed from biom file\n#OTU ID\tgut\tskin\t3\ttaxonomy\n" + rows)
    cli.refuses("embed t.tsv", "--transpose", "--no-transpose")
    out, fit = cli.embed("t.tsv --transpose")
    assert list(out.id) == ["gut", "skin", "3"] and fit["features"] == list("12345") and "taxonomy" in cli.err
    assert cli.embed("t.tsv --no-transpose")[1]["n"] == 5


def lines(text):
    return text.replace(" / ", "\n") + "\n"


TOTALS = ",".join(f"{total:.4f}" for total in VALUES.sum(axis=0))
YEARS = lines("country,2019,2020,2021 / Peru,1.5,3,1 / Mali,2.5,1,4 / Fiji,7,2.25,3 / Chad,1,1,9")


@pytest.mark.parametrize(
    "text, words, fix, rows",
    [
        (f"{CLEAN}Total,{TOTALS},\n", ["line 42", "--skip-lines 42-"], "--skip-lines 42-", 40),
        (f"{CLEAN},{TOTALS},\n", ["line 42", "--skip-lines"], "--skip-lines 42", 40),
        (f"{HEADER}\n,cm,cm,m,\n{BODY}", ["--skip-lines 2"], "--skip-lines 2", 40),
        (f"{HEADER}\n,cm,,,\n{BODY}", ["--skip-lines 2"], "--skip-lines 2", 40),
        (f"where,size,size,size,what\n{CLEAN}", ["--skip-lines 1"], "--skip-lines 1", 40),
        (YEARS, ["line 1", "--header"], "--header", 4),
        (YEARS.replace("2019", "1990"), ["--no-header"], "--no-header", 5),
        (lines("0,1,2 / 1.5,3,1 / 2.5,1,4 / 7,2.25,3 / 1,1,9"), ["--header"], "--header", 4),
        (lines("a;b / 1,234;2 / 987;1 / 2,500;4"), ["line 2", "'1,234'", "--decimal"], "--thousands ,", 3),
        (lines("a;b / 1.234;2 / 987;1 / 2.500;4"), ["line 2", "'1.234'", "--thousands"], "--decimal .", 3),
        (CLEAN.replace("p30,", "p30,1,"), ["line 32", "6 fields"], "--skip-lines 32", 39),
        (re.sub("p30,[^,]*", "p30", CLEAN), ["line 32", "4 fields"], "--skip-lines 32", 39),
        (CLEAN + "p40,20.5", ["line 42", "2 fields"], "--skip-lines 42", 40),
        (CLEAN.replace("oak\np3,", '"oak\np3,'), ["line 4", "quote"], "--skip-lines 4", 39),
        (CLEAN.replace("kind", "kind,more,still"), ["line 1", "7 fields"], "--skip-lines 1", 40),
        *(
            (re.sub("p30,[^,]*", f"p30,{cell}", CLEAN), ["line 32", "'len'", cell], "--exclude len", 40)
            for cell in ["inf", "1e999", "about 3", "#DIV/0!", "1_0", "<0.5"]
        ),
        *(
            (FRAME.assign(ht=FRAME.ht.map(form.format)).to_csv(index=False), ["line 2", "'ht'"], "--exclude ht", 40)
            for form in ["{}%", "${}", "{} m", "{}cm"]
        ),
    ],
)
def test_doubts_and_faults_name_the_place_and_the_fix(cli, text, words, fix, rows):
    cli.refuses("embed " + write("t.csv", text), "t.csv", *words)
    assert cli.embed(f"t.csv {fix}")[1]["n"] == rows


@pytest.mark.parametrize("text", ["", "\n \n", "a,b\n", "# nothing\n", ",,\n,,\n"])
def test_empty(cli, text):
    cli.refuses("embed " + write("t.csv", text), "empty")


@pytest.mark.parametrize(
    "text, wanted",
    [
        ("a;b / 1 234,5;2 / 987;1", [1234.5, 987]),
        ("a;b / 1.234,5;2 / 987;1", [1234.5, 987]),
        ("a;b / 1'234.5;2 / 987;1", [1234.5, 987]),
        ("a;b / 1,234;2 / 0,5;1", [1.234, 0.5]),
        ("a,b / 1.234,2 / 987,1", [1.234, 987]),
        ("a,b / −1.5e1,2 / +.5,1", [-15, 0.5]),
    ],
)
def test_notations_that_the_file_settles(cli, text, wanted):
    square = cli.square(write("t.csv", lines(text)) + " --features a")
    assert square[0, 1] == pytest.approx(abs(wanted[0] - wanted[1]))


def test_an_empty_or_absent_corner_marks_a_numeric_header(cli):
    for text in (YEARS.replace("country", ""), YEARS.replace("country,", "")):
        assert cli.embed(write("t.csv", text))[1]["features"] == ["2019", "2020", "2021"]


@pytest.mark.parametrize("first", ["#N/A,3,1", ",3,1", "NA,NA,1"])
def test_a_first_row_with_missing_values_is_a_row(cli, first):
    assert len(cli.table("embed " + write("t.csv", lines(f"{first} / 2.5,1,4 / 7.5,2.25,3 / 1.25,1,9 / 4,4,1")))) == 5


def test_a_few_missing_values_are_no_triangle(cli):
    assert cli.embed(write("t.csv", lines("a,b / 1.5, / 2,3 / 4,1")))[1]["features"] == ["a", "b"]


def test_ids_may_start_with_a_hash(cli):
    assert list(cli.table("embed " + write("t.csv", BODY.replace("p", "#"))).id) == [f"#{row}" for row in range(40)]


@pytest.mark.parametrize("sep", [",", "\t", " "])
def test_wide_tables(cli, sep):
    frame = pd.DataFrame(values := blobs(12, 260), index=[f"row {row}" for row in range(12)]).add_prefix("g")
    frame.iloc[9, 100] = np.nan
    frame.assign(label=["a, b", "c"] * 6).to_csv("t.csv", sep=sep, index_label="id", na_rep="NA")
    out = cli.table("embed t.csv")
    assert_same_map(np.delete(xy(out), 9, axis=0), dense_mds(pdist(np.delete(values, 9, axis=0))))
    assert list(out.id) == list(frame.index) and list(out.label) == ["a, b", "c"] * 6


def test_missing_values(cli):
    holed = FRAME.astype(object)
    holed.iloc[[3, 8, 20, 25, 30, 35, 39], 2] = ["", "NA", "N/A", "NaN", "null", "?", "#N/A"]
    holed.to_csv("t.csv", index=False)
    kept = np.isin(np.arange(40), [3, 8, 20, 25, 30, 35, 39], invert=True)
    out, fit = cli.embed("t.csv")
    assert fit["n"] == 33 and "left out 7 rows" in cli.err and np.isnan(xy(out)[~kept]).all()
    assert_same_map(xy(out)[kept], dense_mds(pdist(VALUES[kept])))
    filled = VALUES.copy()
    filled[~kept, 1] = VALUES[kept, 1].mean()
    assert_same_map(xy(cli.table("embed t.csv --missing mean")), dense_mds(pdist(filled)))
    cli.refuses("embed t.csv --missing error", "line 5", "'wid'")
    FRAME.assign(ht=FRAME.ht[:15]).to_csv("t.csv", index=False)
    cli.refuses("embed t.csv", "25 of 40", "ht", "--exclude")


@pytest.mark.parametrize(
    "odd", ["7", "007", "+7", "7.0", "7e0", "7_0", "7a", "9223372036854775808", "1" * 30, "1" * 17]
)
def test_a_maps_numbered_ids_come_out_as_written(cli, odd):
    ids = [*map(str, range(10, 410)), odd]
    text = "id,MDS1,MDS2\n" + "".join(f"{name},{row % 7}.5,{row % 11}.25\n" for row, name in enumerate(ids))
    assert cli.table(f"embed {write('t.csv', text)}").id.tolist() == ids
