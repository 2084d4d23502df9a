"""The report as JSON, out and back in. Its keys are public, and flat."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson

from mdscli.errors import DataError
from mdscli.io.streams import open_text
from mdscli.model.arrays import Floats
from mdscli.model.explanation import Arrow, Species
from mdscli.model.report import Eigenvalues, Estimate, Report, Search
from mdscli.options.rules import Path

Json = dict[str, Any]

_ALWAYS = ("version", "n", "k", "method", "metric", "transform", "features", "label", "dropped", "seed", "aligned")
_IF_SET = ("minkowski_p", "rarefy", "draws", "north_up", "neighbors", "ties", "landmarks")
_ESTIMATES = ("stress", "trustworthiness", "neighbors_kept", "triangle_violations")
_SEARCH_COUNTS = ("iterations", "starts", "starts_at_best", "missing_pairs")
_SPREAD_TOLERANCE = 0.02  # of the first eigenvalue: coordinates may have been rounded since


def report_dict(report: Report) -> Json:
    """What `--report` writes, and what Python's `result.report` is."""
    out = {key: getattr(report, key) for key in _ALWAYS}
    out |= {key: getattr(report, key) for key in _IF_SET if getattr(report, key)}
    if report.landmarks:
        out["approximate"] = True
    for key in _ESTIMATES:
        if estimate := getattr(report, key):
            out |= {key: estimate.value, f"{key}_sampled": estimate.sampled}
            out |= _known({f"{key}_error": estimate.error})
    if eigenvalues := report.eigenvalues:
        out |= {
            "eigenvalues": eigenvalues.largest,
            "trace": eigenvalues.trace,
            "explained": eigenvalues.explained,
            **_known({"explained_positive": eigenvalues.explained_positive}),
            "smallest_eigenvalue": eigenvalues.smallest,
            **_known({"smallest_eigenvalue_error": eigenvalues.smallest_error}),
            "correction": eigenvalues.correction,
            "correction_constant": eigenvalues.correction_constant,
        }
    if search := report.search:
        out |= {key: getattr(search, key) for key in ("converged", *_SEARCH_COUNTS)}
        out |= _known({"sammon_stress": search.sammon_stress, "starts_sampled_rows": search.sampled_rows})
    for key in ("arrows", "species"):
        if items := getattr(report, key):
            out[key] = orjson.loads(orjson.dumps(items, option=orjson.OPT_SERIALIZE_NUMPY))
    return out


def _known(values: Json) -> Json:
    return {key: value for key, value in values.items() if value is not None}


def report_json(report: Report) -> Iterator[bytes]:
    style = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    yield orjson.dumps(report_dict(report), option=style)


def report_from(found: Json) -> Report:
    """The reverse of `report_dict`, for any release's report. Raises ValueError, LookupError or TypeError."""
    return Report(
        n=int(found["n"]),
        k=int(found["k"]),
        method=str(found["method"]),
        stress=_estimate(found, "stress"),
        metric=_optional(str, found, "metric"),
        minkowski_p=_optional(float, found, "minkowski_p"),
        rarefy=_optional(int, found, "rarefy"),
        draws=_optional(int, found, "draws"),
        transform=[str(name) for name in found.get("transform", [])],
        neighbors=_optional(int, found, "neighbors"),
        features=[str(name) for name in found.get("features", [])],
        label=_optional(str, found, "label"),
        dropped=int(found.get("dropped", 0)),
        seed=int(found.get("seed", 0)),
        aligned=bool(found.get("aligned")),
        north_up=bool(found.get("north_up")),
        ties=_optional(str, found, "ties"),
        landmarks=_optional(int, found, "landmarks"),
        eigenvalues=_eigenvalues(found) if "eigenvalues" in found else None,
        search=_search(found) if "starts" in found else None,
        trustworthiness=_optional_estimate(found, "trustworthiness"),
        neighbors_kept=_optional_estimate(found, "neighbors_kept"),
        triangle_violations=_optional_estimate(found, "triangle_violations"),
        arrows=[_arrow(each) for each in found.get("arrows", [])],
        species=[Species(str(each["name"]), _floats(each["position"])) for each in found.get("species", [])],
        version=_optional(str, found, "version"),
    )


def _optional(kind: type, found: Json, key: str) -> Any:
    return None if found.get(key) is None else kind(found[key])


def _floats(values: list[Any]) -> tuple[float, ...]:
    return tuple(map(float, values))


def _arrow(found: Json) -> Arrow:
    return Arrow(str(found["name"]), _floats(found["direction"]), float(found["r2"]), _optional(float, found, "p"))


def _estimate(found: Json, key: str) -> Estimate:
    error = _optional(float, found, f"{key}_error")
    return Estimate(float(found[key]), bool(found.get(f"{key}_sampled")), error and abs(error))


def _optional_estimate(found: Json, key: str) -> Estimate | None:
    return _estimate(found, key) if key in found else None


def _eigenvalues(found: Json) -> Eigenvalues:
    largest = [float(value) for value in found["eigenvalues"]]
    if len(largest) != found["k"]:
        raise ValueError
    first_share = float(found.get("explained_positive", [0])[0])
    return Eigenvalues(
        largest,
        float(found["trace"]),
        float(found["smallest_eigenvalue"]),
        _optional(float, found, "smallest_eigenvalue_error"),
        largest[0] / first_share if first_share else None,
        _optional(str, found, "correction"),
        float(found.get("correction_constant", 0)),
    )


def _search(found: Json) -> Search:
    return Search(
        converged=bool(found["converged"]),
        **{key: int(found[key]) for key in _SEARCH_COUNTS},
        sammon_stress=_optional(float, found, "sammon_stress"),
        sampled_rows=_optional(int, found, "starts_sampled_rows"),
    )


def read_report(path: Path, points: Floats) -> Report:
    """Refused unless it can describe these coordinates, of which some rows may have been filtered out."""
    with open_text(path) as stream:
        text = stream.read()
    try:
        report = report_from(orjson.loads(text))
    except (ValueError, LookupError, TypeError, OverflowError):
        raise DataError(f"{path} is not a report. `mdscli embed --report` writes one") from None
    if not _describes(report, points[~np.isnan(points[:, 0])]):
        raise DataError(f"{path} is the report of another map than these coordinates")
    return report


def _describes(report: Report, points: Floats) -> bool:
    """A classical axis's sum of squares is its eigenvalue, and a rotation keeps the total of those."""
    count, axes = points.shape
    if report.k < axes:
        return False
    if report.eigenvalues is None or count != report.n or (report.is_rotated and axes < report.k):
        return True
    expected = np.array(report.eigenvalues.largest[:axes])
    difference = count * points.var(axis=0) - expected
    misfit = difference.sum() if report.is_rotated else difference
    return bool(np.abs(misfit).max() <= _SPREAD_TOLERANCE * expected[0])
