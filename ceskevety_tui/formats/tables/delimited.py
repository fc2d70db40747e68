"""Reads and writes delimited rows (RFC 4180), with an escape against formula injection."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TextIO

from ceskevety_tui.formats.lines import Line
from ceskevety_tui.formats.tables.workbooks import build_workbook

MAX_LINES_PER_ROW = 100
_CELL_START, _FORMULA = r"(?:^|(?<=[,;\t\r\n]))", r"""(?="*[=+@-]|[ "]*=)"""
"""A spreadsheet may split at another delimiter than the file's, so a cell can also start inside a field."""
_UNESCAPED, _ESCAPED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")
_TSV_CELL = re.compile(r'"(?:[^"]|"")*"(?=\t|$)|[^\t]+')


class Row(NamedTuple):
    line: Line
    """The row's first line."""
    cells: list[str]
    """Stripped text on one line. Only a JSON array of texts keeps line breaks, between its elements."""
    values: Sequence[object] = ()
    """The raw cell values."""

    def get_cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def get_values(self, columns: Iterable[int]) -> list[str]:
        """Return the non-empty texts in `columns`."""
        return [value for column in columns for value in self.get_cell(column).split("\n") if value]

    @property
    def filled_cells(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Verbatim(str):
    """A cell of a delimited file that is copied to another, and so is not escaped again."""


def read_rows(lines: Iterable[Line], delimiter: str) -> Iterator[Row]:
    """Split `lines` into rows. A line whose quotes break RFC 4180 is split at every delimiter, and keeps its quotes."""
    remaining_lines, lookahead = iter(lines), deque[Line]()

    def peek_lines() -> Iterator[str]:
        for index in range(MAX_LINES_PER_ROW):
            if index == len(lookahead):
                if not (line := next(remaining_lines, None)):
                    return
                lookahead.append(line)
            yield lookahead[index].text.lstrip("\ufeff").strip(" ") + "\n"

    while next(peek_lines(), None):
        values, line_count = lookahead[0].text.lstrip("\ufeff").split(delimiter), 1
        if '"' in lookahead[0].text and not (delimiter == "\t" and _has_literal_quotes(lookahead[0].text)):
            reader = csv.reader(peek_lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
            with suppress(csv.Error):
                values, line_count = next(reader), reader.line_num
        first_line, *_ = (lookahead.popleft() for _ in range(line_count))
        yield Row(first_line, [" ".join(_ESCAPED.sub("", value).splitlines()).strip() for value in values], values)


def _has_literal_quotes(line: str) -> bool:
    """Whether the quotes in a TSV line are text, not CSV quoting: one is inside a cell, or a space follows it."""
    cells = _TSV_CELL.findall(line.lstrip("\ufeff"))
    if len(cells) == 1:
        cells = cells[0].split("\t")
    return any('"' in cell and (not cell.strip().startswith('"') or cell.startswith('" ')) for cell in cells)


def write_rows(rows: Iterable[Sequence[object]], stream: TextIO, output_format: str, csv_delimiter: str = ",") -> None:
    """Write `rows` in one of SPREADSHEET_FORMATS."""
    if output_format == "xlsx":
        stream.buffer.write(build_workbook(rows))
        return
    writer = csv.writer(stream, delimiter="\t" if output_format == "tsv" else csv_delimiter, lineterminator="\n")
    writer.writerows(map(_escape_formula, row) for row in rows)


def _escape_formula(cell: object) -> object:
    return _UNESCAPED.sub("'", cell) if isinstance(cell, str) and not isinstance(cell, Verbatim) else cell
