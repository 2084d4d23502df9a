from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform
from support import write

import mdscli
from mdscli.distances import gower, kernels


@pytest.mark.parametrize("compiled", [False, True])
def test_gower_by_its_definition(compiled, monkeypatch):
    monkeypatch.setattr(kernels, "WORTH_COMPILING", 0 if compiled else np.inf)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "size": rng.normal(size=25),
            "same": 4.0,
            "hue": rng.choice(list("rgb"), 25),
            "wings": rng.choice(["TRUE", "FALSE"], 25),
        }
    )
    frame = frame.mask((rng.random(frame.shape) < 0.2) & (frame.columns != "same"))

    def by_hand(a, b):
        parts = [0, abs(a["size"] - b["size"]) / (frame["size"].max() - frame["size"].min())]
        parts += [a.hue != b.hue] if pd.notna([a.hue, b.hue]).all() else []
        parts += [a.wings != b.wings] if pd.notna([a.wings, b.wings]).all() and "TRUE" in (a.wings, b.wings) else []
        return np.nanmean(parts)

    wanted = [by_hand(a, b) for (_, a), (_, b) in combinations(frame.iterrows(), 2)]
    assert squareform(mdscli.distance(frame, metric="gower", no_label=True).to_numpy()) == pytest.approx(wanted)


@pytest.mark.parametrize("yes, no", [("TRUE", "FALSE"), ("T", "F"), ("True", "False")])
def test_logical_columns_are_as_in_daisy(cli, yes, no):
    text = "id,mass,flies,swims,hue\np,1.5,Y,N,red\nq,4,N,N,red\nr,2.5,N,Y,tan\ns,NA,N,N,tan\n"
    write("t.csv", text.replace(",Y", f",{yes}").replace(",N,N", f",{no},{no}").replace(",N,", f",{no},"))
    daisy = [0.666666667, 0.85, 1, 0.866666667, 1, 0.5]
    assert squareform(cli.square("t.csv --metric gower --no-label")) == pytest.approx(daisy)


def test_rows_that_are_all_false_do_not_differ(cli):
    write("t.csv", "id,a,b,c\np,F,F,F\nq,F,F,F\nr,T,F,T\ns,T,T,F\n")
    assert squareform(cli.square("t.csv --metric gower --no-label")) == pytest.approx([0, 1, 1, 1, 1, 2 / 3])


def test_a_saved_map_that_took_t_and_f_as_words_still_does():
    assert gower.codes_of(["T", "F", "NA"], ["F", "T"]) == pytest.approx([1, 0, np.nan], nan_ok=True)
