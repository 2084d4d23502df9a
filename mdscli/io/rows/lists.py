"""Ids and labels that are given by order, one for each row."""

import os
from dataclasses import replace

import numpy as np

from mdscli.errors import DataError, UsageError, counted
from mdscli.io.columns.names import free_name
from mdscli.io.readers import reader_for
from mdscli.io.streams import open_text, source_name
from mdscli.model.column import Column
from mdscli.model.datasets import Rows
from mdscli.options.rules import Path


def read_ids(path: Path, encoding: str) -> list[str]:
    """One name a line. Of several fields it is PLINK's IID, or else the last that tells the rows apart."""
    lines = [line for line in _read_lines(path, encoding, "--ids") if line]
    if lines and lines[0].startswith(("#FID", "#IID")):
        header = lines.pop(0).lstrip("#").split()
    else:
        header = ["FID", "IID"] if os.fspath(path).endswith(".fam") else []
    for sep in ("\t", ",", None):
        columns = _columns(lines, sep)
        if len(columns) > 1 and "IID" in header[: len(columns)]:
            return columns[header.index("IID")]
        if len(columns) > 1:
            # Blanks may lie within names, as in "New York".
            candidates = columns[::-1] if sep else columns[-1:]
            return next((names for names in candidates if len(set(names)) == len(names)), lines)
    return list(map(_unquoted, lines))


def _columns(lines: list[str], sep: str | None) -> list[list[str]]:
    """No columns, unless every line has equally many fields."""
    rows = [[line] if line.count('"') == 2 and line[0] == line[-1] == '"' else line.split(sep) for line in lines]
    if len(set(map(len, rows))) != 1:
        return []
    return [[_unquoted(cell.strip()) for cell in column] for column in zip(*rows, strict=True)]


def with_ids(rows: Rows, source: str, ids: list[str], ids_source: str) -> Rows:
    if rows.given_ids is not None:
        raise UsageError(f"--ids is for files without names, and {source} has its own")
    _require_count(ids_source, len(ids), "name", source, rows)
    return replace(rows, given_ids=ids)


def with_labels(rows: Rows, source: str, labels: object, encoding: str) -> Rows:
    """`labels` is a file with one a line, or a Python sequence. The input's own label is carried behind it."""
    if isinstance(labels, str | os.PathLike):
        origin, column = source_name(labels), Column("label", _read_labels(labels, encoding, rows.count))
    else:
        _refuse_other_order(labels, rows)
        origin, column = "labels", Column.of("label", labels)
    _require_count(origin, len(column), "label", source, rows)
    name = free_name(column.name, {rows.id_name, *rows.carried})
    return replace(rows, carried={name: column.cells} | rows.carried, label=name)


def _require_count(origin: str, count: int, what: str, source: str, rows: Rows) -> None:
    if count != rows.count:
        header = ". If the first is a header, remove it" if count == rows.count + 1 else ""
        raise DataError(f"{origin} has {counted(count, what)}, but {source} has {counted(rows.count, 'row')}{header}")


def _refuse_other_order(labels: object, rows: Rows) -> None:
    """pandas would align a Series by its index. Taken by order, its labels would go to other rows."""
    import pandas as pd

    if isinstance(labels, pd.Series | pd.DataFrame) and not labels.index.equals(pd.RangeIndex(len(labels))):
        index = list(map(str, labels.index))
        if rows.given_ids and index != rows.ids and set(index) == set(rows.ids):
            raise DataError(
                "labels has the rows' ids in another order. Give it as metadata= to join by id, "
                "or its .to_numpy() to go by order"
            )


def _read_labels(path: Path, encoding: str, count: int) -> list[str]:
    """An empty line is a row without a label, unless it only trails the file."""
    lines = _read_lines(path, encoding, "--labels")
    while len(lines) > count and not lines[-1]:
        lines.pop()
    if len(set(lines)) == len(lines) and any(len(_columns(lines, sep)) > 1 for sep in "\t,;"):
        raise DataError(
            f"--labels takes one label a line, but {source_name(path)} has several columns. "
            "Keep only the labels or, if it has a header and ids, give it as --metadata"
        )
    return list(map(_unquoted, lines))


def _read_lines(path: Path, encoding: str, option: str) -> list[str]:
    """Or the items of a NumPy array, as labels are often saved beside one."""
    if os.fspath(path).lower().endswith(".npy"):
        try:
            return Column.of(option, np.load(path)).cells
        except (ValueError, TypeError, EOFError) as error:
            raise DataError(f"{option}: {source_name(path)} is no array of numbers or strings") from error
    if reader_for(path):
        raise UsageError(f"{option} takes a text file with one a line, or a .npy array. For a table, give --metadata")
    with open_text(path, encoding) as stream:
        return [line.strip() for line in stream]


def _unquoted(cell: str) -> str:
    """As a CSV writer leaves a lone column."""
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell
