"""Excel workbooks. The extent of each sheet is checked before its cells are unpacked."""

import posixpath
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, CellError

from lossviz.files.tables.binary import open_archive, sheets_with_numbers
from lossviz.files.tables.layout import Row, sheet_from_rows
from lossviz.files.tables.sheet import Progress, Reading, Sheet, read_cell
from lossviz.scene.table import check_size
from lossviz.text.labels import Cell
from lossviz.text.message import Counted
from lossviz.text.numbers import exact

# Reads as an empty cell, but keeps its row from being taken for a blank one.
_NO_VALUE = "#N/A"
_REFERENCE = rb"([A-Z]{1,7})(\d{1,10})"
# Filters, formats and styled blanks may reach to the last row; only cells with content count.
_FILLED = re.compile(rb"""\sr=["']%b["'][^<>]*+(?<!/)>\s*<(?!/)""" % _REFERENCE)
_DIMENSION = re.compile(rb"""dimension ref=["'][A-Z0-9]+:%b""" % _REFERENCE)
_FORMULA = re.compile(
    rb"""\sr=["']%b["']([^<>]*+)>\s*<(?:\w+:)?f\b[^<>]*+(?:(?<=/)>|>[^<]*+<[^>]*>)"""
    rb"\s*(?:<(?:\w+:)?v>([^<]*))?" % _REFERENCE
)


def read_workbook(path: Path, reading: Reading, progress: Progress) -> list[Sheet]:
    # A number in a workbook is exact, and is handed on with a decimal point.
    reading = reading._replace(point_groups=False)
    with open_archive(path) as archive, CalamineWorkbook.from_path(path) as workbook:
        members = _sheet_members(archive)
        is_uncalculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")

        def read(name: str) -> Sheet:
            with archive.open(members[name]) as file:
                unsaved = _scan(file, is_uncalculated, progress)
            rows = _rows(workbook.get_sheet_by_name(name, load_merged_cells=True), unsaved)
            sheet = replace(sheet_from_rows(rows, len(rows), reading, progress), name=name)
            remark = Counted(
                "{n} formula has no saved result, so its cell is empty. Save the file in Excel.",
                "{n} formulas have no saved result, so their cells are empty. Save the file in "
                "Excel.",
                len(unsaved),
            )
            return sheet.with_remarks(remark) if unsaved else sheet

        return sheets_with_numbers(workbook.sheet_names, read, reading)


def _sheet_members(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where in the archive each sheet is."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    return {
        sheet.attrib["name"]: posixpath.join("/xl", targets[link]).lstrip("/")
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id")
    }


def _scan(file: IO[bytes], is_uncalculated: bool, progress: Progress) -> set[Cell]:
    """Checks the extent, and finds the formulas that have no result: the library omits them.

    One far-off cell would make the library allocate the whole rectangle up to it.
    """
    rows = columns = 0
    unsaved, zeros, has_results, tail = set(), set(), False, b""
    while chunk := file.read(1 << 20):
        progress(0)
        chunk = tail + chunk
        if references := _FILLED.findall(chunk) or ([] if tail else _DIMENSION.findall(chunk)):
            letters, numbers = map(set, zip(*references, strict=True))
            columns = max(columns, _column(max(letters, key=lambda name: (len(name), name))) + 1)
            rows = max(rows, *map(int, numbers))
        # A header row and an index column are not cells of the table.
        check_size(max(rows - 1, 0) * max(columns - 1, 1))
        # The last cell may be cut short, so it is left for the next round.
        end = max(chunk.rfind(b"c>") + 2, len(chunk) - 2**16)
        formulas = _FORMULA.findall(chunk, 0, end) if re.search(rb"[<:]f[ >]", chunk) else []
        for letter, number, attributes, result in formulas:
            if result == b"0":
                zeros.add((int(number) - 1, _column(letter)))
            elif result:
                has_results = True
            elif b"str" not in attributes:
                unsaved.add((int(number) - 1, _column(letter)))
        tail = chunk[end:] or b" "
    # XlsxWriter saves 0 for every formula, and leaves it to Excel to calculate them.
    return unsaved | zeros if is_uncalculated and not has_results else unsaved


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _text(cell: object) -> str:
    if type(cell) is float:
        return exact(cell)
    return _NO_VALUE if type(cell) is CellError else str(cell)


def _rows(sheet: CalamineSheet, unsaved: set[Cell]) -> list[Row]:
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(_text, row)) for row in cells]
    width = max([len(rows[0]) if rows else 0, *(column + 1 for _, column in unsaved)])
    rows += [[] for _ in range(len(rows), max((row + 1 for row, _ in unsaved), default=0))]
    for row in rows:
        row += [""] * (width - len(row))
    for place, column in unsaved:
        rows[place][column] = _NO_VALUE
    _fill_merged(rows, sheet.merged_cell_ranges)
    top, left = map(min, zip(sheet.start or (len(rows), width), *unsaved, strict=True))
    return [row[left:] for row in rows[top:]] if left else rows[top:]


def _fill_merged(rows: list[Row], ranges: list[tuple[Cell, Cell]]) -> None:
    """pandas merges the repeated labels of an index, and of a header with several levels."""
    for (top, left), (bottom, right) in ranges:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        label = rows[top][left]
        if left == right:
            for row in rows[top : bottom + 1]:
                row[left] = label if any(row) else ""
        elif top == bottom and sum(map(bool, rows[top])) > 1 and read_cell(label) is None:
            rows[top][left : right + 1] = [label] * len(rows[top][left : right + 1])
