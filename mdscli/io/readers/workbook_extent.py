"""How far the cells of an .xlsx sheet reach, found without loading it.

calamine allocates the whole rectangle around them, so one stray cell in a tiny file could take gigabytes.
"""

import re
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

from mdscli.errors import DataError, counted

if TYPE_CHECKING:
    from zipfile import ZipFile

# The rectangle may always have this many cells, and beyond that so many for each that is filled.
SAFE_AREA = 2_000_000
CELLS_PER_FILLED = 100
CHUNK_SIZE = 1 << 22

# The place of a cell that has content. One that is only formatted closes its own tag.
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^>]*(?<!/)>(?!</)""")


def require_compact_sheet(archive: "ZipFile", name: str, source: str) -> None:
    part = _part_of(archive, name)
    if part is None:
        return
    filled, columns, last_row = 0, set[bytes](), 0
    with archive.open(part) as xml:
        for places in map(_FILLED_CELL.findall, _pieces(xml)):
            filled += len(places)
            columns |= {letters for letters, _ in places}
            last_row = max([last_row, *map(int, {digits for _, digits in places})])
    last_column = max(columns, key=_column_number, default=b"A")
    if last_row * _column_number(last_column) > max(SAFE_AREA, CELLS_PER_FILLED * filled):
        raise DataError(
            f"{source} has {counted(filled, 'filled cell')}, but they reach to column {last_column.decode()} and row "
            f"{last_row}. The limit is an area of {SAFE_AREA:,} cells, or {CELLS_PER_FILLED} for each that is filled. "
            "Delete the stray cells there"
        )


def _pieces(xml: IO[bytes]) -> Iterator[bytes]:
    """Cut between tags."""
    rest = b""
    while chunk := xml.read(CHUNK_SIZE):
        whole_tags, bracket, rest = (rest + chunk).rpartition(b">")
        yield whole_tags + bracket


def _part_of(archive: "ZipFile", name: str) -> str | None:
    """The archive's member that holds the sheet. None for a workbook of another kind."""
    from xml.etree.ElementTree import fromstring

    if "xl/workbook.xml" not in archive.namelist():
        return None
    sheet = next(
        each for each in fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet") if each.get("name") == name
    )
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
