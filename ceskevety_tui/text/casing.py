"""Adds, moves and removes the capital letter that starts a sentence."""

import re
from collections.abc import Callable, Sequence

from ceskevety_tui.text.tokens import QUOTES, find_first_word, is_final_mark

MIN_PROPER_NOUN_RATE, MAX_COMMON_WORD_RATE = 0.6, 0.15
"""Thresholds on a word's capitalization rate. A word between them may be either a proper noun or a common word."""
_PLAIN_WORD = re.compile(r"[^\W\d_][\w\u0300-\u036f\xad'’-]*(?:[.,]?(?:\s|$)|[,—–])")

CapitalizationRateLookup = Callable[[str], float]
"""Returns the fraction of a word's non-initial corpus occurrences that are capitalized."""


def is_casing_uninformative(words: Sequence[str]) -> bool:
    """Whether the words are all uppercase, or more than three and all capitalized."""
    cased_words = [word for word in words if word.lower() != word.upper()]
    return (
        len(cased_words) > 1
        and all(word[0].isupper() or word.isupper() for word in cased_words)
        and (len(cased_words) > 3 or all(word.isupper() for word in cased_words))
    )


def restore_sentence_case(words: Sequence[str], get_capitalization_rate: CapitalizationRateLookup) -> list[str]:
    """Return reordered words with the first one capitalized, and the formerly first one lowercased."""
    cased_words = list(words)
    first_index = find_first_word(words)
    if first_index is None or "".join(words).isupper():
        return cased_words
    for index in _find_misplaced_capitals(words, first_index, get_capitalization_rate):
        cased_words[index] = _replace_initial(words[index], words[index][0].lower())
    cased_words[first_index] = capitalize_word(words[first_index])
    for index in range(first_index + 1, len(words)):
        if words[index - 1].endswith((" .", " ?", " !")):  # The previous tile ends a sentence.
            cased_words[index] = capitalize_word(cased_words[index])
    return cased_words


def _find_misplaced_capitals(
    words: Sequence[str], first_index: int, get_capitalization_rate: CapitalizationRateLookup
) -> list[int]:
    """Return the indices after `first_index` of the capitalized words that should be lowercase."""
    indices = range(first_index + 1, len(words))
    if is_casing_uninformative(words):
        return [
            index
            for index in indices
            if words[index].istitle() and get_capitalization_rate(words[index]) < MIN_PROPER_NOUN_RATE
        ]
    first_word = words[first_index]
    if first_word[0].isupper() and get_capitalization_rate(first_word.split()[0]) < MIN_PROPER_NOUN_RATE:
        return []  # The first word has the sentence-initial capital, so all other capitals are intentional.
    rates = {
        index: get_capitalization_rate(words[index].split()[0])
        for index in indices
        if _is_capitalized_mid_sentence(words, index)
    }
    if not rates:
        return []
    index = min(rates, key=rates.__getitem__)
    if rates[index] >= (MIN_PROPER_NOUN_RATE if first_word[0].islower() else MAX_COMMON_WORD_RATE):
        return []
    may_be_in_name = rates[index] >= MAX_COMMON_WORD_RATE / 3 and _has_capitalized_neighbor(words, index, first_index)
    return [] if may_be_in_name else [index]


def capitalize_word(word: str) -> str:
    """Return a plain lowercase word capitalized, and any other token, such as `iPhone`, a URL or a path, unchanged."""
    return _replace_initial(word, word[0].upper()) if _PLAIN_WORD.match(word) and word.split()[0].islower() else word


def decapitalize_word(word: str, get_capitalization_rate: CapitalizationRateLookup) -> str:
    """Return the word or tile with a lowercase initial, unless it starts with a proper noun or an acronym."""
    first_word = word.split()[0]
    is_common_word = (
        first_word[1:] == first_word[1:].lower() and get_capitalization_rate(first_word) < MIN_PROPER_NOUN_RATE
    )
    return _replace_initial(word, word[0].lower()) if is_common_word else word


def remove_sentence_case(words: Sequence[str], get_capitalization_rate: CapitalizationRateLookup) -> tuple[str, ...]:
    """Return the words with capitalized common words lowercased, if the first word is capitalized.

    Writers capitalize whichever word they put first, so that capital is no evidence of the correct order.
    """
    first_index = find_first_word(words)
    if first_index is None or not words[first_index][0].isupper() or is_casing_uninformative(words):
        return tuple(words)
    uncased_words = list(words)
    for index, word in enumerate(words[first_index:], first_index):
        if index == first_index or (word[0].isupper() and not _has_capitalized_neighbor(words, index, first_index)):
            uncased_words[index] = decapitalize_word(word, get_capitalization_rate)
    return tuple(uncased_words)


def _is_capitalized_mid_sentence(words: Sequence[str], index: int) -> bool:
    word, previous = words[index].split()[0], words[index - 1]
    starts_sentence = is_final_mark(previous.rpartition(" ")[2]) or previous in QUOTES or previous == ":"
    return word[0].isupper() and word[1:] == word[1:].lower() and not starts_sentence


def _has_capitalized_neighbor(words: Sequence[str], index: int, first_index: int) -> bool:
    """Whether an adjacent word is capitalized, as in `New York`. Ignores the first word and single letters (`I`)."""
    neighbors = [
        *words[max(first_index + 1, index - 1) : index],
        *words[index].split()[1:2],
        *words[index + 1 : index + 2],
    ]
    return any(word[0].isupper() and len(word) > 1 for word in neighbors)


def _replace_initial(word: str, initial: str) -> str:
    """Return `word` with `initial` as its first letter, unless the case mapping is irreversible, as for `ß`."""
    return initial + word[1:] if initial.lower() == word[0].lower() and len(initial) == 1 else word
