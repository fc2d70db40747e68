"""Opens an input for a method: detects its language, and normalizes its tags to the pack's tag set."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import TextIOBase
from pathlib import Path

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler, Severity
from ceskevety_tui.core.errors import ArgumentError
from ceskevety_tui.core.sentence import Segment, Sentence, Style
from ceskevety_tui.formats.decoding import TextEncoding
from ceskevety_tui.formats.documents.model import Document
from ceskevety_tui.formats.documents.plain import LineReader
from ceskevety_tui.formats.input_reader import InputReader
from ceskevety_tui.formats.lines import Source
from ceskevety_tui.formats.tables.source_rows import SourceRows
from ceskevety_tui.models.language_detection import LanguageDetector, detect_pack
from ceskevety_tui.models.tagger import load_tag_names
from ceskevety_tui.packs.pack import Pack, open_pack
from ceskevety_tui.text.conventions import normalize_tag


@dataclass
class Input:
    """An opened input. `sentences` is read lazily, and only once."""

    name: str
    format: str
    pack: Pack
    """The pack of the requested language, or else of the language detected in the first lines."""
    sentences: Iterator[Segment]
    detects_language_per_sentence: bool = False
    source_rows: SourceRows | None = None
    """The rows of a table that is opened with `keep_rows`, for `write_results`."""
    document: Document | None = None
    """The parsed source of a document format, and of plain text that is opened with `as_document`."""
    get_encoding: Callable[[], TextEncoding] = TextEncoding
    """Returns the encoding of the text that has been read so far."""

    @property
    def is_running_text(self) -> bool:
        """Whether the segments cover all of the source, as opposed to a table's column or a corpus's tokens."""
        return self.format == "plain" or self.document is not None

    @property
    def language(self) -> Pack | None:
        """The `language` argument for an `Orderer` that processes this input."""
        return None if self.detects_language_per_sentence else self.pack


def open_input(
    source: Source,
    language: str | Path | Pack | None = None,
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    style: Style = "text",
    shuffled: bool = True,
    keep_rows: bool = False,
    as_document: bool = False,
    notify: DiagnosticHandler = lambda message: None,
) -> Input:
    """Open a `Path`, a binary stream, or a string that contains the text itself.

    With `shuffled=False`, lines are read as running text. `as_document` implies that, never detects a table or a
    corpus, and always sets `Input.document`. `notify` receives the diagnostics of the reading.
    """
    if not isinstance(source, Path | str) and (isinstance(source, TextIOBase) or not hasattr(source, "read")):
        raise ArgumentError(f"`source` must be a Path, a binary stream or a str, got {type(source).__name__}")
    pack = open_pack(language) if language is not None else None
    conventions = pack.conventions if pack else None
    shuffled = shuffled and not as_document
    reader = InputReader(
        source,
        format,
        encoding,
        columns,
        shuffled=shuffled,
        conventions=conventions,
        keep_rows=keep_rows,
        as_document=as_document,
        notify=notify,
    )
    detects_per_sentence = pack is None and not reader.is_annotated
    pack = pack or detect_pack(reader.read_sample_words())
    detector = LanguageDetector(pack.language) if detects_per_sentence else None
    sentences = reader.read_segments(LineReader(pack.conventions, style, shuffled, detector))
    if language is None:
        sentences = _report_languages(sentences, pack, notify)
    if reader.is_annotated and pack.source_count:
        keep_tags = _uses_pack_tag_set(reader.read_sample_sentences(), pack)
        if not keep_tags:
            message = f"The {pack.name} pack knows few of the input's tags, so its own tagger is used"
            notify(Diagnostic(DiagnosticCode.UNKNOWN_TAGS, message, Severity.INFO))
        sentences = (_normalize_tags(segment, pack, keep_tags) for segment in sentences)
    return Input(
        reader.name,
        reader.format,
        pack,
        sentences,
        detects_per_sentence,
        reader.source_rows,
        reader.document,
        reader.get_encoding,
    )


def _normalize_tags(segment: Segment, pack: Pack, keep_tags: bool) -> Segment:
    if not isinstance(segment, Sentence):
        return segment
    return replace(segment, tags=tuple([normalize_tag(tag, pack.conventions) for tag in segment.tags if keep_tags]))


def _report_languages(segments: Iterator[Segment], pack: Pack, notify: DiagnosticHandler) -> Iterator[Segment]:
    """Yield `segments` unchanged, and report each language at its first occurrence."""
    reported_codes: set[str] = set()
    for segment in segments:
        for part in segment.sentences:
            if part.words and (code := part.language or pack.language) not in reported_codes:
                location = f", from line {part.line}" if reported_codes else ""
                message = f"Language recognised: {open_pack(code).name} ({code}){location}"
                notify(Diagnostic(DiagnosticCode.DETECTED_LANGUAGE, message, Severity.INFO))
                reported_codes.add(code)
        yield segment


def _uses_pack_tag_set(sample: Sequence[Sentence], pack: Pack) -> bool:
    """Whether over half of the tags in `sample` are in the pack's tag set, or `sample` has no tags."""
    tags = [normalize_tag(tag, pack.conventions) for sentence in sample for tag in sentence.tags if tag]
    return not tags or 2 * sum(tag in pack.get_component(load_tag_names) for tag in tags) > len(tags)
