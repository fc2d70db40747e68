"""Finds the lines of plain text that continue a sentence, in a stream whose paragraphs may be hard-wrapped."""

from collections import deque
from collections.abc import Iterable
from itertools import islice, pairwise
from typing import NamedTuple

import regex

from ceskevety_tui.formats.lines import Line
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.segmentation import (
    ends_with_final_mark,
    find_text_start,
    is_heading_line,
    is_source_code,
    parse_code_fence,
)

MAX_PARAGRAPH_LINES = 1_000
"""The limit of the lookahead for the end of a paragraph."""
WRAP_WIDTHS = range(55, 133)
"""The lengths of a line that suggest by themselves that it was wrapped."""
MIN_FILL_RATIO = 0.75
"""A wrapped line, with the first word of the next, fills at least this much of its paragraph's width."""
_SENTENCE_CASE = regex.compile(r"(?:^\W*+|[.?!] ++)\p{Lu}")


class _Paragraph(NamedTuple):
    last_line_number: int
    width: int
    has_final_mark: bool
    has_sentence_case: bool
    is_wrapped: bool
    """Whether at least a third of its line breaks come between a line without a final mark and a lowercase letter."""


class LineBuffer:
    """A buffer of upcoming lines. It reads only on demand, since a read from a pipe can block."""

    def __init__(self, lines: Iterable[Line], conventions: LanguageConfig, non_final_words: frozenset[str]) -> None:
        self._lines, self._buffer = iter(lines), deque[Line]()
        self._conventions, self._non_final_words = conventions, non_final_words
        self._paragraph = _Paragraph(0, 0, has_final_mark=False, has_sentence_case=False, is_wrapped=False)

    def peek_line(self, index: int) -> Line | None:
        while len(self._buffer) <= index and (line := next(self._lines, None)):
            self._buffer.append(line)
        return self._buffer[index] if index < len(self._buffer) else None

    def pop_line(self) -> Line:
        return self._buffer.popleft()

    def pop_passage(self) -> list[Line]:
        """Remove and return the first buffered line, and the lines that continue its last sentence."""
        first_line, line_count = self._buffer[0], 1
        if not is_heading_line(first_line.text):
            while line_count < MAX_PARAGRAPH_LINES and self._is_continued(line_count - 1):
                line_count += 1
        return [self.pop_line() for _ in range(line_count)]

    def _is_continued(self, index: int) -> bool:
        text = self._buffer[index].text.rstrip()
        has_final_mark = ends_with_final_mark(text, self._conventions)
        if not index and (has_final_mark or is_source_code(text)):
            return False
        next_line = self.peek_line(index + 1)
        if not next_line or not (next_word := self._get_first_word(next_line)):
            return False
        paragraph = self._measure_paragraph()
        is_full = len(text) + 1 + len(next_word) >= MIN_FILL_RATIO * paragraph.width
        if next_word[0].islower():
            if has_final_mark:  # An ordinal, or the end of a quotation.
                return paragraph.is_wrapped and is_full
            return (
                paragraph.has_final_mark or paragraph.has_sentence_case and is_full and paragraph.width in WRAP_WIDTHS
            )
        if has_final_mark or not paragraph.has_final_mark or "\t" in text.lstrip() or text.endswith(":"):
            return False
        if text.rpartition(" ")[2] in self._non_final_words:
            return True
        is_widest = len(text) == paragraph.width and paragraph.last_line_number == next_line.number
        return is_full and paragraph.is_wrapped or is_widest and len(text) in WRAP_WIDTHS

    def _get_first_word(self, line: Line) -> str:
        """Return the first word of a line that can continue a sentence, or an empty string if it has a bullet."""
        if not _is_paragraph_line(line):
            return ""
        start, item_number = find_text_start(line.text, self._conventions)
        if item_number or line.text[:start].strip(" \t>"):
            return ""
        return line.text[start:].lstrip("\"'„“‘(*_[`").partition(" ")[0]

    def _measure_paragraph(self) -> _Paragraph:
        """Return the paragraph that contains the first buffered line."""
        if self._paragraph.last_line_number <= self._buffer[0].number:
            line_count = 1
            while line_count < MAX_PARAGRAPH_LINES and _is_paragraph_line(self.peek_line(line_count)):
                line_count += 1
            lines = list(islice(self._buffer, line_count))
            continuation_count = sum(
                self._get_first_word(next_line)[:1].islower() and not ends_with_final_mark(line.text, self._conventions)
                for line, next_line in pairwise(lines)
            )
            self._paragraph = _Paragraph(
                lines[-1].number,
                max(len(line.text.rstrip()) for line in lines),
                ends_with_final_mark(lines[-1].text, self._conventions),
                bool(_SENTENCE_CASE.search(" ".join(line.text for line in lines))),
                3 * continuation_count >= max(1, line_count - 1),
            )
        return self._paragraph


def _is_paragraph_line(line: Line | None) -> bool:
    if not line or not line.stripped.strip("> "):
        return False
    return not (line.overflow or parse_code_fence(line.text) or line.text.startswith("#"))
