"""Reads a system's output file: lines of text, any format that `reconstruct` writes, or a column of a table."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler, Severity
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.sentence import MAX_CHARACTERS, Sentence
from ceskevety_tui.evaluation.external.matching import compute_bag_key
from ceskevety_tui.formats.corpora.detection import detect_annotated_format
from ceskevety_tui.formats.documents.plain import LineReader
from ceskevety_tui.formats.input_reader import InputReader
from ceskevety_tui.formats.lines import SAMPLE_LINES, Line, LineStream, Source
from ceskevety_tui.formats.results import RECORD_SEPARATOR
from ceskevety_tui.formats.tables.cells import extract_words
from ceskevety_tui.formats.tables.columns import Column, Roles, RowKind, Selection, describe_roles, infer_columns
from ceskevety_tui.formats.tables.delimited import Row
from ceskevety_tui.formats.tables.headers import MAX_HEADER_WORDS
from ceskevety_tui.formats.tables.json_lines import parse_record
from ceskevety_tui.formats.tables.reading import SourceTable, read_table
from ceskevety_tui.text.conventions import LanguageConfig

MAX_OUTPUT_LINES = 5_000_000
MIN_VOCABULARY_OVERLAP = 0.6
_PROBABILITY_CELL = re.compile(r"\t[01]\.\d{4}(?:\t|$)")
"""Follows each alternative in the text of `reconstruct --top`."""
_TOKEN_LIST = re.compile(r"""\[\s*["'].*["']\s*\],?""")


class OutputLine(NamedTuple):
    number: int
    text: str
    alternatives: Sequence[str] = ()
    """The system's n-best list, if the file has one."""


def read_output_lines(
    source: Source,
    name: str,
    sentences: Sequence[Sentence],
    config: LanguageConfig,
    encoding: str | None,
    notify: DiagnosticHandler,
) -> list[OutputLine]:
    """Return the outputs of the system `name`. In a table, `name` and the test `sentences` identify their column."""
    stream = LineStream(source, encoding, prefer_utf8=True)
    stream.read_all(MAX_OUTPUT_LINES)
    for message in stream.describe_warnings():
        notify(Diagnostic(DiagnosticCode.INPUT_FORMAT, message, file=stream.name))
    lines = stream.sample
    texts = [line.stripped[:MAX_CHARACTERS] for line in lines if line.stripped]
    if RECORD_SEPARATOR in texts[:4] or texts[-1] == RECORD_SEPARATOR:
        ends = (index for index, line in enumerate(lines) if line.stripped == RECORD_SEPARATOR and index >= 3)
        return [OutputLine(lines[index - 2].number, lines[index - 2].stripped) for index in ends]
    if not stream.sheet and (annotated_format := detect_annotated_format(texts[:SAMPLE_LINES])):
        return _read_annotated_lines(stream, annotated_format, config)
    if stream.suffix == ".json" and texts[0].startswith("["):
        return _read_json_array(stream, name, sentences, config, notify)
    plain_lines = list(map(_parse_plain_line, lines))
    if 2 * sum(bool(line.alternatives) for line in plain_lines) > len(texts) and not stream.sheet:
        first_cells = (line.text for line in plain_lines[:SAMPLE_LINES] if line.alternatives)
        if not any("\t" in cell for cell in first_cells):
            return plain_lines
    return _read_table_column(stream, OutputSchema(name, sentences), config, notify) or plain_lines


def _parse_plain_line(line: Line) -> OutputLine:
    text = line.stripped
    if len(text) <= MAX_CHARACTERS and _TOKEN_LIST.fullmatch(text):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return OutputLine(line.number, " ".join(ast.literal_eval(text.rstrip(","))))
    *alternatives, rest = _PROBABILITY_CELL.split(text)
    return (
        OutputLine(line.number, alternatives[0], alternatives)
        if alternatives and not rest
        else OutputLine(line.number, text)
    )


def _read_annotated_lines(stream: LineStream, input_format: str, config: LanguageConfig) -> list[OutputLine]:
    reader = InputReader("\n".join(line.text for line in stream.sample), input_format)
    try:
        return [
            OutputLine(segment.line, " ".join(segment.words)) for segment in reader.read_segments(LineReader(config))
        ]
    except InputError as error:
        error.file = stream.name
        raise


def _read_json_array(
    stream: LineStream, name: str, sentences: Sequence[Sentence], config: LanguageConfig, notify: DiagnosticHandler
) -> list[OutputLine]:
    """Read an array of strings, token lists or objects, as if each element were a line."""
    try:
        elements = json.loads("\n".join(line.text for line in stream.sample))
    except ValueError, RecursionError:
        return list(map(_parse_plain_line, stream.sample))
    texts = (" ".join(element.split()) if isinstance(element, str) else json.dumps(element) for element in elements)
    try:
        return read_output_lines(
            "\n".join(texts),
            name,
            sentences,
            config,
            None,
            lambda diagnostic: notify(diagnostic.with_file(stream.name)),
        )
    except InputError as error:
        error.file = stream.name
        raise


def _read_table_column(
    stream: LineStream, schema: OutputSchema, config: LanguageConfig, notify: DiagnosticHandler
) -> list[OutputLine]:
    """Return the cells of the output column, or no lines if `stream` is not a table."""
    table = read_table(stream, config)
    if table.width < 2 and table.dialect == "tabs" and stream.suffix != ".csv":
        return []
    sample = table.sample[:SAMPLE_LINES]
    cell_match_count = sum(any(map(schema.is_test_sentence, row.cells)) for row in sample)
    line_match_count = sum(schema.is_test_sentence(row.line.text) for row in sample)
    if cell_match_count < line_match_count:
        return []  # The delimiters are punctuation, or separate tokens.
    if not (mapping := infer_columns(table, schema)):
        if cell_match_count or table.dialect in ("jsonl", "workbook"):
            raise InputError(
                f"no column holds a system's output; head one {schema.name!r} or 'output'", file=table.name
            )
        return []
    if table.width > 1:
        notify(
            Diagnostic(DiagnosticCode.INPUT_FORMAT, f"read {describe_roles(mapping.roles)}", Severity.INFO, table.name)
        )
    [column] = mapping.get_indices("outputs")
    return [
        OutputLine(row.line.number, row.get_cell(column).partition("\n")[0], _list_alternatives(row, column, table))
        for row in mapping.records
    ]


def _list_alternatives(row: Row, column: int, table: SourceTable) -> list[str]:
    """Return the n-best list of a JSON record: its field `alternatives`, or an array of texts in `column`."""
    record = parse_record(row.line.stripped) if table.dialect == "jsonl" else None
    if record and isinstance(alternatives := record.get("alternatives"), list):
        return [str(entry.get("output", "") if isinstance(entry, dict) else entry) for entry in alternatives]
    return row.get_values([column])


@dataclass(frozen=True)
class OutputSchema:
    """The role `outputs`: the column with the system's name, or else the only one that can hold its outputs."""

    name: str
    sentences: Sequence[Sentence]
    selectable_roles = ()

    @cached_property
    def _bag_keys(self) -> set[str]:
        return {compute_bag_key(" ".join(sentence.words)) for sentence in self.sentences}

    def is_test_sentence(self, text: str) -> bool:
        return compute_bag_key(text) in self._bag_keys

    def classify_row(self, table: SourceTable, row: Row, rows_below: Sequence[Row]) -> RowKind:
        if any(map(self.is_test_sentence, row.filled_cells)):
            return "record"
        is_short = all(len(extract_words(cell)) <= MAX_HEADER_WORDS for cell in row.cells)
        has_name = any(self._is_system_name(cell) or table.vocabulary.is_label(cell) for cell in row.cells)
        return "header" if is_short and has_name else "record"

    def assign_roles(self, table: SourceTable, columns: Sequence[Column], column_selection: Selection) -> list[Roles]:
        vocabulary = {word for sentence in self.sentences for word in extract_words(" ".join(sentence.words))}

        def has_test_words(cell: str) -> bool:
            words = extract_words(cell)
            return len(words) > 1 and sum(word in vocabulary for word in words) >= MIN_VOCABULARY_OVERLAP * len(words)

        candidates = [
            column
            for column in columns
            if column.has_text
            and column.compute_ratio(lambda cell: has_test_words(cell) or self.is_test_sentence(cell)) > 0.5
        ]
        selected = (
            [column for column in columns if self._is_system_name(column.header)]
            or [column for column in candidates if "output" in column.kinds]
            or self._exclude_test_columns(candidates)
        )
        return [{"outputs": [column]} for column in selected]

    def _is_system_name(self, header: str) -> bool:
        return header.casefold() == self.name.casefold()

    def _exclude_test_columns(self, columns: Sequence[Column]) -> Sequence[Column]:
        """Return `columns` without those that repeat the test set's inputs or originals, by header or by content."""
        columns = [column for column in columns if not column.kinds & {"shuffled", "original"}]
        inputs = {extract_words(" ".join(sentence.words)) for sentence in self.sentences}
        originals = {extract_words(" ".join(sentence.original)) for sentence in self.sentences}
        for texts in (inputs, originals):
            copies = [column for column in columns if texts.issuperset(map(extract_words, column.values))]
            if copies and len(columns) > 1:
                columns.remove(copies[0])
        return columns
