"""Subword encoding of a bag's words, with the spacing and capitalization that they would have in natural text."""

from typing import NamedTuple

import numpy as np

from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.models.huggingface.model import LanguageModel
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.detokenization import attaches_to_next, attaches_to_previous
from ceskevety_tui.text.tokens import is_word

NO_SPACE_FLAG, CAPITALIZED_FLAG = 1, 2
"""After the start of a text, the index of a word's form is a combination of these bit flags."""
TEXT_START_FORM, FORM_COUNT = 4, 5
MAX_SUBWORDS_PER_WORD = 12


class SpacingState(NamedTuple):
    """The state that determines the next word's form. The arrays have shape (hypotheses,)."""

    no_space_after: np.ndarray
    is_in_quotes: np.ndarray
    has_word: np.ndarray
    """Whether the hypothesis contains anything but punctuation."""
    is_text_start: bool = False

    @classmethod
    def create_initial(cls, count: int) -> SpacingState:
        """Return the state of `count` empty hypotheses."""
        return cls(np.ones(count, bool), np.zeros(count, bool), np.zeros(count, bool), is_text_start=True)


class BagSubwords:
    """The subword IDs of every form of every word in a bag."""

    def __init__(self, model: LanguageModel, bag: Bag, conventions: LanguageConfig) -> None:
        words = bag.words
        capitalized = [word[0].upper() + word[1:] if word.islower() else word for word in words]
        fragments = [space + word for forms in (words, capitalized) for space in (" ", "") for word in forms]
        rows = [
            ids[:MAX_SUBWORDS_PER_WORD]
            for ids in (*model.encode_fragments(fragments), *model.encode_texts(capitalized))
        ]
        self.lengths = np.array([len(row) for row in rows]).reshape(FORM_COUNT, -1)
        """The subword counts, with shape (forms, slots)."""
        padded_rows = [row + [0] * (self.lengths.max() - len(row)) for row in rows]
        self.ids = np.array(padded_rows).reshape(FORM_COUNT, len(words), -1)
        """The zero-padded subword IDs, with shape (forms, slots, subwords)."""
        opening_quote, closing_quote = conventions.tokenization.quotes
        self._is_word = np.array([is_word(word) for word in words])
        self._is_straight_quote = np.array([word == '"' for word in words])
        self._no_space_before = np.array(
            [attaches_to_previous(word, conventions) or word in (closing_quote, "'", "’") for word in words]
        )
        self._no_space_after = np.array(
            [attaches_to_next(word, conventions) or word in (opening_quote, "`") for word in words]
        )

    def select_next_forms(self, state: SpacingState) -> np.ndarray:
        """Return the form that each slot would have as the next word, with shape (hypotheses, slots)."""
        closes_quote = state.is_in_quotes[:, None] & self._is_straight_quote
        has_no_space = state.no_space_after[:, None] | self._no_space_before | closes_quote
        forms = np.where(has_no_space, NO_SPACE_FLAG, 0) | np.where(state.has_word[:, None], 0, CAPITALIZED_FLAG)
        return np.where(state.is_text_start, TEXT_START_FORM, forms)

    def advance_spacing(self, state: SpacingState, parents: np.ndarray, slots: np.ndarray) -> SpacingState:
        """Return the state of `parents` extended with `slots`; both have shape (hypotheses,)."""
        is_quote = self._is_straight_quote[slots]
        is_in_quotes = state.is_in_quotes[parents] ^ is_quote
        no_space_after = self._no_space_after[slots] | (is_quote & is_in_quotes)
        return SpacingState(no_space_after, is_in_quotes, state.has_word[parents] | self._is_word[slots])

    def encode_orders(self, orders: np.ndarray) -> list[list[np.ndarray]]:
        """Return, for each of `orders` (orders, slots), the subword IDs of each of its words."""
        rows, state = np.arange(len(orders)), SpacingState.create_initial(len(orders))
        encoded: list[list[np.ndarray]] = [[] for _ in orders]
        for slots in orders.T:
            for words, form, slot in zip(encoded, self.select_next_forms(state)[rows, slots], slots, strict=True):
                words.append(self.ids[form, slot, : self.lengths[form, slot]])
            state = self.advance_spacing(state, rows, slots)
        return encoded
