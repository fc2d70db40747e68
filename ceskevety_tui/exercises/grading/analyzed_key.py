"""A key with its syntactic analysis and the orders that moves build from it."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from ceskevety_tui.core.parse import ROOT, Parse
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.exercises.grading.punctuation import PunctuatedKey
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.exercises.moves.move_set import MoveSet
from ceskevety_tui.exercises.moves.orders import TokenOrder, build_orders
from ceskevety_tui.exercises.moves.segmentation import Segmentation, segment_parse
from ceskevety_tui.models.syntax.model import SyntaxAnalysis, SyntaxModel, has_syntax_network
from ceskevety_tui.models.tagger import Tagger
from ceskevety_tui.packs.pack import Pack

MAX_LISTED_COST, MAX_BUILT_COST = 2, 6
"""The total cost of moves up to which an order may be listed, and up to which it counts as built in grading."""


class Candidate(NamedTuple):
    """An order of a key's words, with punctuation."""

    order: Order
    token_order: TokenOrder
    cost: int | None = None
    """The total cost of the moves that build the order; `None` if they do not."""


class AnalyzedKey:
    """A key with its `analysis`, which is `None` if the pack has no syntax network."""

    def __init__(self, punctuated: PunctuatedKey, analysis: SyntaxAnalysis | None) -> None:
        self.key, self.punctuated, self.analysis = punctuated.key, punctuated, analysis
        self.original = Candidate(self.key.identity_order, punctuated.token_order, 0)
        self.build_candidates = cache(self._build_candidates)

    @cached_property
    def tree(self) -> Parse:
        """The key's parse, followed by `INSERTED_COMMA`, so that any token order can reorder it.

        Punctuation has neither head nor dependents. Without a syntax network, neither has any word.
        """
        tokens, pack, words = self.punctuated.tokens, self.key.pack, set(self.punctuated.word_indices)
        heads, tags, relations = [ROOT] * len(tokens), [""] * len(tokens), [""] * len(tokens)
        if self.analysis:
            parse = self.analysis.parse
            tags, relations = list(parse.tags), list(parse.relations)
            heads = [head if index in words and head in words else ROOT for index, head in enumerate(parse.heads)]
        elif pack.source_count:
            tags = list(pack.get_component(Tagger).tag_sequence(tokens))
        return Parse((*tokens, ","), (*tags, ""), (*heads, ROOT), (*relations, ""))

    @cached_property
    def binds_next(self) -> list[bool]:
        """Whether each word belongs with the following one, as a preposition does."""
        pattern, indices = self.key.pack.conventions.exercises.binding_tags, self.punctuated.word_indices
        return [*(bool(pattern and re.match(pattern, self.tree.tags[index])) for index in indices[:-1]), False]

    @cached_property
    def segmentations(self) -> list[Segmentation]:
        if not self.analysis:
            return []
        return segment_parse(self.tree.reorder(self.original.token_order), self.key.pack.get_component(MoveSet))

    def _build_candidates(self, max_cost: int) -> dict[tuple[str, ...], Candidate]:
        """Return the other orders that moves build for at most `max_cost`, by their spelling, cheapest first."""
        candidates = {self.key.get_spelling(self.original.order): self.original}
        for token_order, cost in build_orders(self.punctuated.tokens, self.segmentations, max_cost).items():
            order = self.punctuated.get_word_order(token_order)
            candidates.setdefault(self.key.get_spelling(order), Candidate(order, token_order, cost))
        return dict(list(candidates.items())[1:])

    def create_candidates(self, orders: Sequence[Order], max_cost: int = MAX_BUILT_COST) -> list[Candidate]:
        """Return the built candidate with each order's spelling, or else the order with its likeliest punctuation."""
        return [
            self.build_candidates(max_cost).get(self.key.get_spelling(order), Candidate(order, token_order))
            for order, token_order in zip(orders, self.punctuated.punctuate(orders), strict=True)
        ]


def analyze_keys(keys: Sequence[Key], pack: Pack) -> list[AnalyzedKey]:
    punctuated_keys = list(map(PunctuatedKey, keys))
    analyses = analyze_sentences([punctuated.tokens for punctuated in punctuated_keys], pack)
    return list(map(AnalyzedKey, punctuated_keys, analyses, strict=True))


def analyze_sentences(sentences: Sequence[Sequence[str]], pack: Pack) -> Sequence[SyntaxAnalysis | None]:
    return pack.get_component(SyntaxModel).analyze(sentences) if has_syntax_network(pack) else [None] * len(sentences)
