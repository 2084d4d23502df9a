"""How far the cells of a worksheet reach, found without loading it.

calamine allocates the whole rectangle around them, so one stray cell in a tiny file could take gigabytes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from mdscli.errors import DataError, counted

if TYPE_CHECKING:
    from zipfile import ZipFile

# The rectangle may always have this many cells, and beyond that so many for each that is filled.
SAFE_AREA = 2_000_000
CELLS_PER_FILLED = 100
CHUNK_SIZE = 1 << 22
XLSX_INDEX = "xl/workbook.xml"

# The place of a cell that has content. One that is only formatted closes its own tag.
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^>]*(?<!/)>(?!</)""")


@dataclass
class Extent:
    filled: int = 0  # cells
    last_row: int = 0  # from 1
    last_column: int = 0

    def add(self, filled: int, row: int, column: int) -> None:
        self.filled += filled
        self.last_row, self.last_column = max(self.last_row, row), max(self.last_column, column)

    def require_compact(self, source: str) -> None:
        if self.last_row * self.last_column > max(SAFE_AREA, CELLS_PER_FILLED * self.filled):
            raise DataError(
                f"{source} has {counted(self.filled, 'filled cell')}, but they reach to column "
                f"{column_letters(self.last_column)} and row {self.last_row}. The limit is an area of {SAFE_AREA:,} "
                f"cells, or {CELLS_PER_FILLED} for each that is filled. Delete the stray cells there"
            )


def xlsx_extent(archive: "ZipFile", name: str) -> Extent:
    extent = Extent()
    with archive.open(_part_of(archive, name)) as xml:
        for places in map(_FILLED_CELL.findall, _pieces(xml)):
            rows = map(int, {digits for _, digits in places})
            columns = map(_column_number, {letters for letters, _ in places})
            extent.add(len(places), max(rows, default=0), max(columns, default=0))
    return extent


def _pieces(xml: IO[bytes]) -> Iterator[bytes]:
    """Cut between tags."""
    rest = b""
    while chunk := xml.read(CHUNK_SIZE):
        whole_tags, bracket, rest = (rest + chunk).rpartition(b">")
        yield whole_tags + bracket


def _part_of(archive: "ZipFile", name: str) -> str:
    """The archive's member that holds the sheet."""
    from xml.etree.ElementTree import fromstring

    sheets = fromstring(archive.read(XLSX_INDEX)).findall(".//{*}sheet")
    sheet = next(each for each in sheets if each.get("name") == name)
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


def column_letters(number: int) -> str:
    """The other way round."""
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)
