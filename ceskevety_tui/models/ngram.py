"""A back-off 5-gram model, compiled per bag into a finite-state automaton so that a search step is an array lookup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.decoding.beam import gather_hypotheses
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.word_shapes import classify_word_shape, mask_digits
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.text.casing import MIN_PROPER_NOUN_RATE

NGRAM_ORDER = 5
BOUNDARY_ID = 0
"""The word ID of both the start and the end of a sentence."""
QUANTIZATION_STEP = 0.08
"""A cost (a negative log probability) is stored in one byte, as a multiple of this many nats."""
FUTURE_COST_WEIGHT = 0.9
"""The fraction of a word's unigram cost that `NgramScorer` adds back as its future cost estimate."""
AFFINITY_WEIGHT, UNIGRAM_COST_WEIGHT = 0.45, 0.09
"""The weights in `BigramFutureEstimator`, fitted to rank the prefixes of `neural`'s results on held-out text."""


def iter_word_classes(key: str, is_name: bool) -> Iterator[str]:
    """Yield the vocabulary entries that can replace a rare word, by its shape and suffix, most specific first.

    Each starts with a tab, so that it cannot equal a word's key.
    """
    if key[:1].isdigit():
        yield "\t" + mask_digits(key)
    shape = classify_word_shape(key, is_name)
    for suffix_length in (3, 2, 1):
        yield f"\t{shape}:{key[-suffix_length:]}"
    yield f"\t{shape}:"
    yield "\t"


def _compute_prefix_sums(values: np.ndarray, dtype: type[np.integer]) -> np.ndarray:
    """Return the sums of the first 0 to all `values`. In place, this is twice as fast as `cumsum` with a cast."""
    sums = np.zeros(len(values) + 1, dtype)
    sums[1:] = values
    return sums.cumsum(out=sums, dtype=dtype)


@dataclass
class Automaton:
    """The transition tables of a batch of bags. State `b` is the empty context of bag `b`."""

    log_probabilities: np.ndarray
    """Shape (states, slots + 1). The last column is the end of the sentence."""
    successors: np.ndarray
    """The next state, with the same shape."""
    start_states: np.ndarray
    """Shape (bags,)."""


