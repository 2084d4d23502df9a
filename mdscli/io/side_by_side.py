"""Sheets of the same rows, joined into one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np

from mdscli.model.arrays import Features, Ints
from mdscli.model.sheet import NO_PLACE, Sheet, text_frame


def side_by_side(sheets: Sequence[Sheet]) -> Sheet:
    """The first gives the source and the lines. The numbers are copied only if more than one sheet has some."""
    starts = accumulate((sheet.width for sheet in sheets), initial=0)
    parts = list(zip(starts, sheets, strict=False))
    block, places = _joined_blocks(sheets)
    return replace(
        sheets[0],
        names=[name for sheet in sheets for name in sheet.names or [""] * sheet.width],
        block=block,
        places=places,
        frame=text_frame({start + c: sheet.text(c) for start, sheet in parts for c in sorted(sheet.written)}),
        text_columns=frozenset(start + c for start, sheet in parts for c in sheet.text_columns),
        boolean_columns=frozenset(start + c for start, sheet in parts for c in sheet.boolean_columns),
        strays={start + c: row for start, sheet in parts for c, row in sheet.strays.items()},
        column_kinds={start + c: kind for start, sheet in parts for c, kind in sheet.column_kinds.items()},
        vectors={
            name: range(start + columns.start, start + columns.stop)
            for start, sheet in parts
            for name, columns in sheet.vectors.items()
        },
    )


def _joined_blocks(sheets: Sequence[Sheet]) -> tuple[Features, Ints]:
    """The one block, and each column's place in it."""
    blocks: list[Any] = []
    places = []
    for sheet in sheets:
        own = sheet.places_of(range(sheet.width))
        places.append(np.where(own == NO_PLACE, NO_PLACE, own + sum(block.shape[1] for block in blocks)))
        if (own != NO_PLACE).any():
            blocks.append(sheet.block)
    return _stacked(blocks or [sheets[0].block]), np.concatenate(places)


def _stacked(blocks: list[Any]) -> Features:
    if len(blocks) > 1 and not all(isinstance(block, np.ndarray) for block in blocks):
        from scipy import sparse

        return sparse.csr_array(sparse.hstack(blocks))
    return np.hstack(blocks) if len(blocks) > 1 else blocks[0]
