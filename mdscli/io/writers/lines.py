"""Lines of delimited text, made many at a time."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import orjson

from mdscli.io.text.cells import escaped
from mdscli.model.arrays import Floats

MANY_COLUMNS = 50  # from here on, a call for each line costs little beside its numbers


def text_line(cells: Sequence[str], sep: str) -> bytes:
    return (sep.join(escaped(cells, sep)) + "\n").encode()


def digits(values: Floats, sep: str, missing: bytes = b"") -> bytes:
    """Numbers with `sep` between them, each as the shortest text that reads back exactly.

    JSON has that text, and orjson writes it fastest. The rows of a 2-D array keep their brackets: [1,2],[3,4]
    """
    text = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
    text = text.replace(b"null", missing) if b"n" in text else text
    return text if sep == "," else text.replace(b",", sep.encode())


def table_lines(
    before: Sequence[Sequence[object]], values: Floats, after: Sequence[Sequence[object]], sep: str
) -> bytes:
    """Rows of numbers between columns of text that is escaped already. There is at least one column `before`."""
    start, end = f"%s{sep}" * len(before), f"{sep}%s" * len(after) + "\n"
    texts = zip(*before, *after, strict=True)
    if values.shape[1] > MANY_COLUMNS:
        pieces = []
        for cells, row in zip(texts, values, strict=True):
            pieces += (start % cells[: len(before)]).encode(), digits(row, sep), (end % cells[len(before) :]).encode()
        return b"".join(pieces)
    # One template for all the lines, filled in by one call: [1,2],[3,4] becomes "%s,1,2,%s\n%s,3,4,%s\n".
    template = start + digits(values, sep)[1:-1].decode().replace(f"]{sep}[", end + start) + end
    return (template % tuple(chain.from_iterable(texts))).encode()
