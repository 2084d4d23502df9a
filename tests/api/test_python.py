import sys

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from support import IRIS, iris, shell, xy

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


def test_importing_is_light():
    assert shell(f"'{sys.executable}' -c 'import mdscli, sys; print(\"numpy\" in sys.modules)'").stdout == "False\n"
