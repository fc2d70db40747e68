"""Collects the blocks and comments of a document from a parser's events, which come in source order."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import unescape

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.formats.documents.model import MAX_NESTING_DEPTH, Block, BlockRole, Comment
from ceskevety_tui.formats.lines import count_line_breaks
from ceskevety_tui.text.markup import MarkupKind, MarkupSpan, Span

_CHARACTER_REFERENCE = re.compile(r"&#?\w{1,32};?", re.ASCII)
_LINE_START = re.compile(r"(?<![^\r\n])[ \t]*\Z")
_LINE_END = re.compile(r"[ \t]*(?![^\r\n])")
MAX_INDENTATION = 80


@dataclass
class BlockBuilder:
    """Builds one block at a time. Source that lies between two of a block's additions is hidden from its prose."""

    text: str
    opaque_spans: Sequence[Span] = ()
    """Sorted spans that `add_prose` passes to `add_unknown_markup` if they start in prose."""
    blocks: list[Block] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    role: BlockRole = BlockRole.PARAGRAPH
    """The role that `end_block` assigns."""
    _start: int | None = None
    _end: int = 0
    _markup: list[MarkupSpan] = field(default_factory=list)
    _has_prose: bool = False

    def create_nested_builder(self) -> BlockBuilder:
        """Return a builder for the blocks inside a span of the current one, such as a footnote."""
        return BlockBuilder(self.text, self.opaque_spans, self.blocks, self.comments)

    def add_prose(self, start: int, end: int) -> None:
        while (start := max(start, self._end)) < end:
            index = bisect_left(self.opaque_spans, (start, 0))
            opaque_start, opaque_end = self.opaque_spans[index] if index < len(self.opaque_spans) else (end, end)
            if start < (prose_end := min(opaque_start, end)):
                self._extend_block(start, prose_end)
                self._has_prose = self._has_prose or not self.text[start:prose_end].isspace()
            if opaque_start < end:
                self.add_unknown_markup(opaque_start, opaque_end)

    def add_escaped_prose(self, start: int, end: int) -> None:
        """Add prose that may contain HTML character references."""
        for match in _CHARACTER_REFERENCE.finditer(self.text, start, end):
            if (text := unescape(match[0])) != match[0]:
                self.add_prose(start, match.start())
                self.add_markup(*match.span(), MarkupKind.TEXT, text)
                start = match.end()
        self.add_prose(start, end)

    def add_markup(self, start: int, end: int, kind: MarkupKind, text: str = "") -> None:
        """Add a span of markup. The part of it that an earlier span covers is ignored."""
        if (start := max(start, self._end)) < end:
            self._extend_block(start, end)
            self._markup.append(MarkupSpan(start, end, kind, text))
            self._has_prose = self._has_prose or kind is MarkupKind.TEXT and bool(text.strip())

    def add_word(self, start: int, end: int, is_fixed: bool = False) -> None:
        """Add markup that stands for a word, and is displayed as its source."""
        self.add_markup(start, end, MarkupKind.FIXED_WORD if is_fixed else MarkupKind.WORD, self.text[start:end])

    def add_unknown_markup(self, start: int, end: int) -> None:
        """Add markup of unknown meaning: the end of the block if it has its lines to itself, or else a fixed word."""
        if _LINE_END.match(self.text, end) and _LINE_START.search(self.text, max(0, start - MAX_INDENTATION), start):
            self.end_block()
            self._end = max(self._end, end)
        else:
            self.add_word(start, end, is_fixed=True)

    def add_comment(self, start: int, end: int, text: str) -> None:
        self.comments.append(Comment(start, end, text.strip()))

    def end_block(self, next_role: BlockRole | None = None) -> None:
        if self._start is not None and self._has_prose:
            self.blocks.append(Block(self._start, self._end, self._markup, self.role))
        self._start, self._markup, self._has_prose, self.role = None, [], False, next_role or self.role

    def check_depth(self, depth: int, offset: int) -> None:
        """Raise InputError if `depth`, that of the element at `offset`, exceeds `MAX_NESTING_DEPTH`."""
        if depth > MAX_NESTING_DEPTH:
            line = 1 + count_line_breaks(self.text[:offset])
            raise InputError(f"the markup is nested over {MAX_NESTING_DEPTH} levels deep", line)

    def _extend_block(self, start: int, end: int) -> None:
        if self._start is None:
            self._start = start
        elif self._end < start:
            self._markup.append(MarkupSpan(self._end, start, MarkupKind.TEXT))
        self._end = end
