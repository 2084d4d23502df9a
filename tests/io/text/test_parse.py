"""pandas gives what reading cell by cell gives, whatever the text and wherever the chunks end."""

import numpy as np
import pandas as pd
import pytest

from mdscli.errors import DataError
from mdscli.io.text import chunks, parse, reader
from mdscli.io.text.body import parse_cells

ODD_CELLS = [
    *("", " ", "NA", "na", " NA ", "nan", "-nan", "ND", "inf", "-Infinity", "1e999", "True", "1_0", "0x1F", "1e", "-"),
    *(
        "007",
        " 4 ",
        "+5",
        ".5",
        "5.",
        "1E3",
        "−2",
        "\u00a03",
        "９",
        "1" * 30,
        '"7"',
        ' "8"',
        '"1,5"',
        '5"',
        '"a\nb"',
        "#",
    ),
]
ODD_LINES = ["", " ", "{sep}{sep}{sep}", "# note", "#7{sep}1", "{row}{sep}", "{row}{sep}1", "{sep}{row}", '"{row}']


def outcome(sheet_of, text):
    try:
        sheet = sheet_of(text)
    except DataError as error:
        return str(error)
    numbers = {c: sheet.column(c).tobytes() for c in range(sheet.width) if c not in sheet.text_columns}
    numbers = {c: np.nan_to_num(np.frombuffer(values), nan=-1.25).tolist() for c, values in numbers.items()}
    return sheet.names, numbers, {c: sheet.text(c) for c in sheet.text_columns}, sheet.strays, sheet.lines.tolist()


def untidy_table(rng):
    sep, width = rng.choice([",", ";", "\t", " "]), int(rng.integers(2, 6))
    values = rng.normal(size=(60, width)).round(4) if rng.random() < 0.6 else rng.integers(99, size=(60, width))
    rows = [[f"s{row}", *map(str, cells), "oak"] for row, cells in enumerate(values.tolist())]
    kept = slice(rng.integers(2), -1 if rng.integers(2) else None)
    rows = [row[kept] for row in [["id", *"abcde"[:width], "kind"], *rows]]
    for _ in range(rng.integers(3)):
        rows[rng.integers(35, 61)][rng.integers(len(rows[0]))] = rng.choice(ODD_CELLS)
    lines = [sep.join(row) for row in rows]
    if rng.random() < 0.4:
        row = rng.integers(35, 61)
        lines[row] = rng.choice([*ODD_LINES, sep.join(rows[row][:-1])]).format(sep=sep, row=lines[row])
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(60))
def test_every_route_reads_the_same(sheet_of, monkeypatch, seed):
    text = untidy_table(np.random.default_rng(seed))
    monkeypatch.setattr("mdscli.io.text.sample.MOST_ROWS", 20)
    by_pandas = outcome(sheet_of, text)
    monkeypatch.setattr(parse, "WIDE", 0)
    assert outcome(sheet_of, text) == by_pandas
    monkeypatch.setattr(reader, "parse_chunk", parse_cells)
    assert outcome(sheet_of, text) == by_pandas


@pytest.mark.parametrize("seed", range(200, 260))
def test_a_late_oddity_reads_as_one_among_the_first_rows(sheet_of, monkeypatch, seed):
    text = untidy_table(np.random.default_rng(seed))
    seen_at_once = outcome(sheet_of, text)
    monkeypatch.setattr("mdscli.io.text.sample.MOST_ROWS", 20)
    monkeypatch.setattr(chunks, "CHUNK_SIZE", 150)
    assert outcome(sheet_of, text) == seen_at_once


@pytest.mark.parametrize("width", [3, parse.WIDE, parse.WIDE + 1])
def test_floats_read_exactly(sheet_of, width):
    rng = np.random.default_rng(width)
    values = rng.normal(size=(40, width)) * 10.0 ** rng.integers(-300, 300, (40, width))
    sheet = sheet_of(pd.DataFrame(values).add_prefix("x").to_csv(index=False))
    assert (sheet.numbers(range(width)) == values).all()


@pytest.mark.parametrize("sep", [",", "\t", " "])
@pytest.mark.parametrize("width", [3, 300])
def test_a_regular_table_is_never_read_cell_by_cell(sheet_of, monkeypatch, small_chunks, sep, width):
    monkeypatch.delattr(parse, "parse_cells")
    frame = pd.DataFrame(np.random.default_rng(0).random((50, width))).add_prefix("x").rename("s{}".format)
    frame.iloc[30, -1] = np.nan
    sheet = sheet_of(frame.to_csv(sep=sep, na_rep="NA", index_label="id").replace("\ns9", "\n\ns9"))
    np.testing.assert_array_equal(sheet.numbers(range(1, width + 1)), frame)
    assert sheet.line(9) == 12


@pytest.mark.parametrize("size", range(200, 230))
def test_a_chunk_never_ends_inside_quotes(sheet_of, monkeypatch, size):
    monkeypatch.setattr(chunks, "CHUNK_SIZE", size)
    notes = ['5" nail', "two\nlines", 'say ""hi""\n', "a,\nb, and c, and d", "\n"] * 12
    rows = [f"s{row},{row}.5," + (note if row % 5 == 0 else f'"{note}"') for row, note in enumerate(notes)]
    sheet = sheet_of("\n".join(["id,x,note", *rows]))
    assert sheet.text(2) == [note.replace('""', '"').strip() for note in notes]
