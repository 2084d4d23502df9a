import numpy as np
import pandas as pd
import pytest
from support import blobs, save, write

import mdscli
from mdscli.io.rows.lists import read_ids


@pytest.mark.parametrize(
    "text, ids",
    [
        ("New York\nNew Delhi\nOld Delhi\n", ["New York", "New Delhi", "Old Delhi"]),
        ("f1\ta\nf1\tb\n", ["a", "b"]),
        ("#FID\tIID\tSID\nf1\ta\t0\nf1\tb\t0\n", ["a", "b"]),
        ("#IID\tSID\na\t0\nb\t0\n", ["a", "b"]),
        ("ENSG1\tabc\tGene Expression\nENSG2\tabc\tGene Expression\n", ["ENSG1", "ENSG2"]),
        ('"Ayr, UK"\n"Cork, IE"\n', ["Ayr, UK", "Cork, IE"]),
        ("#IID\r\na\r\nb\r\n\r\n", ["a", "b"]),
    ],
)
def test_ids(text, ids):
    assert read_ids(write("ids.txt", text), "utf-8") == ids


def test_labels_go_by_order(cli):
    save("t.csv", blobs(4, 2), label=list("wxyz"))
    write("labels.txt", '\ufeff007\r\n\r\n"a, b"\r\n007\r\n\r\n')
    out = cli.table("embed t.csv --labels labels.txt")
    assert out.iloc[:, 3].tolist() == ["007", "", "a, b", "007"]
    assert out.label.tolist() == list("wxyz")


def test_the_counts_must_agree(cli):
    save("t.csv", blobs(4, 2))
    cli.refuses(f"embed t.csv --labels {write('l.txt', 'kind' + chr(10) + 4 * ('a' + chr(10)))}", "5 labels", "header")
    cli.refuses("embed t.csv --labels l.txt --no-label", "contradicts", status=2)


def test_python_takes_an_array():
    result = mdscli.embed(blobs(4, 2), labels=np.array([3, 1, 3, 2]))
    assert result.coordinates.label.tolist() == ["3", "1", "3", "2"]


def test_a_plink_family_file_has_its_ids_second():
    assert read_ids(write("t.fam", "f a 0 0 1 1.5\nf b 0 0 2 2.5\n"), "utf-8") == ["a", "b"]


def test_labels_may_be_a_saved_array(cli):
    np.save("y.npy", np.array([3.0, 1, 3, 2]))
    assert cli.table(f"embed {save('t.csv', blobs(4, 2))} --labels y.npy").label.tolist() == ["3", "1", "3", "2"]
    cli.refuses(f"embed t.csv --labels {write('bad.npy', 'words')}", "no array")


def test_a_table_is_no_list_of_labels(cli):
    write("l.csv", "s1,oak\ns2,fir\ns3,oak\ns4,fir\n")
    cli.refuses(f"embed {save('t.csv', blobs(4, 2))} --labels l.csv", "several columns", "--metadata")
    cli.refuses("embed t.csv --labels l.xlsx", "--metadata", status=2)


@pytest.mark.parametrize("labels", [np.array([list("abab")]).T, pd.DataFrame({"kind": list("abab")})])
def test_python_takes_a_table_of_one_column(labels):
    assert mdscli.embed(blobs(4, 2), labels=labels).coordinates.label.tolist() == list("abab")


@pytest.mark.parametrize("labels", [pd.Series(list("aabb"), list("zyxw")), dict.fromkeys("wxyz", "a")])
def test_labels_that_are_keyed_by_id_are_not_taken_by_order(labels):
    with pytest.raises(ValueError, match="order"):
        mdscli.embed(pd.DataFrame(blobs(4, 2), list("wxyz")), labels=labels)
