"""Which separator and which decimal mark a file uses."""

import re
from collections.abc import Sequence

from mdscli.errors import DataError, quoted
from mdscli.io.text.cells import Notation
from mdscli.io.text.records import BLANKS, Record, split_line
from mdscli.options.reading import Reading

DELIMITERS = "\t;,|"
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", BLANKS: "blanks"}

_DIGITS = r"[-+]?(?:\d[\d.,]*(?<!,)|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(_DIGITS)
_RUN_OF_NUMBERS = re.compile(rf"{_DIGITS}(?:\s+{_DIGITS})+")
_MARKED = re.compile(r"[-+−]?[\d.,'’\s]*[.,'’\s]\d+(?:[eE][-+]?\d+)?")
_GROUPED = {
    mark: re.compile(rf"[-+−]?[1-9]\d{{0,2}}(?:{pattern}\d\d)*(?:{pattern}\d{{3}})+{fraction}")
    for mark, pattern, fraction in (
        (",", ",", r"(?:\.\d+)?"),
        (".", r"\.", r"(?:,\d+)?"),
        (" ", r"\s", r"(?:[.,]\d+)?"),
        ("'", "['’]", r"(?:[.,]\d+)?"),
    )
}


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


def find_notation(records: Sequence[Record], sep: str, source: str, options: Reading) -> Notation:
    if options.decimal or options.thousands in (".", ","):
        return Notation(options.decimal or ("," if options.thousands == "." else "."), options.thousands or "")
    # Of very long rows, the start says enough.
    cells = [(line, cell.strip()) for line, row in records for cell in row[:2000]]
    marked = [(line, cell) for line, cell in cells if _MARKED.fullmatch(cell)]
    commas, points = ([(line, cell) for line, cell in marked if mark in cell] for mark in ",.")
    spacers = (
        mark
        for mark in " '"
        for _, cell in marked
        if not cell.isascii() or mark in cell
        if _GROUPED[mark].fullmatch(cell)
    )
    thousands = options.thousands or next(spacers, "")
    if _could_be_thousands(commas, ",") and not thousands:
        raise _doubt(source, *commas[0], ",")
    if commas and _could_be_thousands(points, "."):
        return Notation(",", thousands or ".")
    if _could_be_thousands(points, ".") and not thousands and (sep == ";" or (sep == "\t" and _mixes_whole(records))):
        raise _doubt(source, *points[0], ".")
    return Notation("," if commas and len(commas) >= len(points) else ".", thousands)


def _could_be_thousands(cells: Sequence[tuple[int, str]], mark: str) -> bool:
    return bool(cells) and all(_GROUPED[mark].fullmatch(cell) for _, cell in cells)


def _mixes_whole(records: Sequence[Record]) -> bool:
    """Three fixed decimals would give 987.000 beside 1.234, and never a bare 987."""
    columns = zip(*(cells[:200] for _, cells in records[1:]), strict=False)
    return any(any(re.fullmatch(r"[1-9]\d\d", cell) for cell in cells) and "." in "".join(cells) for cells in columns)


def _doubt(source: str, line: int, cell: str, mark: str) -> DataError:
    return DataError(
        f"{source}, line {line}: is the {'comma' if mark == ',' else 'point'} in {quoted(cell)} a thousands mark or a "
        f"decimal mark? Say which with --thousands {mark} or --decimal {mark}"
    )
