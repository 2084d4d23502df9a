"""Parquet, Feather, JSON Lines, ARFF and word vectors give what the same table gives as CSV."""

import gzip
import json
from datetime import date
from importlib import util
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.spatial.distance import pdist
from support import assert_same_map, blobs, dense_mds, write, xy

from mdscli.io import extras

VALUES = blobs(12, 3)
MAP = dense_mds(pdist(VALUES))
IDS = [f"{row:03}" for row in range(12)]
FRAME = pd.DataFrame({"id": IDS, "a": VALUES[:, 0], "b": VALUES[:, 1], "c": VALUES[:, 2], "kind": ["oak", "fir"] * 6})


def saved(frame, name):
    if name.endswith(".jsonl"):
        return write(name, "".join(json.dumps(record) + "\n" for record in frame.to_dict("records")))
    getattr(frame, f"to_{name.split('.')[1]}")(name)
    return name


NAMES = ["t.parquet", "t.feather", "t.jsonl"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("compressed", [False, True])
def test_a_table(cli, name, compressed):
    saved(FRAME, name)
    Path(name + ".gz").write_bytes(gzip.compress(Path(name).read_bytes()))
    out = cli.table(f"embed {name}{'.gz' * compressed}")
    assert_same_map(xy(out), MAP)
    assert list(out.id) == IDS
    assert list(out.kind) == list(FRAME.kind)


@pytest.mark.parametrize("name", NAMES)
def test_a_column_of_vectors_is_the_features(cli, name):
    frame = pd.DataFrame({"id": IDS, "tokens": np.arange(12) * 37 % 101, "embedding": VALUES.tolist()})
    out = cli.table(f"embed {saved(frame, name)}")
    assert_same_map(xy(out), MAP)
    assert list(out.tokens) == list(map(str, frame.tokens))


@pytest.mark.parametrize("name", NAMES)
def test_nested_fields_become_columns(cli, name):
    frame = FRAME.assign(kind=[{"tree": kind} for kind in FRAME.kind])
    assert list(cli.table(f"embed {saved(frame, name)}")["kind.tree"]) == list(FRAME.kind)


@pytest.mark.parametrize("name", NAMES)
def test_options_for_text_are_refused(cli, name):
    cli.refuses(f"embed {saved(FRAME, name)} --sep tab", "--sep", status=2)


def test_parquet_keeps_its_index_and_long_ids(cli):
    FRAME.set_index("id").to_parquet("t.parquet")
    assert list(cli.table("embed t.parquet").id) == IDS
    FRAME.assign(id=pd.array([2**60 + row for row in range(11)] + [None], "Int64")).to_parquet("t.parquet")
    assert cli.table("embed t.parquet").id[1] == str(2**60 + 1)


@pytest.mark.parametrize("name, method", [("t.parquet", "parquet"), ("t.feather", "ipc"), ("t.arrow", "ipc_stream")])
def test_columns_of_every_type_from_polars(cli, name, method):
    others = {"image": [b"\xff"] * 12, "tags": [["a"], ["b", "c"], None] * 4, "day": [date(2020, 1, 2)] * 12}
    getattr(pl.DataFrame({"id": IDS, "vector": VALUES} | others), f"write_{method}")(name)
    out = cli.table(f"embed {name}")
    assert_same_map(xy(out), MAP)
    assert list(out.loc[1, ["tags", "day"]]) == ["['b', 'c']", "2020-01-02"]
    assert "image" in cli.err


def test_json_lines_as_services_write_them(cli):
    records = [
        {"id": 2**60 + row if row else None, "text": "cut \ud83d", "data": [{"embedding": vector}]}
        for row, vector in enumerate(VALUES.tolist())
    ]
    out = cli.table("embed " + write("t.jsonl", "\n".join(map(json.dumps, records))))
    assert_same_map(xy(out), MAP)
    assert out.id[1] == str(2**60 + 1)


def test_a_matrix_in_parquet(cli):
    pd.DataFrame([[0, 3, 4], [3, 0, 5], [4, 5, 0]], list("xyz"), list("xyz")).to_parquet("m.parquet")
    assert cli.square("m.parquet")[1, 2] == 5


def test_a_missing_extra_is_named(cli, monkeypatch):
    saved(FRAME, "t.parquet")
    monkeypatch.setattr(extras, "find_spec", lambda name: None if name == "pyarrow" else util.find_spec(name))
    cli.refuses("embed t.parquet", "[parquet]")
    cli.refuses("embed $IRIS -o out.parquet", "[parquet]")


def test_json_lines_name_the_bad_line(cli):
    first = '{"a": 1.5, "b": 2}\n\n{"a": 3, "b": 1}\n{"a": 2, "b": 7.5}\n'
    cli.refuses("embed " + write("t.jsonl", first + '{"a": 4, "b'), "line 5")
    cli.refuses("embed " + write("t.jsonl", first + '{"a": 4, "b": "tall"}\n'), "line 5", "'tall'")
    cli.refuses("embed " + write("t.jsonl", "\n"), "empty")


def test_json_lines_may_lack_values(cli):
    text = Path(saved(FRAME, "t.jsonl")).read_text() + '{"id": "x", "a": NaN, "b": 1, "c": 2}\n{"id": "y", "a": 1}\n'
    assert_same_map(xy(cli.table("embed " + write("t.jsonl", text)))[:12], MAP)


def test_json_lines_of_bare_lists(cli):
    assert_same_map(xy(cli.table("embed " + write("t.jsonl", "\n".join(map(str, VALUES.tolist()))))), MAP)


ARFF = """% Leaves, measured in spring, in the field
@RELATION 'some leaves'
@attribute name string
@attribute 'leaf length' REAL
@attribute width numeric % in cm
@attribute\tclass {1, 2, 'old oak'}

@data
"""


@pytest.mark.parametrize(
    "rows",
    [
        "a,1.5,0,1\nb,0,2,2\nc,4,4,'old oak'\n",
        "'a', 1.5, 0, 1\r\n% a remark\r\n\"b\", 0, 2, 2 % another\r\nc, 4, 4, 'old oak',\r\n",
        "a 1.5 0 1\nb\t0\t2\t2\nc 4 4 'old oak'\n",
        "{0 a, 1 1.5}\n{0 b, 2 2, 3 2}\n{0 c, 1 4, 2 4, 3 'old oak'}\n",
    ],
)
def test_arff(cli, rows):
    out, fit = cli.embed(write("t.arff", ARFF + rows))
    assert fit["features"] == ["leaf length", "width"]
    assert list(out["name"]) == ["a", "b", "c"]
    assert list(out["class"]) == ["1", "2", "old oak"]
    assert pdist(xy(out)) == pytest.approx(pdist([[1.5, 0], [0, 2], [4, 4]]))


def test_arff_quotes_and_missing_values(cli):
    out = cli.table("embed " + write("t.arff", ARFF + "'it\\'s 5%, \"so\"',1,2,1\nb,0,2,?\nc,4,4,2\nd,?,1,2\n"))
    assert out["name"][0] == 'it\'s 5%, "so"'
    assert out["class"][1] == ""
    assert out.MDS1[3] == ""


@pytest.mark.parametrize(
    "text, words",
    [
        (ARFF + "a,1,2,1\nb,1,2\n", ["line 10", "3 values"]),
        (ARFF + "a,1,2,1\nb,2,1,1\nc,1,wide,2\n", ["line 11", "'wide'"]),
        (ARFF + "{0 a, 9 1}\n", ["line 9", "index"]),
        (ARFF, ["empty"]),
        (ARFF.replace("@data", ""), ["@data"]),
        ("a,b\n1,2\n", ["line 1", "@attribute"]),
    ],
)
def test_arff_faults_are_named(cli, text, words):
    cli.refuses("embed " + write("t.arff", text), *words)


@pytest.mark.parametrize("width", [2, 3])
def test_word_vectors(cli, width):
    words = ["the", '"We', ",", "#", "2024", "NA", "it's", "a\N{NO-BREAK SPACE}b", "x", "y", "z", "</s>"]
    rows = [f"{word} {' '.join(map(str, row))} \n" for word, row in zip(words, VALUES[:, :width], strict=True)]
    out = cli.table("embed " + write("t.vec", f"12 {width}\n" + "".join(rows)))
    assert list(out.id) == words
    assert_same_map(xy(out), dense_mds(pdist(VALUES[:, :width])))


def test_word_vector_faults_are_named(cli):
    cli.refuses("embed " + write("t.vec", "4 3\na 1 2 3\nb 1 2 4\nc 3 1 2\nd 1 2\n"), "line 5", "3 numbers")
    cli.refuses("embed " + write("t.vec", "3 3\na 1 2 3\nb 1 2 x\nc 3 1 2\n"), "line 3", "'x'")
