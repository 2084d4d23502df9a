"""Which column is the id, the label, a feature or carried."""

import numpy as np
import pandas as pd
import pytest
from support import blobs, write

X, Y, Z = blobs(60, 3).T
COUNT, CLASS, NAMES, KINDS = np.arange(1, 61), np.arange(60) % 3, [f"n{row}" for row in range(60)], list("abc") * 20
SERIAL = np.random.default_rng(0).choice(10**6, 60, replace=False)


def saved(columns):
    """A dict has a header, and a list has none."""
    named = isinstance(columns, dict)
    pd.DataFrame(columns if named else dict(enumerate(columns))).to_csv("t.csv", index=False, header=named)
    return "t.csv"


@pytest.mark.parametrize(
    "columns, options, header, features, label",
    [
        ([X, Y, KINDS], "", "id label", "V1 V2", "label"),
        ([CLASS, X, Y], "", "id label", "V2 V3", "label"),
        ([X, Y, CLASS], "", "id label", "V1 V2", "label"),
        ([X, Y, CLASS], "--no-label", "id", "V1 V2 V3", None),
        ([COUNT, CLASS, X, Y], "", "id label", "V3 V4", "label"),
        ([COUNT, X, Y], "--no-id", "id", "V1 V2 V3", None),
        ([COUNT, COUNT + 5, Y], "", "id", "V1 V2 V3", None),
        ([NAMES, KINDS, X, Y, KINDS], "", "id label V2", "V3 V4", "label"),
        ([SERIAL, KINDS, X, Y], "--id 1", "id label", "V3 V4", "label"),
        ([SERIAL, SERIAL[::-1], Y], "", "id", "V1 V2 V3", None),
        ({"x": X, "Sample-ID": SERIAL, "y": Y}, "", "Sample-ID", "x y", None),
        ({"CustomerID": SERIAL, "site_id": CLASS, "x": X, "y": Y}, "", "CustomerID site_id", "x y", None),
        ({"sample": KINDS, "x": X, "y": Y}, "", "id sample", "x y", "sample"),
        ({"": SERIAL, "x": X, "y": Y}, "", "id", "x y", None),
        ({"": COUNT, "id": SERIAL, "x": X, "y": Y}, "", "id V1", "x y", None),
        ({"no": COUNT - 1, "x": X, "acid": Y}, "", "no", "x acid", None),
        ({"class": CLASS, "x": X, "y": Y, "site": KINDS}, "", "id class site", "x y", "class"),
        ({"site": KINDS, "x": X, "y": Y, "note": ["ok"] + [""] * 59}, "", "id site note", "x y", "site"),
        ({"x": X, "y": Y, "grade": CLASS}, "--label grade", "id grade", "x y", "grade"),
        ({"x": X, "y": Y, "grade": CLASS}, "--exclude grade", "id grade", "x y", None),
        ({"x": X, "y": Y, "grade": CLASS}, "--features 1-3", "id", "x y grade", None),
        ({"x": X, "legs": CLASS, "wings": CLASS[::-1]}, "", "id", "x legs wings", None),
        ({"x": X, "y": Y, "z": Z, "kind": KINDS}, "--features z,1", "id kind y", "z x", "kind"),
        ({"x": X, "y": Y, "dose": ["10 mg", "20 mg"] * 30}, "", "id dose", "x y", "dose"),
        ({"x": X, "y": Y, "age": ["<30", "30-50", ">50"] * 20}, "", "id age", "x y", "age"),
        ({"x": X, "y": Y, "day": ["3.11.2024", "4.11.2024"] * 30}, "", "id day", "x y", "day"),
        ({"x": X, "y": Y, "unused": [""] * 60}, "", "id unused", "x y", None),
        ({"x": X, "y": Y, "MDS2": KINDS}, "", "id MDS2.1", "x y", "MDS2"),
        ({"id": KINDS, "x": X, "y": Y}, "--no-id", "id id.1", "x y", "id"),
        ({"a": KINDS, "x": X, "b": KINDS}, "--metric gower", "id b", "x a", "b"),
    ],
)
def test_roles(cli, columns, options, header, features, label):
    out, fit = cli.embed(f"{saved(columns)} {options}")
    assert [name for name in out if name not in ("MDS1", "MDS2")] == header.split()
    assert (fit["features"], fit["label"], fit["n"]) == (features.split(), label, 60)


@pytest.mark.parametrize(
    "columns, words",
    [
        ([SERIAL, KINDS, X, Y], ["column 1", "--id 1", "--no-id"]),
        ([NAMES, CLASS, X, CLASS[::-1]], ["--label 4", "--no-label"]),
        ({"x": X, "y": Y, "grade": CLASS}, ["--label grade", "--no-label"]),
        ({"a": KINDS, "b": KINDS[::-1]}, ["no numeric features", "gower"]),
    ],
)
def test_doubts_stop(cli, columns, words):
    cli.refuses(f"embed {saved(columns)}", *words)


def test_unknown_columns_list_the_known(cli):
    saved({"mass": X, "y": Y, "kind": KINDS})
    cli.refuses("embed t.csv --exclude mas", "Did you mean 'mass'", "y, kind", status=2)
    cli.refuses("embed t.csv --features 2-9", "2-9", status=2)
    cli.refuses("embed t.csv --features mass,kind", "'kind'", "gower")


def test_a_dominant_feature_earns_a_warning(cli):
    cli(f"embed {saved({'grams': X * 1000, 'y': Y})} -q")
    assert "'grams'" in cli.err and "--transform zscore" in cli.err
    cli("embed t.csv -q --transform zscore")
    assert cli.err == ""


def test_repeated_names_keep_every_column(cli):
    out, fit = cli.embed(write("t.csv", "x,x,note,note\n1.5,2,a,b\n3,1,a,c\n0,4,a,b\n"))
    assert fit["features"] == ["x", "x.1"] and list(out["note.1"]) == list("bcb") and "renamed" in cli.err
