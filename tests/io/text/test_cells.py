"""What a column turns out to hold: numbers, text, truth values, marks or vectors."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from support import assert_same_map, blobs, dense_mds, save, write, xy

from mdscli.errors import DataError

VALUES = blobs(40, 3)


def with_column(cells):
    return "x,y,z / " + " / ".join(f'{row}.5,"{cell}",{row % 7}.25' for row, cell in enumerate(cells))


@pytest.mark.parametrize("marks", [1, 100, 2500, 4999])
def test_marks_among_numbers_are_strays_in_any_proportion(sheet_of, marks):
    sheet = sheet_of(with_column(["2.5"] * (5000 - marks) + (["ND", "<LOD"] * marks)[:marks]))
    assert sheet.text_columns == set()
    assert sheet.strays == {1: 5000 - marks}


@pytest.mark.parametrize(
    "cells, is_text",
    [
        (["oak", "fir"], True),
        (["oak", "fir", "ash", "7"], True),
        (["10 mg", "20 mg"], True),
        (["1.2.2024", "3.4.2024"], True),
        (["[18, 25]", "[26, 40]"], True),
        (["12%", "15%"], False),
        (["$5", "$7"], False),
        (["1.5-", "2.5-", "3.5-", "4"], False),
    ],
)
def test_text_is_told_from_numbers_that_are_spelt_oddly(sheet_of, cells, is_text):
    assert (1 in sheet_of(with_column(cells * 6)).text_columns) == is_text


@pytest.mark.parametrize("yes, no", [("TRUE", "FALSE"), ("True", "False"), ("true", "false"), ("T", "F")])
def test_truth_values_have_numbers_and_keep_their_spelling(sheet_of, yes, no):
    sheet = sheet_of(with_column([yes, no, "NA", yes]))
    assert sheet.boolean_columns == {1}
    assert sheet.text(1) == [yes, no, "NA", yes]
    np.testing.assert_array_equal(sheet.column(1), [1, 0, np.nan, 1])


@pytest.mark.parametrize("marks", [["ND"], ["n.d.", "<0.05"], ["-", "not_measured"], ["-Inf"]])
def test_the_advice_on_marks_leads_to_the_map_of_the_other_rows(cli, marks):
    cells = VALUES.astype(object)
    cells[[5, 30], [0, 2]] = [marks[0], marks[-1]]
    cli.refuses("embed " + save("t.csv", cells), "line 7", marks[0], "--na")
    advice = cli.err[cli.err.index("--na") : cli.err.index(" if it means")]
    points = xy(cli.table(f"embed t.csv {advice}"))
    assert_same_map(np.delete(points, [5, 30], axis=0), dense_mds(pdist(np.delete(VALUES, [5, 30], axis=0))))


def test_the_advice_on_marks_keeps_those_that_were_given(cli):
    cells = VALUES.astype(object)
    cells[[5, 30], 0] = [-999, "ND"]
    cli.refuses(f"embed {save('t.csv', cells)} --na -999", "--na -999,ND")


def test_a_missing_number_is_missing_however_it_is_spelt(sheet_of):
    sheet = sheet_of("a;b;note / -999;1,5;ND / -999,0;nd;x / 2;N.D.;y / 3;1;z", na=("-999", "ND", "n.d."))
    np.testing.assert_array_equal(sheet.numbers([0, 1]).T, [[np.nan, np.nan, 2, 3], [1.5, np.nan, np.nan, 1]])
    assert sheet.text(2) == ["ND", "x", "y", "z"]


def test_codes_stay_as_written_in_any_column(sheet_of):
    sheet = sheet_of("x,zip,key,y / 1.5,007,12345678901234567890,2.5 / 2.5,120,12345678901234567891,1.5")
    assert sheet.text(1) == ["007", "120"]
    assert sheet.text(2) == ["12345678901234567890", "12345678901234567891"]


@pytest.mark.parametrize("spelt", [lambda row: str(row.tolist()), lambda row: np.array2string(row, max_line_width=16)])
def test_a_column_of_vectors_is_the_features(cli, spelt):
    save("t.csv", np.arange(40.0) / 3, vector=list(map(spelt, VALUES)), note=["one, two,\nand three, and four"] * 40)
    out, fit = cli.embed("t.csv")
    assert fit["features"] == ["vector[1]", "vector[2]", "vector[3]"]
    assert_same_map(xy(out), dense_mds(pdist(VALUES)))


@pytest.mark.parametrize("cell, words", [("[1, 2]", "2 values where the others have 3"), ("[1, ..., 2]", "in full")])
def test_a_faulty_vector_is_named(sheet_of, cell, words):
    with pytest.raises(DataError, match=f"line 6, column 'y'.*{words}"):
        sheet_of(with_column([f"[{row}, 2, 3.5]" for row in range(4)] + [cell]))


def test_an_empty_vector_cell_is_a_missing_row(sheet_of):
    sheet = sheet_of(with_column(["[1, 2]", "", "[3, 4.5]"]))
    np.testing.assert_array_equal(sheet.numbers(sheet.vectors["y"]), [[1, 2], [np.nan, np.nan], [3, 4.5]])


def test_a_word_vector_may_be_that_of_a_quote(cli):
    words = ["the", '"', ",", '"We', "of", "to"]
    write("t.txt", "".join(f"{word} {x} {y} {z}\n" for word, (x, y, z) in zip(words, VALUES, strict=False)))
    assert list(cli.table("embed t.txt").id) == words
