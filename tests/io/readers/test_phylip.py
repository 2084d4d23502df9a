"""PHYLIP's names, in and out."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from support import blobs, write

from mdscli.io.readers import named_rows

SQUARE = squareform(pdist(blobs(7, 3))).round(4)
STRICT_NAMES = ["K 12 3", "Strain 1.2", "AB12345 1", "12 Oaks", "Seq1", "a b c d e", "Seq 0.5"]


def strict(names, lengths, gap=" "):
    rows = zip(names, SQUARE, lengths, strict=True)
    return "    7\n" + "".join(f"{name:10}{gap}{' '.join(map(str, row[:length]))}\n" for name, row, length in rows)


@pytest.mark.parametrize("names", [STRICT_NAMES, STRICT_NAMES[::-1], [f"Sequence0{row}" for row in range(7)]])
@pytest.mark.parametrize("lengths", [[7] * 7, range(7), range(1, 8)])
@pytest.mark.parametrize("gap", [" ", ""])
def test_the_first_ten_characters_are_the_name(cli, names, lengths, gap):
    write("m.phy", strict(names, lengths, gap))
    assert list(cli.table("embed m.phy").id) == names
    assert np.array_equal(cli.square("m.phy"), SQUARE)


def test_rows_are_parsed_in_batches(cli, monkeypatch):
    monkeypatch.setattr(named_rows, "BATCH_SIZE", 10)
    assert np.array_equal(cli.square(write("m.phy", strict(STRICT_NAMES, range(7)))), SQUARE)


def test_faults_are_named(cli):
    cli.refuses("embed " + write("m.phy", strict("abcdefg", [0, 1, 2, 3, 4, 4, 6])), "line 7", "5 distances")
    cli.refuses("embed " + write("m.phy", strict("abcdefg", range(7)).rstrip() + "x\n"), "line 8", "x'")
    cli.refuses("embed " + write("m.phy", strict("abcdefg", range(7)).replace("    7", "9999999")), "7 follow")


def written_names(cli, names):
    pd.DataFrame(SQUARE, names, names).to_csv("m.csv")
    cli("distance m.csv --to phylip -o m.phy")
    warnings = cli.err
    assert np.array_equal(cli.square("m.phy"), SQUARE)
    with open("m.phy", "rb") as file:
        lines = file.read().splitlines()[1:]
    assert [len(line[10:].split()) for line in lines] == [7] * 7
    shortened = [line[:10].decode().rstrip() for line in lines]
    assert list(cli.table("embed m.phy").id) == shortened
    return shortened, warnings


def test_names_that_fit_are_written_as_they_are(cli):
    names, warnings = written_names(cli, STRICT_NAMES)
    assert names == STRICT_NAMES
    assert "warning" not in warnings


def test_other_names_stay_apart_and_are_reported(cli):
    names = ["Hook of Holland", "sample_0001_a", "sample_0001_b", "sample_0~2", "E. coli (K)", "北京市海淀区", "x"]
    shortened, warnings = written_names(cli, names)
    assert shortened == ["Hook of Ho", "sample_0~2", "sample_0~3", "sample_0~4", "E. coli _K", "北京市", "x"]
    assert "sample_0001_b → sample_0~3" in warnings


def test_relaxed_phylip_keeps_names_whole(cli):
    names = ["Hook of Holland", 'a "b", c', "Strain 1.2 3", "1 2", "北京市海淀区", "x", "y"]
    pd.DataFrame(SQUARE, names, names).to_csv("m.csv")
    assert list(cli.table("embed " + write("m.phy", cli("distance m.csv --to relaxed-phylip"))).id) == names


@pytest.mark.parametrize("layout", ["phylip", "relaxed-phylip"])
def test_a_missing_pair_reads_back(cli, layout):
    holed = SQUARE.copy()
    holed[0, 1] = holed[1, 0] = np.nan
    np.save("m.npy", holed)
    assert np.array_equal(cli.square(write("m.phy", cli(f"distance m.npy --to {layout}"))), holed, equal_nan=True)
