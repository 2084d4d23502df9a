import io
import sys
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import numpy as np
import pandas as pd
import polars
import pytest
from scipy.sparse import coo_matrix, csr_array
from scipy.spatial.distance import pdist, squareform
from support import IRIS, iris, shell, xy
from threadpoolctl import threadpool_info

import mdscli


def test_it_gives_what_the_command_line_does_and_prints_nothing(cli, capfd):
    out, fit = cli.embed("$IRIS --metric bray -k 3 --exclude 2 --save cli.map")
    result = mdscli.embed(IRIS, 3, metric="bray", exclude=[2])
    assert result.report == fit and (xy(result.coordinates) == xy(out)).all()
    assert list(result.coordinates) == list(out) and list(result.coordinates.V2) == list(out.V2)
    result.save("python.map")
    result.plot().savefig("f.png")
    assert capfd.readouterr() == ("", "")
    assert cli("project python.map $IRIS") == cli("project cli.map $IRIS")


def test_frames_keep_their_index_and_text():
    frame = pd.DataFrame(iris(), columns=list("abcd")).assign(label="007")
    frame = frame.astype({"a": "Float64"}).set_axis([f"r{row}" for row in range(150)])
    frame.iloc[1, 0] = pd.NA
    before = frame.copy()
    result = mdscli.embed(frame)
    assert result.coordinates.iloc[1].tolist()[::3] == ["r1", "007"] and result.report["n"] == 149
    assert "left out 1 row" in result.warnings[0] and frame.equals(before)
    assert result.project(frame.iloc[[5], ::-1]).iloc[0].tolist() == pytest.approx(result.coordinates.iloc[5].tolist())


def test_an_index_is_the_id_unless_a_column_is():
    frame = pd.DataFrame(iris()).add_prefix("x").iloc[[9, 3, 70, 120]]
    assert mdscli.embed(frame).coordinates.id.tolist() == ["9", "3", "70", "120"]
    long = [2**60 + row for row in range(4)]
    assert mdscli.embed(frame.assign(id=long)).coordinates.id.tolist() == list(map(str, long))


def test_categorical_columns_are_never_measured():
    frame = pd.DataFrame(iris()).add_prefix("x").assign(plot=pd.Categorical([1, 2, 3] * 50))
    assert (report := mdscli.embed(frame).report)["label"] == "plot" and len(report["features"]) == 4


def test_distances_embed_like_their_table():
    square = mdscli.distance(iris(), metric="manhattan")
    assert square.to_numpy() == pytest.approx(squareform(pdist(iris(), "cityblock")))
    wanted = xy(mdscli.embed(iris(), metric="manhattan").coordinates)
    for data in (square, square.to_numpy(), square.to_numpy().tolist()):
        assert xy(mdscli.embed(data).coordinates) == pytest.approx(wanted)
    assert xy(mdscli.embed(iris().T, transpose=True, metric="manhattan").coordinates) == pytest.approx(wanted)


@pytest.mark.parametrize(
    "data, options, error, words",
    [
        (iris(), {"metrik": "cosine"}, mdscli.UsageError, "metrik"),
        (iris(), {"k": 1.5}, mdscli.UsageError, "whole number"),
        (iris(), {"sep": ";"}, mdscli.UsageError, "text files"),
        (np.ones(5), {}, mdscli.DataError, "shape"),
        (np.empty((0, 3)), {}, mdscli.DataError, "empty"),
        (iris() * 1j, {}, mdscli.DataError, "real numbers"),
        ([[1, 2], [3, np.inf], [1, 1]], {}, mdscli.DataError, "row 2, column 2"),
    ],
)
def test_errors(data, options, error, words):
    with pytest.raises(error, match=words):
        mdscli.embed(data, **options)


def test_warnings_are_raised_at_the_callers_line():
    values = iris()
    values[3, 0] = np.nan
    with pytest.warns(mdscli.MdsWarning, match="left out 1 row") as raised:
        result = mdscli.embed(values)
        mdscli.distance(values)
        result.project(values[2:5])
    assert [warning.filename for warning in raised] == [__file__] * 3


@pytest.mark.parametrize("name", ["m.map", "m.map.gz"])
def test_a_loaded_map_is_the_saved_one(name):
    result = mdscli.embed(IRIS, metric="manhattan")
    result.save(name)
    loaded = mdscli.load(name)
    assert loaded.report == result.report
    assert loaded.coordinates.equals(result.coordinates)
    assert loaded.project(IRIS).equals(result.project(IRIS))
    assert loaded.plot(color="label").axes[0].has_data()


def test_polars_and_sparse_inputs_give_the_same_map():
    frame = pd.DataFrame(iris()).add_prefix("x")
    wanted = xy(mdscli.embed(frame, metric="bray").coordinates)
    for data in (polars.DataFrame(frame.to_dict("list")), csr_array(iris()), coo_matrix(iris())):
        assert xy(mdscli.embed(data, metric="bray").coordinates) == pytest.approx(wanted)


def test_a_notebook_shows_the_users_text_as_text():
    frame = pd.DataFrame(iris()).add_prefix("<b>").assign(label="<script>")
    page = mdscli.embed(frame)._repr_html_()
    assert "92.5%" in page
    assert "<script>" not in page
    assert "<b>" not in page


def test_calls_from_several_threads_agree_and_leave_no_trace():
    def state():
        return [pool["num_threads"] for pool in threadpool_info()], repr(matplotlib.rcParams)

    def work(_):
        result = mdscli.embed(IRIS, metric="bray")
        result.plot().savefig(picture := io.BytesIO())
        return picture.getvalue()

    wanted, before = work(0), state()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(6))) == {wanted}
    assert state() == before


def test_importing_is_light():
    assert shell(f"'{sys.executable}' -c 'import mdscli, sys; print(\"numpy\" in sys.modules)'").stdout == "False\n"
