"""What can go wrong, and how messages quote the user's text."""

import re
from collections.abc import Sequence


class MdsError(ValueError):
    """A problem that the user can fix. The message says what, where and which option helps."""


class DataError(MdsError):
    """Bad data, failed I/O, or work past a limit."""


class UsageError(MdsError):
    """An option that is wrong or cannot apply."""


class MdsWarning(UserWarning):
    """Something about a result that its user should know. The command line prints these."""


class RowError(DataError):
    """A fault that the numerics know by position. Callers that know the names restate it."""

    def __init__(self, reason: str, row: int, column: int | None = None) -> None:
        super().__init__(reason, row, column)
        self.reason, self.row, self.column = reason, row, column


class PairError(DataError):
    """The same for two rows or more, whose names fill the {} in `reason`."""

    def __init__(self, reason: str, *rows: int) -> None:
        super().__init__(reason, *rows)
        self.reason, self.rows = reason, rows


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")


def one_line(text: str) -> str:
    """With escapes for whatever would break the line, or steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda match: ascii(match[0])[1:-1], text)


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = ", ".join(name if len(name) <= 40 else name[:37] + "..." for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


_EXTRAS = {"biom": "h5py", "dask": "distributed", "html": "plotly", "parquet": "pyarrow", "sklearn": "scikit-learn"}


def missing_extra(what: str, extra: str) -> DataError:
    advice = f'pip install ".[{extra}]" in the mdscli source folder, or pip install {_EXTRAS[extra]}'
    return DataError(f"{what} needs the {extra} extra: {advice}")
