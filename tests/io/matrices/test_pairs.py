"""Lists of pairs: what is recognised, what stops, and that each stop's advice gives the right distances."""

import re
from itertools import combinations, combinations_with_replacement, permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from support import blobs, write, xy

IDS = ["ann", "bob", "cy", "dee", "eve"]
NUMBERS = ["11", "12", "13", "14", "15"]
SQUARE = squareform(pdist(blobs(5, 2)) / 20).round(4)
ORDERS = {
    "once": list(combinations(range(5), 2)),
    "both ways": list(permutations(range(5), 2)),
    "once with selves": list(combinations_with_replacement(range(5), 2)),
    "all": list(product(range(5), repeat=2)),
}


def listing(header, row, order="once", ids=IDS):
    """`row` is a template of a, b, the distance d, the similarity s, its percentage p and the row's number n."""
    cells = (
        {"a": ids[a], "b": ids[b], "d": SQUARE[a, b], "s": 1 - SQUARE[a, b], "p": 100 - 10 * SQUARE[a, b], "n": n}
        for n, (a, b) in enumerate(ORDERS[order], 1)
    )
    return write("p.txt", header + "".join(row.format(**each) + "\n" for each in cells))


def following_advice(cli, arguments):
    """The first options that each stop offers are added, until none is left."""
    for _ in range(4):
        if cli.status(f"distance {arguments}") == 0:
            return cli.square(arguments)
        arguments += (
            " "
            + re.search(
                r"--pairs \S+[^. ]( --average)?( --s[\w-]+ \w+)*|--s[\w-]+ \w+( --self\S+ \d+)?|--average", cli.err
            )[0]
        )
    raise AssertionError(cli.err)


@pytest.mark.parametrize("order", ["once with selves", "all"])
@pytest.mark.parametrize("ids", [IDS, NUMBERS])
@pytest.mark.parametrize(
    "header, row",
    [("", "{a}\t{b}\t{d}\t0\t9/1000"), ("Var1,Var2,value\n", "{a},{b},{d}"), (",Var1,Var2,value\n", "{n},{a},{b},{d}")],
)
def test_a_complete_list_with_zero_self_pairs_needs_no_option(cli, header, row, order, ids):
    assert np.array_equal(cli.square(listing(header, row, order, ids)), SQUARE)


@pytest.mark.parametrize(
    "header, row, order, scale",
    [
        ("from,to,km\n", "{a},{b},{d}", "once", 1),
        ("", "{a},{b},{d}", "both ways", 1),
        ("km,x,y\n", "{d},{a},{b}", "once", 1),
        ("x,y,n,dissimilarity\n", "{a},{b},{n},{d}", "once", 1),
        ("x,y,similarity\n", "{a},{b},{s}", "once", 1),
        ("x,y,cosineSim\n", "{a},{b},{s}", "all", 1),
        ("query,ref,ANI\n", "{a},{b},{p}", "both ways", 10),
        ("", "{a}\t{b}\t{p}\t{n}\t1500", "once", 10),
        ("", "{a}\t{b}\t{p}\t{n}\t1500", "all", 10),
        ("FID1 IID1 FID2 IID2 RT Z0 PI_HAT DST PPC\n", "0 {a} 0 {b} OT {d} 0.1 {s} 0.5", "once", 1),
    ],
)
def test_advice_leads_to_the_distances(cli, header, row, order, scale):
    name = listing(header, row, order)
    cli.refuses(f"distance {name}", "--pairs")
    assert following_advice(cli, name) == pytest.approx(scale * SQUARE)


def test_numbered_people_are_recognised_by_the_header(cli):
    name = listing("FID1 IID1 FID2 IID2 Z0 DST\n", "0 {a} 0 {b} {d} {s}", ids=NUMBERS)
    cli.refuses(f"embed {name} --from pairs", "--pairs IID1,IID2,DST")
    assert following_advice(cli, name) == pytest.approx(SQUARE)


@pytest.mark.parametrize("ids", [IDS, NUMBERS])
def test_a_list_of_only_some_pairs_stops(cli, ids):
    rows = [f"{ids[a]} {ids[b]} {SQUARE[a, b]}\n" for a, b in ORDERS["once"] if b - a < 3]
    cli.refuses("embed " + write("p.txt", "".join(rows)), "--pairs V1,V2,V3")


def test_names_stay_as_written(cli):
    ids = ["01", "1", "1.0", "NA", "007"]
    name = listing("d,x,y\n", "{d},{a},{b}", ids=ids)
    assert list(cli.table(f"embed {name} --pairs x,y,d").id) == ids


def test_the_header_that_is_written_reads_in_any_order(cli):
    assert np.array_equal(cli.square(listing("Distance,a,b\n", "{d},{a},{b}")), SQUARE)


def test_a_name_in_two_spellings_is_pointed_out(cli):
    cli("distance " + write("p.csv", "a,b,distance\nx,y,2\nx,z,4\ny,Z,3\ny,Y,1\n"))
    assert "slips: z and Z\n" in cli.err


