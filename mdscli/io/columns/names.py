"""A name for every column, and columns as options name them."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence

from mdscli.errors import UsageError, listed
from mdscli.model.log import Log
from mdscli.model.sheet import Sheet, find_column
from mdscli.options.rules import ColumnName, ColumnNames


def is_pair_header(names: Sequence[str] | None) -> bool:
    return [name.strip().lower() for name in (names or [])[:3]] == ["a", "b", "distance"]


def positional_names(width: int) -> list[str]:
    return [f"V{position}" for position in range(1, width + 1)]


def column_names(sheet: Sheet, log: Log) -> list[str]:
    """A different name for every column."""
    if sheet.names is None:
        return positional_names(sheet.width)
    wanted = [name or f"V{position}" for position, name in enumerate(sheet.names, 1)]
    if not sheet.names[0] and "id" not in sheet.names:
        wanted[0] = "id"
    taken = set(wanted)
    if len(taken) == len(wanted):
        return wanted
    names, copies = [], Counter[str]()
    for name in wanted:
        names.append(free_name(name, taken, copies[name]) if copies[name] else name)
        taken.add(names[-1])
        copies[name] += 1
    renamed = [f"{old} → {new}" for old, new in zip(wanted, names, strict=True) if old != new]
    log.warnings.append(f"{sheet.source}: renamed repeated columns: {listed(renamed)}")
    return names


def free_name(name: str, taken: set[str], first_copy: int = 1) -> str:
    """The name itself, or name.1, name.2, ... if that is taken."""
    copy, free = first_copy, name
    while free in taken:
        free = f"{name}.{copy}"
        copy += 1
    return free


def numbered_alike(names: Sequence[str], column: int) -> bool:
    """Whether a name is one of a series, as Q7 is beside Q8. Such columns are all of one kind."""
    stem = names[column].rstrip("0123456789")
    neighbours = [*names[max(column - 1, 0) : column], *names[column + 1 : column + 2]]
    return stem != names[column] and any(name.rstrip("0123456789") == stem for name in neighbours)


def listed_columns(names: Sequence[str], wanted: ColumnNames) -> list[ColumnName]:
    """The items of a Python list, or of text with commas that is not itself a column's name."""
    if isinstance(wanted, str):
        return [wanted] if wanted in names else [part.strip() for part in wanted.split(",")]
    return [wanted] if isinstance(wanted, int) else list(wanted)


def find_columns(names: Sequence[str], wanted: ColumnNames, option: str, has_index: bool = False) -> list[int]:
    """The columns that an option lists by name, by position from 1, or by a range of positions such as 2-5.

    A Python integer is a position even where the columns are labelled by numbers, and a DataFrame's index has no
    position. So `features=[1, 2]` means the same in every frame.
    """
    parts = listed_columns(names, wanted)
    if not parts:
        return []
    skipped = int(has_index)
    width = len(names) - skipped
    if all(isinstance(part, int) and part > width for part in parts):
        parts = list(map(str, parts))  # they can only be labels, such as years
    known = {name: column for column, name in reversed(list(enumerate(names)))}
    found: list[int] = []
    for part in parts:
        text = str(part).strip()
        if isinstance(part, str) and text in known:
            found.append(known[text])
        elif span := re.fullmatch(r"(\d+)(-(\d*))?", text):
            first = int(span[1])
            last = int(span[3] or width) if span[2] else first
            if not 1 <= first <= last <= width:
                raise UsageError(f"{option}: there is no column {text}. Positions go from 1 to {width:,}")
            found.extend(range(first - 1 + skipped, last + skipped))
        else:
            found.append(find_column(names, text, option))
    return list(dict.fromkeys(found))


def as_typed(option: str, names: Sequence[str], columns: Sequence[int], given: ColumnNames = ()) -> str:
    """An option that lists these columns, ready to be pasted into a shell.

    A repeated option keeps only its last value, so the advice restates what the user has `given` it.
    """
    parts = [str(part) for part in listed_columns(names, given)]
    parts += [str(column + 1) if "," in names[column] else names[column] for column in columns]
    return f"{option} {shell_word(','.join(parts))}"


def shell_word(text: str) -> str:
    return text if re.fullmatch(r"\w[\w,.-]*", text) else shlex.quote(text)