class NgramModel:
    """The pack's n-gram trie. Level `i` of each list holds the n-grams of `i + 1` words."""

    def __init__(self, pack: Pack) -> None:
        self._pack, self._word_ids = pack, pack.read_index("ngram.txt")
        arrays = pack.read_arrays("ngram.npz")
        context_levels = range(NGRAM_ORDER - 1)
        self._costs = [arrays[f"costs{level}"] for level in range(NGRAM_ORDER)]
        self._backoffs = [arrays[f"backoffs{level}"] for level in context_levels]
        self.unigram_costs = self._costs[0] * np.float32(QUANTIZATION_STEP)
        self._child_counts = [arrays[f"children{level}"] for level in context_levels]
        self._child_starts = [_compute_prefix_sums(counts, np.int32) for counts in self._child_counts]
        # The stored low and high bytes of the children's word IDs are delta-encoded within each context.
        byte_planes = [arrays[f"gaps{level + 1}"] for level in context_levels]
        self._delta_sums = [_compute_prefix_sums(high * np.uint16(256) | low, np.int64) for low, high in byte_planes]
        """The word ID of child `i` is `sums[i + 1] - sums[start]`, where `start` is its context's first child."""

    def get_word_id(self, key: str, is_name: bool) -> int:
        """Return the ID of `key` or, if it is out of vocabulary, of its most specific word class."""
        word_ids = self._word_ids
        return word_ids.get(key) or next(word_ids[name] for name in iter_word_classes(key, is_name) if name in word_ids)

    def get_word_ids(self, words: Sequence[str], keys: Sequence[str]) -> list[int]:
        get_rate = self._pack.get_component(Lexicon).get_capitalization_rate
        return [
            self.get_word_id(key, word[0].isupper() and get_rate(key) > MIN_PROPER_NOUN_RATE)
            for word, key in zip(words, keys, strict=True)
        ]

    def _extend_contexts(
        self, level: int, contexts: np.ndarray, word_ids: np.ndarray, shorter_scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Look up `word_ids` after `contexts`, which are n-gram indices in `level`. The arrays broadcast together.

        Return the words' log probabilities, the indices of the longer n-grams, and a mask of those in the model.
        A word that is not in the mask backs off to `shorter_scores`, its log probability in the shorter context.
        """
        sums, starts = self._delta_sums[level], self._child_starts[level][contexts]
        targets = sums[starts] + word_ids
        child_indices = np.minimum(sums.searchsorted(targets, "right") - 1, self._child_starts[level][contexts + 1]) - 1
        is_in_model = (child_indices >= starts) & (sums[child_indices + 1] == targets)
        scores = shorter_scores - self._backoffs[level][contexts] * np.float32(QUANTIZATION_STEP)
        scores[is_in_model] = self._costs[level + 1][child_indices[is_in_model]] * np.float32(-QUANTIZATION_STEP)
        return scores, child_indices, is_in_model

    def score_sentences(self, sentences: Sequence[Sequence[int]]) -> np.ndarray:
        """Return the log probability of each sequence of word IDs. For a few orders, an automaton is slower."""
        word_ids = np.array([word_id for words in sentences for word_id in (BOUNDARY_ID, *words, BOUNDARY_ID)], int)
        lengths = np.array([len(words) + 2 for words in sentences], int)
        starts = lengths.cumsum() - lengths
        scores = -self.unigram_costs[word_ids]
        scores[starts] = 0
        # `ngram_indices` are the n-grams of the current level that are in the model, and `ends` their last positions.
        ends = np.delete(np.arange(len(word_ids)), starts + lengths - 1)
        ngram_indices = word_ids[ends]
        for level in range(NGRAM_ORDER - 1):
            ends = ends + 1
            scores[ends], ngram_indices, is_in_model = self._extend_contexts(
                level, ngram_indices, word_ids[ends], scores[ends]
            )
            is_context = is_in_model & (word_ids[ends] != BOUNDARY_ID)
            ends, ngram_indices = ends[is_context], ngram_indices[is_context]
        return np.add.reduceat(scores, starts)

    def compile_automaton(self, word_ids_by_bag: Sequence[Sequence[int]]) -> Automaton:
        """Return an automaton with a state for every context in the model that a bag's words can form."""
        word_ids = np.array([[*bag, BOUNDARY_ID] for bag in word_ids_by_bag])
        bag_count, column_count = word_ids.shape
        first_duplicates = (word_ids[:, :, None] == word_ids[:, None]).argmax(2)
        is_first_duplicate = first_duplicates == np.arange(column_count)
        scores = self._costs[0][word_ids] * np.float32(-QUANTIZATION_STEP)
        successors = np.broadcast_to(np.arange(bag_count, dtype=np.int32)[:, None], word_ids.shape).copy()
        # `level_successors` is a view of the newest states' rows in `successors`; `state_bags` has their bags.
        state_bags, level_successors = np.arange(bag_count), successors
        rows, columns = np.nonzero(is_first_duplicate)
        ngram_indices = word_ids[rows, columns]
        for level in range(NGRAM_ORDER - 1):
            # An n-gram becomes a state if it is the context of a longer one.
            is_context = self._child_counts[level][ngram_indices] > 0
            rows, columns, ngram_indices = rows[is_context], columns[is_context], ngram_indices[is_context]
            backoff_states = level_successors[rows, columns]
            level_successors[rows, columns] = len(scores) + np.arange(len(rows))
            level_successors[:] = np.take_along_axis(level_successors, first_duplicates[state_bags], 1)
            state_bags = state_bags[rows]
            level_scores, child_indices, is_in_model = self._extend_contexts(
                level, ngram_indices[:, None], word_ids[state_bags], scores[backoff_states]
            )
            scores, successors = np.vstack([scores, level_scores]), np.vstack([successors, successors[backoff_states]])
            level_successors = successors[len(successors) - len(backoff_states) :]
            rows, columns = np.nonzero(is_in_model & is_first_duplicate[state_bags])
            ngram_indices = child_indices[rows, columns]
        return Automaton(scores, successors, successors[:bag_count, -1])


class BigramFutureEstimator:
    """A `FutureEstimator` by how well each remaining word can follow one of the others, or the newest word.

    A hypothesis that uses *United* without *States* leaves that word no likely predecessor. A next-word scorer detects
    this only at the end of the sentence, by when such hypotheses have filled the beam.
    """

    def __init__(self, bigram_scores: np.ndarray, unigram_costs: np.ndarray) -> None:
        """`bigram_scores` has shape (bags, previous slots, slots), and `unigram_costs` (bags, 1, slots)."""
        self._affinities = np.exp(bigram_scores + unigram_costs, dtype=float) * (1 - np.eye(bigram_scores.shape[1]))
        """The ratio of each bigram's probability to that of its second word."""
        self._unigram_scores = -UNIGRAM_COST_WEIGHT * unigram_costs

    def __call__(self, is_unused: np.ndarray) -> np.ndarray:
        mask = is_unused.astype(float)
        word_scores = mask * (AFFINITY_WEIGHT * np.log(mask @ self._affinities + 1e-6) + self._unigram_scores)
        return word_scores.sum(2, keepdims=True) - word_scores


class NgramScorer:
    """A `Scorer` by n-gram log probability.

    Most of each word's unigram cost is added back as a future cost estimate. Without it, the search would favor
    hypotheses that use the frequent words first.
    """

    def __init__(self, bags: Sequence[Bag], pack: Pack) -> None:
        model = pack.get_component(NgramModel)
        word_ids = [model.get_word_ids(bag.words, bag.keys) for bag in bags]
        self._automaton = model.compile_automaton(word_ids)
        self._unigram_costs = model.unigram_costs[np.array(word_ids)][:, None]
        self._future_costs = FUTURE_COST_WEIGHT * self._unigram_costs
        self.reset_states()

    def reset_states(self) -> NgramScorer:
        """Return this scorer in its initial state, without compiling the automaton again."""
        self._states = self._automaton.start_states[:, None]
        return self

    def create_future_estimator(self) -> BigramFutureEstimator:
        unigram_states = self._automaton.successors[: len(self._unigram_costs), :-1]
        return BigramFutureEstimator(self._automaton.log_probabilities[unigram_states, :-1], self._unigram_costs)

    def score_orders(self, orders: np.ndarray) -> np.ndarray:
        """Return the log probabilities of `orders` (bags, orders, slots), with shape (bags, orders)."""
        states, totals = self._automaton.start_states[:, None], np.zeros(orders.shape[:2], np.float32)
        for slots in np.moveaxis(orders, 2, 0):
            totals += self._automaton.log_probabilities[states, slots]
            states = self._automaton.successors[states, slots]
        return totals + self._automaton.log_probabilities[states, -1]

    def score_next(self, positions: np.ndarray, step: int) -> np.ndarray:
        return self._automaton.log_probabilities[self._states, :-1] + self._future_costs

    def advance_states(self, parents: np.ndarray, slots: np.ndarray, is_last_step: bool) -> np.ndarray | float:
        self._states = self._automaton.successors[gather_hypotheses(self._states, parents), slots]
        return self._automaton.log_probabilities[self._states, -1] if is_last_step else 0.0
