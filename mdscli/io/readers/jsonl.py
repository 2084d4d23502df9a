"""JSON Lines: one record on each line.

pandas' own reader is not used, as it turns "007" into 7, rounds floats, and cannot name a bad line.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import orjson

from mdscli.errors import DataError
from mdscli.io.frames import EXACT_WHOLE
from mdscli.io.readers.request import Request
from mdscli.io.streams import open_text
from mdscli.model.sheet import Sheet

Record = dict[Any, Any]


def read(request: Request) -> Sheet:
    import pandas as pd

    request.announce("JSON Lines", takes=["encoding", "skip_lines"])
    lines, records = [], []
    with open_text(request.path, request.reading.encoding) as stream:
        for line, text in request.numbered(stream):
            records.append(_record(text, request.source, line))
            lines.append(line)
    request.require_room(8 * len(records) * len(set().union(*records)))  # each record might have keys of its own
    frame = pd.DataFrame(records)
    for name in frame.select_dtypes(float):
        if frame[name].abs().max() >= EXACT_WHOLE:  # long ids with a gap among them, which pandas has rounded
            frame[name] = pd.Series([record.get(name) for record in records], dtype=object)
    sheet = request.sheet_of_frame(frame)
    return replace(sheet, lines=np.array(lines), row_word="line")


def _record(text: str, source: str, line: int) -> Record:
    try:
        value = _parsed(text)
        if isinstance(value, dict):
            return dict(_fields(value)) if {dict, list} & set(map(type, value.values())) else value
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, list):
        raise DataError(f'{source}, line {line} is not a whole JSON record, such as {{"id": "a", "x": 1.5}}')
    return dict(enumerate(value))


def _parsed(text: str) -> Any:
    try:
        return orjson.loads(text)
    except ValueError:
        value = json.loads(text)  # slower, but it takes the NaN that Python writes, and an emoji that was cut in half
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _fields(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A nested record's fields are named like meta.source."""
    for key, value in record.items():
        if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
            value = value[0]  # as an embedding service wraps its one answer
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        elif isinstance(value, list) and set(map(type, value)) in ({float}, {float, int}):
            yield prefix + key, np.array(value, float)  # a quarter of the list's memory
        else:
            yield prefix + key, value
