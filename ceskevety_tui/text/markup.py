"""Separates prose from its inline markup, and maps each character of the prose to its span in the source."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

MAX_WORD_CHARACTERS = 60
_LINE_BREAKS_AS_SPACES = str.maketrans("\t\r\n\f", "    ")
_REPEATED_SPACES = re.compile(" {2,}")

type Span = tuple[int, int]
"""A start offset and an end offset."""


class MarkupKind(Enum):
    TEXT = auto()
    """Reads as its `text`, like an entity or a line break. Between words it never moves, so it also hides a comment."""
    WORD = auto()
    """Stands for one word, like inline code or math. `text` is how it is displayed."""
    FIXED_WORD = auto()
    """A `WORD` that never moves and that no word passes, like a citation or an image."""
    OPEN = auto()
    """Starts emphasis or a link, which moves with its words. Pairs must be properly nested."""
    CLOSE = auto()
    SUFFIX = auto()
    """Has no text, and moves with the word that it directly follows, like a footnote's mark."""
    BARRIER = auto()
    """Reads as its `text`. No word passes it, and a word that it directly follows does not move."""


class MarkupSpan(NamedTuple):
    """A span of the source that is not literal prose."""

    start: int
    end: int
    kind: MarkupKind
    text: str = ""

    @property
    def is_word(self) -> bool:
        return self.kind is MarkupKind.WORD or self.kind is MarkupKind.FIXED_WORD


@dataclass(frozen=True, slots=True)
class SourceMap:
    """Prose with the source that it is read from. Source offsets are those of the whole document."""

    source: str
    offset: int
    """The offset of `source` in the document."""
    prose: str
    starts: Sequence[int]
    """The source offset at which each character of `prose` starts. All characters of a markup span share its span."""
    ends: Sequence[int]
    markup: Sequence[MarkupSpan] = ()
    get_structure: Callable[[str], object] | None = None
    """Returns a value that an edit of `source` must not change. It must be picklable."""
    is_markup_guessed: bool = False
    """Whether the source is plain text, in which what looks like markup may be meant literally."""

    @classmethod
    def from_plain_text(cls, text: str, offset: int = 0) -> SourceMap:
        return cls(text, offset, text, range(offset, offset + len(text)), range(offset + 1, offset + len(text) + 1))

    @classmethod
    def from_markup(cls, source: str, offset: int, markup: Sequence[MarkupSpan]) -> SourceMap:
        """Return the map of `source`, which starts at `offset`. `markup` is sorted, and its spans do not overlap."""
        pieces, starts, ends, position = [], array("i"), array("i"), offset
        for span in (*markup, MarkupSpan(offset + len(source), offset + len(source), MarkupKind.TEXT)):
            if position < span.start:
                pieces.append(source[position - offset : span.start - offset])
                starts.extend(range(position, span.start))
                ends.extend(range(position + 1, span.start + 1))
            if text := _format_word(span.text) if span.is_word else span.text:
                pieces.append(text)
                starts.extend([span.start] * len(text))
                ends.extend([span.end] * len(text))
            position = span.end
        return cls(source, offset, "".join(pieces), starts, ends, markup)

    @property
    def is_plain(self) -> bool:
        """Whether every edit of the prose applies to the source as it is."""
        return not self.markup and not self.get_structure and self.prose == self.source

    def collapse_whitespace(self) -> SourceMap:
        """Return the map with each run of spaces, tabs and line breaks in the prose replaced by one space."""
        prose = self.prose.translate(_LINE_BREAKS_AS_SPACES)
        if "  " not in prose:
            return replace(self, prose=prose)
        starts, ends, position = array("i"), array("i"), 0
        for start, end in (*(match.span() for match in _REPEATED_SPACES.finditer(prose)), (len(prose), len(prose))):
            starts.extend(self.starts[position : start + 1])
            ends.extend(self.ends[position : start + 1])
            position = end
        return replace(self, prose=_REPEATED_SPACES.sub(" ", prose), starts=starts, ends=ends)

    def slice_prose(self, start: int, end: int) -> SourceMap:
        """Return the map of `prose[start:end]`. Its source includes the markers of its first and last word."""
        markup, source_start, source_end = self.markup, self.starts[start], self.ends[end - 1]
        first, stop = (bisect_left(markup, offset, key=attrgetter("start")) for offset in (source_start, source_end))
        while first and markup[first - 1].kind is MarkupKind.OPEN and markup[first - 1].end == source_start:
            first -= 1
            source_start = markup[first].start
        while stop < len(markup) and markup[stop].start == source_end and markup[stop].kind in _TRAILING_KINDS:
            source_end = markup[stop].end
            stop += 1
        return SourceMap(
            self.get_source(source_start, source_end),
            source_start,
            self.prose[start:end],
            self.starts[start:end],
            self.ends[start:end],
            markup[first:stop],
            self.get_structure,
            self.is_markup_guessed,
        )

    def get_source(self, start: int, end: int) -> str:
        return self.source[start - self.offset : end - self.offset]

    def list_word_spans(self) -> list[tuple[Span, MarkupKind]]:
        """Return the span in `prose` and the kind of each piece of markup that stands for a word."""
        return [
            ((bisect_left(self.starts, span.start), bisect_left(self.starts, span.end)), span.kind)
            for span in self.markup
            if span.is_word
        ]

    def list_symbol_spans(self) -> list[Span]:
        """Return the span in `prose` of each letter that has markers of its own, like a variable or a key's name."""
        return [
            (index := bisect_left(self.starts, first.end), index + 1)
            for first, second in pairwise(self.markup)
            if (first.kind, second.kind) == (MarkupKind.OPEN, MarkupKind.CLOSE) and second.start - first.end == 1
        ]

    def mask_words(self, create_mask: Callable[[int], str]) -> str:
        """Return `prose` with each word of `list_word_spans` replaced by the mask of its length."""
        pieces, position = [], 0
        for (start, end), _ in self.list_word_spans():
            pieces += [self.prose[position:start], create_mask(end - start)]
            position = end
        return "".join([*pieces, self.prose[position:]])


_TRAILING_KINDS = (MarkupKind.CLOSE, MarkupKind.SUFFIX)


def _format_word(text: str) -> str:
    """Return `text` as one token: without whitespace, and shortened in the middle to `MAX_WORD_CHARACTERS`."""
    word = "␣".join(text.split()) or "␣"
    return word if len(word) <= MAX_WORD_CHARACTERS else f"{word[: MAX_WORD_CHARACTERS - 2]}…{word[-1]}"
