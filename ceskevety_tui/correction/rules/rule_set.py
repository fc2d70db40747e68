"""Loads a pack's rules and applies them to parses."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

import msgspec

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.parse import Parse
from ceskevety_tui.correction.rules.classes import ClassTest, TokenClasses
from ceskevety_tui.correction.rules.patterns import Captures, Pattern, encode_sequence
from ceskevety_tui.correction.rules.schema import GrammarSpec, PatternSpec, RuleSpec
from ceskevety_tui.correction.rules.sequences import ClassifiedParse, ItemSequence, Symbol
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.packs.locations import GRAMMAR_FILE
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.wording import LocalizedText, Wording

HARD_STRENGTH = 4.0
"""The minimum strength (prior log odds of the correction) of a hard pattern, whose error is ungrammatical.

A pattern with a negative strength describes a marked order: one that is grammatical, but not neutral.
"""
NAMED_STRENGTHS = {"hard": HARD_STRENGTH, "marked": -1.0}


class Violation(NamedTuple):
    """A match of a hard rule's error pattern."""

    name: str
    indices: tuple[int, ...]
    """The sorted indices of the tokens that the pattern names, or of all that it matches if it names none."""


class RuleMatch(NamedTuple):
    """An error that a reordering corrects."""

    name: str
    strength: float
    """The prior log odds in favor of the correction; 0 for a rule that describes only the usual order."""
    reason: LocalizedText
    """A template whose `{name}` placeholders are keys of `captures`."""
    captures: dict[str, tuple[int, ...]]
    """The indices, in the erroneous order, of the tokens that each name of the pattern matched."""

    @property
    def is_hard(self) -> bool:
        return self.strength >= HARD_STRENGTH


class _RulePattern(NamedTuple):
    priority: int
    """The pattern's index in the file. A lower index takes precedence."""
    rule: RuleSpec
    strength: float
    pattern: Pattern
    required_tests: int
    """A bit for each class test that some item of a matching sequence must pass."""


