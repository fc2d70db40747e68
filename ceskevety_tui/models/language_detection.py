"""Detects the bundled language of a text from word frequencies and character bigrams.

All scores are natural logarithms.
"""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.packs.locations import list_bundled_languages
from ceskevety_tui.packs.pack import Pack, open_pack
from ceskevety_tui.text.line_parsing import normalize_text
from ceskevety_tui.text.tokens import normalize_token

MAX_SAMPLE_CHARACTERS = 4_000
UNSEEN_BIGRAM_LOG_PROBABILITY = -10.0
RARE_WORD_PROBABILITY = 0.2
"""The probability mass of the words that a profile does not list."""
MAX_UNKNOWN_WORD_LOG_PROBABILITY = -15.0
"""The upper bound for a word that is not in the lexicon."""
ZIPF_CONSTANT = 0.06
"""A word's probability times its frequency rank."""
AMBIGUITY_MARGIN = 8.0
"""If the best two languages score closer than this, they are rescored with their lexicons."""
PREVIOUS_LANGUAGE_BONUS = 4.0
"""The margin by which a sentence must favor another language than that of the previous sentence."""

BACKGROUND_CHARACTER_LOG_PROBABILITY = -2.3
"""The background model for a text in an unknown language."""
MIN_LIKELIHOOD_RATIO, MIN_LIKELIHOOD_RATIO_PER_WORD = -3.0, -0.6
"""A text whose log-likelihood ratio against the background model is below both may be foreign."""
RARE_WORD_LIKELIHOOD_RATIO = -2.0
FOREIGN_MARGIN, RELATED_LANGUAGE_MARGIN = 20.0, 9.0
MIN_RARE_RATIO = 0.2
MAX_FUNCTION_WORD_LETTERS, MAX_FUNCTION_WORD_RANK = 3, 20_000

_WORD = re.compile(r"[^\W\d_]{1,30}")
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_NON_LINGUISTIC_TOKEN = re.compile(r"(?<!\S)\S*(?:\w[.@\\_=]\w|://|\d)\S*")
"""A URL, address, path, identifier or number."""


def list_character_bigrams(word: str) -> list[str]:
    """Return the bigrams of `word` padded with a space on each side."""
    return [first + second for first, second in pairwise(f" {word} ")]


@cache
def _load_profiles() -> list[dict[str, dict[str, float]]]:
    """Return each bundled language's log probabilities of common words (`words`) and of bigrams (`letters`)."""
    return [json.loads(open_pack(code).read_file("recognition.json")) for code in list_bundled_languages()]


@lru_cache(maxsize=1 << 16)
def _score_word_by_profiles(word: str) -> tuple[float, ...]:
    """Return the word's log probability in each bundled language."""
    bigrams = list_character_bigrams(word)
    return tuple(
        max(
            profile["words"].get(word, -math.inf),
            sum([profile["letters"].get(bigram, UNSEEN_BIGRAM_LOG_PROBABILITY) for bigram in bigrams])
            + math.log(RARE_WORD_PROBABILITY),
        )
        for profile in _load_profiles()
    )


def _score_word_by_rank(word: str, code: str) -> float | None:
    """Return the word's log probability by Zipf's law, or None if it is not in the lexicon of `code`."""
    rank = open_pack(code).get_component(Lexicon).get_rank(word)
    return None if rank is None else math.log(ZIPF_CONSTANT / (rank + 3))


def _score_word_by_lexicons(word: str) -> Iterator[float]:
    """Yield the word's log probability in each bundled language, using the lexicon where the profile lacks the word.

    Bigrams overestimate a short word that is not in the language, and underestimate a loanword that is.
    """
    for code, profile, score in zip(
        list_bundled_languages(), _load_profiles(), _score_word_by_profiles(word), strict=True
    ):
        if word in profile["words"]:
            yield score
        else:
            yield _score_word_by_rank(word, code) or min(score, MAX_UNKNOWN_WORD_LOG_PROBABILITY)


def _score_text(text: str) -> list[float]:
    """Return the text's log probability in each bundled language. Lexicons are loaded only if it is ambiguous."""
    if not (words := _WORD.findall(normalize_token(text[:MAX_SAMPLE_CHARACTERS]))):
        return [0.0] * len(list_bundled_languages())
    scores: list[float] = list(map(sum, zip(*map(_score_word_by_profiles, words), strict=True)))
    if sum(score > max(scores) - AMBIGUITY_MARGIN for score in scores) > 1:
        return list(map(sum, zip(*map(_score_word_by_lexicons, words), strict=True)))
    return scores


def detect_pack(texts: Iterable[str]) -> Pack:
    """Return the bundled pack whose language is the most probable for all `texts` together."""
    scores = _score_text(" ".join(texts))
    return open_pack(list_bundled_languages()[scores.index(max(scores))])


