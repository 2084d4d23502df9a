"""One column of the input or its metadata, as figures, filters and tests use it."""

import math
import re
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self
from unicodedata import normalize

import numpy as np

from mdscli.errors import UsageError
from mdscli.model.arrays import Floats, Ints, Mask
from mdscli.model.sheet import MISSING, ColumnKind, number_text

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def text_keys(texts: list[str]) -> list[str]:
    """For matching text that looks the same: é as one character or two, and a blank that does not break."""
    if "".join(texts).isascii():
        return texts
    return [re.sub("[\u00a0\u2007\u202f]", " ", normalize("NFC", text)) for text in texts]


class Levels(NamedTuple):
    labels: list[str]  # in the order in which they first appear
    codes: Ints  # each row's index into the labels, or -1 where its value is missing


@dataclass(frozen=True, eq=False)
class Column:
    """It is given as text, as numbers, or as both. Whichever is lacking is worked out when asked for."""

    name: str
    written: list[str] | None = None
    parsed: Floats | None = None
    kind: ColumnKind | None = None  # where the file declares it, as `#q2:types` and a categorical dtype do
    is_feature: bool = False  # the distances were measured on it
    missing_words: frozenset[str] = MISSING  # in lower case

    @classmethod
    def of(cls, name: str, values: object) -> Self:
        """From a Python list, array or Series, by order."""
        import pandas as pd

        name = str(getattr(values, "name", None) or name)
        shape = getattr(values, "shape", ())
        if isinstance(values, Mapping | Set) or shape[1:] not in ((), (1,)):
            raise UsageError(f"{name} takes one value for each row, in their order")
        if shape[1:]:  # a table of one column
            values = np.asarray(values)[:, 0]
        series = values if isinstance(values, pd.Series) else pd.Series(list(values))  # type: ignore[call-overload]
        if series.dtype.kind == "f":
            return cls(name, parsed=series.to_numpy(float, na_value=np.nan))
        cells = series.astype(str).where(series.notna(), "").tolist()
        return cls(name, cells, kind="categorical" if isinstance(series.dtype, pd.CategoricalDtype) else None)

    @cached_property
    def cells(self) -> list[str]:
        if self.written is not None:
            return self.written
        assert self.parsed is not None
        return list(map(number_text, self.parsed.tolist()))

    @cached_property
    def levels(self) -> Levels:
        import pandas as pd

        codes, distinct = pd.factorize(np.array(self.cells, object))
        keys = text_keys(distinct.tolist())
        labels = [key for key in dict.fromkeys(keys) if key.lower() not in self.missing_words]
        places = {label: place for place, label in enumerate(labels)}
        return Levels(labels, np.array([places.get(key, -1) for key in keys], int)[codes])

    @cached_property
    def numbers(self) -> Floats | None:
        """NaN where a value is missing. None unless all the others are numbers."""
        if self.parsed is not None:
            return self.parsed
        labels = [label.replace("−", "-") for label in self.levels.labels]
        if not labels or not all(map(_NUMBER.fullmatch, labels)) or _has_doubtful_commas(labels):
            return None
        values = np.array([*(float(label.replace(",", ".")) for label in labels), math.nan])
        return None if np.isinf(values).any() else values[self.levels.codes]

    @property
    def missing(self) -> Mask:
        return self.levels.codes < 0 if self.parsed is None else np.isnan(self.parsed)

    def __len__(self) -> int:
        return len(self.cells if self.parsed is None else self.parsed)

    def take(self, rows: Ints) -> Self:
        """Those rows, in that order. Row -1 is a missing value."""
        written = None if self.written is None else np.array([*self.written, ""], object)[rows].tolist()
        parsed = None if self.parsed is None else np.append(self.parsed, np.nan)[rows]
        return replace(self, written=written, parsed=parsed)


def _has_doubtful_commas(numbers: list[str]) -> bool:
    """A comma is a decimal mark, unless points are too, or every one of them could be a thousands mark."""
    with_commas = [number for number in numbers if "," in number]
    has_points = any("." in number for number in numbers)
    return bool(with_commas) and (has_points or all(map(_THOUSANDS.fullmatch, with_commas)))
