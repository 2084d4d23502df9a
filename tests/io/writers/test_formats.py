"""Whatever is written reads back, here and elsewhere."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import blobs, save, shell, xy

from mdscli.io.writers import binary
from mdscli.io.writers.lines import MANY_COLUMNS, table_lines

IDS = ["007", "=1+1", "NA", "http://example.org", "1e5", "北京"]
NOTES = ["@x", "", "TRUE", "a\nb", "1.50", "{=A1}"]


@pytest.fixture
def table():
    values = blobs(6, 3)
    values[2, 0] = np.nan
    return save("t.csv", values, id=IDS, note=NOTES)


@pytest.mark.parametrize("suffix", [".parquet", ".xlsx", ".tsv"])
@pytest.mark.parametrize("compression", ["", ".gz", ".bz2", ".xz"])
def test_coordinates_read_back_and_repeat(cli, table, suffix, compression):
    name = f"out{suffix}{compression}"
    cli(f"embed {table} -o {name}")
    first = Path(name).read_bytes()
    direct, again = cli.table(f"embed {table}"), cli.table(f"embed {name}")
    assert list(again.id) == list(direct.id)
    assert xy(again) == pytest.approx(xy(direct), nan_ok=True)
    cli(f"embed {table} -o {name}")
    assert Path(name).read_bytes() == first


def test_parquet_is_exact_and_keeps_text(cli, table):
    cli(f"embed {table} -o out.parquet")
    out = pd.read_parquet("out.parquet")
    assert list(out.id) == IDS
    assert list(out.note) == NOTES
    assert np.array_equal(xy(out), xy(cli.table(f"embed {table}")), equal_nan=True)


def test_a_workbook_has_no_formula_link_or_date_of_writing(cli, table):
    cli(f"embed {table} -o out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    ids, first_axis, _, notes = book.active.iter_cols(min_row=2)
    assert [cell.value for cell in ids] == IDS
    assert [cell.value or "" for cell in notes] == NOTES
    assert {(cell.data_type, cell.hyperlink) for cell in (*ids, *notes) if cell.value} == {("s", None)}
    assert first_axis[2].value is None
    assert book.properties.modified == binary.CREATED


def test_what_a_worksheet_cannot_hold_is_refused(cli, monkeypatch):
    cli.refuses(f"embed {save('t.csv', blobs(3, 2), note=['a', 'b' * 40_000, 'a'])} -o out.xlsx", "'note'", "32,767")
    monkeypatch.setattr(binary, "MOST_ROWS", 150)
    cli.refuses("embed $IRIS -o out.xlsx", "151 rows")
    assert not Path("out.xlsx").exists()


@pytest.mark.parametrize(
    "command",
    [
        "embed $IRIS -o out.jsonl",
        "embed $IRIS -o out.npy.gz",
        "embed $IRIS -o out.json",
        "embed $IRIS -o out.parquet --to csv",
        "distance $IRIS -o out.parquet",
        "distance $IRIS -o out.mtx --to npy",
    ],
)
def test_a_name_that_could_not_be_read_back_is_refused(cli, command):
    cli.refuses(command, "misnamed", status=2)


@pytest.mark.parametrize("compression", [".gz", ".bz2", ".xz"])
def test_a_compressed_array_reads_back(cli, compression):
    cli(f"distance {save('t.csv', blobs(9, 2))} -o d.npy{compression}")
    assert np.array_equal(cli.square(f"d.npy{compression}"), cli.square("t.csv"))


def test_an_array_reads_back_through_a_pipe(cli):
    piped = shell(f"mdscli distance {save('t.csv', blobs(9, 2))} --to npy | mdscli distance --to square").stdout
    assert piped == cli("distance t.csv --to square")


@pytest.mark.parametrize("width", [1, MANY_COLUMNS, MANY_COLUMNS + 1])
@pytest.mark.parametrize("sep", [",", "\t"])
def test_lines_hold_each_number_exactly(width, sep):
    values = np.random.default_rng(0).normal(size=(3, width)) * [[1], [1e-30], [1e30]]
    values[1, 0] = np.nan
    lines = table_lines([["5%", "]", "%s"]], values, [["a", "[", "c"]], sep).decode().splitlines()
    cells = np.array([line.split(sep) for line in lines])
    assert cells[:, [0, -1]].tolist() == [["5%", "a"], ["]", "["], ["%s", "c"]]
    assert np.array_equal([[float(cell or "nan") for cell in row] for row in cells[:, 1:-1]], values, equal_nan=True)
