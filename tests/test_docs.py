"""The manual's examples run. Blocks marked `shell` install software or start servers, and are left out."""

import re
import shutil

import numpy as np
import pytest
from support import IRIS, ROOT, centred, iris, shell, write, xy

from mdscli import distance, embed
from mdscli.cli.main import COMMANDS, mdscli

PAGES = {path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(page, kind):
    return re.findall(rf"(?ms)^```{kind}\n(.*?)^```", PAGES[page])


@pytest.fixture(autouse=True)
def sample_data(scratch, tmp_path):
    shutil.copytree(ROOT / "data", "data")
    (tmp_path / "docs" / "figures").mkdir(parents=True)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")])
def test_commands_run_with_only_the_warnings_shown(page):
    said = shell("set -e\n" + "".join(blocks(page, "sh"))).stderr
    assert re.findall(r"(?m)^warning: (.*\n)", said) == blocks(page, "text warning")


def test_the_makefile(tmp_path):
    write("Makefile", *blocks("commands.md", "make"))
    shell("make -j2")
    assert {path.name for path in tmp_path.glob("*.png")} == {"euclidean.png", "manhattan.png"}


def test_the_tutorials_numbers():
    def shown(name):
        return pytest.approx(np.loadtxt(blocks("tutorial.md", f"text {name}")[0].splitlines()), abs=0.0051)

    flowers = iris()[[0, 50, 100, 101]]
    squares = distance(flowers).to_numpy() ** 2
    assert squares == shown("D²")
    assert centred(squares) == shown("B")
    assert np.array(embed(flowers, 4).report["eigenvalues"]) == shown("eigenvalues")
    assert xy(embed(flowers).coordinates) == shown("map")
    report = embed(IRIS).report
    assert [round(report[key], 2) for key in ("stress", "trustworthiness", "neighbors_kept")] == [0.04, 0.98, 0.74]


def test_the_python_example():
    names = {}
    exec("".join(blocks("python.md", "python")), names)
    assert names["result"].report["n"] == 30
    assert names["accuracy"] > 0.85


@pytest.mark.parametrize("page, kind", [("input.md", "table"), ("matrices.md", "matrix")])
def test_the_layouts_agree(cli, page, kind):
    first, *others = (cli.square(write("example.txt", text)) for text in blocks(page, f"csv {kind}"))
    assert others and all(np.array_equal(first, other) for other in others)


@pytest.mark.parametrize("command", re.findall(r"`mdscli (.*?)`", PAGES["from-other-tools.md"]))
def test_the_translations(cli, command):
    copies = {"counts.csv": "x.csv", "plots.csv": "m.tsv", "gut.biom": "table.biom", "gut-tree.nwk": "tree.nwk"}
    for sample, name in copies.items():
        shutil.copy(f"data/{sample}", name)
    cli("distance x.csv --metric bray -o d.csv")
    assert cli.status(command) == 0, cli.err


def test_every_report_key_is_described(cli):
    fits = ("data/cities.csv", "data/cities.csv --method nmds --landmarks 9")
    assert [key for fit in fits for key in cli.embed(fit)[1] if f"`{key}`" not in PAGES["methods.md"]] == []


@pytest.mark.parametrize("page", PAGES)
def test_options_and_links_exist(page):
    known = {
        name
        for command in COMMANDS
        for option in mdscli.get_command(None, command).params
        for name in option.opts + option.secondary_opts
    }
    text = re.sub(r"(?m)^dask .*|`qiime.*?`", "", PAGES[page])
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text)) <= known | {"--help"}
    folder = ROOT if page == "README.md" else ROOT / "docs"
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (folder / link).exists()] == []
