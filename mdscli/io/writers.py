"""Coordinates and distances as bytes, a piece at a time."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import orjson

from mdscli.io.columns.names import free_name
from mdscli.io.text.cells import escaped, shielded
from mdscli.model.arrays import Floats, spans
from mdscli.model.datasets import Rows
from mdscli.model.log import Log
from mdscli.model.maps import Embedding, axis_names
from mdscli.workers import Workers

Strips = Iterable[tuple[slice, Floats]]  # rows of a matrix, from the top

_CELLS_AT_ONCE = 1 << 16


def _line(cells: list[str], sep: str) -> bytes:
    return (sep.join(escaped(cells, sep)) + "\n").encode()


def _digits(values: Floats, sep: str) -> bytes:
    """JSON has the shortest text that reads back exactly, and orjson writes it fastest. NaN is left empty."""
    text = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    text = text.replace(b"null", b"") if b"n" in text else text
    return text if sep == "," else text.replace(b",", sep.encode())


def table_lines(
    before: Sequence[Sequence[object]], values: Floats, after: Sequence[Sequence[object]], sep: str
) -> bytes:
    """Rows of numbers between columns of escaped text."""
    start, end = f"%s{sep}" * len(before), f"{sep}%s" * len(after) + "\n"
    cells = zip(*before, *after, strict=True)
    if values.shape[1] > 50:  # few, long lines
        pieces: list[bytes | memoryview] = []
        for texts, row in zip(cells, values, strict=True):
            left, right = start % texts[: len(before)], end % texts[len(before) :]
            pieces += left.encode(), memoryview(_digits(row, sep))[1:-1], right.encode()
        return b"".join(pieces)
    # [[1,2],[3,4]] becomes one template for all the lines. The separator after each ] ends the next line's id.
    template = _digits(values, sep)[:-2].replace(b"[", b"").replace(b"]", (end + start[:-1]).encode()).decode()
    return ((start + template + end) % tuple(chain.from_iterable(cells))).encode()


def output_columns(embedding: Embedding, log: Log) -> tuple[str, list[str], Floats, dict[str, list[str]]]:
    """The id's name, the numeric columns' names and values, and the carried columns under names that are free."""
    names, values = axis_names(embedding.points.shape[1]), embedding.points
    if embedding.point_stress is not None:
        names, values = [*names, "stress"], np.column_stack([values, embedding.point_stress])
    id_name = free_name(embedding.rows.id_name, set(names))
    taken, carried = {id_name, *names}, {}
    for name, cells in embedding.rows.carried.items():
        # A carried MDS3 beside two axes would be read back as a third.
        clashes = name in taken or re.fullmatch(r"MDS\d+", name)
        free = free_name(name, {name, *taken, *embedding.rows.carried}) if clashes else name
        if clashes:
            log.warnings.append(f"the column {name!r} is written as {free!r}, as the output has that name already")
        carried[free] = cells
    return id_name, names, values, carried


def coordinates(embedding: Embedding, sep: str, log: Log) -> Iterator[bytes]:
    id_name, names, values, carried = output_columns(embedding, log)
    ids = embedding.rows.given_ids
    yield _line([id_name, *names, *carried], sep)
    for rows in spans(len(values), _CELLS_AT_ONCE // len(names)):
        first = range(rows.start + 1, rows.stop + 1) if ids is None else escaped(ids[rows], sep)
        yield table_lines([first], values[rows], [escaped(cells[rows], sep) for cells in carried.values()], sep)


def ordination(embedding: Embedding) -> Iterator[bytes]:
    """scikit-bio's format, which QIIME 2 and Emperor read. An iterative fit gives its axes' spread as eigenvalues."""
    placed = np.flatnonzero(~np.isnan(embedding.points[:, 0]))
    points, report = embedding.points[placed], embedding.report
    spread = np.square(points - points.mean(axis=0)).sum(axis=0)
    shares = report.get("explained_positive") or report.get("explained") or spread / (spread.sum() or 1)
    for title, values in (("Eigvals", report.get("eigenvalues", spread)), ("Proportion explained", shares)):
        yield f"{title}\t{len(values)}\n".encode() + _digits(np.asarray(values, float), "\t")[1:-1] + b"\n\n"
    yield f"Species\t0\t0\n\nSite\t{len(points)}\t{points.shape[1]}\n".encode()
    ids = [shielded(re.sub(r"[\t\n\r]", " ", name)) for name in embedding.rows.ids_of(placed)]
    yield table_lines([ids], points, [], "\t")
    yield b"\nBiplot\t0\t0\n\nSite constraints\t0\t0\n"


class _MatrixText(NamedTuple):
    head: bytes
    lines: Callable[[slice, Floats], bytes]  # for some rows and their distances


def _named_rows(head: bytes, columns: list[list[str]], sep: str) -> _MatrixText:
    return _MatrixText(
        head, lambda span, strip: table_lines([escaped(cells[span], sep) for cells in columns], strip, [], sep)
    )


def _labelled(rows: Rows, sep: str) -> _MatrixText:
    return _named_rows(_line(["", *rows.carried, *rows.ids], sep), [rows.ids, *rows.carried.values()], sep)


def _phylip(rows: Rows, sep: str) -> _MatrixText:
    return _named_rows(f"{rows.count}\n".encode(), [[re.sub(r"\s+", " ", name) for name in rows.ids]], "\t")


def _pairs(rows: Rows, sep: str) -> _MatrixText:
    ids = [(name + sep).encode() for name in escaped(rows.ids, sep)]

    def pairs_of(row: int, values: Floats) -> bytes:
        parts = [b"\n" + ids[row]] * (3 * len(values))
        parts[0], parts[1::3], parts[2::3] = ids[row], ids[row + 1 :], _digits(values, ",")[1:-1].split(b",")
        return b"".join(parts) + b"\n"

    def lines(span: slice, strip: Floats) -> bytes:
        numbered = zip(range(span.start, rows.count - 1), strip, strict=False)
        return b"".join(pairs_of(row, values[row + 1 :]) for row, values in numbered)

    return _MatrixText(_line(["a", "b", "distance"], sep), lines)


def _npy(rows: Rows, sep: str) -> _MatrixText:
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (rows.count,) * 2})
    return _MatrixText(header.getvalue(), lambda span, strip: strip.astype("<f8", copy=False).tobytes())


MATRIX_WRITERS = {
    "labelled": _labelled,
    "square": _labelled,  # given rows that carry nothing
    "pairs": _pairs,
    "phylip": _phylip,
    "npy": _npy,
}


def matrix(layout: str, rows: Rows, strips: Strips, sep: str, workers: Workers) -> Iterator[bytes]:
    """Formatted on other threads, so that this one can write or compress meanwhile."""
    head, lines = MATRIX_WRITERS[layout](rows, sep)
    yield head
    yield from workers.map(lambda strip: lines(*strip), strips)
