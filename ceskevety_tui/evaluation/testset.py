"""Loads the sentences on which systems are evaluated."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler, Severity
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.parse import Parse
from ceskevety_tui.core.sentence import Segment, Sentence, flatten_passages
from ceskevety_tui.core.shuffling import shuffle_sentences
from ceskevety_tui.packs.pack import Pack, open_pack
from ceskevety_tui.pipeline.inputs import Input


@dataclass(frozen=True)
class ShuffleConfig:
    seed: int = 0
    uniform: bool = False
    """Whether to draw a uniform permutation instead of using the thesis's procedure."""
    keep_tags: bool = False
    """Whether tokens keep the input's tags, which leak information about the original order."""


@dataclass
class TestSet:
    __test__ = False  # Prevents collection by pytest.

    name: str
    pack: Pack
    sentences: list[Sentence]
    shuffle: ShuffleConfig | None
    """How the sentences were shuffled, or `None` if they are in the input's order."""
    skipped_count: int
    """The number of segments that were reported with a diagnostic."""
    trees: Sequence[Parse | None] = ()
    """For each sentence, the input's labeled dependency tree of its original, if it has one."""

    @classmethod
    def from_input(
        cls,
        source: Input,
        shuffle: ShuffleConfig | None,
        notify: DiagnosticHandler = lambda diagnostic: None,
        reshuffle_pairs: bool = False,
    ) -> TestSet:
        """Read all of `source`. `shuffle` applies to its sentences and, with `reshuffle_pairs`, to its pairs too."""
        input_segments, is_paired = list(flatten_passages(source.sentences)), source.format == "pairs"
        if is_paired and not reshuffle_pairs:
            shuffle = None
        segments: Iterable[Segment] = input_segments
        if shuffle:
            segments = shuffle_sentences(segments, shuffle.seed, shuffle.uniform, shuffle.keep_tags)
        sentences, trees, skipped_count = [], [], 0
        for input_segment, segment in zip(input_segments, segments, strict=True):
            diagnostic, lacks_reference = segment.diagnostic, is_paired and not segment.reference
            if isinstance(segment, Sentence) and segment.is_processable and not lacks_reference:
                sentences.append(segment)
                trees.append(_get_tree(input_segment))
            elif segment.text.strip():
                diagnostic = _create_skip_diagnostic(segment, lacks_reference)
            if diagnostic:
                skipped_count += 1
                notify(diagnostic.with_file(source.name))
        if not sentences:
            raise InputError("the input has no sentence to evaluate", file=source.name)
        return cls(Path(source.name).name, source.pack, sentences, shuffle, skipped_count, trees)

    @property
    def packs(self) -> list[Pack]:
        """The pack of each language that occurs in the sentences."""
        return [open_pack(code or self.pack) for code in sorted({sentence.language for sentence in self.sentences})]

    @property
    def has_originals(self) -> bool:
        return self.sentences[0].reference is not None

    @property
    def leaks_tags(self) -> bool:
        """Whether any sentence has tags that were assigned before the shuffle."""
        return bool(self.shuffle and self.shuffle.keep_tags and any(sentence.tags for sentence in self.sentences))

    def get_shuffle_settings(self) -> dict[str, object]:
        """Return the fields of a report's signature that describe the shuffle."""
        if not self.shuffle:
            return {"shuffle": "given"}
        return {
            "shuffle": "uniform" if self.shuffle.uniform else "thesis",
            "seed": self.shuffle.seed,
            "tags": "original" if self.leaks_tags else "after-shuffle",
        }


def _get_tree(segment: Segment) -> Parse | None:
    if isinstance(segment, Sentence) and segment.heads and segment.relations:
        return Parse(segment.words, segment.tags, segment.heads, segment.relations)
    return None


def _create_skip_diagnostic(segment: Segment, lacks_reference: bool) -> Diagnostic:
    """Return the error for a non-blank segment that is excluded from the test set."""
    if segment.diagnostic:
        code, message = segment.diagnostic.code, segment.diagnostic.message
    elif lacks_reference:
        code, message = DiagnosticCode.MISSING_REFERENCE, "the row has no answer"
    else:
        code, message = DiagnosticCode.MALFORMED_LINE, "the line is not a sentence"
    return Diagnostic(code, f"{message}, so it is not counted", Severity.ERROR, line=segment.line)