class RuleSet:
    """The rules of a pack's `grammar.json`. A pack without that file has none."""

    def __init__(self, pack: Pack) -> None:
        path = pack.directory / GRAMMAR_FILE
        self._lexicon = pack.get_component(Lexicon)
        self._patterns: list[_RulePattern] = []
        self._test_bits: dict[ClassTest, int] = {}
        try:
            grammar = GrammarSpec({}, [])
            if path.exists():
                grammar = msgspec.json.decode(path.read_text("utf-8-sig"), type=GrammarSpec)
            self._classes = TokenClasses(grammar.classes)
            for rule in grammar.kinds:  # `kinds` is the JSON key of the list of rules.
                for spec in rule.patterns:
                    self._add_pattern(rule, spec, grammar)
        except (OSError, ValueError, re.error) as error:
            raise InputError(f"this is no valid grammar: {error}", file=str(path)) from error
        self.names = tuple(dict.fromkeys(entry.rule.name for entry in self._patterns if entry.strength >= 0))
        """The names of the rules, most specific first."""
        self._classify_parse = lru_cache(8)(self._build_classified_parse)
        self._find_violations = lru_cache(1 << 10)(self._compute_violations)
        self._find_error_patterns = lru_cache(8)(self._compute_error_patterns)
        self._match_patterns = lru_cache(1 << 15)(self._compute_matching_patterns)
        self._get_passed_tests = lru_cache(1 << 13)(self._compute_passed_tests)
        self._select_patterns = lru_cache(1 << 13)(self._compute_applicable_patterns)

    def _add_pattern(self, rule: RuleSpec, spec: PatternSpec, grammar: GrammarSpec) -> None:
        strength = NAMED_STRENGTHS[spec.strength] if isinstance(spec.strength, str) else spec.strength
        try:
            pattern = Pattern(spec, self._classes, grammar.phrases)
        except (ValueError, re.error, RecursionError) as error:
            cause = error.msg if isinstance(error, re.error) else error
            raise ValueError(f"rule {rule.name!r}, pattern {spec.error!r}: {cause}") from error
        required = sum(self._test_bits.setdefault(test, 1 << len(self._test_bits)) for test in pattern.required_tests)
        self._patterns.append(_RulePattern(len(self._patterns), rule, strength, pattern, required))

    def get_title(self, name: str, wording: Wording) -> str:
        """Return the title of the rule `name`, or `name` itself if the rule has none."""
        titles = (entry.rule.title for entry in self._patterns if entry.rule.name == name and entry.rule.title)
        return wording.select_text(next(titles, name))

    def find_violations(self, parse: Parse) -> list[Violation]:
        """Return the violations of hard rules in `parse`, most specific rule first."""
        return list(self._find_violations(parse))

    def _compute_violations(self, parse: Parse) -> tuple[Violation, ...]:
        violations = []
        for entry, _, sequence in self._compute_error_patterns(parse, HARD_STRENGTH):
            for captures in entry.pattern.find_errors(encode_sequence(sequence.symbols, sequence.identifiers)):
                indices = set().union(*_resolve_captures(captures, sequence).values())
                violations.append(Violation(entry.rule.name, tuple(sorted(indices))))
        return tuple(dict.fromkeys(violations))

    def match_corrections(self, parse: Parse, order: Sequence[int]) -> list[RuleMatch]:
        """Return the rules whose error `parse` has and `order` corrects: hard ones first, then in file order.

        Token `i` of the corrected sentence is token `order[i]` of `parse`. A rule is listed once.
        """
        matches: dict[str, RuleMatch] = {}
        for match in self._match_reordering(parse, order):
            if match.strength >= 0:
                matches.setdefault(match.name, match)
        return list(matches.values())

    def undoes_marked_order(self, parse: Parse, order: Sequence[int]) -> bool:
        """Return whether `order` makes a grammatical but marked order neutral, and corrects no hard violation."""
        matches = list(self._match_reordering(parse, order))
        return any(match.strength < 0 for match in matches) and not any(match.is_hard for match in matches)

    def _match_reordering(self, parse: Parse, order: Sequence[int]) -> Iterator[RuleMatch]:
        positions = sorted(range(len(order)), key=order.__getitem__)
        for entry, head, sequence in self._find_error_patterns(parse, -math.inf):
            corrected = self._classify_parse(parse).build_sequence(head, order, positions)
            texts = [encode_sequence(items.symbols, items.identifiers) for items in (sequence, corrected)]
            for captures in entry.pattern.find_corrected_errors(*texts):
                tokens = _resolve_captures(captures, sequence, corrected)
                yield RuleMatch(entry.rule.name, entry.strength, entry.rule.reason, tokens)

    def _build_classified_parse(self, parse: Parse) -> ClassifiedParse:
        return ClassifiedParse(parse, self._lexicon.normalize_words(parse.words), self._classes)

    def _compute_error_patterns(
        self, parse: Parse, min_strength: float
    ) -> list[tuple[_RulePattern, int, ItemSequence]]:
        """Return each pattern that matches in `parse`, hard ones first, with its head and sequence."""
        classified_parse, order = self._classify_parse(parse), range(len(parse.words))
        final_mark = "?" if classified_parse.is_question else "."
        errors = []
        for head in classified_parse.list_heads():
            sequence = classified_parse.build_sequence(head, order, order)
            entries = self._match_patterns(sequence.head_mask, sequence.symbols, final_mark, min_strength)
            errors += [(entry, head, sequence) for entry in entries]
        return sorted(errors, key=lambda error: (error[0].strength < HARD_STRENGTH, error[0].priority))

    def _compute_matching_patterns(
        self, head_mask: int | None, symbols: tuple[Symbol, ...], final_mark: str, min_strength: float
    ) -> list[_RulePattern]:
        failed_tests = ~reduce(or_, map(self._get_passed_tests, symbols), 0)
        applicable_patterns = self._select_patterns(head_mask, final_mark, min_strength)
        candidates = [entry for entry in applicable_patterns if not entry.required_tests & failed_tests]
        text = encode_sequence(symbols, range(len(symbols))) if candidates else ""
        return [entry for entry in candidates if entry.pattern.error_regex.search(text)]

    def _compute_passed_tests(self, symbol: Symbol) -> int:
        return sum(bit for test, bit in self._test_bits.items() if isinstance(symbol, int) and test.accepts(symbol))

    def _compute_applicable_patterns(
        self, head_mask: int | None, final_mark: str, min_strength: float
    ) -> list[_RulePattern]:
        def accepts_head(pattern: Pattern) -> bool:
            if pattern.head_test is None or head_mask is None:
                return pattern.head_test is None and head_mask is None
            return pattern.head_test.accepts(head_mask)

        return [
            entry
            for entry in self._patterns
            if entry.strength >= min_strength
            and final_mark in (entry.rule.mark or final_mark)
            and accepts_head(entry.pattern)
        ]


def _resolve_captures(captures: Captures, *sequences: ItemSequence) -> dict[str, tuple[int, ...]]:
    """Replace item identifiers with the items' token indices, from the first of `sequences` that has the item."""
    tokens: dict[int, Sequence[int]] = {}
    for sequence in reversed(sequences):
        tokens.update(zip(sequence.identifiers, sequence.tokens, strict=True))
    return {
        name: tuple([index for identifier in identifiers for index in tokens[identifier]])
        for name, identifiers in captures.items()
    }
