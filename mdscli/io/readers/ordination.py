"""The ordination format of scikit-bio and QIIME 2. Of its sections, only Site, the samples' coordinates, is read."""

import re
from collections.abc import Iterable
from itertools import islice

from mdscli.errors import DataError, counted
from mdscli.io.frames import sheet_from_block
from mdscli.io.readers.named_rows import NamedRow, read_named_rows
from mdscli.io.readers.request import Request
from mdscli.io.text.cells import empty
from mdscli.model.maps import axis_names
from mdscli.model.sheet import Sheet

_START = re.compile(r"\s*Eigvals\t\d+\s*\n")
_SITES = re.compile(r"Site\t(\d{1,9})\t(\d{1,9})")


def recognises(head: str) -> bool:
    return bool(_START.match(head))


def parse(lines: Iterable[str], request: Request) -> Sheet:
    request.announce("the ordination format", takes=["encoding", "skip_lines"])
    content = request.numbered(lines)
    title = next(filter(None, (_SITES.fullmatch(text) for _, text in content)), None)
    if title is None:
        raise DataError(f"{request.source} is cut off or damaged: it has no Site section, which holds the coordinates")
    count, width = int(title[1]), int(title[2])
    if not count or not width:
        raise empty(request.source)

    def site(line: int, text: str) -> NamedRow:
        name, _, values = text.partition("\t")
        if values.count("\t") != width - 1:
            raise DataError(f"{request.source}, line {line}: expected an id and {counted(width, 'coordinate')}")
        return NamedRow(line, name, values)

    rows = read_named_rows((site(*each) for each in islice(content, count)), request)
    if len(rows.names) != count:
        raise DataError(f"{request.source} is cut off: it has {len(rows.names):,} of its {counted(count, 'site')}")
    points = rows.values.reshape(count, width)
    return rows.located(sheet_from_block(request.source, points, axis_names(width), rows.names, kind="coordinates"))
