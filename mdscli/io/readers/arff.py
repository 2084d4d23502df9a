"""Weka's ARFF: a header that declares each column, then rows between commas.

pandas parses the rows. scipy's reader takes neither strings nor sparse rows.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdscli.errors import DataError, counted, quoted
from mdscli.io.archives import parsing
from mdscli.io.readers.request import Request
from mdscli.io.streams import open_text
from mdscli.io.text.cells import empty
from mdscli.model.sheet import Sheet

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)")
_VALUE = re.compile(rf"(?:^|,)\s*((?:\d+\s+)?(?:{_QUOTED})\s*|[^,]*)")  # a sparse row has an index before each
_BEFORE_COMMENT = re.compile(rf"""(?:{_QUOTED}|[^%])*""")
_needs_rewriting = re.compile(r"""['"%{]""").search


class _Attribute(NamedTuple):
    name: str
    is_numeric: bool
    default: str  # its value where a sparse row leaves it out


def read(request: Request) -> Sheet:
    import pandas as pd

    request.announce("ARFF", takes=["encoding", "skip_lines"])
    source, lines, rows = request.source, [], io.BytesIO()
    with open_text(request.path, request.reading.encoding) as stream:
        content = ((line, text) for line, text in request.numbered(stream) if not text.startswith("%"))
        attributes = _header(content, source)
        for line, text in content:
            rows.write(_csv_row(text, attributes, f"{source}, line {line}").encode() + b"\n")
            lines.append(line)
    if not lines:
        raise empty(source)
    rows.seek(0)
    declared = {column: "category" for column, each in enumerate(attributes) if not each.is_numeric}
    with parsing(source, "an ARFF file"):
        frame = pd.read_csv(
            rows, header=None, dtype=declared, na_values=["?"], keep_default_na=False, skipinitialspace=True,
            skip_blank_lines=False, low_memory=False,
        )  # fmt: skip
    sheet = request.sheet_of_frame(frame.set_axis([each.name for each in attributes], axis=1))
    return replace(sheet, lines=np.array(lines), row_word="line")


def _header(content: Iterator[tuple[int, str]], source: str) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for line, text in content:
        if text.lower().startswith("@data") and attributes:
            return attributes
        if text.lower().startswith("@relation"):
            continue
        declared = _ATTRIBUTE.fullmatch(text)
        kind = declared[2].lower() if declared else ""
        if declared and kind.startswith(("numeric", "real", "integer")):
            attributes.append(_Attribute(_unquoted(declared[1]), True, "0"))
        elif declared and kind.startswith(("{", "string", "date")):
            first_level = _unquoted(_VALUE.findall(declared[2][1:].rpartition("}")[0])[0])
            attributes.append(_Attribute(_unquoted(declared[1]), False, first_level if kind[0] == "{" else "?"))
        else:
            raise DataError(
                f"{source}, line {line}: ARFF has @attribute with a numeric, nominal, string or date type here, "
                f"not {quoted(text)}"
            )
    raise DataError(f"{source} is cut off or not an ARFF file: it has no @data line")


def _csv_row(text: str, attributes: list[_Attribute], where: str) -> str:
    if text.count(",") == len(attributes) - 1 and not _needs_rewriting(text):
        return text
    text = _BEFORE_COMMENT.findall(text)[0].rstrip()
    if text.startswith("{") and text.endswith("}"):
        cells = _sparse_cells(text[1:-1], attributes, where)
    else:
        # Weka also takes blanks between values, and a comma at the end.
        values = _VALUE.findall(text.removesuffix(",")) if "," in text else re.findall(rf"{_QUOTED}|\S+", text)
        cells = list(map(_unquoted, values))
    if len(cells) != len(attributes):
        raise DataError(f"{where} has {counted(len(cells), 'value')}, but the header declares {len(attributes):,}")
    return ",".join(cell if cell == "0" else '"' + cell.replace('"', '""') + '"' for cell in cells)


def _sparse_cells(text: str, attributes: list[_Attribute], where: str) -> list[str]:
    """From a row such as 0 1.5, 3 oak."""
    cells = [each.default for each in attributes]
    for entry in filter(str.strip, _VALUE.findall(text)):
        index, *value = entry.split(None, 1)
        if not value or not index.isdecimal() or float(index) >= len(cells):
            raise DataError(f"{where}: {quoted(entry)} is not an attribute's index and its value")
        cells[int(index)] = _unquoted(value[0])
    return cells


def _unquoted(value: str) -> str:
    value = value.strip()
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if re.fullmatch(_QUOTED, value) else value
