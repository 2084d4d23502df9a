"""Lines of delimited text, made many at a time."""

from collections.abc import Sequence

import numpy as np
import orjson

from mdscli.io.text.cells import escaped
from mdscli.model.arrays import Floats

MANY_COLUMNS = 50  # from here on, a call for each line costs little beside its numbers


def text_line(cells: Sequence[str], sep: str) -> bytes:
    return (sep.join(escaped(cells, sep)) + "\n").encode()


def digits(values: Floats, sep: str, missing: bytes = b"") -> bytes:
    """Numbers with a comma or a tab between them, each as the shortest text that reads back exactly.

    JSON has that text, and orjson writes it fastest. The rows of a 2-D array keep their brackets: [1,2],[3,4]
    """
    text = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
    text = text.replace(b"null", missing) if b"n" in text else text
    if sep == ",":
        return text
    codes = np.frombuffer(text, np.uint8)  # three times as fast as `replace`, which stops at every comma
    is_comma = (codes == ord(",")).view(np.uint8)
    return bytes((codes - is_comma * np.uint8(ord(",") - ord(sep))).data)


def table_lines(
    before: Sequence[Sequence[object]], values: Floats, after: Sequence[Sequence[object]], sep: str
) -> bytes:
    """Rows of numbers between columns of text that is escaped already. There is at least one column `before`."""
    start, end = f"%s{sep}" * len(before), f"{sep}%s" * len(after) + "\n"
    if values.shape[1] > MANY_COLUMNS:
        pieces: list[bytes] = []
        for cells, row in zip(zip(*before, *after, strict=True), values, strict=True):
            pieces += (start % cells[: len(before)]).encode(), digits(row, sep), (end % cells[len(before) :]).encode()
        return b"".join(pieces)
    # One template for all the lines, filled in by one call: [1,2],[3,4] becomes "%s,1,2,%s\n%s,3,4,%s\n".
    # The separator that follows a bracket serves as the one after the next line's text.
    middle = digits(values, sep)[:-1].replace(b"[", b"").replace(b"]", (end + start[:-1]).encode())
    columns = [*before, *after]
    fillings: list[object] = [""] * (len(columns) * len(values))
    for place, column in enumerate(columns):
        fillings[place :: len(columns)] = column
    return ((start + middle.decode() + end) % tuple(fillings)).encode()
