"""Plain text: lines of shuffled words, or running text, which is split into its sentences."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ceskevety_tui.core.sentence import (
    MAX_CHARACTERS,
    Passage,
    Segment,
    Sentence,
    SkippedLine,
    Style,
    VerbatimLine,
)
from ceskevety_tui.formats.documents.model import BlockRole
from ceskevety_tui.formats.documents.sentences import Part, SentenceSplitter, build_passage, skip_unknown_language
from ceskevety_tui.formats.documents.wrapping import LineBuffer
from ceskevety_tui.formats.lines import Line, LineStream, list_line_starts
from ceskevety_tui.packs.locations import load_bundled_conventions
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.line_parsing import parse_shuffled_line
from ceskevety_tui.text.markup import MarkupKind, MarkupSpan, SourceMap
from ceskevety_tui.text.segmentation import (
    is_heading_line,
    parse_code_fence,
)

_MARKUP_CHARACTER = re.compile(r"[`<{]|\]\(|&\w+;|\$[^$\s\d]")
"""Screens for text that is worth parsing as Markdown."""
_QUOTE_PREFIX = re.compile(r"(?<=[\r\n])[ \t>]+")
"""The indentation and quote markers of a wrapped line."""


@dataclass(frozen=True)
class LineReader:
    """Parses lines of plain text into segments."""

    conventions: LanguageConfig
    style: Style = "text"
    shuffled: bool = True
    """Whether lines are shuffled words, optionally with tile separators. Otherwise they are running text."""
    detect_language: Callable[[str], str | None] | None = None
    """Returns the code of a text's bundled language, or None if the language is unsupported."""

    @property
    def splits_sentences(self) -> bool:
        return not self.shuffled and self.style == "text"

    def __call__(self, text: str, line_number: int = 0) -> Segment:
        """Parse `text` as one segment: a sentence of shuffled words, or a passage of running text."""
        if not self.splits_sentences:
            return self._parse_sentence(text, line_number)
        lines = (line._replace(number=line.number + max(0, line_number - 1)) for line in LineStream(text))
        parts: list[Part] = []
        start = 0
        for segment in self._read_passages(lines):
            start = text.index(segment.source_text, start)
            if isinstance(segment, Passage):
                parts += [
                    Part(start + offset, start + offset + len(part.raw_text), part)
                    for part, offset in zip(segment.parts, segment.offsets, strict=True)
                ]
            start += len(segment.source_text)
        return build_passage(text, 0, line_number, parts, "\n")

    def read_lines(self, lines: Iterable[Line]) -> Iterator[Segment]:
        return self._read_passages(lines) if self.splits_sentences else map(self.read_line, lines)

    def read_line(self, line: Line) -> Segment:
        """Parse `line` as a single sentence."""
        if line.overflow or len(line.text) > MAX_CHARACTERS or "\n" in line.text:
            return _build_unparsed_line(line._replace(terminator="\n"))
        return self._parse_sentence(line.stripped, line.number)

    @cached_property
    def splitter(self) -> SentenceSplitter:
        return SentenceSplitter(self.conventions, self.detect_language)

    def _parse_sentence(self, text: str, line_number: int) -> Segment:
        if len(text) > MAX_CHARACTERS:
            return SkippedLine.from_long_text(text, line_number)
        text = text.strip()
        if not text:
            return VerbatimLine(line=line_number)
        language = self.splitter.resolve_language(text)
        if not language:
            return skip_unknown_language(text, line_number)
        code, config = language
        if self.style == "tokens":
            return Sentence(tuple(text.split()), source_text=text, line=line_number, language=code)
        prefix, words, groups = parse_shuffled_line(text, config)
        return Sentence(
            tuple(words), prefix=prefix, source_text=text, line=line_number, constraint_groups=groups, language=code
        )

    def _read_passages(self, lines: Iterable[Line]) -> Iterator[Segment]:
        """Yield the passages of running text. Blank lines, long lines and fenced code are not parsed."""
        configs = load_bundled_conventions().values() if self.detect_language else [self.conventions]
        non_final_words = frozenset(word for config in configs for word in config.tokenization.non_final_words)
        buffer, open_fence = LineBuffer(lines, self.conventions, non_final_words), ""
        while line := buffer.peek_line(0):
            fence = parse_code_fence(line.text)
            if open_fence or fence or line.overflow or not line.stripped:
                is_closing_fence = open_fence and fence.startswith(open_fence)
                open_fence = "" if is_closing_fence else open_fence or fence
                yield _build_unparsed_line(buffer.pop_line())
            else:
                yield self._parse_passage(buffer.pop_passage())

    def _parse_passage(self, lines: Sequence[Line]) -> Segment:
        """Join wrapped `lines`, and split them into sentences, each with its own language."""
        text = "".join(line.text + line.terminator for line in lines[:-1]) + lines[-1].text
        line_starts, first_line = list_line_starts(text) if len(lines) > 1 else [0], lines[0].number

        def locate_offset(offset: int) -> tuple[int, int]:
            index = bisect_right(line_starts, offset) - 1
            return first_line + index, offset - line_starts[index]

        role = BlockRole.HEADING if is_heading_line(lines[0].text) else BlockRole.PARAGRAPH
        parts = self.splitter.split_prose(_map_plain_text(text), role, locate_offset)
        return build_passage(text, 0, first_line, parts, lines[-1].terminator)


def _map_plain_text(text: str) -> SourceMap:
    """Return the map of a passage. Code, tags and link targets are fixed words, and quote markers are hidden."""
    markup = [MarkupSpan(*match.span(), MarkupKind.TEXT) for match in _QUOTE_PREFIX.finditer(text)]
    if _MARKUP_CHARACTER.search(text):
        from ceskevety_tui.formats.documents.markdown import find_non_prose_spans

        for start, end in find_non_prose_spans(text):
            markup.append(MarkupSpan(start, end, MarkupKind.FIXED_WORD, text[start:end]))
    disjoint_markup: list[MarkupSpan] = []
    for span in sorted(markup, key=lambda span: (span.start, -span.end)):
        if not disjoint_markup or disjoint_markup[-1].end <= span.start:
            disjoint_markup.append(span)
    if not markup:
        return SourceMap.from_plain_text(text)
    return replace(SourceMap.from_markup(text, 0, disjoint_markup), is_markup_guessed=True)


def _build_unparsed_line(line: Line) -> Segment:
    if line.overflow or len(line.text) > MAX_CHARACTERS and line.stripped:
        return SkippedLine.from_long_text(line.text, line.number, line.terminator, line.overflow)
    return VerbatimLine(source_text=line.text, line=line.number, line_terminator=line.terminator)
