"""Splits a subtree of a key's parse into the phrases that moves reorder."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ceskevety_tui.core.parse import ROOT, Parse
from ceskevety_tui.correction.rules.classes import FRAGMENT, HEAD
from ceskevety_tui.exercises.moves.move_set import Domain, MoveSet, Phrase, Phrases
from ceskevety_tui.exercises.moves.patterns import PhrasePattern
from ceskevety_tui.text.tokens import is_punctuation

MIN_LONG_TOKENS = 4
"""The minimum token count of a phrase in the class `LONG`."""


class Segmentation(NamedTuple):
    """The phrases of one subtree, between the sentinels `START` and `END`."""

    domain: Domain
    phrases: Phrases
    joined_phrases: Phrases
    """The same after the domain's optional joins."""


def segment_parse(parse: Parse, move_set: MoveSet) -> list[Segmentation]:
    """Return the segmentation of each continuous subtree whose head is that of a domain."""
    segmenter = _Segmenter(parse, move_set)
    return [
        Segmentation(
            domain, phrases, segmenter.apply_joins(phrases, head, domain.optional_joins, move_set.get_bit("JOINED"))
        )
        for domain in move_set.domains
        for head, mask in enumerate(segmenter.masks)
        if domain.is_head(mask) and (phrases := segmenter.segment(head, domain))
    ]


class _Segmenter:
    """The heads of punctuation are ignored: a mark is a separate phrase unless it is inside another phrase."""

    def __init__(self, parse: Parse, move_set: MoveSet) -> None:
        self._parse, self._move_set = parse, move_set
        self._is_word = [not is_punctuation(token) for token in parse.words]
        self.masks = move_set.classify_tokens(parse)

    def segment(self, head: int, domain: Domain) -> Phrases:
        """Return the phrases of the subtree of `head` between two sentinels, or none if it is discontinuous."""
        owners = self._find_owners(head, domain)
        span = range(min(owners, default=0), max(owners, default=-1) + 1)
        if not owners or any(self._is_word[index] and index not in owners for index in span):
            return ()
        for index in span:
            if index not in owners:
                following = next(owners[later] for later in range(index, span.stop) if later in owners)
                owners[index] = following if following == owners[index - 1] else index
        runs = [(owner, tuple(tokens)) for owner, tokens in groupby(span, owners.__getitem__)]
        run_owners = [owner for owner, _ in runs]
        phrases = []
        for owner, tokens in runs:
            mask = self._get_mask(owner, head)
            if run_owners.count(owner) > 1:
                mask |= FRAGMENT
            phrases.append(self._build_phrase(tokens, mask))
        get_bit = self._move_set.get_bit
        start_mask = get_bit("START")
        if self._parse.heads[head] == ROOT:
            start_mask |= get_bit("MAIN")
        if "?" in self._parse.words[-1]:
            start_mask |= get_bit("QUESTION")
        phrases = [self._build_phrase((), start_mask), *phrases, self._build_phrase((), get_bit("END"))]
        return self.apply_joins(tuple(phrases), head, domain.joins)

    def _get_mask(self, index: int, head: int) -> int:
        return self.masks[index] | HEAD if index == head else self.masks[index]

    def _find_owners(self, head: int, domain: Domain) -> dict[int, int]:
        """Map each word of the subtree to the topmost token of its phrase. Nested domains are not split."""
        owners, stack = {head: head}, [head]
        while stack:
            parent = stack.pop()
            parent_mask = self._get_mask(parent, head)
            for dependent in self._parse.dependents[parent]:
                mask = self.masks[dependent]
                is_boundary = any(above(parent_mask) and below(mask) for above, below in domain.boundaries)
                owner = dependent if is_boundary else owners[parent]
                if domain.is_head(mask):
                    owners |= dict.fromkeys(self._parse.get_subtree(dependent), owner)
                else:
                    owners[dependent] = owner
                    stack.append(dependent)
        return {index: owner for index, owner in owners.items() if self._is_word[index]}

    def _build_phrase(self, tokens: tuple[int, ...], mask: int) -> Phrase:
        get_bit = self._move_set.get_bit
        if len(tokens) == 1:
            mask |= get_bit("SINGLE")
        elif not all(self._is_word[index] for index in tokens):
            mask |= get_bit("INTERRUPTED")
        if len(tokens) >= MIN_LONG_TOKENS:
            mask |= get_bit("LONG")
        return Phrase(tokens, self._move_set.add_phrase_classes(mask))

    def apply_joins(self, phrases: Phrases, head: int, joins: Sequence[PhrasePattern], added_mask: int = 0) -> Phrases:
        """Merge the labeled phrases of each match into one, which also gets the classes `added_mask`."""
        for pattern in joins:
            while True:
                spans = map(pattern.get_labeled_range, pattern.find_matches([phrase.mask for phrase in phrases]))
                inner_spans = (slice(*span) for span in spans if 0 < span[0] < span[1] - 1 < len(phrases) - 1)
                if not (span := next(inner_spans, None)):
                    break
                phrases = (
                    *phrases[: span.start],
                    self._merge_phrases(phrases[span], head, added_mask),
                    *phrases[span.stop :],
                )
        return phrases

    def _merge_phrases(self, phrases: Sequence[Phrase], head: int, added_mask: int) -> Phrase:
        """The result has the token classes of the domain's head if it contains that, else of its last top token."""
        tokens = tuple([index for phrase in phrases for index in phrase.tokens])
        tops = [index for index in tokens if self._parse.heads[index] not in tokens and self._is_word[index]]
        mask = self.masks[head] | HEAD if head in tokens else self.masks[(tops or tokens)[-1]]
        if any(phrase.mask & FRAGMENT for phrase in phrases):
            mask |= FRAGMENT
        return self._build_phrase(tokens, mask | added_mask)
