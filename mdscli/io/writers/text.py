"""Coordinates as text: a delimited table, or the ordination format."""

import re
from collections.abc import Iterator

import numpy as np

from mdscli.io.text.cells import escaped, shielded
from mdscli.io.writers.columns import output_columns
from mdscli.io.writers.lines import digits, table_lines, text_line
from mdscli.model.arrays import spans
from mdscli.model.log import Log
from mdscli.model.maps import Embedding

NUMBERS_AT_ONCE = 1 << 14  # so that their text stays in a core's cache


def delimited(sep: str, embedding: Embedding, log: Log) -> Iterator[bytes]:
    columns, ids = output_columns(embedding, log), embedding.rows.given_ids
    yield text_line(columns.header, sep)
    for rows in spans(len(columns.values), max(1, NUMBERS_AT_ONCE // len(columns.names))):
        names = range(rows.start + 1, rows.stop + 1) if ids is None else escaped(ids[rows], sep)
        carried = [escaped(cells[rows], sep) for cells in columns.carried.values()]
        yield table_lines([names], columns.values[rows], carried, sep)


def ordination(embedding: Embedding, log: Log) -> Iterator[bytes]:
    """scikit-bio's format, which QIIME 2 and Emperor read. An iterative fit gives its axes' spread as eigenvalues."""
    placed = np.flatnonzero(~np.isnan(embedding.points[:, 0]))
    points = embedding.points[placed]
    if embedding.report and (known := embedding.report.eigenvalues):
        eigenvalues, shares = known.largest, known.explained_positive or known.explained
    else:
        eigenvalues = np.square(points - points.mean(axis=0)).sum(axis=0).tolist()
        shares = [value / (sum(eigenvalues) or 1) for value in eigenvalues]
    for title, values in (("Eigvals", eigenvalues), ("Proportion explained", shares)):
        yield f"{title}\t{len(values)}\n".encode() + digits(np.asarray(values, float), "\t") + b"\n\n"
    yield f"Species\t0\t0\n\nSite\t{len(points)}\t{points.shape[1]}\n".encode()
    ids = [shielded(re.sub(r"[\t\n\r]", " ", name)) for name in embedding.rows.ids_of(placed)]
    yield table_lines([ids], points, [], "\t")
    yield b"\nBiplot\t0\t0\n\nSite constraints\t0\t0\n"
