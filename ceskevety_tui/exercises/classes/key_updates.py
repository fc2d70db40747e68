"""Saves the teacher's decisions in a key's file. It changes only the cells or lines of the orders concerned."""

import codecs
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile, is_zipfile

from ceskevety_tui.core.errors import InputError, OutputError
from ceskevety_tui.exercises.classes.answer_keys import KeyEntry, KeyFile, read_key_file
from ceskevety_tui.exercises.classes.questions import Question
from ceskevety_tui.exercises.decisions import Decision, apply_decision, find_decisions
from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.matching import normalize_spelling
from ceskevety_tui.formats.atomic import open_atomic
from ceskevety_tui.formats.lines import Line, LineStream
from ceskevety_tui.formats.registry import get_suffix
from ceskevety_tui.formats.tables.cells import is_tiled
from ceskevety_tui.formats.tables.delimited import Verbatim, read_rows, write_rows
from ceskevety_tui.formats.tables.reading import DELIMITERS, load_lines
from ceskevety_tui.formats.tables.writing import escape_markdown
from ceskevety_tui.models.language_detection import detect_pack
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.display import escape_control_characters

UPDATABLE_SUFFIXES = (".xlsx", ".csv", ".tsv", ".jsonl", ".json", ".txt", ".md", "")
_DROPPED_WORKBOOK_PART = re.compile("xl/(?:drawings/drawing|media/|threadedComments/|vbaProject)")
_ORDER_LABEL = re.compile(r"^[-•\s]*[^\W\d]+: ")

type CellEdits = dict[tuple[int, int], str]
"""The new text of each cell, by its row's line number and its column index."""


def is_updatable(path: Path) -> bool:
    """Return whether the suffix of `path` is that of an uncompressed key in which decisions can be saved."""
    return get_suffix(path) in UPDATABLE_SUFFIXES and get_suffix(path) == path.suffix.lower()


class KeyUpdater:
    """An opened key file. Raises OutputError if its format cannot be updated."""

    def __init__(self, path: Path, conventions: LanguageConfig | None = None, encoding: str | None = None) -> None:
        self.path, self._conventions, self._encoding = path, conventions, encoding
        self._key_file = self._read_key(path, encoding)
        if not is_updatable(path):
            raise self._create_format_error()

    @property
    def questions(self) -> list[Question]:
        return self._key_file.questions

    def save_decisions(self, decisions: Iterable[Decision]) -> int:
        """Write those `decisions` that change the key, and return their number. The write is atomic."""
        self._key_file = self._read_key(self.path, self._encoding)
        expected = {question.number: question for question in self.questions}
        for number, text, status in decisions:
            if number not in expected:
                raise InputError(f"the key has no item {number}", file=str(self.path))
            expected[number] = apply_decision(expected[number], _remove_tile_separators(text), status)
        changes = [
            (entry, decision)
            for entry, question in zip(self._key_file.entries, self.questions, strict=True)
            for decision in find_decisions(question, expected[question.number])
        ]
        if changes:
            data = self._build_content(changes)
            updated_file = self._verify_content(data, expected)
            with open_atomic(self.path) as stream:
                stream.buffer.write(data)
            self._key_file, self._encoding = updated_file, None
        return len(changes)

    def _read_key(self, path: Path, encoding: str | None) -> KeyFile:
        stream = load_lines(path, encoding, lambda message: None, prefer_utf8=True)
        return read_key_file(stream, self._conventions, lambda message: None)

    def _create_format_error(self) -> OutputError:
        return OutputError(
            f"cannot save decisions in {self.path}; convert it with `ceskevety worksheet -i {self.path} -o key.xlsx`"
        )

    def _verify_content(self, data: bytes, expected: Mapping[int, Question]) -> KeyFile:
        """Return the key in `data`. Raises OutputError unless it has exactly the `expected` items and orders."""
        with TemporaryDirectory() as directory:
            path = Path(directory, self.path.name)
            path.write_bytes(data)
            try:
                key_file = self._read_key(path, None)
            except InputError:
                raise self._create_format_error() from None
        if [question.number for question in key_file.questions] != list(expected) or any(
            any(find_decisions(question, expected[question.number])) for question in key_file.questions
        ):
            raise self._create_format_error()
        return key_file

    def _build_content(self, changes: Sequence[tuple[KeyEntry, Decision]]) -> bytes:
        dialect, mapping = self._key_file.dialect, self._key_file.mapping
        if dialect == "workbook":
            if not _is_plain_workbook(self.path):
                raise self._create_format_error()
            return _update_workbook(self.path, self._compute_cell_edits(changes))
        stream = LineStream(self.path, self._encoding, prefer_utf8=True)
        lines = list(stream)
        if dialect == "jsonl":
            text = _update_json_lines(lines, changes)
        elif len(mapping.columns) > 1:
            text = _update_delimited(lines, DELIMITERS[dialect], self._compute_cell_edits(changes))
        else:
            text = self._update_text(lines, changes)
        # Excel reads a CSV file as UTF-8 only if it has a byte order mark.
        is_converted = bool(self._encoding or stream.decoder.detected_encoding) and dialect in DELIMITERS
        has_mark = is_converted or self.path.read_bytes().startswith(codecs.BOM_UTF8)
        return text.encode("utf-8-sig" if has_mark else "utf-8")

    def _label_order(self, decision: Decision) -> str:
        """Return the order with the label that states its status, as in `Also: ...`."""
        conventions = self._conventions or detect_pack([decision.text]).conventions
        labels = WorksheetLabels.from_language(conventions)
        return f"{labels.also if decision.status == 'accepted' else labels.wrong}: {decision.text}"

    def _compute_cell_edits(self, changes: Sequence[tuple[KeyEntry, Decision]]) -> CellEdits:
        """Clear each order's old cells, and put it in the first empty cell of its role or else in a new column."""
        mapping = self._key_file.mapping
        edits: CellEdits = {}
        columns = {"accepted": mapping.get_indices("keys")[1:], "wrong": mapping.get_indices("wrong orders")}
        column_count = len(mapping.columns)
        for entry, decision in changes:
            line = entry.row.line.number
            for row in mapping.records:
                for index, cell in enumerate(row.cells) if line <= row.line.number <= entry.last_line else ():
                    if index not in mapping.get_indices("tiles") and _is_order(cell, decision.text):
                        edits[row.line.number, index] = ""
            if decision.status == "unlisted":
                continue
            indices = columns[decision.status]
            free_indices = [index for index in indices if not edits.get((line, index), entry.row.get_cell(index))]
            if not free_indices:
                free_indices, column_count = [column_count], column_count + 1
                indices += free_indices
                if mapping.header:
                    header = f"{'also' if decision.status == 'accepted' else 'wrong'} {len(indices)}"
                    edits[mapping.header.line.number, free_indices[0]] = header
            needs_label = not mapping.header and decision.status == "wrong"
            edits[line, free_indices[0]] = self._label_order(decision) if needs_label else decision.text
        return edits

    def _update_text(self, lines: Sequence[Line], changes: Sequence[tuple[KeyEntry, Decision]]) -> str:
        """Delete each order's old line, and add a labeled one after the last line of its item."""
        texts = {line.number: line.text + (line.terminator or lines[0].terminator or "\n") for line in lines}
        is_markdown, additions = self.path.suffix.lower() == ".md", dict.fromkeys(texts, "")
        for entry, decision in changes:
            for number in range(entry.row.line.number + 1, entry.last_line + 1):
                if _is_order(texts.get(number, "").replace("\\", ""), decision.text):
                    texts[number] = ""
            if decision.status != "unlisted":
                labeled = self._label_order(decision)
                indent = " " * len(f"{decision.number}. ")
                addition = f"{indent}- {escape_markdown(labeled)}" if is_markdown else indent + labeled
                additions[entry.last_line] += addition + (lines[0].terminator or "\n")
        return "".join(text + additions[number] for number, text in texts.items())


