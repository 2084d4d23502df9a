"""Every option with its default and its rules, for the command line and Python alike."""

import codecs
import math
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from mdscli.errors import UsageError

Path = str | os.PathLike[str]
Column = str | int
Columns = Column | Sequence[Column]

CHOICES = {
    "from_": ("table", "matrix", "pairs"),
    "decimal": (".", ","),
    "missing": ("drop", "error", "mean"),
    "transform": ("zscore", "minmax", "log1p", "sqrt", "unit", "relative", "hellinger", "clr"),
    "metric": (
        *("euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "correlation", "mahalanobis"),
        *("braycurtis", "canberra", "jaccard", "hamming", "jensenshannon", "gower"),
    ),
    "similarity": ("linear", "sqrt", "none"),
    "method": ("classical", "stress", "nonmetric"),
    "correction": ("lingoes", "cailliez"),
    "ties": ("primary", "secondary"),
    "kind": ("scatter", "scree", "shepard"),
}
ALIASES = {
    "metric": {"cityblock": "manhattan", "bray": "braycurtis"},
    "method": {"pcoa": "classical", "metric": "stress", "smacof": "stress", "nmds": "nonmetric"},
    "sep": {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"},
}
WHOLE_RANGES = {
    "k": (1, 10_000),
    "starts": (1, 100_000),
    "max_iter": (1, math.inf),
    "landmarks": (3, math.inf),
    "seed": (0, math.inf),
    "threads": (1, 1024),
    "dpi": (10, 2400),
}
MOST_PIXELS = 100_000_000

TEXT_OPTIONS = ("sep", "decimal", "thousands", "header", "encoding", "sheet", "skip_lines")
TABLE_OPTIONS = ("features", "exclude", "missing", "transform", "pseudocount", "metric", "minkowski_p")
MATRIX_OPTIONS = ("symmetrize", "similarity")
FIT_OPTIONS = ("k", "method", "correction", "ties", "starts", "max_iter", "point_stress", "align", "landmarks")


def flag(name: str) -> str:
    return "-k" if name == "k" else "--" + name.strip("_").replace("_", "-")


@dataclass(frozen=True)
class _Options:
    given: frozenset[str] = frozenset()

    @classmethod
    def of(cls, **options: Any) -> Self:
        """Check options as the user gave them. None leaves one at its default."""
        defaults = {field.name: field.default for field in fields(cls) if field.name != "given"}
        if unknown := options.keys() - defaults.keys():
            raise UsageError(f"there is no option {min(unknown)!r}; known: {', '.join(defaults)}")
        given = {
            name: _checked(name, value)
            for name, value in options.items()
            if value is not None and not (isinstance(value, bool | tuple) and value == defaults[name])
        }
        return cls(frozenset(given), **given)

    def forbid(self, names: Iterable[str], reason: str) -> None:
        for name in names:
            if name in self.given:
                raise UsageError(f"{flag(name)} {reason}")


@dataclass(frozen=True)
class Settings(_Options):
    """How to read, measure and fit."""

    from_: str | None = None
    sep: str | None = None
    decimal: str | None = None
    thousands: str | None = None
    header: bool | None = None
    encoding: str = "utf-8"
    sheet: Column | None = None
    skip_lines: tuple[tuple[int, float], ...] = ()
    transpose: bool | None = None
    ids: Path | None = None

    id: Column | None = None
    no_id: bool = False
    label: Column | None = None
    no_label: bool = False
    features: Columns = ()
    exclude: Columns = ()
    missing: str = "drop"

    transform: tuple[str, ...] = ()
    pseudocount: float = 0.0
    metric: str = "euclidean"
    minkowski_p: float = 2.0
    symmetrize: bool = False
    similarity: str | None = None

    k: int = 2
    method: str = "classical"
    correction: str | None = None
    ties: str = "primary"
    starts: int | None = None
    max_iter: int = 2000
    point_stress: bool = False
    align: Any = None
    landmarks: int | None = None
    seed: int = 0

    memory: int | None = None
    threads: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        for applies, names, needs in (
            (self.metric == "minkowski", ["minkowski_p"], "--metric minkowski"),
            ("clr" in self.transform, ["pseudocount"], "--transform clr"),
            (self.method == "classical", ["correction"], "--method classical"),
            (self.method == "nonmetric", ["ties"], "--method nonmetric"),
            (self.method != "classical", ["starts", "max_iter"], "--method stress or nonmetric"),
        ):
            if not applies:
                self.forbid(names, f"needs {needs}")
        for role in ("id", "label"):
            if role in self.given:
                self.forbid([f"no_{role}"], f"contradicts --{role}")
        if self.decimal and self.decimal == self.thousands:
            raise UsageError("--decimal and --thousands must differ")
        if self.landmarks and self.landmarks <= self.k:
            raise UsageError(f"--landmarks must be more than the {self.k} axes")


@dataclass(frozen=True)
class Style(_Options):
    """What a figure shows."""

    kind: str = "scatter"
    color: Column | None = None
    shape: Column | None = None
    metadata: Any = None
    annotate: bool | None = None
    ellipse: bool = False
    axes: tuple[int, ...] = ()
    title: str = ""
    palette: str | None = None
    figsize: tuple[float, float] | None = None
    dpi: int = 150

    def __post_init__(self) -> None:
        if self.kind != "scatter":
            self.forbid(("color", "shape", "metadata", "annotate", "ellipse", "axes"), "needs --kind scatter")
        if math.prod(self.figsize or (7, 5)) * self.dpi**2 > MOST_PIXELS:
            raise UsageError(f"--figsize and --dpi ask for more than {MOST_PIXELS:,} pixels")


def _checked(name: str, value: Any) -> Any:
    if name == "transform":
        return tuple(_choice(name, each) for each in ([value] if isinstance(value, str) else value))
    if name in CHOICES:
        return _choice(name, value)
    if name in WHOLE_RANGES:
        low, high = WHOLE_RANGES[name]
        if not hasattr(value, "__index__") or not low <= value <= high:
            span = f"{low} or more" if high == math.inf else f"from {low} to {high:,}"
            raise UsageError(f"{flag(name)} takes a whole number, {span}, not {value!r}")
        return int(value)
    if name not in _PARSERS:
        return value
    parse, expected = _PARSERS[name]
    try:
        return parse(value)
    except (ValueError, LookupError, TypeError, OverflowError):
        raise UsageError(f"{flag(name)} takes {expected}, not {value!r}") from None


def _choice(name: str, value: object) -> str:
    chosen = ALIASES.get(name, {}).get(str(value).lower(), str(value).lower())
    if chosen not in CHOICES[name]:
        raise UsageError(f"{flag(name)} takes one of {' | '.join(CHOICES[name])}, not {value!r}")
    return chosen


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _character(value: str) -> str:
    character = ALIASES["sep"].get(value, value)
    _require(len(character) == 1 and not character.isalnum() and character not in '"\r\n')
    return character


def _encoding(value: str) -> str:
    "".encode(value)  # refuses codecs that are not for text
    return codecs.lookup(value).name


def _positive(value: float) -> float:
    _require(0 < value < math.inf)
    return float(value)


def _parts(value: object, separator: str) -> list[str]:
    return [str(part) for part in value] if isinstance(value, list | tuple) else re.split(separator, str(value))


def _line_ranges(value: object) -> tuple[tuple[int, float], ...]:
    spans = [part.strip().partition("-") for part in _parts(value, ",")]
    ranges = tuple((int(first), float(last or (math.inf if dash else first))) for first, dash, last in spans)
    _require(all(1 <= first <= last for first, last in ranges))
    return ranges


def _size(value: object) -> int:
    number, unit = re.findall(r"^([\d.]+) ?([KMGT]?)I?B?$", str(value).upper())[0]
    size = int(float(number) * (1 << 10 * "KMGT".find(unit) + 10 if unit else 1))
    _require(size >= 1 << 20)
    return size


def _axes(value: object) -> tuple[int, ...]:
    axes = tuple(int(part) for part in _parts(value, ","))
    _require(len(set(axes)) == len(axes) <= 3 and min(axes) >= 1 and max(axes) <= WHOLE_RANGES["k"][1])
    return axes


def _inches(value: object) -> tuple[float, float]:
    width, height = (float(part) for part in _parts(value, "[xX×,]"))
    _require(1 <= width <= 100 and 1 <= height <= 100)
    return width, height


_PARSERS: dict[str, tuple[Any, str]] = {
    "sep": (_character, "one character, 'tab' or 'space'"),
    "thousands": (_character, "one character"),
    "encoding": (_encoding, "a text encoding such as cp1252, gbk or utf-16"),
    "skip_lines": (_line_ranges, "line numbers and ranges such as 2,153-"),
    "pseudocount": (_positive, "a positive number"),
    "minkowski_p": (_positive, "a positive number (--metric chebyshev is the infinite case)"),
    "memory": (_size, "a size of 1M or more, such as 500M or 8G"),
    "title": (lambda text: text.encode().decode(), "UTF-8 text"),
    "axes": (_axes, "different axis numbers such as 1,3"),
    "figsize": (_inches, "inches from 1 to 100, such as 7x5"),
}
