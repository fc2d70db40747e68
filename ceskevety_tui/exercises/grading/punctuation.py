"""Inserts a key's punctuation in another order of its words, since exercises ask only for the words."""

from collections.abc import Sequence

import numpy as np

from ceskevety_tui.core.batches import group_by_size
from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.decoding.beam import force_decode
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.exercises.moves.orders import TokenOrder
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.ngram import NgramScorer

SEPARATION_PENALTY = 12.0
"""In nats, for a mark between two words that are adjacent and unseparated in the key."""


class PunctuatedKey:
    """A key's words and marks in its order, with a final mark supplied if it has none, and their 5-gram model."""

    def __init__(self, key: Key) -> None:
        self.key, word_count = key, len(key.words)
        marks = list(zip(key.gaps, key.punctuation_marks, strict=True))
        if not key.final_mark:
            marks.append((word_count, _predict_final_mark(key)))
        self._gaps = np.array([gap for gap, _ in marks])
        self._mark_indices = self._gaps + np.arange(len(marks))
        self.word_indices: list[int] = np.delete(np.arange(word_count + len(marks)), self._mark_indices).tolist()
        """The token index of each word."""
        tokens = list(key.words)
        for index, (_, mark) in zip(self._mark_indices.tolist(), marks, strict=True):
            tokens.insert(index, mark)
        self.tokens, self.token_order = tuple(tokens), tuple(range(len(tokens)))
        self._token_to_word = {token: word for word, token in enumerate(self.word_indices)}
        self._vocabulary = (*tokens, ",")
        """The last entry is that of `INSERTED_COMMA`."""
        self._scorer, self._slots = _build_scorer(self._vocabulary, key)

    def get_tokens(self, token_order: TokenOrder) -> tuple[str, ...]:
        return tuple([self._vocabulary[index] for index in token_order])

    def get_word_order(self, token_order: TokenOrder) -> Order:
        return tuple([self._token_to_word[index] for index in token_order if index in self._token_to_word])

    def render(self, token_order: TokenOrder) -> str:
        return self.key.format_sentence(self.get_tokens(token_order if self.key.final_mark else token_order[:-1]))

    def compute_log_probabilities(self, token_orders: Sequence[TokenOrder]) -> list[float]:
        """Return the 5-gram log probability of each order. Their lengths may differ."""
        scores: dict[TokenOrder, float] = {}
        for batch in group_by_size(token_orders, len, 1 << 20):
            scores.update(zip(batch, self._score_rows(np.array(batch)).tolist(), strict=True))
        return [scores[token_order] for token_order in token_orders]

    def compute_associations(self) -> list[float]:
        """Return by how many nats its context raises the probability of each word of the key."""
        steps = force_decode(self._scorer.reset_states(), self._slots[None, None], never_cancelled)[0, 0]
        return steps[self.word_indices].tolist()

    def punctuate(self, orders: Sequence[Order]) -> list[TokenOrder]:
        """Return each order with the marks at their likeliest gaps, or without optional commas if that is likelier."""
        if not orders:
            return []
        rows = np.array(orders)
        results = list(map(tuple, self._insert_marks(rows, self._choose_gaps(rows)).tolist()))
        if "," not in self.tokens or not self.key.pack.conventions.exercises.optional_commas:
            return results
        without_commas = [tuple([index for index in result if self.tokens[index] != ","]) for result in results]
        is_likelier = np.greater(*map(self.compute_log_probabilities, (without_commas, results)))
        return [without_commas[index] if is_likelier[index] else result for index, result in enumerate(results)]

    def _score_rows(self, token_orders: np.ndarray) -> np.ndarray:
        return self._scorer.score_orders(self._slots[token_orders][None])[0]

    def _choose_gaps(self, orders: np.ndarray) -> np.ndarray:
        """Return the gaps, with shape (orders, marks), for `orders`, with shape (orders, words).

        One inner mark is optimized at a time, forward and then backward. The marks keep their relative order.
        """
        word_count, gaps = orders.shape[1], np.tile(self._gaps, (len(orders), 1))
        inner_marks = np.flatnonzero((self._gaps > 0) & (self._gaps < word_count)).tolist()
        choices = np.arange(1, word_count)[None, :, None]
        is_unseparated = (orders[:, 1:] == orders[:, :-1] + 1) & ~np.isin(orders[:, 1:], self._gaps)
        for mark in [*inner_marks, *inner_marks[-2::-1]]:
            trials = np.repeat(gaps[:, None], word_count - 1, 1)
            trials[:, :, : mark + 1] = np.minimum(trials[:, :, : mark + 1], choices)
            trials[:, :, mark:] = np.maximum(trials[:, :, mark:], choices)
            rows = self._insert_marks(np.repeat(orders, word_count - 1, 0), trials.reshape(-1, len(self._gaps)))
            scores = self._score_rows(rows).reshape(len(orders), -1) - SEPARATION_PENALTY * is_unseparated
            gaps = trials[np.arange(len(orders)), scores.argmax(1)]
        return gaps

    def _insert_marks(self, orders: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """Return the token orders, with shape (orders, words + marks)."""
        row_count, word_count = orders.shape
        positions = np.hstack([np.tile(np.arange(word_count), (row_count, 1)), gaps - 0.5])
        tokens = np.hstack([np.array(self.word_indices)[orders], np.tile(self._mark_indices, (row_count, 1))])
        return np.take_along_axis(tokens, positions.argsort(1, kind="stable"), 1)


def _build_scorer(tokens: Sequence[str], key: Key) -> tuple[NgramScorer, np.ndarray]:
    """Return a scorer for the bag of `tokens`, and each token's slot in it."""
    bag = Bag.from_tokens(tokens, key.pack.conventions, key.pack.get_component(Lexicon).normalize_words)
    return NgramScorer([bag], key.pack), np.array(bag.input_slots)


def _predict_final_mark(key: Key) -> str:
    scorer, slots = _build_scorer((*key.words, ".", "?"), key)
    return ".?"[scorer.score_orders(np.array([[np.delete(slots, -1), np.delete(slots, -2)]])).argmax()]
