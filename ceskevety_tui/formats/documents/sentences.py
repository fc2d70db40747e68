"""Splits blocks of prose into sentences, and groups the sentences into segments of whole lines."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

from ceskevety_tui.core.diagnostics import DiagnosticCode
from ceskevety_tui.core.sentence import (
    MAX_CHARACTERS,
    Heading,
    Passage,
    Segment,
    Sentence,
    SentenceFragment,
    SkippedLine,
    VerbatimLine,
)
from ceskevety_tui.formats.documents.model import Block, BlockRole, Document
from ceskevety_tui.packs.locations import load_bundled_conventions
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.line_parsing import normalize_text
from ceskevety_tui.text.markup import SourceMap
from ceskevety_tui.text.segmentation import ends_with_final_mark, find_sentence_spans, find_text_start, is_source_code
from ceskevety_tui.text.token_alignment import find_token_spans
from ceskevety_tui.text.tokenization import get_tokenizer

type Locator = Callable[[int], tuple[int, int]]
"""Returns the line number and the zero-based column of a source offset."""


class Part(NamedTuple):
    """A sentence or a skipped span, with the offsets of its source."""

    start: int
    end: int
    segment: Segment


@dataclass(frozen=True)
class SentenceSplitter:
    """Splits prose into sentences, each with its own language."""

    conventions: LanguageConfig
    detect_language: Callable[[str], str | None] | None = None
    """Returns the code of a text's bundled language, or None if the language is unsupported."""

    def resolve_language(self, text: str) -> tuple[str, LanguageConfig] | None:
        """Return the language code and configuration for `text`, or None. The code is empty unless it is detected."""
        if not self.detect_language:
            return "", self.conventions
        code = self.detect_language(text)
        return (code, load_bundled_conventions()[code]) if code else None

    def split_prose(
        self, source_map: SourceMap, role: BlockRole, locate: Locator, may_be_continuation: bool = False
    ) -> list[Part]:
        """Return the sentences of a block. A leading bullet or item number belongs to none.

        `may_be_continuation` is whether the previous block ends inside a sentence, as before a displayed formula.
        """
        # Masks have the length of their words, so offsets into `text` are offsets into the prose.
        text = source_map.mask_words(lambda length: "X".ljust(length, "x"))
        language_text = source_map.mask_words(lambda length: " " * length)
        block_language = self.resolve_language(language_text)
        block_config = block_language[1] if block_language else self.conventions
        text_start, prefix = find_text_start(text, block_config)
        spans = find_sentence_spans(text[text_start:], block_config)
        parts: list[Part] = []
        for start, end in ((text_start + start, text_start + end) for start, end in spans):
            sentence_map = source_map.slice_prose(start, end)
            source, (line, column) = sentence_map.source, locate(sentence_map.offset)
            language = self.resolve_language(language_text[start:end]) if len(spans) > 1 else block_language
            sentence_class = _classify_sentence(text[start:end], role, may_be_continuation, block_config)
            segment: Segment
            if end - start > MAX_CHARACTERS:
                segment = SkippedLine.from_long_text(source, line)
            elif not language and sentence_class is Sentence:
                segment = skip_unknown_language(source, line)
            else:
                code, config = language or ("", self.conventions)
                segment = sentence_class(
                    _tokenize(sentence_map.prose, text[start:end], config),
                    prefix="" if parts else prefix,
                    source_text=sentence_map.prose,
                    line=line,
                    language=code,
                    column=column,
                    in_place=True,
                    source_map=None if sentence_map.is_plain else sentence_map,
                )
            parts.append(Part(sentence_map.offset, sentence_map.offset + len(source), segment))
        return parts

    def read_document(self, document: Document) -> Iterator[Segment]:
        """Yield the lines of `document`: a passage for those that sentences overlap, and each other one verbatim."""
        next_line = 1
        for parts, first_line, last_line in _group_by_lines(self._iter_parts(document), document):
            for line in range(next_line, first_line):
                yield _build_lines(document, line, line, [])
            yield _build_lines(document, first_line, last_line, parts)
            next_line = last_line + 1
        for line in range(next_line, document.locate_offset(len(document.text) - 1)[0] + 1):
            yield _build_lines(document, line, line, [])

    def _iter_parts(self, document: Document) -> Iterator[Part]:
        """Yield the sentences of all blocks in source order, with those of a nested block among its parent's."""
        pending: list[Part] = []
        end, is_sentence_open = 0, False
        for block in sorted(document.blocks, key=attrgetter("start")):
            is_nested, source_map = block.start < end, map_block(document, block)
            if not is_nested:
                yield from sorted(pending, key=attrgetter("start"))
                pending = []
            pending += self.split_prose(source_map, block.role, document.locate_offset, is_sentence_open)
            if not is_nested:
                end, has_final_mark = block.end, ends_with_final_mark(source_map.prose, self.conventions)
                is_sentence_open = block.role is not BlockRole.HEADING and not has_final_mark
        yield from sorted(pending, key=attrgetter("start"))


