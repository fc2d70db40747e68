"""Accuracy by dependency relation: whether a result places each word as the reference does, relative to its head."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from typing import NamedTuple

import numpy as np

from ceskevety_tui.core.alignment import Tokens, split_into_words
from ceskevety_tui.core.cancellation import CancellationCheck, never_cancelled
from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.core.parse import ROOT, Parse
from ceskevety_tui.core.result import Result
from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.core.similarity import align_tokens
from ceskevety_tui.evaluation.runs import InvalidOutput
from ceskevety_tui.evaluation.testset import TestSet
from ceskevety_tui.models.syntax.model import SyntaxModel, has_syntax_network
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.text.tokens import is_punctuation, normalize_token

CRITERIA = {"side": "on the correct side of their head", "offset": "at the correct offset from their head"}
"""The description of the correct words under each criterion, from the weaker to the stricter one."""
PARSE_BATCH_SIZE = 200

type TokenSplitter = Callable[[str], list[str]]


class Arc(NamedTuple):
    """A dependency in a sentence's first reference. The indices are those of the tree's words."""

    relation: str
    dependent: int
    head: int
    offsets: tuple[int, ...]
    """The dependent's position minus the head's, in each reference."""


class SentenceArcs(NamedTuple):
    words: Tokens
    arcs: Sequence[Arc]
    split_token: TokenSplitter
    """Splits a token into the units that the input and all references have in common."""


@dataclass(frozen=True, eq=False)
class ReferenceTrees:
    """The arcs of each test sentence, without those of roots and punctuation."""

    sentences: Sequence[SentenceArcs]
    is_parsed: bool
    """Whether the trees are the syntax network's, not the file's."""

    @classmethod
    def from_test_set(cls, test_set: TestSet, check_cancelled: CancellationCheck = never_cancelled) -> ReferenceTrees:
        """Raises SettingError if there are no references, or neither trees in the file nor a syntax network."""
        if not test_set.has_originals:
            raise SettingError("accuracy by relation requires the originals: use pairs, or shuffle correct sentences")
        is_parsed = not any(test_set.trees)
        trees = _parse_references(test_set, check_cancelled) if is_parsed else test_set.trees
        return cls(list(map(_extract_arcs, test_set.sentences, trees, strict=True)), is_parsed)

    @cached_property
    def relations(self) -> np.ndarray:
        """The relation of each arc of the test set, with shape (arcs,)."""
        return np.array([arc.relation for _, arc in self._indexed_arcs], str)

    @cached_property
    def relation_counts(self) -> dict[str, int]:
        """The arc count of each relation, from the most frequent."""
        return dict(Counter(self.relations.tolist()).most_common())

    @cached_property
    def _indexed_arcs(self) -> list[tuple[int, Arc]]:
        return [(index, arc) for index, sentence in enumerate(self.sentences) for arc in sentence.arcs]

    def score_results(
        self, results: Sequence[Result], check_cancelled: CancellationCheck = never_cancelled
    ) -> dict[str, np.ndarray]:
        """Return, for each of `CRITERIA`, which arcs are correct, with shape (arcs,)."""
        rows: list[tuple[bool, bool]] = []
        for sentence, result in zip(self.sentences, results, strict=True):
            check_cancelled()
            rows += _score_arcs(sentence, result)
        return dict(zip(CRITERIA, np.array(rows, bool).reshape(-1, len(CRITERIA)).T, strict=True))

    def find_errors(self, arc_mask: np.ndarray, relation: str | None = None) -> dict[int, list[Arc]]:
        """Return, by sentence index, the arcs that are false in `arc_mask` and have `relation`, if it is given."""
        arcs_by_index: dict[int, list[Arc]] = {}
        for arc_index in np.flatnonzero(~arc_mask & (self.relations == relation if relation else True)).tolist():
            sentence_index, arc = self._indexed_arcs[arc_index]
            arcs_by_index.setdefault(sentence_index, []).append(arc)
        return arcs_by_index

    def describe_arc(self, arc: Arc, sentence_index: int) -> str:
        """Return the relation with its head and dependent, as in `det(dog, the)`."""
        words = self.sentences[sentence_index].words
        return f"{arc.relation}({words[arc.head]}, {words[arc.dependent]})"


def _parse_references(test_set: TestSet, check_cancelled: CancellationCheck) -> list[Parse]:
    trees: dict[int, Parse] = {}
    for language in {sentence.language for sentence in test_set.sentences}:
        pack = open_pack(language or test_set.pack)
        if not has_syntax_network(pack):
            raise SettingError(
                f"accuracy by relation requires CoNLL-U trees: the pack {pack.name} has no syntax network"
            )
        indices = [index for index, sentence in enumerate(test_set.sentences) if sentence.language == language]
        for batch in batched(indices, PARSE_BATCH_SIZE, strict=False):
            check_cancelled()
            references = [" ".join(test_set.sentences[index].original).split() for index in batch]
            analyses = pack.get_component(SyntaxModel).analyze(references)
            trees |= {index: analysis.parse for index, analysis in zip(batch, analyses, strict=True)}
    return [trees[index] for index in range(len(trees))]


def _split_token_into_words(token: str) -> list[str]:
    return split_into_words([token])


def _extract_arcs(sentence: Sentence, tree: Parse | None) -> SentenceArcs:
    if not tree or not sentence.reference:
        return SentenceArcs((), (), str.split)
    references = [tree.words, *sentence.reference.accepted]
    bags = {tuple(sorted(map(normalize_token, " ".join(words).split()))) for words in (sentence.words, *references)}
    split_token = str.split if len(bags) == 1 else _split_token_into_words
    layouts = [_locate_words(tree.words, reference, split_token) for reference in references]
    arcs = [
        Arc(relation, dependent, head, tuple(positions[dependent] - positions[head] for positions in layouts))
        for dependent, (head, relation) in enumerate(zip(tree.heads, tree.relations, strict=True))
        if head != ROOT and not is_punctuation(tree.words[dependent]) and layouts[0].keys() >= {dependent, head}
    ]
    return SentenceArcs(tree.words, arcs, split_token)


def _locate_words(words: Tokens, reordered: Tokens, split_token: TokenSplitter) -> dict[int, int]:
    """Map the index of each of `words` to the position of its first unit in `reordered`, if it has any units."""
    units = [(index, unit) for index, word in enumerate(words) for unit in split_token(word)]
    unit_indices = align_tokens([unit for _, unit in units], [unit for word in reordered for unit in split_token(word)])
    positions = sorted(zip(unit_indices, range(len(units)), strict=True), reverse=True)
    return {units[unit_index][0]: position for unit_index, position in positions}


def _score_arcs(sentence: SentenceArcs, result: Result) -> Iterator[tuple[bool, bool]]:
    """Yield whether each arc meets each of `CRITERIA` in any reference. An invalid output meets none."""
    if isinstance(result, InvalidOutput) or not sentence.arcs:
        yield from [(False, False)] * len(sentence.arcs)
        return
    positions = _locate_words(sentence.words, result.words, sentence.split_token)
    for arc in sentence.arcs:
        offset = positions[arc.dependent] - positions[arc.head]
        yield any(offset * expected > 0 for expected in arc.offsets), offset in arc.offsets