def test_a_similarity_by_name_may_be_taken_as_it_is(cli):
    name = listing("x,y,identity\n", "{a},{b},{d}")
    cli.refuses(f"embed {name} --from pairs", "--similarity none")
    assert np.array_equal(cli.square(f"{name} --from pairs --similarity none"), SQUARE)


@pytest.mark.parametrize(
    "columns",
    [
        {"before": ["yes", "no", "no"] * 4, "after": ["no", "no", "yes", "yes"] * 3},
        {"name": list("abcdefghijkl"), "manager": list("laaabbbcccdd")},
        {"type1": list("abcabcabcabc"), "type2": ["b", "", "a"] * 4},
        {"dose": [1, 2, 3] * 4, "day": [1, 2, 3, 4] * 3},
    ],
)
def test_ordinary_tables_are_not_taken_for_lists(cli, columns):
    pd.DataFrame(columns | {"x": blobs(12, 1)[:, 0], "y": blobs(12, 1, seed=1)[:, 0]}).to_csv("t.csv", index=False)
    cli.status("embed t.csv")
    assert "pairs" not in cli.err


RATINGS = "judge,a,b,rating\n1,x,y,2\n1,x,z,4\n1,y,z,3\n2,x,y,3\n2,z,x,5\n2,y,z,3\n3,x,y,4\n3,y,z,\n3,x,z,6\n"


def test_repeats_are_averaged_on_request(cli):
    cli.refuses(f"embed {write('r.csv', RATINGS)} --pairs a,b,rating", "line 2", "'x'", "'y'", "--average")
    cli.refuses("embed r.csv", "--pairs a,b,rating --average")
    assert np.array_equal(following_advice(cli, "r.csv"), squareform([3, 5, 3]))


def test_the_two_ways_of_a_pair_are_repeats(cli):
    write("p.csv", "a,b,distance\nx,y,2\nx,z,4\ny,z,3\ny,x,3\n")
    cli.refuses("embed p.csv", "--average")
    assert cli.square("p.csv --average")[0, 1] == 2.5
    assert cli.square("p.csv --symmetrize")[0, 1] == 2.5


def test_a_listed_triangle_may_have_zeros_for_its_other_half(cli):
    rows = "".join(f"{IDS[a]},{IDS[b]},{SQUARE[a, b] * (a > b)}\n" for a, b in ORDERS["all"])
    assert np.array_equal(cli.square(write("p.csv", "a,b,distance\n" + rows)), SQUARE)


def test_missing_pairs_are_counted(cli):
    cli("distance " + write("p.csv", "a,b,distance\nx,y,2\nx,z,4\ny,z,3\nw,x,1\nw,y,\nv,x,\n"))
    assert "2 of 6 pairs" in cli.err


def weighted(*extra):
    rows = [(IDS[a], IDS[b], SQUARE[a, b], 1) for a, b in ORDERS["once"][1:]]
    pd.DataFrame([*extra, *rows], columns=list("abdw")).to_csv("p.csv", index=False)
    return "p.csv --pairs a,b,d,w --method stress"


@pytest.mark.parametrize("weight", [0, 1e-9])
def test_a_pair_of_no_weight_does_not_bend_the_map(cli, weight):
    points = xy(cli.table(f"embed {weighted(('ann', 'bob', 0.9, weight))}"))
    assert pdist(points) == pytest.approx(squareform(SQUARE), abs=2e-3)


def test_averaged_repeats_weigh_as_much_as_all_of_them(cli):
    repeats = xy(cli.table(f"embed {weighted(('ann', 'bob', 0.9, 1), ('bob', 'ann', 0.5, 3))} --average"))
    assert repeats == pytest.approx(xy(cli.table(f"embed {weighted(('ann', 'bob', 0.6, 4))}")), abs=1e-6)


def test_weights_serve_an_average_under_any_command(cli):
    weighted(("ann", "bob", 0.9, 1), ("bob", "ann", 0.5, 3))
    assert cli.square("p.csv --pairs a,b,d,w --average")[0, 1] == pytest.approx(0.6)


@pytest.mark.parametrize("weight", [-1, None])
def test_a_bad_weight_is_named(cli, weight):
    cli.refuses(f"embed {weighted(('ann', 'bob', 0.9, weight))}", "line 2", "weight")


@pytest.mark.parametrize(
    "arguments, word",
    [
        ("p.csv --pairs a,b,d,w", "--method stress"),
        ("p.csv --pairs a,b", "A,B,VALUE"),
        ("p.csv --pairs a,a,d", "A,B,VALUE"),
        ("p.csv --pairs a,b,km", "'km'"),
        ("p.csv --pairs a,b,d --from table", "contradicts"),
        ("p.csv --pairs a,b,d --label w", "--label"),
        ("$IRIS --average", "--average"),
    ],
)
def test_options_that_cannot_apply(cli, arguments, word):
    weighted()
    cli.refuses(f"embed {arguments}", word, status=2)


def test_kinship_with_oneself_is_a_half(cli):
    write("k.csv", "ID1,ID2,Kinship\na,b,0.25\na,c,0.1\nb,c,0\n")
    cli.refuses("embed k.csv", "--self-similarity 0.5")
