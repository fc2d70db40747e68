"""A causal language model as a scorer for a single bag."""

from typing import NamedTuple

import numpy as np

from ceskevety_tui.models.huggingface.model import LanguageModel
from ceskevety_tui.models.huggingface.prefix_tree import PrefixTree
from ceskevety_tui.models.huggingface.subwords import BagSubwords, SpacingState

DRAFT_POSITION_WEIGHT = 0.4


class FutureCosts(NamedTuple):
    """Estimated negative log probabilities of each slot's subwords, with shape (slots,).

    They are added back to the scores. Without that, the search would favor hypotheses that use the likely words first.
    """

    first_subword: np.ndarray
    other_subwords: np.ndarray


class _PassOutput(NamedTuple):
    """The output of a forward pass, with one row per new subword. A hypothesis's rows are consecutive."""

    hypotheses: np.ndarray
    """The hypothesis of each row, with shape (rows,)."""
    next_scores: np.ndarray
    """The log probability of the next row's subword, with shape (rows,). It is invalid in a hypothesis's last row."""
    first_subword_scores: np.ndarray
    """The log probability of the first subword of every form of every word, with shape (rows, forms, slots)."""

    def find_last_rows(self) -> np.ndarray:
        """Return a mask of each hypothesis's last row."""
        return np.append(self.hypotheses[1:] != self.hypotheses[:-1], True)

    def sum_next_scores(self) -> np.ndarray:
        """Return the log probability of each hypothesis's new subwords, except the first, with shape (hypotheses,)."""
        return np.bincount(self.hypotheses, self.next_scores * ~self.find_last_rows())


def _run_forward_pass(
    model: LanguageModel,
    subwords: BagSubwords,
    tree: PrefixTree,
    parents: np.ndarray,
    new_ids: np.ndarray,
    lengths: np.ndarray,
) -> _PassOutput:
    """Extend each of the tree's `parents` by the first `lengths` subwords of its row in `new_ids`."""
    hypotheses, offsets = tree.extend_hypotheses(parents, lengths)
    input_ids, first_ids = new_ids[hypotheses, offsets], subwords.ids[:, :, 0]
    first_ids_by_row = np.broadcast_to(first_ids.ravel(), (len(input_ids), first_ids.size))
    scores = model.score_next_subwords(input_ids, np.column_stack([np.roll(input_ids, -1), first_ids_by_row]), tree)
    return _PassOutput(hypotheses, scores[:, 0], scores[:, 1:].reshape(-1, *first_ids.shape))


class CachedForwardPass:
    """A forward pass over one complete order, whose prefixes similar orders can reuse."""

    def __init__(self, model: LanguageModel, subwords: BagSubwords, order: np.ndarray) -> None:
        self._model, self._subwords, self._tree, self.order = model, subwords, model.create_tree(), order
        [words] = subwords.encode_orders(order[None])
        input_ids = np.concatenate([[model.start_id], *words])
        output = _run_forward_pass(
            model, subwords, self._tree, np.array([0]), input_ids[None], np.array([len(input_ids)])
        )
        self._scores, self._word_starts = output.next_scores, np.cumsum([0, *map(len, words)])
        self.first_subword_scores = output.first_subword_scores[self._word_starts].max(1)
        """Shape (slots + 1, slots): after each prefix, the log probability of each word's likeliest first subword."""

    @property
    def log_probability(self) -> float:
        return float(self._scores[:-1].sum())

    def estimate_future_costs(self) -> FutureCosts:
        """Return each word's costs in this order; the first subword's is interpolated with its mean over positions."""
        mean_scores = np.log(np.exp(self.first_subword_scores[:-1]).mean(0) + 1e-12)
        first_scores, other_scores = np.zeros((2, len(self.order)))
        first_scores[self.order] = self._scores[self._word_starts[:-1]]
        other_scores[self.order] = np.add.reduceat(self._scores[:-1], self._word_starts[:-1]) - first_scores[self.order]
        interpolated = DRAFT_POSITION_WEIGHT * first_scores + (1 - DRAFT_POSITION_WEIGHT) * mean_scores
        return FutureCosts(-interpolated, -other_scores)

    def score_other_orders(self, orders: np.ndarray) -> np.ndarray:
        """Return the log probabilities of `orders` (orders, slots). This consumes the cache, so call it only once."""
        prefix_lengths = self._word_starts[(orders != self.order).argmax(1)]
        suffixes = [
            np.concatenate([[self._model.start_id], *words])[prefix_length:]
            for words, prefix_length in zip(self._subwords.encode_orders(orders), prefix_lengths, strict=True)
        ]
        lengths = np.array([len(suffix) for suffix in suffixes])
        new_ids = np.array([np.resize(suffix, lengths.max()) for suffix in suffixes])
        self._tree.branch_into_prefixes(prefix_lengths)
        output = _run_forward_pass(self._model, self._subwords, self._tree, np.arange(len(orders)), new_ids, lengths)
        prefix_scores = np.concatenate([np.zeros(1), self._scores.cumsum()])
        return prefix_scores[prefix_lengths] + output.sum_next_scores()


class CausalScorer:
    """A `Scorer` that scores a word's first subword in `score_next`, and defers the others to `advance_states`."""

    def __init__(self, model: LanguageModel, subwords: BagSubwords, future_costs: FutureCosts) -> None:
        self._model, self._subwords, self._future_costs = model, subwords, future_costs
        self._tree, self._spacing = model.create_tree(), SpacingState.create_initial(1)
        self._extend_hypotheses(np.array([0]), np.array([[model.start_id]]), np.array([1]))

    def score_next(self, positions: np.ndarray, step: int) -> np.ndarray:
        forms = self._subwords.select_next_forms(self._spacing)
        first_scores = np.take_along_axis(self._first_subword_scores, forms[:, None], 1)[:, 0]
        scores: np.ndarray = first_scores + self._future_costs.first_subword
        return scores[None]

    def advance_states(self, parents: np.ndarray, slots: np.ndarray, is_last_step: bool) -> np.ndarray:
        parents, slots, subwords = parents[0], slots[0], self._subwords
        forms = subwords.select_next_forms(self._spacing)[parents, slots]
        self._spacing = subwords.advance_spacing(self._spacing, parents, slots)
        lengths = subwords.lengths[forms, slots]
        scores: np.ndarray = self._future_costs.other_subwords[slots]
        if not is_last_step or lengths.max() > 1:
            scores = scores + self._extend_hypotheses(parents, subwords.ids[forms, slots], lengths)
        return scores[None]

    def _extend_hypotheses(self, parents: np.ndarray, new_ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Run the model on the new subwords, and return the log probability of all but each hypothesis's first."""
        output = _run_forward_pass(self._model, self._subwords, self._tree, parents, new_ids, lengths)
        is_last_row = output.find_last_rows()
        self._first_subword_scores = output.first_subword_scores[is_last_row][output.hypotheses[is_last_row].argsort()]
        return output.sum_next_scores()
