"""Columns as colours and shapes."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from mdscli.errors import UsageError
from mdscli.figures.keys import MOST_GROUPS, groups_of, keys_of
from mdscli.figures.ordered import date_ticks, dates_of, number_ticks
from mdscli.figures.palettes import GREY, PALETTE, distinct_colours, oklab
from mdscli.figures.scene import ColourBar, Key
from mdscli.model.column import Column
from mdscli.model.log import Log
from mdscli.options.style import Style

DATES = pd.date_range("2023-12-20", periods=50, freq="3D")


def colours_of(name, cells, needs_groups=False, kind=None, **options):
    return keys_of(Column(name, list(map(str, cells)), kind=kind), None, Style(**options), needs_groups, Log())[0]


@pytest.mark.parametrize(
    "name, cells",
    [
        ("day", range(1, 21)),
        ("when", [f"Day {day}" for day in range(1, 21)]),
        ("when", DATES.strftime("%Y-%m-%d")),
        ("when", DATES.strftime("%Y/%m/%d %H:%M")),
        ("when", DATES.strftime("%d.%m.%Y")),
        ("when", DATES.strftime("%m/%d/%Y")),
        ("when", DATES[:3].strftime("%Y-%m-%d")),
    ],
)
def test_ordered_values_get_a_colour_bar(name, cells):
    bar = colours_of(name, cells)
    assert bar.positions == pytest.approx(np.linspace(0, 1, len(cells)))
    assert all(0 <= position <= 1 for position, _ in bar.ticks)


@pytest.mark.parametrize("name, cells", [("dose", [500, 0, 50, 5]), ("day", [3, 1, 2]), ("t", ["week10", "week2"])])
def test_a_few_ordered_values_get_ever_lighter_colours(name, cells):
    key = colours_of(name, cells)
    assert (np.diff(oklab(key.colours)[:, 0]) > 0).all()
    numbers = [int(str(cell).removeprefix("week")) for cell in cells]
    assert np.argsort(key.codes).tolist() == np.argsort(numbers).tolist()


@pytest.mark.parametrize(
    "name, count, options",
    [("V1", 3, {}), ("cluster", 25, {}), ("day", 20, {"color_scale": "groups"}), ("cage", 20, {"kind": "categorical"})],
)
def test_numbered_groups_get_distinct_colours(name, count, options):
    assert colours_of(name, range(1, count + 1), **options).colours == distinct_colours(count, None)


def test_the_guess_changes_at_ten_values_and_yields_to_the_options():
    assert isinstance(colours_of("mass", range(5, 15)), Key)
    assert isinstance(colours_of("mass", range(5, 16)), ColourBar)
    assert isinstance(colours_of("mass", [*range(5, 16)] * 3, needs_groups=True), Key)
    assert isinstance(colours_of("mass", [1, 2], color_scale="continuous"), ColourBar)
    with pytest.raises(UsageError, match="numbers or dates"):
        colours_of("site", "ab", color_scale="continuous")


def test_dates_that_could_be_read_two_ways_are_not_guessed():
    assert dates_of(Column("when", ["01/02/2024", "02/01/2024"])) is None
    assert np.diff(dates_of(Column("when", ["13/02/2024", "01/03/2024"]))) == [17 * 86400]


def test_no_two_colours_collide():
    assert pdist(oklab([*distinct_colours(MOST_GROUPS, None), GREY])).min() > 0.06
    assert pdist(oklab(distinct_colours(20, None))).min() > 0.1


def test_only_one_mark_means_no_group():
    labels, codes, real = groups_of(Column("region", ["EU", "NA", "", "AS"]))
    assert (labels, codes.tolist(), real) == (["AS", "EU", "NA", "(missing)"], [1, 2, 3, 0], 3)
    assert groups_of(Column("n", ["10", "-2", "NA", "9"])).labels == ["-2", "9", "10", "NA"]


def test_past_the_most_groups_the_largest_keep_their_colours():
    key = colours_of("site", [f"s{site}" for site in [*range(MOST_GROUPS + 1), *range(20, 30)]])
    assert key.labels == [*(f"s{site}" for site in range(20, 30)), "(51 others)"]
    assert key.colours == [*PALETTE, GREY]


def test_ticks_are_round():
    assert [text for _, text in number_ticks(-0.13, 0.31)] == ["−0.1", "0", "0.1", "0.2", "0.3"]
    low, high = np.array(["2020-06-01", "2024-02-01"], "datetime64[s]").astype(float)
    assert [text for _, text in date_ticks(low, high)] == ["2021", "2022", "2023", "2024"]
