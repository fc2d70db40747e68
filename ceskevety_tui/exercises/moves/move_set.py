"""Loads and compiles a pack's moves."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.parse import ROOT, Parse
from ceskevety_tui.correction.rules.classes import TokenClasses
from ceskevety_tui.correction.rules.schema import ClassSpec
from ceskevety_tui.exercises.moves.patterns import MaskTest, PhrasePattern
from ceskevety_tui.exercises.moves.schema import DomainSpec, MoveSetSpec, MoveSpec
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.packs.locations import MOVES_FILE
from ceskevety_tui.packs.pack import Pack

INSERTED_COMMA = -1
"""The token index of a comma that the key does not have."""
POSITIONAL_CLASSES = ("START", "END", "MAIN", "QUESTION", "SINGLE", "LONG", "INTERRUPTED", "JOINED")
"""The phrase classes, besides `HEAD` and `FRAGMENT`, that segmentation assigns."""


class Phrase(NamedTuple):
    tokens: tuple[int, ...]
    """Indices into the key's parse. The sentinels `START` and `END` have none."""
    mask: int


type Phrases = tuple[Phrase, ...]


class MoveRule(NamedTuple):
    spec: MoveSpec
    pattern: PhrasePattern
    targets: list[list[int | Phrase]]
    """For each alternative, the indices of slots and the inserted phrases."""
    requires: Sequence[MaskTest]
    excludes: Sequence[MaskTest]

    def is_applicable(self, masks: Sequence[int]) -> bool:
        has_required = self.pattern.may_match(masks) and all(any(map(accepts, masks)) for accepts in self.requires)
        return has_required and not any(any(map(accepts, masks)) for accepts in self.excludes)

    def iterate_results(self, phrases: Phrases, masks: Sequence[int]) -> Iterator[Phrases]:
        for match in self.pattern.find_matches(masks):
            start, end = self.pattern.get_labeled_range(match)
            for target in self.targets:
                result = phrases[:start]
                for part in target:
                    result += phrases[match[part] : match[part + 1]] if isinstance(part, int) else (part,)
                yield result + phrases[end:]


class Domain(NamedTuple):
    is_head: MaskTest
    boundaries: list[tuple[MaskTest, MaskTest]]
    joins: list[PhrasePattern]
    optional_joins: list[PhrasePattern]
    moves: list[MoveRule]
    penalties: list[tuple[PhrasePattern, int]]


class MoveSet:
    """The contents of a pack's `moves.json`. A pack without that file has no domains."""

    def __init__(self, pack: Pack) -> None:
        path, self._lexicon = pack.directory / MOVES_FILE, pack.get_component(Lexicon)
        try:
            spec = msgspec.json.decode(path.read_text("utf-8-sig") if path.exists() else "{}", type=MoveSetSpec)
            phrase_names = [*POSITIONAL_CLASSES, *spec.phrase_classes]
            if redefined := set(spec.classes).intersection(phrase_names):
                raise ValueError(f"class {min(redefined)} is both a token class and a phrase class")
            self._classes = TokenClasses(spec.classes | dict.fromkeys(phrase_names, ClassSpec(words="(?!)")))
            self._compile_test = cache(lambda text: cache(self._classes.parse_test(text).accepts))
            self.get_bit = cache(lambda name: self._classes.parse_test(name).alternatives[0][0])
            self._derived = [(self.get_bit(name), self._compile_test(t)) for name, t in spec.phrase_classes.items()]
            self.add_phrase_classes = cache(self._compute_phrase_mask)
            self.is_anchored = self._compile_test(spec.anchored)
            self.domains = list(map(self._compile_domain, spec.domains.values()))
        except (OSError, ValueError, re.error) as error:
            raise InputError(f"invalid moves: {error}", file=str(path)) from error

    def classify_tokens(self, parse: Parse) -> list[int]:
        """Return the class mask of each token."""
        keys, masks = self._lexicon.normalize_words(parse.words), [0] * len(parse.words)

        def classify_subtree(index: int) -> int:
            dependents_mask = 0
            for dependent in parse.dependents[index]:
                dependents_mask |= classify_subtree(dependent) & self._classes.dependent_classes
            tag, relation = parse.tags[index], parse.relations[index]
            masks[index] = self._classes.classify_token(keys[index], tag, relation, dependents_mask)
            return masks[index]

        for index, head in enumerate(parse.heads):
            if head == ROOT:
                classify_subtree(index)
        return masks

    def _compute_phrase_mask(self, mask: int) -> int:
        for bit, accepts in self._derived:
            if accepts(mask):
                mask |= bit
        return mask

    def _compile_domain(self, spec: DomainSpec) -> Domain:
        test = self._compile_test
        return Domain(
            test(spec.head),
            [(test(head), test(dependent)) for head, dependent in spec.boundaries],
            list(map(self._compile_labeled_pattern, spec.joins)),
            list(map(self._compile_labeled_pattern, spec.optional_joins)),
            list(map(self._compile_move, spec.moves)),
            [(PhrasePattern(text, test), cost) for text, cost in spec.penalties.items()],
        )

    def _compile_labeled_pattern(self, text: str) -> PhrasePattern:
        pattern = PhrasePattern(text, self._compile_test)
        if not pattern.labels:
            raise ValueError(f"pattern {text!r} has no labeled slot")
        return pattern

    def _compile_move(self, spec: MoveSpec) -> MoveRule:
        pattern = self._compile_labeled_pattern(spec.source)
        comma_mask = self._classes.classify_token(",", "", "", 0) | self.get_bit("SINGLE")
        parts: dict[str, int | Phrase] = {
            **pattern.labels,
            ",": Phrase((INSERTED_COMMA,), self.add_phrase_classes(comma_mask)),
        }
        for target in spec.targets:
            if sorted(target.replace(",", " ").split()) != sorted(pattern.labels) or set(target.split()) - set(parts):
                raise ValueError(f"move {spec.name!r}: {target!r} must name each label of {spec.source!r} once")
        targets = [[parts[label] for label in target.split()] for target in spec.targets]
        requires, excludes = (list(map(self._compile_test, tests)) for tests in (spec.requires, spec.excludes))
        return MoveRule(spec, pattern, targets, requires, excludes)
