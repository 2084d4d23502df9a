"""What calamine cannot tell of an .ods workbook before it loads all of it: each sheet's extent and merged cells."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mdscli.io.readers.workbook_extent import Extent

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element
    from zipfile import ZipFile

CONTENT = "content.xml"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"

Merge = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell and of its last, from 0


def scanned_sheets(archive: "ZipFile") -> Iterator[tuple[str, Extent, list[Merge]]]:
    from xml.etree.ElementTree import iterparse

    row, extent, merges = 0, Extent(), list[Merge]()
    with archive.open(CONTENT) as xml:
        for _, element in iterparse(xml):
            if element.tag == f"{_TABLE}table-row":
                height = _number(element, "rows-repeated")
                for column, cell in _filled_cells(element):
                    extent.add(1, row + height, column + _number(cell, "columns-repeated"))
                    last = row + _number(cell, "rows-spanned") - 1, column + _number(cell, "columns-spanned") - 1
                    if last != (row, column):
                        merges.append(((row, column), last))
                row += height
                element.clear()
            elif element.tag == f"{_TABLE}table":
                yield element.get(f"{_TABLE}name", ""), extent, merges
                row, extent, merges = 0, Extent(), []


def _filled_cells(row: "Element") -> Iterator[tuple[int, "Element"]]:
    """With their columns. A run of equal cells, empty ones too, is stored once."""
    column = 0
    for cell in row:
        if _VALUE_TYPE in cell.attrib or f"{_TABLE}formula" in cell.attrib:
            yield column, cell
        column += _number(cell, "columns-repeated")


def _number(element: "Element", name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))
