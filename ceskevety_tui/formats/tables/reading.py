"""The table reader: delimited text, workbooks and JSON Lines as rows of cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.sentence import MAX_CHARACTERS
from ceskevety_tui.formats.lines import SAMPLE_LINES, Line, LineStream, Source
from ceskevety_tui.formats.tables.cells import is_item_label, is_sentence, is_tiled
from ceskevety_tui.formats.tables.delimited import Row, read_rows
from ceskevety_tui.formats.tables.headers import HeaderVocabulary, get_header_vocabulary
from ceskevety_tui.formats.tables.json_lines import find_field_names, parse_record, read_records
from ceskevety_tui.formats.tables.workbooks import format_cell
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.segmentation import parse_code_fence

DELIMITERS = {"tabs": "\t", "semicolons": ";", "commas": ","}
MAX_LOADED_LINES = 100_000
_JSON_ARRAY = re.compile(r"""\[\s*["'][^\t]*["']\s*\],?""")
_QUOTED_CELL = re.compile(r'(?:^|(?<=[,;\t]))"(?:[^"]|"")*"(?=[,;\t]|$)')


@dataclass
class SourceTable:
    name: str
    dialect: str
    """A key of DELIMITERS, `workbook` or `jsonl`."""
    is_declared: bool
    """Whether the file is a table by its type or suffix, whatever its content."""
    sample: list[Row]
    """The rows of the stream's sample that are not empty."""
    rows: Iterator[Row]
    """All rows. Iterating consumes the stream."""
    vocabulary: HeaderVocabulary

    @property
    def width(self) -> int:
        return max((len(row.cells) for row in self.sample), default=0)


def read_table(
    stream: LineStream,
    conventions: LanguageConfig | None = None,
    dialect: str | None = None,
    split_prose: bool = False,
) -> SourceTable:
    """Read `stream` as a table, in `dialect` or the one that its sample shows.

    Commas and semicolons that are written as in prose split no cells, unless `split_prose` is set.
    """
    vocabulary = get_header_vocabulary(conventions)
    lines = [line for line in stream.sample if not (line.overflow or _JSON_ARRAY.fullmatch(line.stripped))]
    if stream.sheet:
        values = stream.sheet.rows
        dialect = "workbook"
        sample, rows = (_read_sheet_rows(source, values) for source in (iter(lines), iter(stream)))
    elif dialect == "jsonl" or not dialect and parse_record(stream.first_text) is not None:
        field_names = find_field_names(lines)
        dialect = "jsonl"
        sample, rows = read_records(lines, field_names), read_records(stream, field_names)
    else:
        dialect = dialect or _detect_dialect(lines[:SAMPLE_LINES], vocabulary, split_prose)
        sample, rows = read_rows(lines, DELIMITERS[dialect]), read_rows(stream, DELIMITERS[dialect])
    is_declared = dialect not in DELIMITERS or stream.suffix in (".csv", ".tsv")
    return SourceTable(stream.name, dialect, is_declared, [row for row in sample if any(row.cells)], rows, vocabulary)


def load_lines(
    source: Source, encoding: str | None, notify: DiagnosticHandler, prefer_utf8: bool = False
) -> LineStream:
    """Return a stream whose sample is all of `source` except code fences, so that `read_table` samples every row."""
    stream = LineStream(source, encoding, prefer_utf8)
    stream.read_all(MAX_LOADED_LINES)
    if long_line := next((line for line in stream.sample if line.overflow), None):
        raise InputError("this line is too long for a table row", long_line.number, stream.name)
    stream.sample = [line for line in stream.sample if not parse_code_fence(line.text)]
    for message in stream.describe_warnings():
        notify(Diagnostic(DiagnosticCode.INPUT_FORMAT, message, file=stream.name))
    return stream


def _read_sheet_rows(lines: Iterator[Line], values: Sequence[Sequence[object]]) -> Iterator[Row]:
    return (Row(line, list(map(format_cell, values[line.number - 1])), values[line.number - 1]) for line in lines)


def _detect_dialect(lines: Sequence[Line], vocabulary: HeaderVocabulary, split_prose: bool) -> str:
    """Return the delimiter that splits most rows. The first of DELIMITERS wins a tie, so unsplit text is `tabs`."""
    lines = [line for line in lines if len(line.text) <= MAX_CHARACTERS]

    def rank_dialect(dialect: str) -> tuple[bool, int]:
        delimiter = DELIMITERS[dialect]
        rows = [row for row in read_rows(lines, delimiter) if any(row.cells)]
        split_rows = [row for row in rows if len(row.cells) > 1 and delimiter in _mask_quoted_cells(row)]
        if delimiter == "\t":
            return bool(split_rows) or not split_prose, len(split_rows)
        # Titles above the first split row do not count against the delimiter.
        body = list(dropwhile(lambda row: len(row.cells) == 1, rows)) if len(split_rows) > 1 else rows
        is_table = 2 * len(split_rows) >= max(1, len(body)) and not _is_prose(split_rows, delimiter, vocabulary)
        return is_table, len(split_rows)

    return max(DELIMITERS, key=rank_dialect)


def _mask_quoted_cells(row: Row) -> str:
    return _QUOTED_CELL.sub("_", row.line.text.strip(" "))


def _is_prose(rows: Sequence[Row], delimiter: str, vocabulary: HeaderVocabulary) -> bool:
    """Whether `delimiter` is punctuation: a space follows it in most rows, or it is decimal, and no row is a header."""
    separator = re.compile(rf"\S{delimiter}$|(?<!\d){delimiter}\S|{delimiter}[^\s\d]|[.?!]{delimiter}")
    if 2 * sum(bool(separator.search(_mask_quoted_cells(row))) or _is_tiled_pair(row) for row in rows) >= len(rows):
        return False
    first_row, *other_rows = (row.cells for row in rows)
    labels = {cell.lower() for cell in first_row if vocabulary.is_label(cell) or is_item_label(cell)}
    is_header = len(labels) > max(1, len(first_row) / 2) and not first_row[-1].endswith((".", "?", "!"))
    has_clauses = all(" " in cells[0] and cells[1][:1].islower() for cells in other_rows)
    return not is_header or has_clauses or 2 * sum(len(cells) == len(first_row) for cells in other_rows) < len(rows)


def _is_tiled_pair(row: Row) -> bool:
    return len(row.cells) == 2 and is_tiled(row.cells[0]) and is_sentence(row.cells[1])
