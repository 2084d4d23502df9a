import numpy as np
import pandas as pd
import pytest

from mdscli.model.column import Column


@pytest.mark.parametrize(
    "cells, numbers",
    [
        (["1", "NA", "−2.5e1", ""], [1, np.nan, -25, np.nan]),
        (["1,5", "2", "1,234"], [1.5, 2, 1.234]),
        (["1,234", "5"], None),
        (["1,5", "2.5"], None),
        (["1_2", "3"], None),
        (["1e999"], None),
        (["", "NA"], None),
    ],
)
def test_numbers(cells, numbers):
    np.testing.assert_equal(Column("c", cells).numbers, numbers)


def test_text_that_looks_the_same_is_one_level():
    levels = Column("c", ["café au lait", "?", "cafe\u0301\u00a0au lait", "tea"]).levels
    assert levels.labels == ["café au lait", "tea"]
    assert levels.codes.tolist() == [0, -1, 0, 1]


def test_python_values():
    assert Column.of("c", [1.5, None, 2.0]).cells == ["1.5", "", "2"]
    column = Column.of("c", pd.Series([3, 1], dtype="category", name="cage"))
    assert (column.name, column.kind, column.cells) == ("cage", "categorical", ["3", "1"])
    assert column.take(np.array([1, -1])).missing.tolist() == [False, True]
