import numpy as np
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
