"""The input segments: sentences, passages and lines without a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal, NamedTuple

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, Severity
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.text.markup import SourceMap
from ceskevety_tui.text.tokens import FINAL_MARKS

MAX_TOKENS = 250
MAX_CHARACTERS = 20_000
TOO_LONG_MESSAGE = f"longer than {MAX_TOKENS} tokens or {MAX_CHARACTERS:,} characters"

Style = Literal["text", "tokens"]
Task = Literal["reconstruct", "repair", "score"]
Order = tuple[int, ...]
"""A permutation: the indices of a sentence's words, in output order."""
ConstraintGroups = tuple[int, ...]
"""A group ID for each word, or empty if unconstrained. Words are permuted only within their group."""


class ConlluAnnotation(NamedTuple):
    """A sentence's lines in a CoNLL-U file, kept so that they can be written in another order."""

    lines: tuple[str, ...]
    order: Order
    """For each word, the index of its surface token in `lines`."""

    def reorder(self, order: Sequence[int]) -> ConlluAnnotation:
        return ConlluAnnotation(self.lines, tuple([self.order[index] for index in order]))


class Reference(NamedTuple):
    """The correct orders that a test pair gives for its input."""

    original: tuple[str, ...]
    accepted: tuple[tuple[str, ...], ...] = ()
    """Further correct orders."""


@dataclass(frozen=True, slots=True)
class Segment:
    """A unit of input that gets one result: a `Sentence`, a `Passage`, a `VerbatimLine` or a `SkippedLine`."""

    words: tuple[str, ...]
    """A word that contains a space is a tile: its parts stay together."""
    _: KW_ONLY
    source_text: str = ""
    """The text as it is written, if the input has one. For a sentence of a document, it is without markup."""
    line: int = 0
    line_terminator: str = "\n"
    """The line terminator that follows the segment in text output."""
    language: str = ""
    """The code of the detected bundled language."""
    reference: Reference | None = None
    reader_diagnostic: Diagnostic | None = None

    @property
    def text(self) -> str:
        return self.source_text or " ".join(self.words)

    @property
    def raw_text(self) -> str:
        """`source_text` with its markup."""
        return self.source_text

    @property
    def original(self) -> tuple[str, ...]:
        """The reference's first order, or no words if there is no reference."""
        return self.reference.original if self.reference else ()

    @property
    def sentences(self) -> tuple[Segment, ...]:
        """The parts of a passage, or else the segment itself."""
        return (self,)

    @property
    def diagnostic(self) -> Diagnostic | None:
        """The diagnostic to report. Its severity is `ERROR` if the segment is skipped."""
        return self.reader_diagnostic

    @property
    def problem(self) -> str:
        """The message of the reader's diagnostic, or an empty string."""
        return self.reader_diagnostic.message if self.reader_diagnostic else ""

    @property
    def skipped(self) -> str:
        """The reason why the segment is skipped, or an empty string."""
        diagnostic = self.diagnostic
        return diagnostic.message if diagnostic and diagnostic.severity is Severity.ERROR else ""

    @property
    def too_long(self) -> bool:
        return False

    @property
    def is_processable(self) -> bool:
        """Whether the segment has words that a method can process."""
        return bool(self.words) and not self.too_long

    @property
    def has_prose(self) -> bool:
        """False for a blank line, and for a line of markup or code."""
        return bool(self.text.strip())

    @property
    def is_judged(self) -> bool:
        """Whether `repair` and `score` process the segment."""
        return self.is_processable

    def reorder_words(self, order: Order) -> tuple[str, ...]:
        return tuple([self.words[index] for index in order])


