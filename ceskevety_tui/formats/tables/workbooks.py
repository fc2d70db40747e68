"""Reads .xlsx, .ods and .xls workbooks, and writes .xlsx."""

import io
import re
import zlib
from collections.abc import Iterable, Sequence
from typing import IO, NamedTuple
from xml.etree.ElementTree import ParseError, iterparse
from zipfile import BadZipFile, ZipFile

from ceskevety_tui.core.errors import InputError, OutputError
from ceskevety_tui.formats.tables.addresses import parse_column_letters

ZIP_SIGNATURE = b"PK\x03\x04"
SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
MAX_CELLS = 2_000_000
"""In the rectangle from A1 to a sheet's last row and column, all of which calamine allocates."""
MAX_UNPACKED_BYTES = 50_000_000
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>""")
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"

CellRange = tuple[tuple[int, int], tuple[int, int]]
"""The row and column indices of the first and the last cell."""


class Sheet(NamedTuple):
    rows: list[list[object]]
    other_sheet_names: list[str]


def read_workbook(data: bytes) -> Sheet:
    """Read the first visible sheet that is not empty. Each row of a merged cell gets its value."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        ods_ranges = _scan_archive(data) if data.startswith(ZIP_SIGNATURE) else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        metadata = sorted(book.sheets_metadata, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        names = [sheet.name for sheet in metadata if book.get_sheet_by_name(sheet.name, load_merged_cells=False).height]
        if not names:
            return Sheet([], [])
        sheet = book.get_sheet_by_name(names[0], load_merged_cells=not ods_ranges)
        _check_size(*(index + 1 for index in sheet.end or (0, 0)))
        rows: list[list[object]] = list(map(list, sheet.to_python(skip_empty_area=False)))
    except OverflowError as error:
        raise InputError("a cell holds a date or a duration that is out of range; format it as a number") from error
    except (CalamineError, BadZipFile, ParseError, ValueError, RuntimeError, zlib.error) as error:
        raise InputError("this is binary data, not a spreadsheet; save it as text, CSV, .xlsx or .ods") from error
    for (top, left), (bottom, _) in ods_ranges.get(names[0], []) if ods_ranges else sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1] if left < len(rows[0]) else ():
            row[left] = rows[top][left]
    return Sheet(rows, names[1:])


def _check_size(row_count: int, column_count: int) -> None:
    if row_count * column_count > MAX_CELLS:
        raise InputError(
            f"a sheet spans {row_count:,} rows and {column_count:,} columns, and the limit is {MAX_CELLS:,} cells; "
            "delete any stray cell far from the table, or save the sheet as CSV"
        )


def _scan_archive(data: bytes) -> dict[str, list[CellRange]]:
    """Check the limits before calamine allocates anything. For .ods, return each sheet's merged ranges."""
    with ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".bin"))]
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise InputError(f"the workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB; save the sheet as CSV")
        if "content.xml" in archive.namelist():
            return _scan_ods(archive.open("content.xml"))
        for part in parts:
            if addresses := _XLSX_CELL.findall(archive.read(part)):
                columns = (parse_column_letters(letters.decode()) for letters in {letters for letters, _ in addresses})
                _check_size(max(int(row) for _, row in addresses), max(columns) + 1)
    return {}


def _scan_ods(content: IO[bytes]) -> dict[str, list[CellRange]]:
    """Check each sheet's size, and return its merged ranges, which calamine does not read from .ods."""
    sheets: dict[str, list[CellRange]] = {}
    ranges: list[CellRange] = []
    row_index = width = 0
    for _, element in iterparse(content):
        if element.tag == f"{_ODS_TABLE}table":
            sheets[element.get(f"{_ODS_TABLE}name", "")] = ranges
            ranges, row_index, width = [], 0, 0
        elif element.tag == f"{_ODS_TABLE}table-row":
            next_row_index, column = row_index + int(element.get(f"{_ODS_TABLE}number-rows-repeated", 1)), 0
            for cell in element:
                if (row_span := int(cell.get(f"{_ODS_TABLE}number-rows-spanned", 1))) > 1:
                    ranges.append(((row_index, column), (row_index + row_span - 1, column)))
                column += int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
                if cell.get(_ODS_VALUE_TYPE) or len(cell):
                    _check_size(next_row_index, width := max(width, column))
            row_index = next_row_index
            element.clear()
    return sheets


def format_cell(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else " ".join(str(value).split())


def build_workbook(rows: Iterable[Sequence[object]]) -> bytes:
    """Return an .xlsx file whose first row is a header. Text is stored as text, never as a formula or a link."""
    from xlsxwriter import Workbook

    data = io.BytesIO()
    with Workbook(data, {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        for row_index, row in enumerate(rows):
            for column, value in enumerate(row):
                write = sheet.write_string if value and isinstance(value, str) else sheet.write
                if write(row_index, column, value, None if row_index else bold):
                    raise OutputError(f"row {row_index + 1:,} exceeds the limits of a spreadsheet; write CSV instead")
        sheet.freeze_panes(1, 0)
        sheet.autofit(500)
    return data.getvalue()
