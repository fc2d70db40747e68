"""Detects the format of an input, reports it, and dispatches to that format's reader."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler, Severity
from ceskevety_tui.core.errors import InputError, SettingError
from ceskevety_tui.core.sentence import MAX_CHARACTERS, Segment, Sentence
from ceskevety_tui.formats.corpora.conllu import read_conllu
from ceskevety_tui.formats.corpora.csts import read_csts
from ceskevety_tui.formats.corpora.detection import detect_annotated_format, detect_tag_separator
from ceskevety_tui.formats.corpora.stanford import read_parser_output, read_tagger_output
from ceskevety_tui.formats.corpora.vertical import VerticalColumns, read_vertical
from ceskevety_tui.formats.decoding import TextEncoding
from ceskevety_tui.formats.documents.loading import detect_document_format, load_binary_document, load_text_document
from ceskevety_tui.formats.documents.model import Document
from ceskevety_tui.formats.documents.plain import LineReader
from ceskevety_tui.formats.documents.sentences import map_block
from ceskevety_tui.formats.lines import SAMPLE_LINES, Line, LineStream, Source, get_source_name
from ceskevety_tui.formats.registry import DOCUMENT_FORMATS, INPUT_FORMATS, find_formats
from ceskevety_tui.formats.tables.addresses import parse_column
from ceskevety_tui.formats.tables.cells import is_similar
from ceskevety_tui.formats.tables.columns import ColumnMapping, describe_roles, infer_columns
from ceskevety_tui.formats.tables.delimited import Row
from ceskevety_tui.formats.tables.reading import DELIMITERS, read_table
from ceskevety_tui.formats.tables.sentence_schema import SentenceSchema
from ceskevety_tui.formats.tables.sentences import read_row, read_sentences
from ceskevety_tui.formats.tables.source_rows import SourceRows
from ceskevety_tui.text.conventions import LanguageConfig

TABLE_FORMATS = ("pairs", "table", "jsonl")
UNANNOTATED_FORMATS = ("plain", "pairs", "table", *DOCUMENT_FORMATS)
MAX_SAMPLE_TEXT_LENGTH = 500


class InputReader:
    """Reads a file, a byte stream, or lines given as a string. It can be read once."""

    def __init__(
        self,
        source: Source,
        format: str | None = None,
        encoding: str | None = None,
        columns: str | None = None,
        *,
        shuffled: bool = True,
        conventions: LanguageConfig | None = None,
        keep_rows: bool = False,
        as_document: bool = False,
        notify: DiagnosticHandler = lambda message: None,
    ) -> None:
        if format and format not in (known_formats := INPUT_FORMATS | DOCUMENT_FORMATS):
            raise SettingError(f"unknown format {format!r}; choose from {', '.join(known_formats)}")
        self.name, self._notify, self._columns = get_source_name(source), notify, columns
        self._is_detected = not format
        self.document: Document | None = None
        """Set for one of `DOCUMENT_FORMATS` and, with `as_document`, for plain text."""
        is_running_text = not shuffled and not columns
        if not format and is_running_text and isinstance(source, Path):
            format = next(iter(find_formats(source, DOCUMENT_FORMATS)), None)
        if format in DOCUMENT_FORMATS and DOCUMENT_FORMATS[format].is_binary:
            self.document = load_binary_document(source, format)
        self._stream = LineStream(self.document.text if self.document else source, encoding)
        self._stream.name = self.name
        self._stream.read_sample()
        self._sample = self._stream.sample
        self._sample_texts = [line.stripped[:MAX_CHARACTERS] for line in self._sample]
        if not format and not as_document:
            format = detect_annotated_format(self._sample_texts)  # Before HTML, since a corpus may start with `<p>`.
        if not format and is_running_text and not self._stream.is_binary:
            format = detect_document_format(self._sample_texts)
        self.format = format or ("plain" if as_document else "")
        if not self.document and (as_document or self.format in DOCUMENT_FORMATS):
            self.document = load_text_document(self._stream, self.format)
        self._mapping: ColumnMapping | None = None
        self._table_hint = ""
        if not self.format or self.format in TABLE_FORMATS:
            self._mapping = self._infer_mapping(conventions, is_running_text=not shuffled)
            self.format = "plain"
            if self._mapping:
                self.format = "pairs" if self._mapping.get_indices("answers") else "table"
        if columns and not self._mapping and self.format != "vertical":
            raise SettingError(
                f"--columns is for tables, JSON Lines and vertical files, and this is read as {self.format}"
            )
        self.source_rows = SourceRows(self._table.dialect, self._mapping) if keep_rows and self._mapping else None

    def _infer_mapping(self, conventions: LanguageConfig | None, is_running_text: bool) -> ColumnMapping | None:
        """Return the column mapping if the input is a table. If that is ambiguous, set `_table_hint`."""
        dialect = "jsonl" if self.format == "jsonl" else None
        split_prose = bool(self._columns or self.format == "pairs")
        self._table = read_table(self._stream, conventions, dialect, split_prose)
        schema = SentenceSchema(is_running_text, self.format)
        mapping = infer_columns(self._table, schema, self._columns)
        if not mapping and self._table.dialect == "jsonl":
            raise InputError("no JSON object has a text field", file=self.name)
        if not mapping and self.format == "pairs":
            raise InputError("no line is a pair; put a tab between each sentence and its answer", file=self.name)
        if not mapping or self._table.width == 1:
            table = self._table if is_running_text else read_table(self._stream, conventions, split_prose=True)
            if schema.could_be_table(table):
                self._table_hint = "if it has several columns, --columns A reads the first, and A,B its answers too"
        return mapping

    def get_encoding(self) -> TextEncoding:
        """Return the encoding of the text that has been read so far."""
        return self._stream.encoding

    @property
    def is_annotated(self) -> bool:
        return self.format not in UNANNOTATED_FORMATS

    def read_sample_sentences(self) -> list[Sentence]:
        """Return the sentences in the sample of an annotated file. The last may be truncated."""
        sentences: list[Sentence] = []
        with suppress(InputError):  # Truncation can cause errors; `read_segments` raises the others.
            segments = self._parse_lines(self._sample, LineReader(LanguageConfig())) if self.is_annotated else ()
            sentences.extend(segment for segment in segments if isinstance(segment, Sentence))
        return sentences

    def read_sample_words(self) -> list[str]:
        """Return words or lines from the sample, for language detection."""
        if self._mapping:
            texts = [value for column in self._mapping.roles["sentences"] for value in column.values]
        elif self.document and self.document.blocks:
            texts = [self.document.text[start:end] for start, end, *_ in self.document.blocks[:SAMPLE_LINES]]
        elif words := [word for sentence in self.read_sample_sentences() for word in sentence.words]:
            return words
        else:
            texts = self._sample_texts
        return [text[:MAX_SAMPLE_TEXT_LENGTH] for text in texts]

    def read_segments(self, reader: LineReader) -> Iterator[Segment]:
        """Yield all segments of the input. Raises InputError if there is none."""
        self._report_format()
        warnings = self._stream.describe_warnings()
        try:
            is_empty = True
            for segment in self._parse_lines(self._stream, reader):
                if not warnings and self._stream.decoder.detected_encoding:
                    warnings = self._stream.describe_warnings()
                    self._report("; ".join(warnings))
                is_empty = False
                yield segment
            if is_empty:
                raise InputError(f"read as {self.format}, it contains no sentence; override with --format")
        except InputError as error:
            error.file = error.file or self.name
            raise

    def _parse_lines(self, lines: Iterable[Line], reader: LineReader) -> Iterator[Segment]:
        if self.document and self.format == "plain":
            return reader.read_lines(LineStream(self.document.text))
        if (document := self.document) and reader.shuffled:
            return (
                reader.read_line(Line(document.locate_offset(block.start)[0], map_block(document, block).prose))
                for block in document.blocks
            )
        if self.document:
            return reader.splitter.read_document(self.document)
        if self._mapping:
            rows = read_sentences(self._table, self._mapping, reader)
            return self.source_rows.store_rows(rows) if self.source_rows else (segment for _, segment in rows)
        if self.format == "stanford-tagger":
            return read_tagger_output(lines, detect_tag_separator(self._sample_texts))
        if self.format == "vertical":
            return read_vertical(lines, self._get_vertical_columns())
        if self.is_annotated:
            readers = {"csts": read_csts, "stanford-parser": read_parser_output, "conllu": read_conllu}
            return readers[self.format](lines)
        if not reader.shuffled:
            return reader.read_lines(lines)
        return (self._read_undetected_pair(line, reader) or reader.read_line(line) for line in lines)

    def _read_undetected_pair(self, line: Line, reader: LineReader) -> Segment | None:
        """Return `line` as a pair if it is one and follows the sample, which was detected as plain text."""
        if not self._is_detected or line.number <= self._sample[-1].number:
            return None
        if line.text.count("\t") != 1 or len(line.text) > MAX_CHARACTERS:
            return None
        text, _, answer = line.stripped.partition("\t")
        return read_row(Row(line, [text, answer]), reader, [0], [1]) if is_similar(text, answer) else None

    def _get_vertical_columns(self) -> VerticalColumns:
        inferred = VerticalColumns.infer(self._sample_texts)
        if not self._columns:
            return inferred
        word_index, *tag_indices = (parse_column(name.strip()) for name in self._columns.split(","))
        if word_index is None or None in tag_indices or len(tag_indices) > 1:
            raise SettingError("for a vertical file, --columns takes the numbers of the word column and the tag column")
        return inferred._replace(word_index=word_index, tag_index=tag_indices[0] if tag_indices else None)

    def _report(self, message: str, severity: Severity = Severity.WARNING) -> None:
        self._notify(Diagnostic(DiagnosticCode.INPUT_FORMAT, message, severity, self.name))

    def _report_format(self) -> None:
        """Report how the input is read, unless it is plain UTF-8 text."""
        description, warnings = f"read as {self.format}", [self._table_hint, *self._stream.describe_warnings()]
        if mapping := self._mapping:
            dialect = self._table.dialect
            if dialect in DELIMITERS and self._table.width > 1:
                description += f" separated by {dialect}"
            description += f", with {describe_roles(mapping.roles)} (override with --columns)"
            if ignored := mapping.describe_ignored(include_header=True):
                warnings.append(f"ignored: {', '.join(ignored)}")
        elif self.format == "vertical":
            word_index, tag_index, _ = self._get_vertical_columns()
            tag_description = f"tags in {tag_index + 1}" if tag_index else "no tags"
            description += f", with words in column {word_index + 1} and {tag_description}"
        if self.format != "plain" or any(warnings):
            severity = Severity.WARNING if any(warnings) else Severity.INFO
            self._report("; ".join([description, *filter(None, warnings)]), severity)
