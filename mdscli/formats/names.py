"""What a column's name says about it, and columns as options name them."""

import re
from collections.abc import Sequence

from mdscli.errors import UsageError
from mdscli.model import axis_names, find_column
from mdscli.settings import Columns

_ID = re.compile(
    r"#?\s*((sample|feature|otu|row)[ _.-]?)?id|#?sample([ _.-]?name)?|unnamed: 0|\.\.\.1|row\.?names", re.I
)
_ID_SUFFIX = re.compile(r".*([ _.-](?i:id)|[a-z]I[dD])|[FI]ID")
_LABEL = re.compile(r"labels?|class|species|target|group|cluster|category", re.I)


def named_like_id(name: str) -> bool:
    return bool(_ID.fullmatch(name))


def ends_like_id(name: str) -> bool:
    """plot_id, CustomerID: a key of some kind, so never a measurement."""
    return bool(_ID_SUFFIX.fullmatch(name))


def named_like_label(name: str) -> bool:
    return bool(_LABEL.fullmatch(name))


def names_a_role(name: str) -> bool:
    return named_like_id(name) or ends_like_id(name) or named_like_label(name)


def is_pair_header(names: Sequence[str] | None) -> bool:
    return [name.lower() for name in (names or [])[:3]] == ["a", "b", "distance"]


def axis_columns(names: Sequence[str] | None) -> list[int]:
    """Where MDS1, MDS2, ... stand. A table that has them is a map."""
    if not names or "MDS1" not in names:
        return []
    columns = {name: column for column, name in reversed(list(enumerate(names)))}
    found = []
    for axis in axis_names(len(names)):
        if axis not in columns:
            break
        found.append(columns[axis])
    return found


def positional_names(width: int) -> list[str]:
    return [f"V{position}" for position in range(1, width + 1)]


def free_name(name: str, taken: "set[str] | dict[str, list[str]]") -> str:
    """The name itself, or name.1, name.2, ... if that is taken."""
    copy, free = 0, name
    while free in taken:
        copy += 1
        free = f"{name}.{copy}"
    return free


def find_columns(names: Sequence[str], wanted: Columns, option: str) -> list[int]:
    """Names, positions and ranges such as 2-5, in a list or between commas."""
    if isinstance(wanted, str | int):
        wanted = [wanted] if wanted in names else str(wanted).split(",")
    known = {name: column for column, name in reversed(list(enumerate(names)))}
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