def _classify_sentence(text: str, role: BlockRole, may_be_continuation: bool, config: LanguageConfig) -> type[Sentence]:
    """Return `Sentence` only for text on which the models raise about as few false alarms as in whole sentences."""
    if role is BlockRole.HEADING or is_source_code(text):
        return Heading
    if role in (BlockRole.CELL, BlockRole.CAPTION) and not ends_with_final_mark(text, config):
        return SentenceFragment
    starts_in_lowercase = next(filter(str.isalnum, text), "").islower()
    is_fragment = starts_in_lowercase and (may_be_continuation or role is not BlockRole.PARAGRAPH)
    return SentenceFragment if is_fragment else Sentence


def skip_unknown_language(text: str, line_number: int) -> Segment:
    message = "in an unsupported language (override with -l)"
    return SkippedLine.from_text(text, line_number, DiagnosticCode.UNKNOWN_LANGUAGE, message)


def build_passage(source_text: str, offset: int, line_number: int, parts: Sequence[Part], terminator: str) -> Segment:
    """Return the segment for `source_text`, which starts at the source offset `offset` and contains `parts`."""
    if not parts:
        return VerbatimLine(source_text=source_text, line=line_number, line_terminator=terminator)
    segments = tuple([part.segment for part in parts])
    return Passage(
        tuple([word for segment in segments for word in segment.words]),
        source_text=source_text,
        line=line_number,
        language=next((segment.language for segment in segments if segment.language), ""),
        parts=segments,
        offsets=tuple([part.start - offset for part in parts]),
        line_terminator=terminator,
    )


def map_block(document: Document, block: Block) -> SourceMap:
    """Return the prose of `block`, on one line."""
    source_map = SourceMap.from_markup(document.text[block.start : block.end], block.start, block.markup)
    return replace(source_map.collapse_whitespace(), get_structure=document.get_structure)


def _tokenize(prose: str, masked_prose: str, config: LanguageConfig) -> tuple[str, ...]:
    """Return the tokens of `prose`. Their boundaries are those of `masked_prose`, so no masked word is split."""
    tokens = get_tokenizer(config).split(normalize_text(masked_prose))
    if masked_prose == prose:
        return tuple(tokens)
    try:
        return tuple([normalize_text(prose[start:end]) for start, end in find_token_spans(masked_prose, tokens)])
    except LookupError:
        return tuple(normalize_text(prose).split())


def _group_by_lines(parts: Iterator[Part], document: Document) -> Iterator[tuple[list[Part], int, int]]:
    """Yield the groups of parts that share lines, each with its first and last line number."""
    group: list[Part] = []
    last_line = 0
    for part in parts:
        if group and part.segment.line > last_line:
            yield group, group[0].segment.line, last_line
            group = []
        group.append(part)
        last_line = max(last_line, document.locate_offset(part.end - 1)[0])
    if group:
        yield group, group[0].segment.line, last_line


def _build_lines(document: Document, first_line: int, last_line: int, parts: Sequence[Part]) -> Segment:
    starts = document.line_starts
    text = document.text[starts[first_line - 1] : starts[last_line] if last_line < len(starts) else None]
    source_text = text.removesuffix("\n").removesuffix("\r")
    return build_passage(source_text, starts[first_line - 1], first_line, parts, text[len(source_text) :])
