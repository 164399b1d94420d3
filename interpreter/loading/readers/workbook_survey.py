"""Measures a workbook before calamine opens it.

calamine allocates a full grid, so a small file with one distant cell would take all the
memory. It also reads a failed formula as an empty cell, which would hide the failure.
"""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

from ...base import limits

_Attributes = dict[str, str]
_UNCALCULATED = "#NOT CALCULATED"


class TooLarge(Exception):
    """Its text is a message without the subject, such as "unpacks to more than 9 bytes"."""


@dataclass
class Sheet:
    """How far a sheet reaches. Rows and columns count from 0."""

    height: int = 0
    width: int = 0
    cells: int = 0
    letters: int = 0
    faults: dict[tuple[int, int], str] = field(default_factory=dict)
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # top, bottom, column

    def fill(self, row: int, column: int, letters: int, down: int = 1, across: int = 1) -> None:
        """Notes a cell that says something, perhaps repeated."""
        self.height, self.width = max(self.height, row + down), max(self.width, column + across)
        self.cells += down * across
        self.letters += down * across * letters

    @property
    def area(self) -> int:
        """The cells from the top left corner to the furthest that is filled."""
        merged = sum(max(0, min(bottom, self.height) - top) for top, bottom, _ in self.merged)
        return max(self.height * self.width, merged)


def check_size(*sheets: Sheet) -> None:
    """Raises TooLarge if loading these sheets would take too much memory."""
    if sum(sheet.area for sheet in sheets) > limits.SHEET_AREA:
        largest = max(sheets, key=lambda sheet: sheet.area)
        raise TooLarge(
            f"reaches row {largest.height:,} and column {largest.width:,}, "
            f"and so spans more than {limits.SHEET_AREA:,} cells"
        )
    if sum(sheet.letters for sheet in sheets) > limits.WORKBOOK_BYTES:
        raise TooLarge(f"holds more than {limits.WORKBOOK_BYTES:,} letters")