def _remove_tile_separators(text: str) -> str:
    """Return `text` without the separators for which it would be read back as tiles, if that keeps its spelling."""
    joined = " ".join(re.sub("[/|]", " ", text).split())
    return joined if is_tiled(text) and normalize_spelling(joined) == normalize_spelling(text) else text


def _is_order(cell: str, text: str) -> bool:
    return normalize_spelling(text) in map(normalize_spelling, [cell, _ORDER_LABEL.sub("", cell)])


def _update_json_lines(lines: Sequence[Line], changes: Sequence[tuple[KeyEntry, Decision]]) -> str:
    texts = {line.number: line.text for line in lines}
    for entry, decision in changes:
        fields: dict[str, Any] = json.loads(texts[entry.row.line.number])
        for name, status in (("also", "accepted"), ("wrong", "wrong")):
            orders = value if isinstance(value := fields.get(name) or [], list) else [value]
            orders = [order for order in orders if not _is_order(str(order), decision.text)]
            fields[name] = orders + [decision.text] * (decision.status == status)
        texts[entry.row.line.number] = json.dumps(fields, ensure_ascii=False)
    return "".join(texts[line.number] + line.terminator for line in lines)


def _update_delimited(lines: Sequence[Line], delimiter: str, edits: CellEdits) -> str:
    rows: dict[int, list[object]] = {
        row.line.number: [Verbatim(value) for value in row.values] if row.line.stripped else []
        for row in read_rows(lines, delimiter)
    }
    width = max(index + 1 for _, index in edits)
    for row in filter(None, rows.values()):
        row += [""] * (width - len(row))
    for (line, index), text in edits.items():
        rows[line][index] = text
    stream = io.StringIO()
    write_rows(rows.values(), stream, "csv", delimiter)
    return stream.getvalue().replace("\n", lines[0].terminator or "\n")


def _is_plain_workbook(path: Path) -> bool:
    """Return whether `path` is an .xlsx file without the parts that openpyxl drops, such as charts and pictures."""
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        names = archive.namelist()
    return "xl/workbook.xml" in names and not any(map(_DROPPED_WORKBOOK_PART.match, names))


def _update_workbook(path: Path, edits: CellEdits) -> bytes:
    """Edit the sheet that `read_workbook` reads. Other sheets, formulas and formatting are kept."""
    from openpyxl import load_workbook
    from openpyxl.cell import Cell

    book, data = load_workbook(io.BytesIO(path.read_bytes()), rich_text=True), io.BytesIO()
    sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    sheet = next(sheet for sheet in sheets if any(value is not None for row in sheet.values for value in row))
    for (line, index), text in edits.items():
        cell = sheet.cell(line, index + 1)
        if isinstance(cell, Cell):  # A merged cell is read-only, so the verification fails.
            cell.value = escape_control_characters(text) or None
            cell.data_type = "s"  # A text that starts with `=` is not a formula.
    book.save(data)
    return data.getvalue()
