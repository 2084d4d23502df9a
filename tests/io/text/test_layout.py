"""Separators, marks, comments and footers; what comes after the first rows; and the limits."""

import gzip
from pathlib import Path

import numpy as np
import pytest

from mdscli.errors import DataError
from mdscli.io.text import records
from mdscli.io.text.separators import find_separator

ROWS = "s1,34,25,20 / s2,13,2,3 / s3,7,32,26 / s4,20,24,38"


@pytest.mark.parametrize(
    "text, sep",
    [
        ("a,b\n1.5,2\n3,4\n", ","),
        ("1,5;2,5\n3,5;4,5\n", ";"),
        ("name,x\nSite 100,2\nSite 200,4\n", ","),
        ("gene\tstart\tn\ng1\t1000;2000;3000;4000\t4\ng2\t5000;6000;7000\t2\n", "\t"),
        ("gene,start,n\ng1,1000;2000;3000;4000,4\ng2,5000;6000;7000,2\n", ","),
        ("Trees, all of them\n1 2\n3 4\n5 6\n", " "),
        ("FID IID pop\nf E3 c\nf E1 a\n", " "),
        ("id\tvector\na\t[0.1, 0.2, 0.3]\nb\t[0.4, 0.5, 0.6]\n", "\t"),
        ("id,vector\na,[0.1 0.2 0.3]\nb,[0.4 0.5 0.6]\n", ","),
    ],
)
def test_separators(text, sep):
    assert find_separator(text.encode()) == sep


def late(cell, rows, sep=";"):
    lines = [f"s{row};{100 + row % 800};{cell if row == rows - 5 else 200 + row % 700}" for row in range(rows)]
    return "\n".join(["id;x;y", *lines]).replace(";", sep)


@pytest.mark.parametrize("rows", [20, 1000])
@pytest.mark.parametrize("cell, value", [("1,5", 1.5), ("1.5", 1.5), ("1 234", 1234), ("1,234.5", 1234.5)])
def test_a_late_mark_is_read_as_an_early_one(sheet_of, small_chunks, rows, cell, value):
    wanted = 200.0 + np.arange(rows) % 700
    wanted[-5] = value
    np.testing.assert_array_equal(sheet_of(late(cell, rows)).column(2), wanted)


@pytest.mark.parametrize("rows", [20, 1000])
@pytest.mark.parametrize("cell, sep", [("1.234", ";"), ("1,234", ";"), ("1.234", "\t")])
def test_a_late_doubt_is_a_stop_too(sheet_of, small_chunks, rows, cell, sep):
    with pytest.raises(DataError, match=f"line {rows - 3}: .* --thousands {cell[1]}"):
        sheet_of(late(cell, rows, sep))
    assert sheet_of(late(cell, rows, sep), thousands=cell[1]).column(2)[-5] == 1234
    assert sheet_of(late(cell, rows, sep), decimal=cell[1]).column(2)[-5] == 1.234


def test_a_late_row_settles_an_early_doubt(sheet_of, small_chunks):
    sheet = sheet_of("x;y\n" + "1,234;7\n" * 500 + "0,5;8")
    assert sheet.column(0)[[0, -1]].tolist() == [1.234, 0.5]


@pytest.mark.parametrize(
    "header, again",
    [
        ("site,a,b,c", "site,a,b,c"),
        ("site,2019,2020,2021", "site,2019,2020,2021"),
        ("site,2019,2020,2021", '\ufeff"site",2019,2020,2021'),
        (",2019,2020,2021", ",2019,2020,2021"),
    ],
)
def test_the_header_again_is_a_stop_whose_advice_works(sheet_of, header, again):
    text = f"{header} / {ROWS} / {again} / {ROWS} / {again} / {ROWS}"
    with pytest.raises(DataError, match=r"line 6 is the header again.*--skip-lines 6,11"):
        sheet_of(text, header=True)
    assert sheet_of(text, header=True, skip_lines=((6, 6), (11, 11))).height == 12


def test_a_header_of_numbers_alone_may_also_be_a_row(sheet_of):
    assert sheet_of("1,2,3 / 3,2,1 / 1,2,3 / 1,1,2", header=True).height == 3
    with pytest.raises(DataError, match="header again"):
        sheet_of("2019,2020,2021 / 3,2,1 / 2019,2020,2021 / 1,1,2", header=True)


@pytest.mark.parametrize("row", ["New York north side,3,4", "s5,3", "Site: north,3,4", " / s5,3,4"])
def test_a_short_last_row_with_numbers_is_no_prose(sheet_of, row):
    with pytest.raises(DataError, match="fields where the table has 4"):
        sheet_of(f"site,a,b,c / {ROWS} / {row}")


@pytest.mark.parametrize(
    "prose", ["Source: our survey, 2024", " / Counted by the whole team, 2024", "End", "* est.,,,"]
)
def test_prose_below_is_skipped_with_a_warning(sheet_of, log, prose):
    assert sheet_of(f"site,a,b,c / {ROWS} / {prose}").height == 4
    assert "below the table" in log.warnings[0]


QIIME = "# by hand\t\t / {}\tplot\tph / #q2:types\tCategorical\tnumeric / s1\t01\t7.5 / #s2\t2\t99 / s3\t3 / #end"


@pytest.mark.parametrize("corner", ["id", "sample-id", "#SampleID"])
def test_qiime_comments_types_and_short_rows(sheet_of, log, corner):
    sheet = sheet_of(QIIME.format(corner))
    assert sheet.names == [corner, "plot", "ph"]
    assert sheet.text(1) == ["01", "3"]
    np.testing.assert_array_equal(sheet.column(2), [7.5, np.nan])
    assert sheet.column_kinds == {1: "categorical", 2: "numeric"}
    assert log.warnings == []


def test_under_a_plain_id_a_hash_starts_no_comment(sheet_of):
    assert sheet_of("id\tx\ty / #1\t1.5\t2 / #2\t3\t4").text(0) == ["#1", "#2"]
    assert sheet_of("sample-id\tx\ty / #1\t1.5\t2 / s2\t3\t4").text(0) == ["s2"]


@pytest.mark.parametrize("sep", [",", " "])
def test_too_many_columns_are_refused(cli, sep):
    Path("t.csv.gz").write_bytes(gzip.compress((f"0{sep}" * records.MOST_COLUMNS + "0\n").encode() * 3))
    cli.refuses("embed t.csv.gz", "line 1", "1,000,000 columns")


def test_too_many_columns_of_words_are_refused(sheet_of, monkeypatch):
    monkeypatch.setattr(records, "MOST_TEXT_COLUMNS", 2)
    assert sheet_of("a,b,c / x,y,1 / u,v,2").width == 3
    with pytest.raises(DataError, match="words in over 2 columns"):
        sheet_of("a,b,c / x,y,z / u,v,w")


def test_advice_keeps_the_lines_that_are_skipped_already(sheet_of):
    with pytest.raises(DataError, match=r"--skip-lines 6,11$"):
        sheet_of(f"site,a,b,c / {ROWS} / s5,1 / {ROWS} / s6,2 / {ROWS}", skip_lines=((6, 6),))
