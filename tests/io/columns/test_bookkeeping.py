"""Whole numbers that keep the books are never measured in silence, and measurements raise no question."""

import numpy as np
import pandas as pd
import pytest

import mdscli
from mdscli.io.columns import patterns
from mdscli.io.datasets import read_dataset
from mdscli.model.log import Log
from mdscli.options import Options
from mdscli.workers import Workers

RNG = np.random.default_rng(0)
COUNTS = {name: RNG.poisson(RNG.gamma(2, 8, 48)) for name in ("cod", "ling", "hake")}
GAPS = np.sort(RNG.choice(np.arange(1, 60), 48, replace=False))
STUDENTS = 20210000 + RNG.choice(9999, 48, replace=False)
JUDGES = np.tile(np.repeat([1, 7, 14, 21], 2), 6)
UNEVEN = np.sort(RNG.integers(1, 16, 48))


def read(columns):
    log = Log()
    with Workers(1, 1 << 30, None) as workers:
        return read_dataset(pd.DataFrame(columns), Options(), workers, log), log.warnings


@pytest.mark.parametrize(
    "name", ["ID No", "Sample Number", "学号", "Nr.", "patient_no", "Sl. No.", "Probennummer", "index"]
)
@pytest.mark.parametrize("values", [GAPS, RNG.permutation(GAPS), STUDENTS], ids=["gaps", "shuffled", "codes"])
@pytest.mark.parametrize("is_first", [True, False])
def test_named_serials_are_the_id(name, values, is_first):
    table, warnings = read({name: values} | COUNTS if is_first else COUNTS | {name: values})
    assert (table.features, table.rows.id_name, warnings) == (list(COUNTS), name, [])


@pytest.mark.parametrize("values", [GAPS, RNG.permutation(GAPS), np.arange(101, 149)])
def test_serials_show_in_their_values(values):
    table, _ = read({"Αριθμός": values} | COUNTS)
    assert (table.features, table.rows.id_name) == (list(COUNTS), "Αριθμός")


@pytest.mark.parametrize("name", ["Judge", "replicate", "Prüfer", "Block"])
@pytest.mark.parametrize("values", [JUDGES, RNG.permutation(JUDGES), UNEVEN], ids=["in turn", "shuffled", "uneven"])
def test_named_design_columns_are_carried(name, values):
    table, warnings = read(COUNTS | {name: values})
    assert (table.features, list(table.rows.carried), warnings) == (list(COUNTS), [name], [])


@pytest.mark.parametrize(
    "values", [np.tile([1, 2, 3], 16), np.repeat([1, 2], 24), RNG.permutation(np.arange(48) % 6 + 1), UNEVEN]
)
def test_nameless_design_columns_are_carried_with_a_warning(values):
    table, (warning,) = read({"Κριτής": values} | COUNTS)
    assert table.features == list(COUNTS)
    assert "--include Κριτής" in warning


@pytest.mark.parametrize("values", [JUDGES, np.sort(RNG.choice(5000, 48, replace=False)), STUDENTS])
def test_doubts_stop(values):
    with pytest.raises(mdscli.DataError, match="--include Κριτής"):
        read({"Κριτής": values} | COUNTS)


@pytest.mark.parametrize("name", ["year", "Month", "vuosi"])
def test_calendar_columns_are_measured_with_a_warning(name):
    table, (warning,) = read(COUNTS | {name: 2007 + UNEVEN, "ph": RNG.random(48)})
    assert name in table.features
    assert f"--exclude {name}" in warning


@pytest.mark.parametrize(
    "columns",
    [
        {"height": np.arange(58, 106)} | COUNTS,
        {"dose": np.tile([10, 20, 40], 16)} | COUNTS,
        {"Q1": np.tile([1, 2, 3], 16), "Q2": JUDGES} | COUNTS,
        COUNTS | {"cell number": RNG.integers(100, 9000, 48)},
        COUNTS | {"judge": RNG.poisson(0.3, 48), "patient": RNG.poisson(0.3, 48)},
        {"N": 6_670_000 + STUDENTS % 9999, "E": 420_000 + STUDENTS[::-1] % 9999} | COUNTS,
        {name: RNG.permutation(48) + 1 for name in ("safety", "cost", "climate")},
        {name: RNG.permutation(48) + 1 for name in ("safety", "cost", "climate")} | {"rent": RNG.random(48)},
        {"taste": np.sort(UNEVEN[::-1] % 9 + 1), "smell": GAPS % 8 + 1} | COUNTS,
        {"across": np.repeat(np.arange(1, 7), 8), "up": np.tile(np.arange(1, 9), 6)},
        {"taste": np.sort(UNEVEN[::-1] % 5 + 1), "smell": GAPS % 5 + 1} | COUNTS,
    ],
    ids=[
        *("evenly spaced", "doses", "a series", "a count", "words", "coordinates"),
        *("ranks", "ranks and more", "ratings that stop short", "a grid", "ratings"),
    ],
)
def test_measurements_are_measured_without_a_word(columns):
    table, warnings = read(columns)
    assert (table.features, warnings) == (list(columns), [])


@pytest.mark.parametrize("rows", [8, 12, 20, 60, 300])
def test_chance_seldom_looks_like_bookkeeping(rows):
    rng = np.random.default_rng(rows)
    columns = [rng.integers(1, top + 1, rows).astype(float) for top in (2, 3, 5, 9, rows, 5 * rows) for _ in range(150)]
    signs = (patterns.follows_a_design, patterns.avoids_repeats, patterns.rises, patterns.numbers_its_groups)
    assert np.mean([any(sign(values) for sign in signs) for values in columns]) < 0.005


@pytest.mark.parametrize("rows", [200, 30_000])
def test_a_late_fraction_makes_a_measurement(rows):
    values = np.arange(1.0, rows + 1)
    values[-5] += 0.5
    table, _ = read({"probe": values, "b": np.random.default_rng(0).random(rows)})
    assert table.features == ["probe", "b"]


def test_a_name_alone_does_not_take_votes_out():
    with pytest.raises(mdscli.DataError, match="--include Rep"):
        read({"Dem": STUDENTS % 7919, "Rep": STUDENTS[::-1] % 7919, "turnout": RNG.random(48)})


def test_scores_that_are_sorted_by_the_first_are_measured():
    table, (warning,) = read({"maths": [56, 61, 64, 72, 80, 85, 97], "music": [88, 59, 95, 70, 73, 70, 62]})
    assert table.features == ["maths", "music"]
    assert "--exclude maths" in warning


def test_a_lone_letter_may_number_the_rows():
    """R calls its row numbers X when it reads them back."""
    assert read({"X": GAPS} | COUNTS)[0].features == list(COUNTS)


SIZES = [4, 7, 2, 9, 6, 5, 8, 7]


@pytest.mark.parametrize("groups", [range(1, 9), [412, 388, 901, 77, 530, 615, 12, 230]])
def test_groups_of_uneven_size_are_a_doubt(groups):
    within = np.concatenate([np.arange(1, size + 1) for size in SIZES])
    with pytest.raises(mdscli.DataError, match="--exclude nest"):
        read({"nest": np.repeat(groups, SIZES), "egg": within} | COUNTS)


def test_a_table_may_start_with_its_largest_values():
    columns = {"airflow": np.repeat([80, 75, 70, 62, 58, 56, 52, 50], SIZES)} | COUNTS
    assert read(columns)[0].features == list(columns)


def test_presences_are_no_design():
    columns = {"tree": np.arange(48) % 2} | COUNTS
    assert read(columns)[0].features == list(columns)
