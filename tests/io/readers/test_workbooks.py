"""Workbooks read as a spreadsheet program shows them."""

import zipfile

import openpyxl
import pytest
from scipy.spatial.distance import pdist
from support import assert_same_map, blobs, dense_mds, xy

from mdscli.io.readers import workbook_extent

VALUES = blobs(6, 2)
MAP = dense_mds(pdist(VALUES))


def fill(sheet, top=1, left=1):
    rows = [["id", "x", "y", "kind"], *([f"s{row}", *VALUES[row], "ab"[row // 3]] for row in range(6))]
    for row, cells in enumerate(rows, top):
        for column, cell in enumerate(cells, left):
            sheet.cell(row, column, cell)
    return sheet


@pytest.fixture
def book():
    return openpyxl.Workbook()


def saved(book):
    book.save("t.xlsx")
    return "t.xlsx"


def test_the_first_visible_sheet_is_read(cli, book):
    book.active.append(["old", "data"])
    book.active.sheet_state = "hidden"
    book.create_chartsheet("Chart").add_chart(openpyxl.chart.BarChart())
    book.active = fill(book.create_sheet("Data"))
    assert_same_map(xy(cli.table(f"embed {saved(book)}")), MAP)
    assert_same_map(xy(cli.table("embed t.xlsx --sheet 1")), MAP)


def test_a_stop_names_the_other_sheets(cli, book):
    for line in ("Meadow survey", "Six plots were measured", "The data is on the next sheet"):
        book.active.append([line])
    fill(book.create_sheet("Data"))
    cli.refuses(f"embed {saved(book)}", "--sheet", "Data")
    assert_same_map(xy(cli.table("embed t.xlsx --sheet data")), MAP)
    cli.refuses("embed t.xlsx --sheet 3", "Sheet, Data", status=2)


@pytest.mark.parametrize("top, left", [(1, 1), (4, 3)])
def test_a_merged_value_is_in_all_its_cells(cli, book, top, left):
    sheet = fill(book.active, top, left)
    for first in (top + 1, top + 4):
        sheet.merge_cells(start_row=first, end_row=first + 2, start_column=left + 3, end_column=left + 3)
    assert list(cli.table(f"embed {saved(book)}").kind) == list("aaabbb")


def test_a_merged_title_is_no_header(cli, book):
    sheet = fill(book.active, top=2)
    sheet["A1"] = "Plots of 2024"
    sheet.merge_cells("A1:D1")
    assert cli.embed(saved(book))[1]["features"] == ["x", "y"]


def test_an_error_cell_stops_and_the_advice_works(cli, book):
    sheet = fill(book.active)
    sheet.append(["t", "#DIV/0!", 1, "a"])
    sheet.append(["u", "#N/A", "#REF!", "a"])
    cli.refuses(f"embed {saved(book)}", "B8", "--na '#DIV/0!,#REF!'")
    assert_same_map(xy(cli.table("embed t.xlsx --na '#DIV/0!,#REF!'"))[:6], MAP)
    assert_same_map(xy(cli.table("embed t.xlsx --skip-lines 8-")), MAP)


@pytest.mark.parametrize("place", ["Z1048576", "XFD1048576", "XFD9000"])
@pytest.mark.parametrize("chunk_size", [7, workbook_extent.CHUNK_SIZE])
def test_a_far_cell_is_refused_before_the_sheet_is_loaded(cli, book, monkeypatch, place, chunk_size):
    monkeypatch.setattr(workbook_extent, "CHUNK_SIZE", chunk_size)
    fill(book.active)[place] = "x"
    cli.refuses(f"embed {saved(book)}", "29 filled cells", place.rstrip("0123456789"), "limit")


def test_far_formatting_and_other_sheets_do_not_count(cli, book):
    fill(book.active)["XFD1048576"].font = openpyxl.styles.Font(bold=True)
    other = book.create_sheet("Stray")
    other["A1"] = other["XFD1048576"] = "x"
    assert_same_map(xy(cli.table(f"embed {saved(book)}")), MAP)


def test_an_empty_sheet(cli, book):
    cli.refuses(f"embed {saved(book)}", "empty")


def ods(last_rows=""):
    def number(value):
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    def word(value, span=1):
        attributes = f'office:value-type="string" table:number-rows-spanned="{span}"'
        return f"<table:table-cell {attributes}><text:p>{value}</text:p></table:table-cell>"

    kinds = [word("ab"[row // 3], 3) if row % 3 == 0 else "<table:covered-table-cell/>" for row in range(6)]
    rows = [word("x") + word("y") + word("kind")]
    rows += [number(x) + number(y) + kind for (x, y), kind in zip(VALUES, kinds, strict=True)]
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows) + last_rows.format(word("stray"))
    spaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    with zipfile.ZipFile("t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:spreadsheet {" ".join(spaces)}><table:table table:name="S">{table}</table:table>'
            "</office:spreadsheet>",
        )
    return "t.ods"


EMPTY_ROWS = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'


def test_an_open_document_with_merged_cells(cli):
    out = cli.table(f"embed {ods(EMPTY_ROWS)}")
    assert_same_map(xy(out), MAP)
    assert list(out.kind) == list("aaabbb")


def test_an_open_document_with_a_far_cell(cli):
    far_row = '<table:table-row><table:table-cell table:number-columns-repeated="26"/>{}</table:table-row>'
    cli.refuses(f"embed {ods(EMPTY_ROWS + far_row)}", "column AA and row 1048008")
