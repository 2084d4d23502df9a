"""The layouts that a matrix of distances is written in."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from mdscli.errors import UsageError
from mdscli.io.streams import suffixes
from mdscli.io.text.cells import escaped
from mdscli.io.writers.lines import digits, table_lines, text_line
from mdscli.io.writers.naming import refuse_foreign_suffix
from mdscli.io.writers.phylip import on_one_line, strict_names
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Rows
from mdscli.model.log import Log
from mdscli.workers import Workers

Strips = Iterable[tuple[slice, Floats]]  # rows of a matrix, from the top


class Content(NamedTuple):
    head: bytes
    lines: Callable[[slice, Floats], bytes]  # for some rows and their distances


def _labelled(rows: Rows, sep: str, log: Log) -> Content:
    columns = [escaped(cells, sep) for cells in (rows.ids, *rows.written.values())]

    def lines(span: slice, strip: Floats) -> bytes:
        return table_lines([cells[span] for cells in columns], strip, [], sep)

    return Content(text_line(["", *rows.written, *rows.ids], sep), lines)


def _phylip(names: list[bytes]) -> Content:
    def lines(span: slice, strip: Floats) -> bytes:
        # Readers take a run of blanks as one, so a missing pair cannot be left empty.
        named = zip(names[span], strip, strict=True)
        return b"".join(b"%s\t%s\n" % (name, digits(row, "\t", missing=b"NA")) for name, row in named)

    return Content(b"%d\n" % len(names), lines)


def _strict_phylip(rows: Rows, sep: str, log: Log) -> Content:
    return _phylip(strict_names(rows.ids, log))


def _relaxed_phylip(rows: Rows, sep: str, log: Log) -> Content:
    return _phylip([name.encode() for name in escaped(list(map(on_one_line, rows.ids)), "\t")])


def _pairs(rows: Rows, sep: str, log: Log) -> Content:
    ids = [(name + sep).encode() for name in escaped(rows.ids, sep)]

    def pairs_of(row: int, values: Floats) -> bytes:
        """With each later row. A line has three parts: this id, the other, and their distance."""
        parts = [b"\n" + ids[row]] * (3 * len(values))
        parts[0] = ids[row]
        parts[1::3] = ids[row + 1 :]
        parts[2::3] = digits(values, ",").split(b",")
        return b"".join(parts) + b"\n"

    def lines(span: slice, strip: Floats) -> bytes:
        numbered = zip(range(span.start, rows.count - 1), strip, strict=False)  # no row is later than the last
        return b"".join(pairs_of(row, values[row + 1 :]) for row, values in numbered)

    return Content(text_line(["a", "b", "distance"], sep), lines)


def _npy(rows: Rows, sep: str, log: Log) -> Content:
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (rows.count,) * 2})
    return Content(header.getvalue(), lambda span, strip: strip.astype("<f8", copy=False).tobytes())


class Layout(NamedTuple):
    content: Callable[[Rows, str, Log], Content]
    is_bare: bool = False  # for other programs: it has neither carried columns nor blank rows
    needs_distinct_ids: bool = False


LAYOUTS = {
    "labelled": Layout(_labelled),
    "square": Layout(_labelled, is_bare=True),
    "pairs": Layout(_pairs, needs_distinct_ids=True),
    "phylip": Layout(_strict_phylip, is_bare=True),
    "relaxed-phylip": Layout(_relaxed_phylip, is_bare=True),
    "npy": Layout(_npy),
}


def layout_name(path: str, to: str | None) -> str:
    """Call it before the work, so that a name that will not do is refused at once."""
    if suffixes(path)[0] == ".npy":
        if to not in (None, "npy"):
            raise UsageError(f"--to {to} writes text, but {path} names a NumPy array")
        return "npy"
    refuse_foreign_suffix(path, "Use .csv or .tsv, or .npy for a bare array")
    return to or "labelled"


def matrix_bytes(path: str, layout: Layout, rows: Rows, strips: Strips, workers: Workers, log: Log) -> Iterator[bytes]:
    """Formatted on other threads, so that this one can write or compress meanwhile."""
    head, lines = layout.content(rows, "\t" if suffixes(path)[0] == ".tsv" else ",", log)
    yield head
    yield from workers.map(lambda strip: lines(*strip), strips)
