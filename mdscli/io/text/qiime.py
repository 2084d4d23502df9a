"""QIIME 2's metadata format: rows that start with # are comments, short rows are padded, and types may be declared."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mdscli.io.text.records import Record, trimmed_length
from mdscli.model.sheet import ColumnKind

# A first column with one of these names is the id, whatever the other columns are called.
named_like_qiime_id = re.compile(r"(?i:((sample|feature)[ -]?)?id)|#Sample ?ID|#OTU ?ID|sample_name").fullmatch
_KINDS: dict[str, ColumnKind] = {"categorical": "categorical", "numeric": "numeric"}


class QiimeTable(NamedTuple):
    records: list[Record]  # the header and the rows, without comments
    column_kinds: dict[int, ColumnKind]
    pads_rows: bool


def find_qiime_table(records: Sequence[Record], sep: str, is_metadata: bool) -> QiimeTable | None:
    """A plain `id` heads all kinds of tables, in which #7 may be an id. So it needs a #q2: row as well."""
    directives = [row for row, (_, cells) in enumerate(records) if cells[0].startswith("#q2:")]
    candidates = [row for row, (_, cells) in enumerate(records) if _may_be_header(cells)]
    # A directive stands below the header, which is then certain even under a title.
    above_directive = [row for row in candidates if directives and row < directives[0]]
    named = [row for row in above_directive if named_like_qiime_id(records[row].cells[0].strip())]
    header = next(iter(named or candidates), 0)
    corner = records[header].cells[0].strip()
    has_qiime_header = sep == "\t" and named_like_qiime_id(corner) and (is_metadata or corner.lower() != "id")
    if not (directives or has_qiime_header):
        return None
    rows = [record for record in records[header + 1 :] if not is_comment(record.cells)]
    pads_rows = is_metadata or bool(directives)
    if pads_rows:
        rows = [Record(line, padded(cells, trimmed_length(records[header].cells))) for line, cells in rows]
    types = next((records[row].cells for row in directives if records[row].cells[0].strip() == "#q2:types"), [])
    kinds = {column: _KINDS[word] for column, cell in enumerate(types) if (word := cell.strip().lower()) in _KINDS}
    return QiimeTable([records[header], *rows], kinds, pads_rows)


def _may_be_header(cells: Sequence[str]) -> bool:
    return bool(named_like_qiime_id(cells[0].strip())) or not is_comment(cells)


def is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith("#")


def padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))
