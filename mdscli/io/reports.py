"""The JSON report, out and back in."""

from collections.abc import Iterator

import numpy as np
import orjson

from mdscli.errors import DataError
from mdscli.io.streams import open_text
from mdscli.model.arrays import Floats
from mdscli.model.report import Report
from mdscli.options.rules import Path


def report_json(report: Report) -> Iterator[bytes]:
    yield orjson.dumps(report, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)


def read_report(path: Path, points: Floats) -> Report:
    """Refused unless it can describe these coordinates, of which some rows may have been filtered out."""
    with open_text(path) as stream:
        text = stream.read()
    try:
        found = orjson.loads(text)
        report = {"k": int(found["k"]), "stress": float(found["stress"])}
        report |= {key: bool(found.get(key)) for key in ("stress_sampled", "aligned")}
        lists = {key: [float(value) for value in found[key]] for key in ("eigenvalues", "explained") if key in found}
        count = int(found["n"])
    except (ValueError, KeyError, TypeError):
        raise DataError(f"{path} is not a report. `mdscli embed --report` writes one") from None
    values = lists.get("eigenvalues", [])[: points.shape[1]]
    comparable = values and not report["aligned"] and count == (~np.isnan(points[:, 0])).sum()
    spread = np.nansum(np.square(points), axis=0)
    if report["k"] < points.shape[1] or (comparable and np.abs(spread - values).max() > 0.02 * values[0]):
        raise DataError(f"{path} is the report of another map than these coordinates")
    return report | lists
