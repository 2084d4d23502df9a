"""Which column is the id, the label, a feature or carried."""

import numpy as np
import pandas as pd
import pytest
from support import blobs, write, xy

import mdscli
from mdscli.io.columns.headers import KNOWN_HEADERS
from mdscli.io.columns.names import column_names
from mdscli.io.datasets import read_dataset
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options import Matrices, Options, Roles
from mdscli.workers import Workers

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
        ([SERIAL % 12, X, SERIAL % 15], "", "id", "V1 V2 V3", None),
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
        ({"No": COUNT, "Team": NAMES, "x": X, "y": Y}, "", "Team No", "x y", None),
        ({"": COUNT, "Team": NAMES, "x": X, "y": Y}, "", "Team id", "x y", None),
        ([COUNT, NAMES, X, Y], "", "id V1", "V3 V4", None),
        ({"No": COUNT, "Team": [*NAMES[1:], "n1"], "x": X, "y": Y}, "", "No Team", "x y", "Team"),
        ({"Id": COUNT, "x": X, "y": Y}, "--no-id", "id Id", "x y", None),
        ({"No": COUNT, "name": NAMES, "x": X, "y": Y}, "--id name", "name No", "x y", None),
        ({"x": X, "y": Y, "note": ["redo"] * 5 + ["NA"] * 55}, "", "id note", "x y", None),
        ({"x": X, "y": Y, "class": [1, 2] * 5 + [""] * 50}, "", "id class", "x y", None),
        ({"x": X, "y": Y, "kind": KINDS, "cluster": CLASS}, "--label kind", "id kind cluster", "x y", "kind"),
        ({"x": X, "y": Y, "age": CLASS}, "", "id", "x y age", None),
        ({"x": X, "y": Y, "stage": CLASS + 1}, "--no-label", "id", "x y stage", None),
        ({"x": X, "y": Y, "topic": KINDS, "text": NAMES}, "", "id topic text", "x y", "topic"),
        ({"kod": [f"{number:04}" for number in SERIAL % 999], "x": X, "y": Y}, "", "kod", "x y", None),
        (
            {"": COUNT, "label": 0.03, "Group": NAMES, "numOtus": 2, "Otu1": X},
            "",
            "Group id label numOtus",
            "Otu1",
            None,
        ),
        ({"x": X, "a": X > 0, "b": Y > 0}, "", "id", "x a b", None),
        ({"x": X, "a": X > 0, "b": Y > 0}, "--metric gower", "id", "x a b", None),
        ({"x": X, "a": X > 0, "b": Y > 0, "target": Z > 0}, "", "id target", "x a b", "target"),
        ({"x": X, "y": Y, "ill": X > 0}, "", "id ill", "x y", "ill"),
        ({"x": X, "y": Y, "ill": X > 0}, "--include ill", "id", "x y ill", None),
        ({"plot_id": SERIAL, "x": X, "y": Y}, "--include PLOT_ID", "id", "plot_id x y", None),
        ({"Mass": X, "y": Y, "Kind": KINDS, "z": Z}, "--exclude mass --label kind", "id Kind Mass", "y z", "Kind"),
        (
            {"label": 0.03, "Group": NAMES, "numOtus": 2, "Otu1": X, "Otu2": Y},
            "",
            "Group label numOtus",
            "Otu1 Otu2",
            None,
        ),
        ({"#FID": 0, "IID": SERIAL, "PC1": X, "PC2": Y}, "", "IID #FID", "PC1 PC2", None),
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
        ({"a": X, "b": Y, "y": CLASS}, ["--label y", "--no-label"]),
        ({"a": X, "b": Y, "price_range": CLASS}, ["--label price_range", "--no-label"]),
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
    assert "'grams'" in cli.err
    assert "--transform zscore" in cli.err
    cli("embed t.csv -q --transform zscore")
    assert cli.err == ""


def test_repeated_names_keep_every_column(cli):
    out, fit = cli.embed(write("t.csv", "x,x,note,note\n1.5,2,a,b\n3,1,a,c\n0,4,a,b\n"))
    assert fit["features"] == ["x", "x.1"]
    assert list(out["note.1"]) == list("bcb")
    assert "renamed" in cli.err


def test_a_name_of_its_own_is_not_given_to_a_copy():
    names = ["x", "x", "x.1", "x"] + ["y"] * 50_000
    different = column_names(Sheet("t", names, np.empty((1, len(names)))), Log())
    assert different[:4] == ["x", "x.2", "x.1", "x.3"]
    assert len(set(different)) == len(names)


def table(data, **groups):
    with Workers(1, 1 << 30, None) as workers:
        return read_dataset(data, Options(**groups), workers, Log())


def test_booleans_are_ones_and_zeros():
    dummies = pd.get_dummies(pd.DataFrame({"x": X, "kind": KINDS}))
    assert np.array_equal(table(dummies).values, dummies.to_numpy(float))
    assert np.array_equal(table(saved(dict(dummies))).values, dummies.to_numpy(float))


@pytest.mark.parametrize("index", [None, NAMES, COUNT * 2, pd.Index(NAMES, name="plot")])
@pytest.mark.parametrize("labels", [None, ["a", "b", "c"], [1, 2, 3], [2, 1, 0], [2019, 2020, 2021]])
def test_a_position_is_the_same_column_in_any_frame(index, labels):
    frame = pd.DataFrame(np.column_stack([X, Y, Z]), index, labels)
    for wanted in ([1, 2], "1-2"):
        assert np.array_equal(table(frame, roles=Roles(features=wanted)).values, np.column_stack([X, Y]))


