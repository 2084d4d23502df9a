"""How a file is laid out."""

import codecs
import math
from dataclasses import dataclass, replace

from mdscli.errors import UsageError
from mdscli.options.groups import Group, option
from mdscli.options.rules import COLUMN, SWITCH, ColumnName, Rule, choice, parts, require

_NAMED_CHARACTERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def _character(value: str) -> str:
    character = _NAMED_CHARACTERS.get(value, value)
    require(len(character) == 1 and not character.isalnum() and character not in '"\r\n')
    return character


def _encoding(value: str) -> str:
    "".encode(value)  # refuses codecs that are not for text
    return codecs.lookup(value).name


def _line_ranges(value: object) -> tuple[tuple[int, float], ...]:
    spans = [part.strip().partition("-") for part in parts(value)]
    ranges = tuple((int(first), float(last or (math.inf if dash else first))) for first, dash, last in spans)
    require(all(1 <= first <= last for first, last in ranges))
    return ranges


def skip_lines_advice(*ranges: tuple[int, float]) -> str:
    """As in --skip-lines 2,8-9,153-. Advice must restate the lines that were given, since it replaces them."""
    joined: list[tuple[int, float]] = []
    for first, last in sorted(ranges):
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = (joined[-1][0], max(last, joined[-1][1]))
        else:
            joined.append((first, last))
    ends = ("" if first == last else "-" if math.isinf(last) else f"-{last:.0f}" for first, last in joined)
    return "--skip-lines " + ",".join(f"{first}{end}" for (first, _), end in zip(joined, ends, strict=True))


def _words(value: object) -> tuple[str, ...]:
    return tuple(word.strip() for word in parts(value))


_CHARACTER = Rule("CHAR", "one character, 'tab' or 'space'", _character)
_ENCODING = Rule("NAME", "a text encoding such as cp1252, gbk or utf-16", _encoding)
_LINES = Rule("LINES", "line numbers and ranges such as 2,153-", _line_ranges, "str | Sequence[int]")
_WORDS = Rule("WORDS", "words or numbers such as ND,-999", _words, "str | float | Sequence[str | float]")

TEXT_OPTIONS = ("sep", "decimal", "thousands", "header", "encoding", "sheet", "skip_lines")


@dataclass(frozen=True)
class Reading(Group):
    section = "Reading (inferred unless given)"

    sep: str | None = option(None, _CHARACTER, "The separator: a character, tab or space.")
    decimal: str | None = option(None, choice(".", ",", metavar="CHAR"), "The decimal mark: . or ,")
    thousands: str | None = option(None, _CHARACTER, "The thousands mark.")
    header: bool | None = option(None, SWITCH, "Whether the first row names the columns.")
    encoding: str = option("utf-8", _ENCODING, "The text encoding.")
    sheet: ColumnName | None = option(None, replace(COLUMN, metavar="NAME"), "A workbook's sheet, by name or position.")
    skip_lines: tuple[tuple[int, float], ...] = option((), _LINES, "Lines to leave out, such as 2,153-")
    na: tuple[str, ...] = option((), _WORDS, "More words for a missing value, such as ND,-999")
    transpose: bool | None = option(None, SWITCH, "Whether the samples are in columns.")

    def skipping(self, *lines: int) -> str:
        """The option that leaves out these lines as well."""
        return skip_lines_advice(*self.skip_lines, *((line, line) for line in lines))

    def __post_init__(self) -> None:
        if self.decimal and self.decimal == self.thousands:
            raise UsageError("--decimal and --thousands must differ")
