"""What mdscli writes it reads back unchanged."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from support import blobs, read, save, write, xy

from mdscli.io.text import reader
from mdscli.io.text.body import parse_cells

AWKWARD = [
    *("007", "1.10", "1.1", "1e5", "NA", "None", "nan", "-/-", "+", "-5", "1,234", "12%", "1_2", "inf", "id", "MDS1x"),
    *('x, "y"', "a;b;c", "tab\there", "two\nlines", "#7", "# note", "Total", "Source: us", "西瓜", "%s", "[1]", "it's"),
]
FORMULAS = ["=1+1", "@SUM(A1)", "+cmd|x", "-2+f(3)"]


@pytest.mark.parametrize("seed", [*range(30), 97, 237, 289])
def test_a_pipe_equals_the_direct_command(cli, seed, monkeypatch):
    rng = np.random.default_rng(seed)
    count, suffix = int(rng.integers(3, 25)), rng.choice(["csv", "tsv", "csv.gz"])
    texts = {name: rng.choice(AWKWARD + FORMULAS + [""] * 3, count) for name in ("id", "label", "note")}
    values = blobs(count, 3, seed) * 10.0 ** rng.integers(-8, 8)
    values[rng.integers(count), 0] = np.nan if seed % 2 else 1
    direct = cli(f"embed {save('t.csv', values, **texts)} --metric manhattan --features 1-3 --decimal . --header")
    if seed % 3 == 0:
        monkeypatch.setattr(reader, "parse_chunk", parse_cells)
    cli(f"distance t.csv --metric manhattan --features 1-3 --decimal . --header -o d.{suffix}")
    assert cli(f"embed d.{suffix}") == direct
    assert cli(f"distance d.{suffix}") == cli("distance t.csv --metric manhattan --features 1-3 --decimal . --header")

    out = read(direct)
    for name, cells in texts.items():
        assert list(out[name]) == ["'" * (cell in FORMULAS) + cell for cell in cells]
    again = cli.table("embed " + write("xy.csv", direct))
    assert again[["id", "label", "note"]].equals(out[["id", "label", "note"]])
    assert xy(again) == pytest.approx(xy(out), abs=1e-9 * np.nanmax(xy(out)), nan_ok=True)


@pytest.mark.parametrize(
    "options", ["--to square -o d.tsv", "--to pairs -o d.csv", "--to relaxed-phylip -o d.txt", "-o d.npy"]
)
@pytest.mark.parametrize("count", [2, 3, 70])
def test_every_layout_reads_back_exactly(cli, options, count):
    save("t.csv", values := blobs(count, 4), id=[f'site {row}, "b"' for row in range(count)])
    cli(f"distance t.csv {options}")
    assert (cli.square(options.split()[-1]) == cli.square("t.csv")).all()
    assert cli.square("t.csv") == pytest.approx(squareform(pdist(values)))
    if "npy" not in options:
        assert cli.table(f"embed {options.split()[-1]}").id[1] == 'site 1, "b"'


def test_dropped_rows_in_each_layout(cli):
    write("t.csv", "id,a,b\np,1.5,2\nq,,1\nr,1,4\ns,0,3\n")
    assert cli("distance t.csv").splitlines()[2] == "q,,,,"
    assert cli("distance t.csv --to square").splitlines()[0] == ",p,r,s"
    assert cli("distance t.csv --to phylip").startswith("3\n")
    for options in ("-o d.npy", "--to pairs -o d.csv"):
        cli(f"distance t.csv {options}")
        assert np.isnan(xy(cli.table(f"embed {options.split()[-1]}"))[:, 0]).tolist() == [False, True, False, False]


def test_point_stress_is_no_label(cli):
    cli("embed $IRIS --point-stress -o xy.csv")
    assert cli.embed("xy.csv")[1]["label"] == "label"
    assert cli.embed("xy.csv --no-label")[1]["label"] is None


def test_ordination(cli):
    out, fit = cli.embed("$IRIS --metric bray -k 3")
    sections = [part.splitlines() for part in cli("embed $IRIS --metric bray -k 3 --to ordination").split("\n\n")]
    heads = ["Eigvals\t3", "Proportion explained\t3", "Species\t0\t0", "Site\t150\t3", "Biplot\t0\t0"]
    assert [section[0] for section in sections] == [*heads, "Site constraints\t0\t0"]
    assert list(map(float, sections[0][1].split("\t"))) == fit["eigenvalues"]
    assert list(map(float, sections[1][1].split("\t"))) == fit["explained_positive"]
    assert (np.loadtxt(sections[3][1:])[:, 1:] == xy(out)).all()


def test_many_axes_and_many_rows(cli):
    save("t.csv", blobs(1500, 60), label=["a,b", "c"] * 750)
    out = pd.read_csv(io.StringIO(cli("embed t.csv -k 60 --to tsv")), sep="\t")
    assert list(out.id) == list(range(1, 1501)) and list(out.label) == ["a,b", "c"] * 750
    assert pdist(xy(out)[-50:]) == pytest.approx(pdist(blobs(1500, 60)[-50:]))
