"""A worksheet's cells, whose layout is still to find."""

from typing import TYPE_CHECKING

from mdscli.io.text.layout import Expected
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet
from mdscli.options.reading import Reading

if TYPE_CHECKING:
    import pandas as pd


def sheet_from_cells(cells: "pd.DataFrame", source: str, options: Reading, expected: Expected, log: Log) -> Sheet:
    import io
    from dataclasses import replace

    from mdscli.io.sheets import read_text
    from mdscli.io.text.rewrite import _cell_text, _csv_lines
    from mdscli.workers import Workers

    rows = dict(zip(cells.index, cells.to_numpy().tolist(), strict=True))
    lines = _csv_lines([_cell_text(cell) for cell in rows.get(row, [])] for row in range(1, max(rows, default=0) + 1))
    return read_text(io.StringIO("\n".join(lines)), source, replace(options, sep=","), expected, Workers(), log)
