"""What an option accepts. A rule takes the command line's text and Python's values alike."""

import math
import operator
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

Path = str | os.PathLike[str]
ColumnName = str | int  # a name, or a position from 1
ColumnNames = ColumnName | Sequence[ColumnName]


@dataclass(frozen=True)
class Rule:
    metavar: str  # the value's placeholder in --help; empty for a flag
    expected: str  # completes "--option takes ..."
    parse: Callable[[Any], Any]  # raises ValueError or TypeError on a bad value
    annotation: str = "str"  # the type in Python's signatures
    choices: tuple[str, ...] = ()
    negatable: bool = False  # a flag that has a --no- form
    repeats: bool = False
    is_file: bool = False  # it names an input, which no output may overwrite

    @property
    def is_flag(self) -> bool:
        return not self.metavar


def require(condition: object) -> None:
    """For parsers: the rule's `expected` words the error."""
    if not condition:
        raise ValueError


def parts(value: object, separator: str = ",") -> list[str]:
    """The items of a Python list, or of text that a pattern separates."""
    return [str(part) for part in value] if isinstance(value, list | tuple) else re.split(separator, str(value))


def _boolean(value: Any) -> bool:
    require(value in (True, False))
    return bool(value)


def _text(value: Any) -> str:
    require(isinstance(value, str))
    return str(value.encode().decode())  # refuses bytes that the shell could not decode


def _column(value: Any) -> ColumnName:
    require(not isinstance(value, bool))
    return value if isinstance(value, str) else operator.index(value)


def _columns(value: Any) -> tuple[ColumnName, ...] | str:
    """Text stays whole: only the file can tell a comma in a name from one between names."""
    if isinstance(value, str):
        return value
    return tuple(map(_column, value)) if hasattr(value, "__iter__") else (_column(value),)


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _file(value: Any) -> Any:
    require(_is_path(value))
    return value


def _file_or_data(value: Any) -> Any:
    require(_is_path(value) or hasattr(value, "__len__"))
    return value


def _positive(value: Any) -> float:
    require(not isinstance(value, bool) and 0 < float(value) < math.inf)
    return float(value)


FLAG = Rule("", "True or False", _boolean, "bool")
SWITCH = replace(FLAG, negatable=True)  # with None as its default, it is inferred unless given
TEXT = Rule("TEXT", "UTF-8 text", _text)
COLUMN = Rule("COL", "a column's name or position", _column, "str | int")
COLUMNS = Rule("COLS", "columns' names or positions", _columns, "str | int | Sequence[str | int]")
FILE = Rule("FILE", "a path", _file, "Path", is_file=True)
TABLE = Rule("FILE", "a path or a DataFrame", _file_or_data, "Path | DataFrame", is_file=True)
LIST = Rule("FILE", "a path or a sequence", _file_or_data, "Path | ArrayLike", is_file=True)
POSITIVE = Rule("X", "a positive number", _positive, "float")


def whole(least: int, most: int | None = None) -> Rule:
    def parse(value: Any) -> int:
        number = int(value) if isinstance(value, str) else operator.index(value)
        require(not isinstance(value, bool) and least <= number and (most is None or number <= most))
        return number

    span = f"{least:,} or more" if most is None else f"from {least:,} to {most:,}"
    return Rule("N", f"a whole number, {span}", parse, "int")


def choice(*names: str, aliases: Mapping[str, str] | None = None, metavar: str = "NAME") -> Rule:
    """One of `names`, in any letter case. An alias gives the name that it stands for."""
    known = {name: name for name in names} | dict(aliases or {})
    return Rule(metavar, f"one of {' | '.join(names)}", lambda value: known[str(value).lower()], choices=names)


def repeated(rule: Rule) -> Rule:
    """The flag may be repeated, and Python takes a list. The value is a tuple."""
    return replace(rule, annotation=f"{rule.annotation} | Sequence[{rule.annotation}]", repeats=True)
