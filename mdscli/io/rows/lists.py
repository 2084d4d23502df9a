"""Ids and labels that are given by order, one for each row."""

import os
from dataclasses import replace

from mdscli.errors import DataError, UsageError, counted
from mdscli.io.columns.names import free_name
from mdscli.io.streams import open_text, source_name
from mdscli.model.column import Column
from mdscli.model.datasets import Rows
from mdscli.options.rules import Path


def read_ids(path: Path, encoding: str) -> list[str]:
    """One name a line. Of several fields it is the IID, as in PLINK's .id files, or else the last."""
    with open_text(path, encoding) as stream:
        lines = [line.strip() for line in stream if line.strip()]
    header = lines.pop(0).lstrip("#").split() if lines and lines[0].startswith(("#FID", "#IID")) else []
    place = header.index("IID") if "IID" in header else -1
    for sep in ("\t", ",", None):
        fields = [line.split(sep) for line in lines]
        if len({len(row) for row in fields}) == 1 and len(fields[0]) > max(place, 1):
            names = [row[place].strip() for row in fields]
            # Blanks may lie within names, as in "New York".
            return names if sep or len(set(names)) == len(names) else lines
    return lines


def with_ids(rows: Rows, source: str, ids: list[str], ids_source: str) -> Rows:
    if rows.given_ids is not None:
        raise UsageError(f"--ids is for files without names, and {source} has its own")
    if len(ids) != rows.count:
        raise DataError(f"{ids_source} has {counted(len(ids), 'name')}, but {source} has {counted(rows.count, 'row')}")
    return replace(rows, given_ids=ids)


def with_labels(rows: Rows, source: str, labels: object, encoding: str) -> Rows:
    """`labels` is a file with one a line, or a Python sequence. The input's own label is carried behind it."""
    if isinstance(labels, str | os.PathLike):
        origin, name, cells = source_name(labels), "label", _read_labels(labels, encoding, rows.count)
    else:
        column = Column.of("label", labels)
        origin, name, cells = "labels", column.name, column.cells
    if len(cells) != rows.count:
        header = ". If the first is a header, remove it" if len(cells) == rows.count + 1 else ""
        raise DataError(
            f"{origin} has {counted(len(cells), 'label')}, but {source} has {counted(rows.count, 'row')}{header}"
        )
    name = free_name(name, {rows.id_name, *rows.carried})
    return replace(rows, carried={name: cells} | rows.carried, label=name)


def _read_labels(path: Path, encoding: str, count: int) -> list[str]:
    """An empty line is a row without a label, unless it only trails the file."""
    with open_text(path, encoding) as stream:
        cells = [_unquoted(line.strip()) for line in stream]
    while len(cells) > count and not cells[-1]:
        cells.pop()
    return cells


def _unquoted(cell: str) -> str:
    """As a CSV writer leaves a lone column."""
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell
