"""The edits that the detector considers for a sentence, and the constraints on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ceskevety_tui.core.edits import Edit
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.models.log_linear import Features
from ceskevety_tui.models.syntax.edits import get_allowed_spans
from ceskevety_tui.models.syntax.model import SyntaxAnalysis
from ceskevety_tui.ordering.base import Request
from ceskevety_tui.text.casing import CapitalizationRateLookup, capitalize_word, decapitalize_word
from ceskevety_tui.text.tokens import is_punctuation, is_word, normalize_token


def reorder_tokens(
    tokens: Sequence[str], order: Sequence[int], get_capitalization_rate: CapitalizationRateLookup
) -> tuple[str, ...]:
    """Return `tokens` in `order`, with sentence-initial capitalization transferred to the new first word."""
    reordered = [tokens[index] for index in order]
    first_word_index = next((index for index, token in enumerate(tokens) if is_word(token)), 0)
    if order[first_word_index] != first_word_index and tokens[first_word_index][0].isupper():
        reordered[order.index(first_word_index)], reordered[first_word_index] = (
            decapitalize_word(tokens[first_word_index], get_capitalization_rate),
            capitalize_word(reordered[first_word_index]),
        )
    return tuple(reordered)


@dataclass
class Candidate:
    edit: Edit
    """Its indices refer to `EditableSentence.words`."""
    order: Order
    """The permutation of the request's token indices that the edit produces."""
    features: Features = field(default_factory=dict)
    passed_screening: bool = True
    """Whether `syntax_features` kept it for the expensive features: a second parse and the method's scorers."""
    analysis: SyntaxAnalysis | None = None
    """The analysis of the edited sentence, if it was parsed."""


@dataclass(frozen=True)
class EditableSentence:
    """A request with its tiles (multi-word tokens) split into words. Gap `g` is the position before word `g`.

    An edit never splits a tile, moves punctuation or crosses the boundary of a constraint group.
    """

    request: Request

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(" ".join(self.request.tokens).split(" "))

    @cached_property
    def _token_indices(self) -> list[int]:
        """The index of each word's token, and then the token count."""
        tokens = self.request.tokens
        return [*(index for index, token in enumerate(tokens) for _ in token.split(" ")), len(tokens)]

    @cached_property
    def is_token_boundary(self) -> np.ndarray:
        """Whether each gap between words lies outside all tiles."""
        return np.diff(self._token_indices, prepend=-1) > 0

    @cached_property
    def allowed_spans(self) -> np.ndarray:
        """Whether the words between two gaps may move, with shape (gaps, gaps)."""
        tokens, groups, indices = self.request.tokens, self.request.constraint_groups, np.array(self._token_indices)
        allowed = get_allowed_spans(np.array(list(map(is_punctuation, tokens)))[indices[:-1]])
        if len(self.words) > len(tokens):
            allowed &= self.is_token_boundary & self.is_token_boundary[:, None]
        if groups:
            word_groups = np.array(groups)[indices[:-1]]
            group_runs = np.cumsum(np.diff(word_groups, prepend=word_groups[0]) != 0)
            allowed[:-1, 1:] &= group_runs[:, None] == group_runs
        return allowed

    def create_candidates(self, edits: Sequence[Edit], max_count: int) -> list[Candidate]:
        """Return a candidate for each of the first `max_count` edits that give a new sequence of words."""
        keys = tuple(map(normalize_token, self.words))
        distinct: dict[tuple[str, ...], Edit] = {}
        for edit in edits:
            distinct.setdefault(edit.apply(keys), edit)
        distinct.pop(keys, None)
        indices = self._token_indices
        return [
            Candidate(
                edit, Edit(indices[edit.start], indices[edit.middle], indices[edit.end]).apply(range(indices[-1]))
            )
            for edit in list(distinct.values())[:max_count]
        ]
