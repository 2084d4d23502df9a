import re

import pytest
from rich.cells import cell_len
from rich.console import Console
from support import ROOT, write

from mdscli.cli import plot

PLOTS = f"{ROOT}/data/counts.csv --metric bray --metadata {ROOT}/data/plots.csv"


def place(text, mark):
    """The row and column at which it first stands."""
    return next((row, line.index(mark)) for row, line in enumerate(text.splitlines()) if mark in line)


def test_groups_differ_without_colour_and_the_scale_is_equal(cli):
    text = cli("plot --to text " + write("xy.csv", "id,MDS1,MDS2,label\n1,0,0,a\n2,4,0,b\n3,0,2,c\n"))
    (row, column), (_, right), (top, _) = (place(text, mark) for mark in "●▲■")
    assert (right - column) / 4 == pytest.approx(2 * (row - top) / 2, abs=1)  # a cell is twice as tall as it is wide
    assert re.search("● a +▲ b +■ c", text)
    assert "\x1b" not in text


def test_names_stay_text_and_keep_the_frame_straight(cli):
    text = cli("plot --to text " + write("xy.csv", "id,MDS1,MDS2\n北京,0,0\n[red]x,1,1\n\x1b[2Jy,2,0\n"))
    assert all(name in text for name in ("北京", "[red]x", "[2Jy"))
    assert "\x1b" not in text
    assert len({cell_len(line) for line in text.splitlines() if line.endswith("│")}) == 1


@pytest.mark.parametrize(
    "options, words",
    [
        ("--color moisture --outline hull --group habitat --arrows moisture --species 2", ["█", "bog", "+"]),
        ("--color habitat --facet grazing --test", ["fenced", "grazed", "PERMANOVA"]),
        ("--kind shepard", ["R²", "~"]),
        ("--kind scree", ["Eigenvalue"]),
        ("-k 1", ["MDS1"]),
    ],
)
def test_it_shows_what_a_picture_does(cli, options, words):
    text = cli(f"plot {PLOTS} {options} --to text")
    assert [word for word in words if word not in text] == []


def test_a_terminal_gets_colour(cli, monkeypatch):
    monkeypatch.setattr(plot.os, "isatty", lambda descriptor: True)
    monkeypatch.setattr(Console, "is_terminal", True)
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[38;2;230;159;0m▲" in cli("plot $IRIS --to text")
