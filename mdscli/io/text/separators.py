"""Which separator a file uses."""

import re

from mdscli.io.text.records import BLANKS, split_line

DELIMITERS = "\t;,|"
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", BLANKS: "blanks"}

LINES_TO_SEE = 500
LINES_TO_TRY = 30
CHARACTERS_TO_TRY = 1000  # of each line

_DIGITS = r"[-+]?(?:\d[\d.,]*(?<!,)|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(_DIGITS)
_RUN_OF_NUMBERS = re.compile(rf"{_DIGITS}(?:\s+{_DIGITS})+")
_VECTOR = re.compile(rb"\[[-+\d\s.,eE]*\]")


def find_separator(head: bytes) -> str:
    """The separator that leaves the most text standing as numbers, unless another alone makes the rows even."""
    lines = _lines_to_try(head)
    starts = [line[:CHARACTERS_TO_TRY].decode(errors="ignore") for line in lines]
    rows = {sep: [[cell.strip() for cell in split_line(line, sep)] for line in starts] for sep in DELIMITERS + BLANKS}
    digits = {sep: _digits_in_numbers(rows[sep]) for sep in rows}
    lines_split = {sep: sum(len(row) > 1 for row in rows[sep]) for sep in rows}
    is_even = {sep: _is_on_every_line_alike(sep, lines) for sep in DELIMITERS}

    best = max(DELIMITERS, key=lambda sep: (is_even[sep] and digits[sep] > 0, digits[sep], lines_split[sep]))
    if best == "\t" and is_even[best]:
        return best
    if 2 * lines_split[best] <= len(lines):  # it splits no more than a title or two
        return BLANKS if digits[BLANKS] > digits[best] or 2 * lines_split[BLANKS] > len(lines) else best
    # Blanks also find the 1 in "Site 1", so they need more evidence than digits.
    has_runs = any(_RUN_OF_NUMBERS.fullmatch(cell) for row in rows[best] for cell in row)
    return BLANKS if has_runs and digits[BLANKS] > digits[best] else best


def _lines_to_try(head: bytes) -> list[bytes]:
    """A vector in brackets counts as one number, since its own commas or blanks say nothing."""
    lines = [line for line in _VECTOR.sub(b"0", head).split(b"\n", LINES_TO_SEE)[:-1] if line.strip()]
    lines = [line for line in lines if not line.startswith(b"#")] or lines
    return lines[:: len(lines) // LINES_TO_TRY + 1]


def _digits_in_numbers(rows: list[list[str]]) -> int:
    return sum(len(cell) for row in rows if len(row) > 1 for cell in row if _NUMBER.fullmatch(cell))


def _is_on_every_line_alike(sep: str, lines: list[bytes]) -> bool:
    counts = {line.count(sep.encode()) for line in lines}
    return len(counts) == 1 and counts != {0}