@pytest.mark.parametrize("index", [COUNT, SERIAL, Z, KINDS])
def test_a_named_index_is_the_id_and_never_a_feature(index):
    frame = pd.DataFrame({"name": NAMES, "x": X, "y": Y}, pd.Index(index, name="depth"))
    assert table(frame).rows.id_name == "depth"
    assert table(frame, roles=Roles(id="name")).features == ["x", "y"]


def test_integers_past_the_last_position_are_labels():
    frame = pd.DataFrame({2019: X, 2020: Y, 2021: Z})
    assert table(frame, roles=Roles(features=[2021, 2019])).features == ["2021", "2019"]
    with pytest.raises(mdscli.UsageError, match="from 1 to 3"):
        table(pd.DataFrame({0: X, 1: Y, 2: Z}, NAMES), roles=Roles(features=[0, 1]))


def test_reserved_columns_are_carried_if_they_are_there():
    found = table(saved({"x": X, "y": Y, "z": Z, "grade": CLASS}), roles=Roles(reserved=("Z", "grade", "absent")))
    assert found.features == ["x", "y"]
    assert list(found.rows.carried) == ["z", "grade"]


def test_declared_categories_are_not_measured():
    frame = pd.DataFrame({"cage": pd.Categorical(SERIAL % 7), "x": X, "y": Y})
    assert table(frame).features == ["x", "y"]


def test_a_column_cannot_be_both_in_and_out(cli):
    cli.refuses(f"embed {saved({'x': X, 'y': Y, 'z': Z})} --include z --exclude z", "--include", "'z'", status=2)


def test_labels_from_elsewhere_raise_no_question_about_the_label(cli):
    write("labels.txt", "\n".join(KINDS))
    _, fit = cli.embed(f"{saved({'x': X, 'y': Y, 'grade': CLASS})} --labels labels.txt")
    assert fit["features"] == ["x", "y", "grade"]


def test_one_vector_is_the_features_and_two_are_a_question():
    frame = pd.DataFrame({"tokens": SERIAL, "text": np.column_stack([X, Y]).tolist()})
    assert table(frame).features == ["text[1]", "text[2]"]
    frame["image"] = np.column_stack([Y, Z]).tolist()
    with pytest.raises(mdscli.DataError, match="--features text"):
        table(frame)
    chosen = table(frame, roles=Roles(features="image"))
    assert np.array_equal(chosen.values, np.column_stack([Y, Z]))
    assert list(chosen.rows.carried) == ["tokens"]


@pytest.mark.parametrize(
    "axes",
    [
        "NMDS1 NMDS2",
        "mds1 mds2",
        "PC1 PC2",
        "Axis.1 Axis.2",
        "UMAP_0 UMAP_1",
        "Dim.1 Dim.2",
        "tSNE_1 tSNE_2",
        "CA1 CA2",
    ],
)
def test_numbered_axes_are_a_map_under_their_own_names(axes):
    first, second = axes.split()
    saved({"site": NAMES, second: Y, "depth": Z, first: X, "kind": KINDS})
    found = table("t.csv")
    assert (found.is_map, found.features, found.rows.label) == (True, [first, second], "kind")
    for groups in ({"matrices": Matrices(from_="table")}, {"roles": Roles(foreign_maps=False)}):
        anew = table("t.csv", **groups)
        assert (anew.is_map, anew.features) == (False, [second, "depth", first])


@pytest.mark.parametrize("names", ["PC1 x", "PC2 PC3", "Ca1 Ca2", "x1 x2"])
def test_other_numbered_columns_are_no_map(names):
    assert not table(saved(dict(zip(names.split(), (X, Y), strict=True)))).is_map


def test_features_choose_among_several_maps():
    saved({"PC1": X, "PC2": Y, "UMAP1": Z, "UMAP2": X})
    chosen = table("t.csv", roles=Roles(features="UMAP1,UMAP2"))
    assert (chosen.is_map, chosen.features) == (True, ["UMAP1", "UMAP2"])


def test_an_old_plink_file_has_no_header():
    pd.DataFrame([COUNT, COUNT, X, Y]).T.to_csv("t.eigenvec", sep=" ", header=False, index=False)
    found = table("t.eigenvec")
    assert (found.rows.id_name, found.features) == ("IID", ["PC1", "PC2"])


def test_a_piped_map_takes_no_serial_number_as_its_label(cli):
    cli(f"embed {saved({'No': COUNT, 'Team': NAMES, 'x': X, 'y': Y})} -o map.csv")
    out, fit = cli.embed("map.csv")
    assert fit["label"] is None
    assert xy(out) == pytest.approx(xy(pd.read_csv("map.csv")), abs=1e-6)


def test_a_map_whose_columns_were_moved_keeps_its_ids():
    assert table(saved({"MDS2": Y, "MDS1": X, "sample": NAMES})).rows.ids == NAMES


def test_a_survey_export_is_measured_by_its_answers():
    names = next(header.start for header in KNOWN_HEADERS if header.tool == "Qualtrics").split(",")
    found = table(saved(dict.fromkeys(names, Z) | {"ResponseId": NAMES, "Q1": X, "Q2": Y}))
    assert (found.rows.ids, found.features) == (NAMES, ["Q1", "Q2"])
