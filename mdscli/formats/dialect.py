"""Which separator and which decimal mark a file uses."""

import re
from collections.abc import Sequence

from mdscli.errors import DataError, quoted
from mdscli.formats.cells import Notation
from mdscli.formats.records import BLANKS, Record, split_line
from mdscli.settings import Settings

DELIMITERS = "\t;,|"
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", BLANKS: "blanks"}

_DIGITS = r"[-+]?(?:\d[\d.,]*(?<!,)|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(_DIGITS)
_RUN_OF_NUMBERS = re.compile(rf"{_DIGITS}(?:\s+{_DIGITS})+")
_WITH_COMMA = re.compile(r"[-+−]?[\d.,\s]*,\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_WITH_POINT = re.compile(r"[-+−]?\d*\.\d+(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?")


def find_separator(head: bytes) -> str:
    """The separator that leaves the most text standing as numbers."""
    lines = [line for line in head.split(b"\n", 500)[:-1] if line.strip()]
    lines = [line for line in lines if not line.startswith(b"#")] or lines
    sample = [line[:1000].decode(errors="ignore") for line in lines[:: len(lines) // 30 + 1]]
    rows = {sep: [[cell.strip() for cell in split_line(line, sep)] for line in sample] for sep in DELIMITERS + BLANKS}

    def lines_split(sep: str) -> int:
        return sum(len(row) > 1 for row in rows[sep])

    def digits(sep: str) -> int:
        return sum(len(cell) for row in rows[sep] if len(row) > 1 for cell in row if _NUMBER.fullmatch(cell))

    best = max(DELIMITERS, key=lambda sep: (digits(sep), lines_split(sep)))
    even_tabs = best == "\t" and lines_split(best) and len({len(row) for row in rows[best]}) == 1
    if even_tabs or digits(BLANKS) <= digits(best):
        return best
    # Blanks also find the 1 in "Site 1", so they need more evidence than that.
    runs = any(_RUN_OF_NUMBERS.fullmatch(cell) for row in rows[best] for cell in row)
    return BLANKS if runs or 2 * lines_split(best) <= len(sample) else best


def find_notation(records: Sequence[Record], source: str, settings: Settings) -> Notation:
    if settings.decimal or settings.thousands:
        return Notation(settings.decimal or ("," if settings.thousands == "." else "."), settings.thousands or "")
    commas = [
        (record.line, cell.strip())
        for record in records
        if "," in "".join(record.cells)
        for cell in record.cells
        if _WITH_COMMA.fullmatch(cell.strip())
    ]
    if not commas:
        return Notation()
    if all(_THOUSANDS.fullmatch(cell) for _, cell in commas):
        line, cell = commas[0]
        raise DataError(
            f"{source}, line {line}: is the comma in {quoted(cell)} a thousands mark or a decimal mark? "
            "Say which with --thousands , or --decimal ,"
        )
    points = sum(bool(_WITH_POINT.fullmatch(cell.strip())) for record in records for cell in record.cells)
    return Notation("," if len(commas) >= points else ".")
