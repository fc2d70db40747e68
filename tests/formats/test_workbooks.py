import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from xlsxwriter import Workbook

from ceskevety_tui import CeskeVetyError
from ceskevety_tui.formats.tables.workbooks import MAX_UNPACKED_BYTES, read_workbook

NAMESPACE = "urn:oasis:names:tc:opendocument:xmlns"


def build_xlsx(row, column, value, number_format=""):
    stream = io.BytesIO()
    with Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "sentence")
        sheet.write(row, column, value, book.add_format({"num_format": number_format}))
    return stream.getvalue()


def build_ods(rows):
    stream = io.BytesIO()
    namespaces = " ".join(f'xmlns:{name}="{NAMESPACE}:{name}:1.0"' for name in ("office", "table", "text"))
    body = f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {namespaces}>{body}</office:document-content>")
    return stream.getvalue()


def format_ods_cell(text, attributes=""):
    return f'<table:table-cell office:value-type="string" {attributes}><text:p>{text}</text:p></table:table-cell>'


def format_ods_row(cells, attributes=""):
    return f"<table:table-row {attributes}>{cells}</table:table-row>"


def test_workbooks_over_the_size_limits_are_rejected():
    repeated_cell = format_ods_cell("x", 'table:number-columns-repeated="900"')
    for data, message in [
        (build_xlsx(100_000, 900, "x"), "100,001 rows and 901 columns"),
        (build_ods(format_ods_row(repeated_cell, 'table:number-rows-repeated="90000"')), "90,000 rows and 900 columns"),
        (build_ods(" " * MAX_UNPACKED_BYTES), "unpacks to over 50 MB"),
        (build_xlsx(1, 0, 1e18, "[h]:mm:ss"), "duration that is out of range"),
    ]:
        with pytest.raises(CeskeVetyError, match=message):
            read_workbook(data)


def test_empty_formatted_cell_does_not_count_toward_the_size():
    assert read_workbook(build_xlsx(100_000, 900, None, "0.00")).rows == [["sentence"]]


def test_merged_ods_cell_fills_its_rows():
    first = format_ods_row(format_ods_cell("Ava", 'table:number-rows-spanned="2"') + format_ods_cell("one"))
    second = format_ods_row("<table:covered-table-cell/>" + format_ods_cell("two"))
    assert read_workbook(build_ods(first + second)).rows == [["Ava", "one"], ["Ava", "two"]]
