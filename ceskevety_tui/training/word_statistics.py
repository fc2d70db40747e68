"""Frequency and capitalization statistics of a corpus's words, for the lexicon and the n-gram model."""

from dataclasses import dataclass

import numpy as np

from ceskevety_tui.text.tokens import QUOTES, is_final_mark, is_word, normalize_token
from ceskevety_tui.training.corpus import Corpus


@dataclass
class WordStatistics:
    keys: list[str]
    """The distinct normalized tokens, by descending frequency."""
    counts: np.ndarray
    """The number of occurrences of each key."""
    capitalization_rates: np.ndarray
    """The smoothed probability that each key is capitalized in mid-sentence."""
    form_key_ids: np.ndarray
    """The index into `keys` of each of the corpus's forms."""
    is_mid_sentence: np.ndarray
    """Whether each token of the corpus is at a position where no sentence can start."""

    @classmethod
    def from_corpus(cls, corpus: Corpus) -> WordStatistics:
        key_ids: dict[str, int] = {}
        unsorted_ids = np.array([key_ids.setdefault(normalize_token(form), len(key_ids)) for form in corpus.forms])
        counts = np.bincount(unsorted_ids[corpus.words])
        frequency_order, keys = np.argsort(-counts, kind="stable"), list(key_ids)
        form_key_ids = frequency_order.argsort().astype(np.int32)[unsorted_ids]
        is_capitalized = np.array([form[0].isupper() for form in corpus.forms])[corpus.words]
        is_mid_sentence = ~np.roll(np.array([_can_precede_sentence(form) for form in corpus.forms])[corpus.words], 1)
        is_mid_sentence[corpus.starts[:-1]] = False
        token_key_ids = form_key_ids[corpus.words]
        capitalized_counts = np.bincount(token_key_ids[is_mid_sentence & is_capitalized], minlength=len(keys))
        lowercase_counts = np.bincount(token_key_ids[~is_capitalized], minlength=len(keys))
        rates = (capitalized_counts + 0.1) / (capitalized_counts + lowercase_counts + 0.3)
        sorted_keys = [keys[key_id] for key_id in frequency_order]
        return cls(sorted_keys, counts[frequency_order], rates, form_key_ids, is_mid_sentence)


def _can_precede_sentence(form: str) -> bool:
    return not is_word(form) and (is_final_mark(form) or form in QUOTES or form in ":-–—('‘")
