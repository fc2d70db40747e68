"""The document model: the blocks of prose that a parser finds in a source, and the findings that edit it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from ceskevety_tui.core.changes import Move, apply_moves_to_order
from ceskevety_tui.core.result import Result
from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.formats.decoding import TextEncoding
from ceskevety_tui.formats.lines import list_line_starts
from ceskevety_tui.text.markup import MarkupSpan, SourceMap
from ceskevety_tui.text.source_rewriting import Fragment, join_fragments, trim_fragments
from ceskevety_tui.text.token_alignment import TokenAlignment

MAX_DOCUMENT_CHARACTERS = 20_000_000
MAX_DOCUMENT_BYTES = 200_000_000
"""The limit for a binary format, whose files hold images too."""
MAX_NESTING_DEPTH = 500


class BlockRole(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    """Also a title, a label or a table's header."""
    CELL = auto()
    CAPTION = auto()
    """That of a figure or a table, or subtitles."""
    LIST_ITEM = auto()


class Block(NamedTuple):
    """A span of prose that no sentence extends beyond. Another block may lie inside one of its `BARRIER` spans."""

    start: int
    end: int
    markup: Sequence[MarkupSpan] = ()
    """The parts of the span that are not literal prose, sorted and without overlap."""
    role: BlockRole = BlockRole.PARAGRAPH


class Comment(NamedTuple):
    """A comment in the document's own syntax."""

    start: int
    end: int
    text: str
    """The text without the comment's delimiters."""


class Finding(NamedTuple):
    """One change of a document. Findings never overlap, so any subset of them can be applied."""

    sentence: Sentence
    move: Move
    """The line and column, the words before and after without markup, the rule (`kind`), the reason and the tier."""
    start: int
    """The offset in `Document.text` of the first character that changes."""
    fragments: Sequence[Fragment]
    """The pieces of `replacement`. They are a permutation of the span from `start` to `end`."""

    @property
    def replacement(self) -> str:
        return join_fragments(self.fragments)

    @property
    def end(self) -> int:
        return self.start + len(self.replacement)


@dataclass(frozen=True)
class Document:
    """A parsed document. All offsets are character offsets in `text`."""

    text: str
    """The decoded source without a byte-order mark. A binary format supplies a text of its own."""
    blocks: Sequence[Block] = ()
    """Empty for plain text, which `LineReader` divides as it streams."""
    comments: Sequence[Comment] = ()
    _: KW_ONLY
    encoding: TextEncoding = TextEncoding()
    get_structure: Callable[[str], object] | None = None
    """For the source of a sentence, returns a value that an edit must not change. It must be picklable."""

    @cached_property
    def line_starts(self) -> Sequence[int]:
        return list_line_starts(self.text)

    def locate_offset(self, offset: int) -> tuple[int, int]:
        """Return the line number, from 1, and the zero-based column of `offset`."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1]

    def iter_findings(self, results: Iterable[Result], include_suggestions: bool = True) -> Iterator[Finding]:
        """Yield the changes in `results`, which are those of this document's segments, in the order of each result."""
        for result in results:
            findings = [
                self.create_finding(part.sentence, move)
                for part in result.parts or [result]
                for move in (*part.moves, *(part.suggestions if include_suggestions else ()))
                if isinstance(part.sentence, Sentence)
            ]
            yield from sorted(findings, key=attrgetter("start"))

    def create_finding(self, sentence: Sentence, move: Move) -> Finding:
        """Return the finding of `move`, which is one of the changes or suggestions in the result of `sentence`."""
        prose = sentence.source_text
        offset = self.line_starts[sentence.line - 1] + sentence.column
        source_map = sentence.source_map or SourceMap.from_plain_text(prose, offset)
        fragments = TokenAlignment.from_tokens(prose, sentence.words, source_map).rewrite_source(
            apply_moves_to_order([move], len(sentence.words)),
            prose[: move.offset] + move.after + prose[move.offset + len(move.before) :],
        )
        assert fragments, "the engine returns only moves that can be applied"
        fragments = [
            Fragment(source_offset - source_map.offset + offset, text)
            for source_offset, text in trim_fragments(fragments)
        ]
        return Finding(sentence, move, min(fragment.source_offset for fragment in fragments), fragments)

    def edit_text(self, findings: Iterable[Finding]) -> str:
        """Return `text` with `findings` applied."""
        pieces, position = [], 0
        for finding in sorted(findings, key=attrgetter("start")):
            pieces += [self.text[position : finding.start], finding.replacement]
            position = finding.end
        return "".join([*pieces, self.text[position:]])

    def apply_findings(self, findings: Iterable[Finding]) -> bytes:
        """Return the content of the file with `findings` applied. A binary format overrides this."""
        return self.encoding.byte_order_mark + self.edit_text(findings).encode(self.encoding.name)
