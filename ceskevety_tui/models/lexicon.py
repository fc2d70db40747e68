"""The corpus vocabulary: frequency ranks, capitalization rates and diacritics restoration."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.decoding.beam import gather_hypotheses
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.text.casing import capitalize_word
from ceskevety_tui.text.tokens import is_word, normalize_token

UNKNOWN_WORD_CAPITALIZATION_RATE = 0.9
CONFIDENT_NAME_RATE = 0.7
"""The minimum capitalization rate at which a lowercase word is rewritten as a proper noun."""
MIN_ACCENTED_RANK_RATIO = 8
"""A word whose rank is more than this many times that of its accented form shows that accents were omitted."""
LOWERCASE_START_SCORE = -4.0
"""The score of a lowercase word in first position. That of a capitalized word is `-log(capitalization rate)`."""
CAPITALIZATION_RATE_SMOOTHING = 0.003


class Lexicon:
    """Word statistics by key. A key is a normalized token, and rank 0 is the most frequent key."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._keys = pack.read_lines("words.txt")
        self.ranks = dict(zip(self._keys, range(len(self._keys)), strict=True))
        self._quantized_rates = pack.read_arrays("words.npz")["capitals"].tobytes()

    def get_rank(self, key: str) -> int | None:
        """Return the rank of `key`, else of its part before an apostrophe, else of its accented form, else None."""
        rank = self.ranks.get(key, self.ranks.get(key.partition("'")[0]))
        if rank is None and key.isascii():
            return self._pack.get_component(_load_accented_ranks).get(key)
        return rank

    def get_capitalization_rate(self, word: str) -> float:
        """Return the fraction of the word's non-initial occurrences that are capitalized."""
        rank = self.get_rank(normalize_token(word))
        # The square root is stored, for more precision at small rates.
        return UNKNOWN_WORD_CAPITALIZATION_RATE if rank is None else (self._quantized_rates[rank] / 255) ** 2

    def capitalize_names(self, tokens: Sequence[str]) -> list[str]:
        """Return the lowercase `tokens` with known proper nouns capitalized, including those inside tiles."""
        words = " ".join(tokens).split(" ")
        keys = [normalize_token(word) for word in words]
        for index, key in enumerate(keys):
            if self.get_rank(key) is not None and self.get_capitalization_rate(key) >= CONFIDENT_NAME_RATE:
                words[index] = capitalize_word(words[index])
        name_spellings = self._pack.get_component(_load_name_spellings)
        for name_length in (1, 2):
            for start in range(len(keys) - name_length + 1):
                spelling = name_spellings.get(" ".join(keys[start : start + name_length]), "")
                for index, template in enumerate(spelling.split(), start):
                    words[index] = _copy_capitals(words[index], template)
        remaining_words = iter(words)
        return [" ".join(islice(remaining_words, token.count(" ") + 1)) for token in tokens]

    def normalize_words(self, words: Sequence[str]) -> list[str]:
        """Return the keys of a sentence's `words`, with accents restored if it was typed without them."""
        keys = [normalize_token(word) for word in words]
        if not all(map(str.isascii, keys)):
            return keys
        accented_ranks = self._pack.get_component(_load_accented_ranks)
        unknown_rank = len(self._keys) * MIN_ACCENTED_RANK_RATIO
        lacks_accents = any(
            self.ranks.get(key, unknown_rank) > accented_ranks[key] * MIN_ACCENTED_RANK_RATIO
            for key in keys
            if key in accented_ranks
        )
        if not lacks_accents:
            return keys
        return [self._keys[accented_ranks[key]] if key in accented_ranks else key for key in keys]


def _copy_capitals(word: str, template: str) -> str:
    """Return `word` with uppercase letters where `template` has them, or unchanged if their lengths differ."""
    if len(word) != len(template):
        return word
    return "".join(letter.upper() if template[index].isupper() else letter for index, letter in enumerate(word))


def _load_name_spellings(pack: Pack) -> dict[str, str]:
    """Return, by key, the names whose casing does not follow from capitalization rates: `USA`, `New York`."""
    return {normalize_token(name): name for name in pack.read_lines("names.txt")}


def _load_accented_ranks(pack: Pack) -> dict[str, int]:
    """Return a mapping from an unaccented key to the rank of a more frequent accented form."""
    return dict(zip(pack.read_lines("unaccented.txt"), pack.read_arrays("words.npz")["accented"].tolist(), strict=True))


class CapitalizationScorer:
    """A `Scorer` of the first word only. It favors a capitalized word with a low capitalization rate."""

    def __init__(self, bags: Sequence[Bag], pack: Pack) -> None:
        get_rate = pack.get_component(Lexicon).get_capitalization_rate
        self._is_word = np.array([[is_word(word) for word in bag.words] for bag in bags])
        rates = np.array([[get_rate(word) if word[0].isupper() else np.nan for word in bag.words] for bag in bags])
        scores = np.nan_to_num(-np.log(rates + CAPITALIZATION_RATE_SMOOTHING), nan=LOWERCASE_START_SCORE)
        self._first_word_scores = ((scores - scores.max(1, keepdims=True)) * self._is_word)[:, None]
        self._is_before_first_word = np.ones((len(bags), 1), bool)

    def score_next(self, positions: np.ndarray, step: int) -> np.ndarray:
        if not self._is_before_first_word.any():
            return np.broadcast_to(np.float32(0), positions.shape)
        return self._first_word_scores * self._is_before_first_word[:, :, None]

    def advance_states(self, parents: np.ndarray, slots: np.ndarray, is_last_step: bool) -> float:
        was_before_first_word = gather_hypotheses(self._is_before_first_word, parents)
        self._is_before_first_word = was_before_first_word & ~gather_hypotheses(self._is_word, slots)
        return 0.0
