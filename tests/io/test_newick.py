import numpy as np
import pytest
from support import write

from mdscli.errors import DataError
from mdscli.io.newick import parse_newick, read_tree
from mdscli.model.log import Log


@pytest.mark.parametrize(
    "text",
    [
        "((A:1,B_b:2):0.5,C:3);",
        "((A:1,'B b':2)0.97:5e-1,C:3.0)root:0.0;\n",
        "[&R] ( ( A : 1 [a, (note)] ,\r\n B b[&x=1]:[&y=[2]]2 )'k__Bacteria; p__(x)':.5[100], \"C\":3 ) ; [end]",
        "([((]('A':1,B_b:2)95/100:0.5,C:3)",
    ],
)
def test_one_tree_as_different_programs_write_it(text):
    tree = parse_newick(text)
    assert tree.parents.tolist() == [2, 2, 4, 4, 4]
    assert tree.lengths[:4].tolist() == [1, 2, 0.5, 3]
    assert tree.find(["C", "B b", "B_b", "A", "root"]).tolist() == [3, 1, 1, 0, -1]


def test_names():
    tree = parse_newick("('it''s':1,O'Brien:1,'a,b:(c)':1,x_y:1,'x y':1,007:1,:1);")
    assert tree.names == ["it's", "O'Brien", "a,b:(c)", "x_y", "x y", "007", ""]
    assert tree.find(["x y", "x_y", "z"]).tolist() == [4, 3, -1]


def test_missing_and_negative_lengths_are_zero():
    log = Log()
    tree = read_tree(write("t.nwk", "((A,B:2),C:-0.01,D:);"), ["A"], log)
    np.testing.assert_array_equal(tree.lengths, [0, 2, 0, 0, 0, 0])
    assert "3 missing lengths" in log.summary["tree"]
    assert "1 negative branch length" in log.warnings[0]


@pytest.mark.parametrize(
    "text, words",
    [
        ("((A:1,B:2):1,C:1", "brackets"),
        ("(A:1,B:2)):1;", "brackets"),
        ("(A:1,B:2)(C:1);", "character"),
        ("(A:1,B:x);", "'x' is not a branch length"),
        ("(A:1,B:inf);", "not a branch length"),
        ("(A:1,B[:1);", "character"),
        ("(A:1,B:1);(A:2,B:1);", "semicolon"),
        ("#NEXUS\nbegin trees;", "NEXUS"),
        ("id,A\np,1\n", "Newick"),
        ("", "no branches"),
        ("((A,B),C);", "no branch lengths"),
        ("(A:1,A:2);", "more than one tip named 'A'"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(DataError, match=words):
        read_tree(write("t.nwk", text), ["A"], Log())
