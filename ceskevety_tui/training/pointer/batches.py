"""Builds the network's training batches: sentences of one length, with noise in their letter case and words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ceskevety_tui.models.pointer.features import (
    BACKGROUND_ROW,
    CAPITALIZED_ROW,
    LOWERCASE_ROW,
    SHAPE_COLUMN,
    UNKNOWN_ROW,
    UPPERCASE_ROW,
    WORD_COLUMN,
    compute_feature_rows,
)
from ceskevety_tui.text.tokens import normalize_token
from ceskevety_tui.training.corpus import Corpus, SentenceRole
from ceskevety_tui.training.pointer.sampling import FINAL_BACKGROUND_WEIGHT, SentenceSampler

LOWERCASE_ALL_RATE, LOWERCASE_FIRST_RATE, MOVE_CAPITAL_RATE = 0.2, 0.08, 0.025
"""The probabilities of lowercasing a sentence, lowercasing its first word, and moving its initial capital."""
WORD_DROPOUT, RARE_WORD_DROPOUT = 0.04, 1.5
"""The probability of replacing a word's row by `UNKNOWN_ROW`, and the strength of its increase for rare words."""
MIN_COMMON_WORD_LOWERCASE_RATE = 0.1


@dataclass
class Batch:
    rows: np.ndarray
    """Embedding table rows, with shape (sentences, tokens, features)."""
    duplicate_mask: np.ndarray
    """Whether two tokens have the same spelling, with shape (sentences, tokens, tokens)."""
    tags: np.ndarray
    """Shape (sentences, tokens); 0 means no tag."""
    heads: np.ndarray
    """Shape (sentences, tokens); -1 means no head."""


def find_frequent_keys(corpus: Corpus, roles: np.ndarray, max_count: int) -> list[str]:
    """Return up to `max_count` normalized tokens by descending frequency, with background text weighted down."""
    counts: defaultdict[str, float] = defaultdict(float)
    weights = np.select(
        [roles == SentenceRole.HELD_OUT, roles == SentenceRole.BACKGROUND], [0, FINAL_BACKGROUND_WEIGHT], 1
    )
    totals = np.bincount(corpus.words, np.repeat(weights, corpus.lengths))
    for form, total in zip(corpus.forms, totals.tolist(), strict=True):
        counts[normalize_token(form)] += total
    return [key for key, count in Counter(counts).most_common(max_count) if count]


class BatchBuilder:
    def __init__(
        self, corpus: Corpus, roles: np.ndarray, vocabulary: Iterable[str], bucket_count: int, seed: int
    ) -> None:
        self._random = np.random.default_rng(seed)
        word_ids = {key: index for index, key in enumerate(vocabulary)}
        keys = [normalize_token(form) for form in corpus.forms]
        self.form_rows = np.array(
            [
                compute_feature_rows(form, key, word_ids, bucket_count)
                for form, key in zip(corpus.forms, keys, strict=True)
            ]
        )
        key_ids = np.unique(np.array(keys, object), return_inverse=True)[1]
        form_counts = np.bincount(corpus.words, minlength=len(keys))
        key_counts = np.bincount(key_ids, form_counts)[key_ids]
        is_lowercase = self.form_rows[:, SHAPE_COLUMN] == LOWERCASE_ROW
        lowercase_counts = np.bincount(key_ids, form_counts * is_lowercase)[key_ids]
        self._key_offsets = key_ids * (self.form_rows.max() + 1)
        self._dropout = WORD_DROPOUT + RARE_WORD_DROPOUT / (RARE_WORD_DROPOUT + key_counts + 2)
        self._is_common_word = lowercase_counts > MIN_COMMON_WORD_LOWERCASE_RATE * key_counts
        self.corpus, self.roles = corpus, roles
        self.sampler = SentenceSampler(corpus.lengths, corpus.lengths, roles, self._random)

    def build_held_out_batches(self, batch_tokens: int) -> list[Batch]:
        batches = self.sampler.iterate_sentences(SentenceRole.HELD_OUT, batch_tokens)
        return [self._build_batch(sentences, add_noise=False) for sentences in batches]

    def sample_batch(self, batch_tokens: int, progress: float) -> Batch:
        return self._build_batch(self.sampler.sample_sentences(batch_tokens, progress), add_noise=True)

    def _build_batch(self, sentences: np.ndarray, add_noise: bool) -> Batch:
        corpus, first_sentence = self.corpus, sentences[0]
        length = corpus.starts[first_sentence + 1] - corpus.starts[first_sentence]
        indices = corpus.starts[sentences, None] + np.arange(length)
        words = corpus.words[indices]
        rows = self.form_rows[words]
        if add_noise:
            self._perturb_case(rows[:, :, SHAPE_COLUMN], words)
            rows[self._random.random(words.shape) < self._dropout[words], WORD_COLUMN] = UNKNOWN_ROW
        spellings = self._key_offsets[words] + rows[:, :, SHAPE_COLUMN]
        if self.roles[first_sentence] == SentenceRole.BACKGROUND:
            # A domain feature keeps the word order of background text from affecting other text.
            rows = np.pad(rows, ((0, 0), (0, 0), (0, 1)), constant_values=BACKGROUND_ROW)
        return Batch(rows, spellings[:, :, None] == spellings[:, None], corpus.tags[indices], corpus.heads[indices])

    def _perturb_case(self, shapes: np.ndarray, words: np.ndarray) -> None:
        """Modify the letter case rows `shapes` in place. Both arrays have shape (sentences, tokens)."""
        draw = self._random.random(len(words))
        shapes[(draw < LOWERCASE_ALL_RATE)[:, None] & np.isin(shapes, (CAPITALIZED_ROW, UPPERCASE_ROW))] = LOWERCASE_ROW
        lowercase_first = (draw > 1 - LOWERCASE_FIRST_RATE - MOVE_CAPITAL_RATE) & (shapes[:, 0] == CAPITALIZED_ROW)
        shapes[lowercase_first & self._is_common_word[words[:, 0]], 0] = LOWERCASE_ROW
        sentences = np.flatnonzero(draw > 1 - MOVE_CAPITAL_RATE)
        targets = sentences, self._random.integers(words.shape[1], size=len(sentences))
        shapes[targets] = np.where(shapes[targets] == LOWERCASE_ROW, CAPITALIZED_ROW, shapes[targets])