@dataclass(frozen=True, slots=True)
class Sentence(Segment):
    """The tokens of one sentence, with their annotations. One with over `MAX_TOKENS` tokens is skipped."""

    tags: tuple[str, ...] = ()
    """One for each word, or none at all. An unknown tag is empty."""
    heads: tuple[int, ...] = ()
    """The index of each word's head, or -1."""
    no_space_after: tuple[bool, ...] = ()
    """Whether each word is written with no space after it."""
    _: KW_ONLY
    prefix: str = ""
    """An exercise number, printed before the words."""
    constraint_groups: ConstraintGroups = ()
    column: int = 0
    """The offset of `raw_text` in its line."""
    in_place: bool = False
    """Whether `source_text` is running text, in which repair moves words and changes nothing else."""
    source_map: SourceMap | None = field(default=None, compare=False, repr=False)
    """Set if `source_text` is read from a source with markup."""
    annotation: ConlluAnnotation | None = field(default=None, compare=False, repr=False)
    relations: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Each word's dependency relation to its head, if the input is a treebank."""

    @property
    def raw_text(self) -> str:
        return self.source_map.source if self.source_map else self.source_text

    def get_raw_offset(self, offset: int) -> int:
        """Return the offset in `raw_text` of the character at `offset` in `source_text`."""
        return self.source_map.starts[offset] - self.source_map.offset if self.source_map else offset

    @property
    def word_count(self) -> int:
        """The number of words, counting those inside tiles."""
        return len(self.words) + "".join(self.words).count(" ")

    @property
    def too_long(self) -> bool:
        return self.word_count > MAX_TOKENS

    @property
    def diagnostic(self) -> Diagnostic | None:
        if self.too_long:
            return Diagnostic(DiagnosticCode.TOO_LONG, TOO_LONG_MESSAGE, Severity.ERROR, line=self.line)
        return self.reader_diagnostic


@dataclass(frozen=True, slots=True)
class SentenceFragment(Sentence):
    """Text of a document that is not a whole sentence. The models misjudge it, so it gets no score and no change."""

    @property
    def is_judged(self) -> bool:
        return False


@dataclass(frozen=True, slots=True)
class Heading(SentenceFragment):
    """A heading or code, which does not become an exercise either."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage(Segment):
    """A line of running text, or the lines that a sentence spans. Its words are those of all its parts."""

    parts: tuple[Segment, ...]
    """Its sentences and skipped spans, of which there is at least one."""
    offsets: tuple[int, ...]
    """The offset of each part's `raw_text` in `source_text`, ascending. A footnote lies inside its sentence."""

    @property
    def too_long(self) -> bool:
        return any(part.too_long for part in self.parts)

    @property
    def sentences(self) -> tuple[Segment, ...]:
        return self.parts


@dataclass(frozen=True, slots=True)
class VerbatimLine(Segment):
    """A line without a sentence, such as a blank line or code. It is copied to the output without a diagnostic."""

    words: tuple[str, ...] = field(default=(), init=False)

    @property
    def has_prose(self) -> bool:
        return False


@dataclass(frozen=True, slots=True, kw_only=True)
class SkippedLine(Segment):
    """A line, or a sentence of one, that cannot be processed. It is copied to the output and reported."""

    words: tuple[str, ...] = field(default=(), init=False)
    reader_diagnostic: Diagnostic = field()
    overflow: Iterable[str] = field(default=(), compare=False)
    """The rest of a line that is too long to hold in memory, in chunks."""

    @classmethod
    def from_text(cls, text: str, line: int, reason: DiagnosticCode, message: str) -> SkippedLine:
        return cls(
            source_text=text, line=line, reader_diagnostic=Diagnostic(reason, message, Severity.ERROR, line=line)
        )

    @classmethod
    def from_long_text(
        cls, text: str, line: int, line_terminator: str = "\n", overflow: Iterable[str] = ()
    ) -> SkippedLine:
        return replace(
            cls.from_text(text, line, DiagnosticCode.TOO_LONG, TOO_LONG_MESSAGE),
            line_terminator=line_terminator,
            overflow=overflow,
        )

    @property
    def too_long(self) -> bool:
        return self.reader_diagnostic.code is DiagnosticCode.TOO_LONG


def get_final_mark(words: Sequence[str]) -> str:
    """Return the last word if it is `.`, `?` or `!`, or else an empty string."""
    return words[-1] if words and words[-1] in FINAL_MARKS else ""


def flatten_passages(segments: Iterable[Segment]) -> Iterator[Segment]:
    """Yield the segments, with each passage replaced by its parts."""
    return (part for segment in segments for part in segment.sentences)


def check_length(segment: Segment) -> Segment:
    """Return `segment`, or raise `InputError` if it exceeds the length limit."""
    if segment.too_long:
        raise InputError(f"the sentence is {TOO_LONG_MESSAGE}", segment.line)
    return segment
