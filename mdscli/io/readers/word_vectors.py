"""The text format of word2vec and fastText: the numbers of words and dimensions, then a word and its vector a line.

Nothing is quoted, and a word may be any mark at all, so this is not read as delimited text.
"""

import re
from collections.abc import Iterable

from mdscli.errors import DataError, counted
from mdscli.io.frames import sheet_from_block
from mdscli.io.readers.named_rows import NamedRow, read_named_rows
from mdscli.io.readers.request import Request
from mdscli.model.sheet import Sheet

_START = re.compile(r"(\d{1,9}) (\d{1,9}) *\n")
TELLING_ROWS = 3


def recognises(head: str) -> bool:
    """The first rows have a word and that many values. The first two of a triangle might have, but no more."""
    start = _START.match(head)
    if start is None or int(start[1]) < TELLING_ROWS or int(start[2]) < 2:
        return False
    rows = [row for row in head.split("\n", TELLING_ROWS + 1)[1 : TELLING_ROWS + 1] if row]
    return len(rows) > 1 and all(row.rstrip(" ").count(" ") == int(start[2]) for row in rows)


def parse(lines: Iterable[str], request: Request) -> Sheet:
    request.announce("word vectors", takes=["encoding", "skip_lines"])
    request.reading.forbid(["transpose"], "does not apply to word vectors")
    content = request.numbered(lines)
    count, width = map(int, next(content)[1].split())

    def word(line: int, text: str) -> NamedRow:
        name, _, values = text.partition(" ")
        if values.count(" ") != width - 1:
            raise DataError(f"{request.source}, line {line}: expected a word and {counted(width, 'number')}")
        return NamedRow(line, name, values.replace(" ", "\t"))

    rows = read_named_rows((word(*each) for each in content), request)
    if len(rows.names) != count:  # as after `head`, which is how people take the most frequent words
        request.log.warnings.append(f"{request.source} declares {counted(count, 'word')}, but has {len(rows.names):,}")
    names = [f"V{position}" for position in range(1, width + 1)]
    return rows.located(sheet_from_block(request.source, rows.values.reshape(-1, width), names, rows.names))
