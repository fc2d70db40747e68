"""Suppresses findings by a file's settings and by the directives in its comments."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from ceskevety_tui.checking.rule_names import describe_unknown_name, validate_rule_names
from ceskevety_tui.checking.settings import TOOL_NAME, FileSettings
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.formats.documents.model import Comment, Document, Finding
from ceskevety_tui.text.markup import Span

ACTIONS = ("ignore", "ignore-file", "off", "on")
_DIRECTIVE = re.compile(rf"\s*{TOOL_NAME}\s*:\s*(?P<action>\S*)(?P<rules>.*?)(?:\s--.*)?", re.I | re.DOTALL)
"""The text after `--` is a free explanation."""


class _Directive(NamedTuple):
    action: str
    rules: frozenset[str]
    """Empty for all rules."""
    start: int
    end: int
    """The end of the source span that the directive covers. For `off` and `on`, it is the end of the document."""


class SuppressionFilter:
    """The suppressions of one document. Raises InputError for an unknown action or rule in a directive."""

    def __init__(self, document: Document, settings: FileSettings) -> None:
        self._document, self._settings = document, settings
        self._directives = list(filter(None, map(self._parse_directive, document.comments)))

    def is_suppressed(self, finding: Finding) -> bool:
        return (
            finding.move.kind in self._settings.ignored_rules
            or any(_overlaps_phrase(finding, phrase) for phrase in self._settings.allowed_phrases)
            or self._is_suppressed_by_directive(finding)
        )

    def _is_suppressed_by_directive(self, finding: Finding) -> bool:
        sentence, is_off = finding.sentence, False
        sentence_start = self._document.line_starts[sentence.line - 1] + sentence.column
        for action, rules, start, end in self._directives:
            if rules and finding.move.kind not in rules:
                continue
            if action in ("off", "on"):
                is_off = action == "off" if start <= finding.start else is_off
            elif start < sentence_start + len(sentence.raw_text) and sentence_start < end:
                return True
        return is_off

    def _parse_directive(self, comment: Comment) -> _Directive | None:
        if not (match := _DIRECTIVE.fullmatch(comment.text)):
            return None
        action, rules = match["action"].lower(), frozenset(match["rules"].replace(",", " ").split())
        try:
            if action not in ACTIONS:
                raise ValueError(describe_unknown_name("action", action, ACTIONS))
            validate_rule_names(rules, self._settings.language)
        except ValueError as error:
            line_number, _ = self._document.locate_offset(comment.start)
            raise InputError(f"invalid {TOOL_NAME} comment: {error}", line_number) from error
        if action == "ignore":
            return _Directive(action, rules, *self._find_ignored_span(comment))
        return _Directive(action, rules, 0 if action == "ignore-file" else comment.start, len(self._document.text))

    def _find_ignored_span(self, comment: Comment) -> Span:
        """Return the span of the prose before `comment` on its line or, if there is none, of the next block."""
        line_start = comment.start - self._document.locate_offset(comment.start)[1]
        prose_start = max(line_start, self._find_next_block(line_start)[0])
        if any(map(str.isalpha, self._document.text[prose_start : comment.start])):
            return prose_start, comment.start
        return comment.end, self._find_next_block(comment.end)[1]

    def _find_next_block(self, offset: int) -> Span:
        """Return the first span in `_block_spans` that ends after `offset`."""
        spans = self._block_spans
        return spans[bisect_right(spans, offset, hi=len(spans) - 1, key=itemgetter(1))]

    @cached_property
    def _block_spans(self) -> Sequence[Span]:
        """The sorted spans of the blocks that are not nested in another, and then the empty end of the document."""
        spans: list[Span] = []
        for start, end in sorted((block.start, block.end) for block in self._document.blocks):
            if not spans or spans[-1][1] <= start:
                spans.append((start, end))
        return [*spans, (len(self._document.text), len(self._document.text))]


def _overlaps_phrase(finding: Finding, phrase: str) -> bool:
    """Whether the whole words of `phrase`, in any case and with any spacing, overlap the words that move."""
    pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, phrase.split())) + r"(?!\w)"
    start, end = finding.move.offset, finding.move.offset + len(finding.move.before)
    matches = re.finditer(pattern, finding.sentence.source_text, re.IGNORECASE)
    return any(match.start() < end and start < match.end() for match in matches)
