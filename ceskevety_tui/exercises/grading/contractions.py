"""Lists the other ways to write a key's phrases: with a contraction written out, or with two words contracted."""

import re
from collections.abc import Iterator
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from ceskevety_tui.exercises.grading.analyzed_key import analyze_keys
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.text.conventions import Contraction
from ceskevety_tui.text.tokens import normalize_token

MAX_GAP_WORDS = 4


class PhraseVariant(NamedTuple):
    words: tuple[str, ...]
    """The normalized words of the variant."""
    span: range
    """The indices of the key's words that it replaces."""


type _TaggedWords = tuple[tuple[str, str], ...]


def has_contraction(key: Key) -> bool:
    """Return whether a word has the form of a contraction. Unlike `list_phrase_variants`, it runs no model."""
    contractions = key.pack.conventions.exercises.contractions
    return any(_extract_first_word(normalize_token(word), entry) for word in key.words for entry in contractions)


@lru_cache(maxsize=1024)
def list_phrase_variants(key: Key) -> list[PhraseVariant]:
    """Return the variants that one contraction gives, and those of two that overlap: `he isn't` and `he's not`."""
    contractions = key.pack.conventions.exercises.contractions
    if not contractions:
        return []
    [analyzed_key] = analyze_keys([key], key.pack)
    words = tuple(map(normalize_token, key.words))
    tags = [analyzed_key.tree.tags[index] for index in analyzed_key.punctuated.word_indices]

    def rewrite_from(sentence: _TaggedWords, index: int) -> Iterator[_TaggedWords]:
        for contraction in contractions:
            for phrase in _rewrite_start(sentence[index:], key.final_mark, contraction):
                yield sentence[:index] + phrase

    variants = []
    for index in range(len(words)):
        for sentence in rewrite_from(tuple(zip(words, tags, strict=True)), index):
            neighbours = range(max(index - 1, 0), min(index + 2, len(sentence)))
            for rewritten in (sentence, *(other for start in neighbours for other in rewrite_from(sentence, start))):
                variants.append(_find_changed_phrase(tuple(word for word, _ in rewritten), words))
    return [variant for variant in dict.fromkeys(variants) if variant.words and variant.span]


def _rewrite_start(sentence: _TaggedWords, final_mark: str, contraction: Contraction) -> Iterator[_TaggedWords]:
    """Yield `sentence` with `contraction` written out or applied at its first word."""
    (word, tag), *following = sentence

    def fits_context(gap: list[tuple[str, str]], remainder: list[tuple[str, str]]) -> bool:
        if gap and not (final_mark == "?" and re.fullmatch(contraction.gap, _format_tagged_words(gap))):
            return False
        return bool(re.match(contraction.context, _format_tagged_words([*gap, *remainder])))

    first = _extract_first_word(word, contraction)
    for length in range(min(MAX_GAP_WORDS, len(following)) + 1):
        gap, remainder = following[:length], following[length:]
        if first and fits_context(gap, remainder):
            yield ((first, tag), *gap, (contraction.second, ""), *remainder)
        has_second = remainder and remainder[0][0] == contraction.second
        if has_second and re.fullmatch(contraction.first, word) and fits_context(gap, remainder[1:]):
            yield ((contraction.contracted.replace("{}", word), tag), *gap, *remainder[1:])


def _extract_first_word(word: str, contraction: Contraction) -> str:
    """Return the first of the words that `word` contracts, or an empty string if it is not that contraction."""
    prefix, placeholder, suffix = contraction.contracted.partition("{}")
    first = word.removeprefix(prefix).removesuffix(suffix) if placeholder else contraction.first
    is_contracted = word == contraction.contracted.replace("{}", first) and re.fullmatch(contraction.first, first)
    return first if is_contracted else ""


def _format_tagged_words(words: list[tuple[str, str]]) -> str:
    return "".join(f"{word}/{tag} " for word, tag in words)


def _find_changed_phrase(variant: tuple[str, ...], words: tuple[str, ...]) -> PhraseVariant:
    """Return `variant` without the words that it shares with `words` at either end."""
    start = len(commonprefix([variant, words]))
    suffix_length = len(commonprefix([variant[start:][::-1], words[start:][::-1]]))
    return PhraseVariant(variant[start : len(variant) - suffix_length], range(start, len(words) - suffix_length))
