"""A sheet whose samples are in columns, with its rows and columns exchanged."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdscli.io.columns.vocabulary import named_like_id
from mdscli.io.side_by_side import side_by_side
from mdscli.io.text.cells import Notation
from mdscli.io.text.finish import with_text
from mdscli.model.sheet import Sheet

NEARLY_ALL = 0.9


def transposed(sheet: Sheet, name_column: int | None, samples: Sequence[int]) -> Sheet:
    """The columns `samples` become rows, and the header their ids. The cells of `name_column` become the header.

    Other columns are left out. A row that holds words, such as the samples' classes, becomes a column of text.
    """
    source = f"{sheet.source} (transposed)"
    values = sheet.numbers(samples).T
    block = values if isinstance(values, np.ndarray) else values.tocsr()
    body = Sheet(source, None, block, bare=sheet.bare, missing=sheet.missing)
    if texts := _rows_with_words(sheet, samples):
        body = replace(body, places=np.arange(body.width))  # so that the old block is not written to
        body = with_text(body, texts, Notation(na=tuple(sheet.missing)))
    if name_column is not None:
        body = replace(body, names=sheet.text(name_column))
    if sheet.names is not None:
        ids = [sheet.names[column] for column in samples]
        corner = "" if name_column is None else _corner(sheet.names[name_column], ids)
        header = with_text(Sheet.of_text(source, [corner], [ids]), {0: ids}, Notation())
        names = body.names or [f"V{position}" for position in range(1, body.width + 1)]
        body = side_by_side([header, replace(body, names=names)])
    return replace(body, lines=np.asarray(samples) + 1, row_word="column", missing=sheet.missing)


def _rows_with_words(sheet: Sheet, samples: Sequence[int]) -> dict[int, list[str]]:
    worded = [column for column in samples if column in sheet.strays or column in sheet.text_columns]
    rows = sorted({row for column in worded for row in sheet.word_rows(column)})
    if not rows:
        return {}
    part = sheet.take(np.array(rows))
    columns = [part.text(column) for column in samples]
    return {row: [cells[place] for cells in columns] for place, row in enumerate(rows)}


def _corner(name: str, ids: list[str]) -> str:
    """The corner named the features. Transposed, it stands over the samples' ids, which an empty name marks."""
    return "" if len(set(ids)) > NEARLY_ALL * len(ids) or named_like_id(name) else name
