"""A lexicon-based part-of-speech tagger, for shuffled as well as ordered words."""

from collections.abc import Iterator, Sequence

import numpy as np

from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.word_shapes import classify_word_shape
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.text.tokens import normalize_token

TAGS_PER_ENTRY = 4
MAX_SUFFIX_LENGTH = 5
PROBABILITY_SCALE = 255
"""Tag probabilities are stored in one byte, multiplied by this."""
MIN_LIKELY_SCALED_PROBABILITY = 12


def is_capitalized(word: str) -> bool:
    return word[:1].isupper()


def format_word_entry(key: str, has_capital: bool) -> str:
    """Return the name of a known word's entry in the tagger's table."""
    return "^" + key if has_capital else key


def iter_suffix_entries(key: str, has_capital: bool) -> Iterator[str]:
    """Yield the names of the entries that can replace an unknown word, most specific first."""
    shape = classify_word_shape(key, has_capital)
    for suffix_length in range(min(MAX_SUFFIX_LENGTH, len(key)), -1, -1):
        yield f"\t{shape}{key[len(key) - suffix_length :]}"
    yield "\t"


class Tagger:
    """Candidate tags for each word or suffix, and the lift of each tag bigram: P(a, b) / (P(a) * P(b))."""

    def __init__(self, pack: Pack) -> None:
        self._lexicon = pack.get_component(Lexicon)
        self._entry_indices = pack.read_index("tagger.txt")
        self.tag_names = pack.read_lines("tags.txt")
        self._tag_ids = {name: tag_id for tag_id, name in enumerate(self.tag_names)}
        arrays = pack.read_arrays("tagger.npz")
        # Both have shape (entries, TAGS_PER_ENTRY).
        self._candidate_tags, self._scaled_probabilities = arrays["tags"], arrays["shares"]
        self._lift = arrays["lift"].astype(np.float32)

    def _find_entry(self, word: str, key: str) -> int:
        """Return the index of the word's entry, preferably with its casing, or else of its longest known suffix."""
        indices, has_capital, key = self._entry_indices, is_capitalized(word), key.rpartition(" ")[2]
        for name in (format_word_entry(key, has_capital), key, format_word_entry(key, True)):
            if name in indices:
                return indices[name]
        return next(indices[name] for name in iter_suffix_entries(key, has_capital) if name in indices)

    def _find_entries(self, words: Sequence[str]) -> np.ndarray:
        return np.array(list(map(self._find_entry, words, self._lexicon.normalize_words(words), strict=True)))

    def _get_lift_indices(self, tag_ids: np.ndarray) -> np.ndarray:
        """Return the tags' indices in the lift matrix, whose last row and column are shared by all rare tags."""
        return np.minimum(tag_ids, len(self._lift) - 1)

    def list_likely_tags(self, word: str) -> list[str]:
        entry = self._find_entry(word, normalize_token(word))
        is_likely = self._scaled_probabilities[entry] >= MIN_LIKELY_SCALED_PROBABILITY
        return [self.tag_names[tag] for tag in self._candidate_tags[entry][is_likely].tolist()]

    def score_tag_orders(self, tags: Sequence[str], orders: np.ndarray) -> np.ndarray:
        """Return the summed log lift of adjacent `tags` in each of `orders` (orders, tags), with shape (orders,)."""
        indices = self._get_lift_indices(np.array([self._tag_ids[tag] for tag in tags]))[orders]
        return np.log(self._lift[indices[:, :-1], indices[:, 1:]]).sum(1)

    def tag_sequence(self, words: Sequence[str]) -> tuple[str, ...]:
        """Return the tags of `words` that are in their correct order, by Viterbi decoding."""
        entries = self._find_entries(words)
        tags, probabilities = self._candidate_tags[entries], self._scaled_probabilities[entries]
        indices = self._get_lift_indices(tags)
        path_scores, backpointers = probabilities[0].astype(float), []
        for previous, current, emissions in zip(indices, indices[1:], probabilities[1:], strict=False):
            scores = path_scores[:, None] / path_scores.max() * self._lift[previous[:, None], current] * emissions
            backpointers.append(scores.argmax(0))
            path_scores = scores.max(0)
        path = [path_scores.argmax()]
        for pointers in reversed(backpointers):
            path.append(pointers[path[-1]])
        return tuple([self.tag_names[row[column]] for row, column in zip(tags, reversed(path), strict=True)])

    def tag_bag(self, words: Sequence[str]) -> tuple[str, ...]:
        """Return the tags of `words`, independently of their order.

        A candidate tag's probability is weighted by its expected lift after, and before, the other words.
        """
        entries = self._find_entries(words)
        # Sorting makes floating-point rounding independent of the input order too.
        order = np.argsort(entries)
        tags = self._candidate_tags[entries[order]]
        probabilities = self._scaled_probabilities[entries[order]] / np.float32(PROBABILITY_SCALE)
        indices = self._get_lift_indices(tags).ravel()
        lift = self._lift[indices[:, None], indices]
        lift_by_word = lift.reshape(len(words), TAGS_PER_ENTRY, len(words), TAGS_PER_ENTRY)
        word_indices = np.arange(len(words))
        lift_by_word[word_indices, :, word_indices] = 0
        lift = lift_by_word.reshape(lift.shape)
        context_weights = (probabilities.ravel() @ lift + 1) * (lift @ probabilities.ravel() + 1)
        best_columns = (probabilities * context_weights.reshape(probabilities.shape)).argmax(1)
        tag_ids = np.empty_like(order)
        tag_ids[order] = tags[word_indices, best_columns]
        return tuple([self.tag_names[tag] for tag in tag_ids.tolist()])


def load_tag_names(pack: Pack) -> frozenset[str]:
    """Return the pack's tag set, without loading the tagger."""
    return frozenset(pack.read_lines("tags.txt")) - {""}
