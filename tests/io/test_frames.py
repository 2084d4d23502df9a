"""Arrays, sparse matrices and DataFrames become sheets, without a copy where that can be."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from support import assert_same_map, blobs, dense_mds, xy

import mdscli
from mdscli.errors import DataError
from mdscli.io.frames import sheet_from_array, sheet_from_block, sheet_from_frame
from mdscli.io.transposing import transposed

VALUES = blobs(12, 4)
NAMES = list("abcd")
IDS = [f"s{row}" for row in range(12)]


@pytest.mark.parametrize("order", ["C", "F"])
def test_an_array_is_not_copied(order):
    array = np.array(VALUES, order=order)
    sheet = sheet_from_array(array)
    assert np.shares_memory(sheet.numbers(range(4)), array)
    assert np.shares_memory(transposed(sheet, None, range(4)).numbers(range(12)), array)


def test_a_frame_of_numbers_and_labels_is_not_copied():
    frame = pd.DataFrame(VALUES, IDS, NAMES, copy=False).assign(kind="oak")
    assert np.shares_memory(sheet_from_frame(frame).numbers(range(1, 5)), VALUES)


@pytest.mark.parametrize("convert", [np.array, np.asfortranarray, sparse.coo_matrix, pd.DataFrame])
def test_a_gap_is_kept_and_an_infinity_named(convert):
    values = VALUES.copy()
    values[7, 2] = np.nan
    read = sheet_from_frame if convert is pd.DataFrame else sheet_from_array
    assert np.isnan(read(convert(values)).column(2)[7])
    values[9, 1] = -np.inf
    with pytest.raises(DataError, match="row 10, column 2"):
        read(convert(values))


def test_sparse_stays_sparse_with_ids_and_transposed():
    sheet = sheet_from_block("t", sparse.csc_matrix(VALUES), NAMES, IDS, pd.DataFrame({"depth": range(12)}))
    assert sheet.names == ["id", *NAMES, "depth"]
    assert sheet.column(5).tolist() == list(range(12))
    turned = transposed(sheet, 0, sheet.features)
    assert turned.names == ["", *IDS]
    assert turned.text(0) == NAMES
    assert (turned.numbers(range(1, 13)).toarray() == VALUES.T).all()


def test_a_row_of_words_becomes_a_column_of_text_and_the_old_sheet_stays():
    frame = pd.DataFrame({"trait": ["len", "kind", "ht"], "p": ["1.5", "oak", "2"], "q": ["3", "fir", "4"]})
    sheet = sheet_from_frame(frame)
    turned = transposed(sheet, 0, [1, 2])
    assert turned.text_columns == {0, 2}
    assert turned.text(2) == ["oak", "fir"]
    assert turned.numbers([1, 3]).tolist() == [[1.5, 2], [3, 4]]
    assert turned.where(1) == "the DataFrame (transposed), column 3"


@pytest.mark.parametrize("library", [pd, pl])
def test_column_types(library):
    frame = library.DataFrame(
        {
            "key": [2**60 + 1, 2**60 + 2, 3],
            "typed": ["1.5", "2", None],
            "kind": ["oak", None, "fir"],
            "alive": [True, False, None],
            "vector": [[1.0, 2.0], [3.0, 4.0], None],
        }
    )
    sheet = sheet_from_frame(frame)
    assert sheet.names == ["key", "typed", "kind", "alive", "vector[1]", "vector[2]"]
    assert sheet.text(0) == [str(2**60 + 1), str(2**60 + 2), "3"]
    assert sheet.text(2) == ["oak", "", "fir"]
    assert sheet.text_columns == {2, 3}
    np.testing.assert_array_equal(sheet.numbers([1, 3, 4, 5]), [[1.5, 1, 1, 2], [2, 0, 3, 4], [np.nan] * 4])


def test_categories_are_text_even_if_they_are_numbers():
    with_pandas = pd.DataFrame({"plot": pd.Categorical([1, 2]), "x": [0.5, 1]})
    with_polars = pl.DataFrame({"plot": pl.Series(["1", "2"], dtype=pl.Categorical), "x": [0.5, 1.0]})
    for sheet in map(sheet_from_frame, (with_pandas, with_polars)):
        assert sheet.text_columns == {0}
        assert sheet.column_kinds == {0: "categorical"}


@pytest.mark.parametrize(
    "data",
    [
        pl.DataFrame(VALUES, NAMES),
        pl.DataFrame(VALUES, NAMES).lazy(),
        pl.DataFrame({"vector": VALUES}),
        pd.Series(list(VALUES), name="vector"),
        sparse.lil_array(VALUES),
        pd.DataFrame.sparse.from_spmatrix(sparse.csr_array(VALUES), columns=NAMES),
        VALUES.tolist(),
    ],
    ids=lambda data: type(data).__name__,
)
def test_every_kind_of_input_gives_the_same_map(data):
    assert_same_map(xy(mdscli.embed(data).coordinates), dense_mds(pdist(VALUES)))


def test_na_leaves_the_callers_array_alone():
    values = VALUES.copy()
    values[3, 0] = -999
    assert mdscli.embed(values, na=-999).report["n"] == 11
    assert values[3, 0] == -999


def test_taken_rows_keep_their_numbers_and_their_strays():
    sheet = sheet_from_frame(pd.DataFrame({"x": ["1", "ND", "3", "ND", "5"]})).take(np.array([2, 3]))
    assert sheet.strays == {0: 1}
    assert sheet.where(1) == "the DataFrame, row 4"
