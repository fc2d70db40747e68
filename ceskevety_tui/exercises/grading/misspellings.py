"""Decides whether a typed word is a misspelling of a key's word, or another word."""

import math
import re
from functools import cached_property, lru_cache
from itertools import islice
from os.path import commonprefix

from ceskevety_tui.models.lexicon import CONFIDENT_NAME_RATE, Lexicon
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.text.tokens import strip_accents

MAX_BASIC_RANK = 3_000
"""The frequency rank up to which a lexicon entry is basic vocabulary."""
MAX_WORD_RANK, MAX_UNACCENTED_WORD_RANK = 40_000, 20_000
"""The rank up to which an entry is a word. It is lower for a form without diacritics, which corpora often have."""
MIN_TYPO_RANK_RATIO = 8
"""A rarer entry is a typo in the corpus if its rank is this many times that of the expected word."""
MIN_LENGTHS_BY_EDIT_COUNT = {1: 3, 2: 8}
"""By edit distance, the minimum length of the longer word at which the difference counts as a typo."""
MAX_EDIT_COUNT = max(MIN_LENGTHS_BY_EDIT_COUNT)
MAX_AFFIX_LENGTH, MIN_STEM_LENGTH = 3, 3
MAX_SAMPLED_RANK, MIN_SAMPLED_STEM_LENGTH = 30_000, 4
"""Affixes are compared on frequent stems that are not short, since most short strings are in the lexicon."""
MIN_SAMPLED_STEMS, MAX_SAMPLED_STEMS = 10, 60
MIN_ATTESTED_STEMS, MIN_ATTESTED_RATIO = 3, 0.05
"""An exchange of affixes is inflection if, of the sampled stems, this number and this ratio have both affixes."""
_REPEATED_LETTER = re.compile(r"(.)(?=\1)")


class MisspellingDetector:
    """Compares normalized words. The pack's lexicon is all that it knows of the language."""

    def __init__(self, pack: Pack) -> None:
        self._lexicon = pack.get_component(Lexicon)
        self.is_other_word = lru_cache(4096)(self._is_other_word)

    def is_misspelling(self, typed: str, expected: str) -> bool:
        """Return whether `typed` differs from `expected` by diacritics or a typo, and is no other word."""
        typed_letters, expected_letters = strip_accents(typed), strip_accents(expected)
        if typed_letters != expected_letters:
            edit_count = count_edits(typed_letters, expected_letters)
            is_long_enough = max(len(typed), len(expected)) >= MIN_LENGTHS_BY_EDIT_COUNT.get(edit_count, math.inf)
            if not is_long_enough or any(map(str.isdigit, typed + expected)):
                return False
        return not self.is_other_word(typed, expected)

    def is_basic_word(self, word: str) -> bool:
        return self._lexicon.ranks.get(word, math.inf) < MAX_BASIC_RANK

    def _is_other_word(self, typed: str, expected: str) -> bool:
        """Return whether the lexicon has `typed` as a word, or shows it to be another form of `expected`."""
        if strip_accents(typed) == strip_accents(expected):
            max_rank = MAX_UNACCENTED_WORD_RANK if typed == strip_accents(expected) else MAX_WORD_RANK
            return self._is_word(typed, expected, max_rank)
        spellings = self._list_spellings(typed) - {expected}
        is_word = any(self._is_word(word, expected, MAX_WORD_RANK) for word in spellings)
        return is_word or self._is_inflected_form(typed, expected)

    def _is_word(self, word: str, expected: str, max_rank: int) -> bool:
        """Return whether the lexicon has `word`, and neither as a typo of `expected` nor only as a name."""
        ranks, get_rate = self._lexicon.ranks, self._lexicon.get_capitalization_rate
        is_only_name = get_rate(word) >= CONFIDENT_NAME_RATE > get_rate(expected) and not self.is_basic_word(word)
        if word not in ranks or is_only_name:
            return False
        return ranks[word] < max(max_rank, MIN_TYPO_RANK_RATIO * ranks.get(expected, len(ranks)))

    def _list_spellings(self, word: str) -> set[str]:
        """Return `word`, and the usual spelling of its letters with diacritics."""
        return {word, *self._lexicon.normalize_words([strip_accents(word)])}

    def _is_inflected_form(self, typed: str, expected: str) -> bool:
        """Return whether the words differ by a suffix or a prefix, in a way that many words of the lexicon do."""
        letters = strip_accents(typed), strip_accents(expected)
        if len({_REPEATED_LETTER.sub("", word) for word in letters}) == 1:
            return False
        shorter, longer = sorted(letters, key=len)
        length, prefix = len(commonprefix(letters)), longer.removesuffix(shorter)
        if length >= MIN_STEM_LENGTH and len(longer) - length <= MAX_AFFIX_LENGTH:
            stems = self._sample_stems(expected[length - 2 : length], expected[length:])
            if len(stems) < MIN_SAMPLED_STEMS:
                stems = self._sample_stems(expected[length - 1 : length], expected[length:])
            if self._are_attested([stem + typed[length:] for stem in stems]):
                return True
        if prefix == longer or not 1 < len(prefix) <= MAX_AFFIX_LENGTH:
            return False
        matches = re.finditer(rf"\n{re.escape(prefix)}(.{{{MIN_SAMPLED_STEM_LENGTH},}})", self._frequent_words)
        return self._are_attested([match[1] for match in islice(matches, MAX_SAMPLED_STEMS)])

    def _sample_stems(self, stem_end: str, suffix: str) -> list[str]:
        """Return the stems of the most frequent words that end in `stem_end` and `suffix`."""
        text = self._frequent_words
        ends = (match.start() + len(stem_end) for match in re.finditer(re.escape(f"{stem_end}{suffix}\n"), text))
        stems = (text[text.rfind("\n", 0, end) + 1 : end] for end in ends)
        return list(islice((stem for stem in stems if len(stem) >= MIN_SAMPLED_STEM_LENGTH), MAX_SAMPLED_STEMS))

    def _are_attested(self, words: list[str]) -> bool:
        attested_count = sum(not self._lexicon.ranks.keys().isdisjoint(self._list_spellings(word)) for word in words)
        return attested_count >= max(MIN_ATTESTED_STEMS, MIN_ATTESTED_RATIO * len(words))

    @cached_property
    def _frequent_words(self) -> str:
        """The words in the order of their ranks, each between newlines, for searches by affix."""
        return "\n".join(["", *islice(self._lexicon.ranks, MAX_SAMPLED_RANK), ""])


def count_edits(first: str, second: str, limit: int = MAX_EDIT_COUNT) -> int:
    """Return the number of insertions, deletions, substitutions and exchanges of adjacent letters between the words.

    A number over `limit` is returned as `limit + 1`.
    """
    if first == second:
        return 0
    if not limit or abs(len(first) - len(second)) > limit:
        return limit + 1
    length = len(commonprefix([first, second]))
    first, second = first[length:], second[length:]
    remainders = [(first[1:], second), (first, second[1:]), (first[1:], second[1:])]
    if first[:2] == second[1::-1]:
        remainders.append((first[2:], second[2:]))
    return 1 + min(count_edits(*pair, limit - 1) for pair in remainders)
