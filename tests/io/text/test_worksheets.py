"""A worksheet's cells meet the rules for text."""

import datetime

import pandas as pd
import pytest

from mdscli.errors import DataError
from mdscli.io.text.layout import Expected
from mdscli.io.text.worksheets import sheet_from_cells
from mdscli.options.reading import Reading

DAY = datetime.date(2024, 3, 1)
CELLS = [
    ["", "Trees", "", "", "", ""],
    ["", "plot", "height", "width", "alive", "seen"],
    ["", "007", 0.1 + 0.2, 1.234, True, DAY],
    ["", "b", 2.0, "1,5", False, DAY],
    ["", "c", 1e-30, 3.0, True, ""],
    ["", "Source: our survey", "", "", "", ""],
]


def read(cells, log, **options):
    frame = pd.DataFrame(cells, index=range(3, 3 + len(cells)), dtype=object)
    return sheet_from_cells(frame, "t.xlsx", Reading(**options), Expected(lambda names, width: set()), log)


def test_the_table_is_found_between_title_and_footer(log):
    sheet = read(CELLS, log)
    assert sheet.names == ["plot", "height", "width", "alive", "seen"]
    assert sheet.where(0) == "t.xlsx, line 5"
    assert len(log.warnings) == 2


def test_each_cell_keeps_its_meaning(log):
    sheet = read(CELLS, log)
    assert sheet.text(0) == ["007", "b", "c"]
    assert sheet.column(1).tolist() == [0.1 + 0.2, 2, 1e-30]
    assert sheet.column(2).tolist() == [1.234, 1.5, 3]
    assert sheet.boolean_columns == {3}
    assert sheet.text(4) == ["2024-03-01", "2024-03-01", ""]


def test_lines_are_skipped_by_their_row_number(log):
    assert read(CELLS, log, skip_lines=((6, 6),)).text(0) == ["007", "c"]


def test_only_a_number_typed_as_text_can_be_in_doubt(log):
    with pytest.raises(DataError, match=r"line 5: .* --thousands"):
        read([["a", "b"], [1.0, 2.0], ["1,234", 1.0]], log)


def test_nothing_but_empty_cells(log):
    with pytest.raises(DataError, match="empty"):
        read([["", ""]], log)
