"""`mdscli permanova`: its terms, its table and summary, and the tests that it refuses."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import ROOT, read, save, save_matrix, write

from mdscli.io.results import aligned
from mdscli.options.measuring import TRANSFORM

DATA = ROOT / "data"
PLOTS = f"permanova {DATA}/counts.csv --metric bray --metadata {DATA}/plots.csv"
MICE = f"permanova {DATA}/gut.biom --metric bray --metadata {DATA}/gut-metadata.tsv"


def table(count=24, **columns):
    """Two features, and columns that repeat their values to fill the rows."""
    filled = {name: np.resize(np.array(values, object), count) for name, values in columns.items()}
    return save("t.csv", np.random.default_rng(0).normal(size=(count, 2)).round(3), **filled)


def numbers(seed, count=24):
    return np.random.default_rng(seed).normal(size=count).round(3)


def terms_of(cli, arguments):
    return cli.table(f"permanova {arguments} --by terms --dispersion none").term.tolist()[:-2]


def test_the_table_and_its_sentence(cli):
    got = cli.table("permanova $IRIS --dispersion none")
    assert got.columns.tolist() == ["test", "term", "df", "sum_of_squares", "r2", "f", "p", "p_adjusted"]
    assert got.df.tolist() == ["2", "147", "149"]
    assert got.p.tolist() == ["0.001", "", ""]
    sentence = (
        "PERMANOVA on Euclidean distances (n = 150; 999 permutations of rows) gave F(2, 147) = 486.32, R² = 0.869"
    )
    assert f"{sentence}, p = 0.001 for label." in cli.err


def test_the_sentence_gives_each_terms_scheme(cli):
    cli(f"{MICE} --terms 'diet + day' --subject mouse")
    assert "of 12 whole subjects (mouse) for diet, and within subjects (mouse) for day" in cli.err
    assert "diet (2 groups), day (a covariate; --factors would take its 3 values as groups)" in cli.err


def test_a_margin_says_which_terms_it_cannot_test(cli):
    cli(f"{PLOTS} --terms 'habitat * grazing'")
    assert "untested habitat, grazing" in cli.err


def test_unequal_spread_is_a_warning(cli):
    cli("permanova $IRIS -q")
    assert "differ in spread" in cli.err


def test_no_permutations(cli):
    assert set(cli.table("permanova $IRIS --permutations 0 --pairwise").p) == {""}


def test_terms_expand_in_rs_order(cli):
    table(a=["p", "q"], b=["u", "u", "v", "v"], c=numbers(1))
    assert terms_of(cli, "t.csv --terms 'b:a + c * a + a:b + c + b:b'") == ["c", "a", "b", "b:a", "c:a"]


@pytest.mark.parametrize(
    "name", ["body-site", "soil depth (cm)", "C:N", "Ca2+", "a * b + c", "__import__('os')", "深度"]
)
def test_a_name_may_hold_any_sign(cli, name):
    table(**{name: numbers(1)}, g=["p", "q"])
    assert terms_of(cli, f't.csv --terms "{name} * g"') == [name, "g", f"{name}:g"]
    assert "features x0, x1\n" in cli.err


def test_backticks_settle_a_name_that_could_be_an_interaction(cli):
    table(**{"C": numbers(1), "N": numbers(2), "C:N": numbers(3)})
    cli.refuses("permanova t.csv --terms C:N", "backticks", status=2)
    assert terms_of(cli, "t.csv --terms '`C:N`'") == ["C:N"]
    assert "features x0, x1, C, N\n" in cli.err
    assert terms_of(cli, "t.csv --terms '`C`:`N`'") == ["C:N"]
    assert "features x0, x1, C:N\n" in cli.err


def test_numbers_are_a_covariate_unless_they_are_said_to_be_groups(cli):
    table(dose=[10, 5, 2.5], g=["p", "q"])
    assert cli.table("permanova t.csv --terms dose").df[0] == "1"
    assert cli.table("permanova t.csv --terms dose --label dose").df[0] == "2"
    got = cli.table("permanova t.csv --terms dose --factors dose --pairwise")
    assert got.term.tolist()[-3:] == ["dose: 2.5 vs 5", "dose: 2.5 vs 10", "dose: 5 vs 10"]
    write("m.tsv", "id\tcage\n#q2:types\tcategorical\n" + "".join(f"{row}\t{row % 4}\n" for row in range(1, 25)))
    assert cli.table("permanova t.csv --metadata m.tsv --terms cage").df[0] == "3"


def test_a_word_among_measurements_does_not_make_them_groups(cli):
    table(g=["p", "q"])
    pd.DataFrame({"id": range(1, 25), "pH": np.resize([*numbers(1, 11), "<0.1"], 24)}).to_csv("m.csv", index=False)
    cli.refuses("permanova t.csv --metadata m.csv --terms pH", "'<0.1'", "--factors pH")
    assert cli.table("permanova t.csv --metadata m.csv --terms pH --factors pH").df[0] == "11"


def test_rows_that_lack_a_value_are_left_out(cli):
    table(g=["p", "q", "NA", "p"], block=["a"] * 11 + [""] + ["b"] * 12)
    got = cli.table("permanova t.csv --terms g --strata block --metric manhattan")
    assert "left 6 rows with no 'g' out" in cli.err
    assert "left 1 row with no 'block' out of the test: 12" in cli.err
    pd.read_csv("t.csv").dropna().to_csv("whole.csv", index=False)
    assert got.equals(cli.table("permanova whole.csv --terms g --strata block --metric manhattan"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--terms habitat --where habitat=bog", "same in all 12 rows"),
        ("--terms id", "every row is its own group"),
        ("--terms moisture --where id=plot01,plot02", "same groups|no residual"),
        ("--terms 'habitat * moisture' --where id=plot01,plot02,plot13,plot14", "no residual"),
        ("--terms habitat --strata habitat", "--subject"),
        ("--terms habitat --subject habitat", "every subject is its own group"),
        ("--terms moisture --strata id", "--subject id"),
    ],
)
def test_a_meaningless_test_is_an_error(cli, arguments, words):
    cli.refuses(f"{PLOTS} {arguments}")
    assert any(each in cli.err for each in words.split("|"))


def test_the_advice_for_a_term_that_strata_hold_works(cli):
    cli.refuses(f"{MICE} --terms diet --strata mouse", "--subject mouse")
    assert float(cli.table(f"{MICE} --terms diet --subject mouse").p[0]) < 0.01


def test_a_term_that_others_determine(cli):
    cli.refuses(f"{MICE} --terms 'day + diet + mouse'", "'diet' is determined by 'mouse',", "--by terms")
    assert cli.table(f"{MICE} --terms 'diet + day + mouse' --by terms").df.tolist()[:3] == ["1", "1", "10"]
    table(celsius=numbers(1), kelvin=numbers(1) + 273.15)
    cli.refuses("permanova t.csv --terms 'celsius + kelvin' --by terms", "'kelvin' is determined by 'celsius'")
    assert "--by terms" not in cli.err


def test_designs_that_subjects_cannot_test(cli):
    animal, day = np.arange(24) // 6, np.arange(24) % 6
    table(animal=animal, day=day, age=day + animal**2, sex=animal % 2, size=animal**2, diet=animal // 2, room=day % 2)
    command = "permanova t.csv --features x0,x1 --subject animal"
    cli.refuses(f"{command} --terms 'day + age'", "within each subject")
    cli.refuses(f"{command} --terms 'sex + size + diet'", "all 4 subjects")
    cli.refuses(f"{command} --terms sex --strata room", "span --strata room")


def test_every_pair_is_needed_and_some_must_differ(cli):
    write("labels.txt", "a\nb\n" * 3)
    cli.refuses(f"permanova {save_matrix('d.csv', np.zeros((6, 6)))} --labels labels.txt", "every distance is 0")
    cli.refuses(f"permanova {save('t.csv', np.full((6, 2), 0.1))} --labels labels.txt", "every distance is 0")
    square = 1 - np.eye(6)
    square[2, 4] = square[4, 2] = np.nan
    cli.refuses(f"permanova {save_matrix('d.csv', square)} --labels labels.txt", "'s2' and 's4' is missing")


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("", "--terms"),
        ("--terms 'habitat +'", "each side"),
        ("--terms '(habitat + grazing) * moisture'", "only columns"),
        ("--terms habitta", "Did you mean 'habitat'"),
        ("--terms moisture --pairwise", "--factors"),
        ("--terms moisture --dispersion median", "--factors"),
        ("--terms habitat --factors moisture", "not among the terms"),
        ("--terms habitat -o result.xlsx", ".csv"),
    ],
)
def test_bad_usage(cli, arguments, word):
    cli.refuses(f"{PLOTS} {arguments}", word, status=2)


def test_medians_refuse_to_outgrow_the_memory(cli):
    command = f"permanova {table(400, g=['p', 'q'])} --metric manhattan --memory 1M --permutations 20"
    cli.refuses(f"{command} --dispersion median", "--dispersion centroid")
    cli(command)


@pytest.mark.parametrize(("count", "warns"), [(6, True), (8, False)])
def test_too_few_arrangements(cli, count, warns):
    cli(f"permanova {table(count, g=['p', 'q'])}")
    assert ("only 10 ways, so its exact p cannot fall below 0.1" in cli.err) == warns


def test_too_few_subjects_or_permutations(cli):
    cli(f"{MICE} --terms diet --subject mouse --where mouse=m01,m02,m03,m04 --permutations 19 --pairwise")
    assert "in only 3 ways" in cli.err
    assert "diet: fat vs fibre" in cli.err
    assert "with --permutations 19, p cannot fall below 0.05" in cli.err


def test_a_slip_in_a_subjects_own_term_is_noticed(cli):
    sex = np.repeat(["f", "m"], 12)
    sex[4] = "m"
    cli(f"permanova {table(animal=[f'a{row // 3}' for row in range(24)], sex=sex)} --terms sex --subject animal")
    assert "'sex' varies within only 1 of the 8 groups of 'animal', such as that of row '4'" in cli.err


def test_pairs_and_spread_follow_the_scheme(cli):
    got = cli.table(f"{MICE} --terms sex --subject mouse --pairwise").set_index("test").p
    naive = cli.table(f"{MICE} --terms sex --pairwise").set_index("test").p
    assert got["pairwise"] == got["permanova"].iloc[0]
    assert got["pairwise"] != naive["pairwise"]
    assert got["dispersion"] != naive["dispersion"]


def test_what_only_a_side_test_cannot_do_is_left_empty(cli):
    got = cli.table(f"permanova {table(8, g=['a', 'b', 'c', 'd'])} --pairwise --terms g")
    assert got.f[got.test == "dispersion"].tolist() == [""]
    assert "as two rows always are" in cli.err
    got = cli.table(f"permanova {table(8, g=['a', 'b', *'cccccc'])} --pairwise --terms g")
    assert got.p[got.term == "g: a vs b"].tolist() == [""]
    assert "1 pair cannot be tested" in cli.err


def test_users_text_stays_text(cli):
    table(**{"=g": ['a,"b"', "c\td"]})
    cli("permanova t.csv --terms =g --pairwise -o out.csv")
    assert read(Path("out.csv").read_text()).term.tolist()[::4] == ["'=g", '\'=g: a,"b" vs c\td']


def test_a_terminals_table_lines_up():
    results = pd.DataFrame(
        {"term": ["深度", "a\nb"], "df": [1, 20], "f": [12.3456, np.nan], "p": [0.0001, 0.5], "p_adjusted": np.nan}
    )
    assert b"".join(aligned(results)).decode().splitlines() == [
        "term  df      f       p",
        "深度   1  12.35  0.0001",
        "a\\nb  20         0.5000",
    ]


def test_the_sentence_has_all_that_defines_the_distances(cli):
    cli(f"{MICE} --terms diet --metric minkowski --minkowski-p 3 --rarefy 1000 --draws 2 --transform sqrt")
    assert "Minkowski distances of order 3 after rarefying to 1,000 (mean of 2 draws) and a square-root" in cli.err


def test_every_transform_has_a_name_in_the_sentence(cli):
    for transform in TRANSFORM.choices:
        cli(f"permanova $IRIS --transform {transform} --permutations 0")
        assert "Euclidean distances after " in cli.err


def test_groups_with_the_same_rows_explain_exactly_nothing(cli):
    save("t.csv", np.array([[3.1, 7], [5, 1.3]] * 2), group=list("aabb"))
    cli("permanova t.csv --metric canberra")
    assert "F(1, 2) = 0.00, R² = 0, p = 1 for group" in cli.err


def test_groups_that_differ_only_in_case_earn_a_warning(cli):
    cli(f"permanova {table(site=['bog', 'Bog', 'heath'])} --terms site")
    assert "differ only in letter case or blanks: 'Bog' and 'bog'" in cli.err


def test_a_subject_among_the_terms_is_sent_to_its_option(cli):
    cli.refuses(f"{MICE} --terms 'diet + mouse'", "'mouse' was sampled several times", "--subject")


def test_terms_between_commas_are_told_of_the_plus(cli):
    cli.refuses(f"{PLOTS} --terms habitat,grazing", "joined by +", status=2)


def test_an_arrow_names_the_cell_that_is_no_number(cli):
    save("m.csv", np.empty((24, 0)), id=range(1, 25), lead=["<0.1", *map(str, numbers(1, 23))])
    cli.refuses(f"embed {table()} --metadata m.csv --arrows lead", "'lead' holds numbers, but also '<0.1'")


def test_a_negative_sum_of_squares_is_explained(cli):
    save_matrix("m.csv", np.array([[0, 3, 1, 1], [3, 0, 1, 1], [1, 1, 0, 3], [1, 1, 3, 0]]))
    write("groups.txt", "a\na\nb\nb\n")
    got = cli.table("permanova m.csv --labels groups.txt")
    assert float(got.sum_of_squares[0]) == pytest.approx(22 / 4 - 9)
    assert "is negative, as only distances that are not Euclidean" in cli.err


def test_one_tiny_group_puts_the_test_of_spread_in_doubt(cli):
    save("t.csv", np.random.default_rng(0).normal(size=(25, 30)), site=["z"] + ["a", "b"] * 12)
    cli("permanova t.csv --terms site")
    assert "often a false alarm" in cli.err