class LanguageDetector:
    """Detects the language of consecutive sentences. An ambiguous sentence gets the language of the previous one."""

    def __init__(self, initial_code: str | None = None) -> None:
        self._previous_code = initial_code
        self._follows_foreign = False

    def __call__(self, text: str) -> str | None:
        """Return the code of the text's bundled language, or None if it is in a foreign language."""
        if self._previous_code and not _TWO_LETTERS.search(text):
            return self._previous_code
        scores = dict(zip(list_bundled_languages(), _score_text(text), strict=True))
        if self._previous_code in scores:
            scores[self._previous_code] += PREVIOUS_LANGUAGE_BONUS
        best_code = max(scores, key=scores.__getitem__)
        self._follows_foreign = _is_foreign(text, best_code, self._follows_foreign)
        if self._follows_foreign:
            return None
        self._previous_code = best_code
        return best_code


def _is_foreign(text: str, best_code: str, follows_foreign: bool) -> bool:
    """Whether py3langid prefers a language that is not bundled.

    It takes a second to load, so it runs only on text to which the bundled models give a low probability.
    """
    text = _NON_LINGUISTIC_TOKEN.sub(" ", text[:MAX_SAMPLE_CHARACTERS])
    words = _WORD.findall(normalize_text(text))
    min_margin = (
        PREVIOUS_LANGUAGE_BONUS if follows_foreign and len(words) > 2 else _compute_min_margin(words, best_code)
    )
    if min_margin == math.inf:
        return False
    import py3langid

    scores = dict(py3langid.rank(text))
    return max(scores.values()) - max(scores.get(code, -math.inf) for code in list_bundled_languages()) > min_margin


def _compute_min_margin(words: Sequence[str], best_code: str) -> float:
    """Return the margin by which py3langid must prefer another language, or infinity if `words` cannot be foreign.

    A related language shares many words, so it is detected by its letters and its function words.
    """
    keys = [
        normalize_token(word) for index, word in enumerate(words) if word.islower() or (index == 0 and word.istitle())
    ]
    rare_keys = [key for key in keys if _is_rare(key, best_code)]
    has_marker = any(len(key) <= MAX_FUNCTION_WORD_LETTERS or not _get_alphabet().issuperset(key) for key in rare_keys)
    if (has_marker and len(rare_keys) >= MIN_RARE_RATIO * len(words)) or 2 * len(rare_keys) >= max(3, len(words)):
        return RELATED_LANGUAGE_MARGIN
    threshold = min(MIN_LIKELIHOOD_RATIO, MIN_LIKELIHOOD_RATIO_PER_WORD * len(words))
    for lexicon_codes in ((), (best_code,), list_bundled_languages()):  # Each pass loads more lexicons.
        ratios = [_compute_likelihood_ratio(word, index > 0, lexicon_codes) for index, word in enumerate(words)]
        total = sum(ratios)
        if len(ratios) > 2:  # One rare word is normal, so the lowest ratio is clipped.
            total += max(0, RARE_WORD_LIKELIHOOD_RATIO - min(ratios))
        if total >= threshold:
            return math.inf
    return FOREIGN_MARGIN


@lru_cache(maxsize=1 << 16)
def _is_rare(key: str, code: str) -> bool:
    """Whether the lexicon of `code` lacks the word or, for a short one, ranks it too low for a function word."""
    if any(key in profile["words"] for profile in _load_profiles()):
        return False
    rank = open_pack(code).get_component(Lexicon).get_rank(key)
    return rank is None or (len(key) <= MAX_FUNCTION_WORD_LETTERS and rank > MAX_FUNCTION_WORD_RANK)


@cache
def _get_alphabet() -> frozenset[str]:
    return frozenset(letter for profile in _load_profiles() for word in profile["words"] for letter in word)


@lru_cache(maxsize=1 << 16)
def _compute_likelihood_ratio(word: str, is_mid_sentence: bool, lexicon_codes: tuple[str, ...]) -> float:
    """Return the word's clipped log-likelihood ratio of its best bundled language against the background model.

    A capitalized word in mid-sentence is probably a name, which is weak evidence, so its range is narrower.
    """
    key = normalize_token(word)
    best_score = max(
        *_score_word_by_profiles(key), *(_score_word_by_rank(key, code) or -math.inf for code in lexicon_codes)
    )
    min_ratio, max_ratio = (-1, 0) if is_mid_sentence and word[0].isupper() else (-6, 4)
    return min(max_ratio, max(min_ratio, best_score - BACKGROUND_CHARACTER_LOG_PROBABILITY * (len(key) + 1)))
