"""What a column's name says about it, and columns as options name them."""

import re
from collections.abc import Sequence

from mdscli.errors import UsageError, listed
from mdscli.model.log import Log
from mdscli.model.maps import axis_names
from mdscli.model.sheet import Sheet, find_column
from mdscli.options.rules import ColumnNames

_ID = r"(?i:#?\s*((sample|feature|otu|row)[ _.-]?)?id|unnamed: 0|\.\.\.1|row\.?names)"
_KEY = rf"{_ID}|(?i:#?sample([ _.-]?name)?)|.*([ _.-](?i:id)|[a-z]I[dD])|[FI]ID"
_LABEL = r"(?i:labels?|class|species|target|group|cluster|category)"
_TOTAL = r"(?i:((grand|sub|col|column|row)[ -]?)?(totals?|sums?)\b.*|gesamt|summe|合计|总计|合計)"

named_like_id = re.compile(_ID).fullmatch
named_like_key = re.compile(_KEY).fullmatch  # plot_id, CustomerID: it may repeat, but it is never a measurement
named_like_label = re.compile(_LABEL).fullmatch
named_like_total = re.compile(_TOTAL).fullmatch
names_a_role = re.compile(f"{_KEY}|{_LABEL}").fullmatch


def is_pair_header(names: Sequence[str] | None) -> bool:
    return [name.strip().lower() for name in (names or [])[:3]] == ["a", "b", "distance"]


def _first_columns(names: Sequence[str]) -> dict[str, int]:
    return {name: column for column, name in reversed(list(enumerate(names)))}


def axis_columns(names: Sequence[str] | None) -> list[int]:
    """Where MDS1, MDS2, ... stand. A table that has them is a map."""
    if not names or "MDS1" not in names:
        return []
    columns = _first_columns(names)
    found = []
    for axis in axis_names(len(names)):
        if axis not in columns:
            break
        found.append(columns[axis])
    return found


def is_own_map(names: Sequence[str] | None) -> bool:
    """As mdscli writes it: the id, then the axes. Another program may have moved the columns."""
    return axis_columns(names)[:1] == [1]


def positional_names(width: int) -> list[str]:
    return [f"V{position}" for position in range(1, width + 1)]


def column_names(sheet: Sheet, log: Log) -> list[str]:
    """A different name for every column."""
    names = positional_names(sheet.numbers.shape[1])
    if sheet.names is None:
        return names
    wanted = [name or fallback for name, fallback in zip(sheet.names, names, strict=True)]
    if not sheet.names[0] and "id" not in sheet.names:
        wanted[0] = "id"
    taken: set[str] = set()
    for column, name in enumerate(wanted):
        names[column] = free_name(name, taken)
        taken.add(names[column])
    if renamed := [f"{old} → {new}" for old, new in zip(wanted, names, strict=True) if old != new]:
        log.warnings.append(f"{sheet.source}: renamed repeated columns: {listed(renamed)}")
    return names


def free_name(name: str, taken: set[str]) -> str:
    """The name itself, or name.1, name.2, ... if that is taken."""
    copy, free = 0, name
    while free in taken:
        copy += 1
        free = f"{name}.{copy}"
    return free


def find_columns(names: Sequence[str], wanted: ColumnNames, option: str) -> list[int]:
    """Names, positions and ranges such as 2-5, in a list or between commas."""
    if isinstance(wanted, str | int):
        wanted = [wanted] if wanted in names else str(wanted).split(",")
    known = _first_columns(names)
    found: list[int] = []
    for part in (str(part).strip() for part in wanted):
        if part in known:
            found.append(known[part])
        elif span := re.fullmatch(r"(\d+)-(\d*)", part):
            first, last = int(span[1]), int(span[2] or len(names))
            if not 1 <= first <= last <= len(names):
                raise UsageError(f"{option}: the range {part} is not within the {len(names):,} columns")
            found.extend(range(first - 1, last))
        else:
            found.append(find_column(names, part, option))
    return list(dict.fromkeys(found))