def survey(data: bytes) -> dict[str, Sheet]:
    """Every sheet, by name."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise TooLarge(f"unpacks to more than {limits.WORKBOOK_BYTES:,} bytes")
        if archive.testzip():  # a wrong checksum, so the sizes above may be false too
            raise zipfile.BadZipFile
        if "content.xml" not in archive.namelist():
            return _excel_sheets(archive)
        reader = _OpenDocument()
        _scan(archive, "content.xml", reader.start, reader.end, reader.text)
        check_size(*reader.sheets.values())  # calamine loads every sheet of an `.ods` at once
        return reader.sheets


def _scan(
    archive: zipfile.ZipFile,
    part: str,
    start: Callable[[str, _Attributes], None],
    end: Callable[[str], None] = lambda tag: None,
    text: Callable[[str], None] = lambda text: None,
) -> None:
    def no_entities(*_: object) -> None:
        raise ValueError("A workbook declares no entities.")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = no_entities
    parser.StartElementHandler = lambda tag, attributes: start(tag.rpartition(":")[2], attributes)
    parser.EndElementHandler = lambda tag: end(tag.rpartition(":")[2])
    parser.CharacterDataHandler = text
    with archive.open({name.lower(): name for name in archive.namelist()}[part.lower()]) as file:
        parser.ParseFile(file)


def _elements(archive: zipfile.ZipFile, part: str, wanted: str) -> list[_Attributes]:
    found: list[_Attributes] = []

    def start(tag: str, attributes: _Attributes) -> None:
        if tag == wanted:
            found.append({key.rpartition(":")[2]: value for key, value in attributes.items()})

    _scan(archive, part, start)
    return found


def _excel_sheets(archive: zipfile.ZipFile) -> dict[str, Sheet]:
    lengths = [0]  # of the shared strings, from index 1; index 0 takes any text before them

    def start(tag: str, _: _Attributes) -> None:
        lengths.extend([0] * (tag == "si"))

    def text(words: str) -> None:
        lengths[-1] += len(words)

    if any(name.lower() == "xl/sharedstrings.xml" for name in archive.namelist()):
        _scan(archive, "xl/sharedStrings.xml", start, text=text)
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    parts = {
        link["Id"]: posixpath.normpath(posixpath.join("/xl", link["Target"]))[1:] for link in links
    }
    readers: dict[str, _ExcelSheet] = {}
    sheets: dict[str, Sheet] = {}
    for entry in _elements(archive, "xl/workbook.xml", "sheet"):
        if not entry.get("id"):  # a module of macros
            continue
        if (part := parts[entry["id"]].lower()) not in readers:
            reader = readers[part] = _ExcelSheet(lengths)
            _scan(archive, part, reader.start, reader.end, reader.text)
        sheets.setdefault(entry["name"], readers[part].sheet)
    return sheets


def _place(reference: str) -> tuple[int, int]:
    """`B7` is row 6 and column 1."""
    match = re.fullmatch(r"([A-Z]{1,3})([1-9][0-9]{0,7})", reference.upper())
    if not match:
        raise ValueError(reference)
    column = 0
    for letter in match[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


class _ExcelSheet:
    def __init__(self, shared_lengths: list[int]) -> None:
        self.sheet, self.shared_lengths = Sheet(), shared_lengths
        self.row = self.column = -1
        self.type = self.inside = ""
        self.value: list[str] = []
        self.tags: set[str] = set()

    def start(self, tag: str, attributes: _Attributes) -> None:
        self.inside = tag
        self.tags.add(tag)
        if tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
        elif tag == "c":
            following = (self.row, self.column + 1)
            self.row, self.column = _place(attributes["r"]) if "r" in attributes else following
            self.type, self.value, self.tags = attributes.get("t", ""), [], set()
        elif tag == "mergeCell":
            first, _, last = attributes["ref"].partition(":")
            top, column = _place(first)
            self.sheet.merged.append((top, _place(last or first)[0], column))

    def text(self, words: str) -> None:
        if self.inside in ("v", "t"):
            self.value.append(words)

    def end(self, tag: str) -> None:
        self.inside = ""
        if tag == "c" and self.tags:
            value = "".join(self.value)
            is_shared = self.type == "s" and value
            letters = self.shared_lengths[int(value) + 1] if is_shared else len(value)
            self.sheet.fill(self.row, self.column, letters)
            if self.type == "e" or ("f" in self.tags and not value and self.type != "str"):
                self.sheet.faults[self.row, self.column] = value[:20] or _UNCALCULATED


class _OpenDocument:
    def __init__(self) -> None:
        self.sheets: dict[str, Sheet] = {}
        self.sheet = Sheet()
        self.row = self.column = self.letters = 0
        self.down = 1
        self.cell: _Attributes = {}

    def start(self, tag: str, attributes: _Attributes) -> None:
        if tag == "table" and "table:name" in attributes:
            self.sheet, self.row = self.sheets.setdefault(attributes["table:name"], Sheet()), 0
        elif tag == "table-row":
            self.down, self.column = _times(attributes, "table:number-rows-repeated"), 0
        elif tag in ("table-cell", "covered-table-cell"):
            self.cell, self.letters = attributes, len(attributes.get("office:string-value", ""))
        elif tag == "s":
            self.letters += _times(attributes, "text:c")

    def text(self, words: str) -> None:
        self.letters += len(words)

    def end(self, tag: str) -> None:
        if tag == "table-row":
            self.row += self.down
        elif tag in ("table-cell", "covered-table-cell"):
            across = _times(self.cell, "table:number-columns-repeated")
            has_value = any(key.startswith("office:") for key in self.cell)
            if has_value or "table:formula" in self.cell:
                self.sheet.fill(self.row, self.column, self.letters, self.down, across)
                if self.cell.get("calcext:value-type") == "error":
                    self.sheet.faults[self.row, self.column] = "#ERROR"
            if (rows := _times(self.cell, "table:number-rows-spanned")) > 1:
                self.sheet.merged.append((self.row, self.row + rows - 1, self.column))
            self.column += across


def _times(attributes: _Attributes, key: str) -> int:
    return max(1, int(attributes.get(key, 1)))
