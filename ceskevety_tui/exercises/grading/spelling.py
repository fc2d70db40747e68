"""Rewrites an answer in its key's spelling, so that its order can be judged in spite of how it is typed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import NamedTuple

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.grading.contractions import has_contraction, list_phrase_variants
from ceskevety_tui.exercises.grading.misspellings import MisspellingDetector, count_edits
from ceskevety_tui.exercises.keys import Key, split_words_and_marks
from ceskevety_tui.exercises.matching import Replacement, WordDifference, find_word_order, normalize_spelling
from ceskevety_tui.text.casing import capitalize_word
from ceskevety_tui.text.line_parsing import normalize_text
from ceskevety_tui.text.tokens import normalize_token, strip_accents

MIN_MISSPELLING_SIMILARITY = 0.6
"""The minimum `difflib` ratio at which an added word is reported as a misspelling of a missing one."""
_WORD = re.compile(r"[^\W_]+(?:['’‘´`][^\W_]+)*")


class CorrectedAnswer(NamedTuple):
    text: str
    misspelt: tuple[Replacement, ...] = ()
    variants: tuple[Replacement, ...] = ()
    """The words and phrases that are correct, but not in the key's form: `is not` for `isn't`, `color` for `colour`."""
    expanded_key: str = ""
    """The key with a contraction written out, if the answer has the two words apart."""


def correct_spelling(answer: str, keys: Iterable[Key]) -> CorrectedAnswer:
    """Return `answer` in the spelling of the first of `keys` whose words it then has, or else of the main key."""
    distinct_keys: dict[tuple[str, ...], Key] = {}
    for key in keys:
        if not normalize_spelling(answer) or find_word_order(answer, key):
            return CorrectedAnswer(answer)
        distinct_keys.setdefault(tuple(sorted(key.get_spelling(key.identity_order))), key)
    partial_corrections = []
    for key in distinct_keys.values():
        corrected = _correct_words(normalize_text(answer), key)
        if find_word_order(corrected.text, key):
            return corrected
        if Counter(_split_words(corrected.text)) - Counter(_split_words(key.text)):  # A variant adds a word.
            corrected = _correct_contractions(corrected, key)
            if find_word_order(corrected.text, key):
                return corrected
            if expanded := _expand_separated_contractions(corrected, key):
                return expanded
        partial_corrections.append(corrected)
    return partial_corrections[0]


def _split_words(text: str) -> list[str]:
    return [normalize_token(word).replace("`", "'") for word in _WORD.findall(text)]


def _correct_words(text: str, key: Key) -> CorrectedAnswer:
    """Replace each misspelling of a word that `text` lacks. The nearest spelling wins, and then the nearest index."""
    key_words = _WORD.findall(" ".join(key.words))
    typed, expected = _split_words(text), _split_words(" ".join(key_words))
    surplus, missing = Counter(typed) - Counter(expected), Counter(expected) - Counter(typed)
    pairs = set(_iter_misspelt_pairs(surplus, missing, all(word == strip_accents(word) for word in typed), key))
    candidates = [
        (count_edits(strip_accents(word), strip_accents(key_word)), abs(index - key_index), index, key_index)
        for index, word in enumerate(typed)
        if word in surplus
        for key_index, key_word in enumerate(expected)
        if (word, key_word) in pairs
    ]
    replacements: dict[int, str] = {}
    for *_, index, key_index in sorted(candidates):
        if index not in replacements and surplus[typed[index]] and missing[expected[key_index]]:
            replacements[index] = key_words[key_index]
            surplus[typed[index]] -= 1
            missing[expected[key_index]] -= 1
    matches, misspelt, variants = list(_WORD.finditer(text)), list[Replacement](), list[Replacement]()
    for index, key_word in sorted(replacements.items(), reverse=True):
        text, replacement = _replace_words(text, matches[index : index + 1], key_word)
        is_variant = _is_regional_variant(typed[index], normalize_token(key_word), key)
        (variants if is_variant else misspelt).insert(0, replacement)
    return CorrectedAnswer(text, tuple(misspelt), tuple(variants))


def _iter_misspelt_pairs(
    surplus: Counter[str], missing: Counter[str], is_unaccented: bool, key: Key
) -> Iterator[tuple[str, str]]:
    """Yield each surplus word with each missing word that it is a misspelling of.

    A word without its diacritics may be another word. It counts as the key's if other words lack theirs too, or if
    the answer `is_unaccented` throughout and the word is not basic vocabulary.
    """
    detector = key.pack.get_component(MisspellingDetector)
    unaccented = {(strip_accents(word), word) for word in missing if strip_accents(word) in surplus}
    for typed in surplus:
        may_lack_accents = len(unaccented) > 1 or is_unaccented and not detector.is_basic_word(typed)
        for expected in missing:
            if (may_lack_accents and (typed, expected) in unaccented) or _is_misspelling(typed, expected, key):
                yield typed, expected


def _is_misspelling(typed: str, expected: str, key: Key) -> bool:
    """A contraction without its apostrophe is a misspelling unless it is basic vocabulary: `dont`, but not `were`."""
    detector = key.pack.get_component(MisspellingDetector)
    if typed == expected.replace("'", "") and detector.is_basic_word(expected):
        return not detector.is_basic_word(typed)
    return _is_regional_variant(typed, expected, key) or detector.is_misspelling(typed, expected)


def _is_regional_variant(typed: str, expected: str, key: Key) -> bool:
    rules = key.pack.conventions.exercises.spelling_variants
    return any(re.sub(*rule, typed) == re.sub(*rule, expected) for rule in rules)


def _correct_contractions(answer: CorrectedAnswer, key: Key) -> CorrectedAnswer:
    """Replace each variant of a key's phrase with that phrase, if the answer then differs from it in fewer words."""
    expected = set(_split_words(key.text))
    for variant in sorted(list_phrase_variants(key), key=lambda variant: -len(variant.words)):
        typed, matches, length = _split_words(answer.text), list(_WORD.finditer(answer.text)), len(variant.words)
        for start in sorted(range(len(typed) - length + 1), key=lambda start: abs(start - variant.span.start)):
            if all(
                word == other or word not in expected and _is_misspelling(word, other, key)
                for word, other in zip(typed[start:], variant.words, strict=False)
            ):
                phrase = key.get_tile_text(tuple(variant.span))
                text, replacement = _replace_words(answer.text, matches[start : start + length], phrase)
                if _count_differences(text, key.text) < _count_differences(answer.text, key.text):
                    answer = answer._replace(text=text, variants=(*answer.variants, replacement))
                    break
    return answer


def _expand_separated_contractions(answer: CorrectedAnswer, key: Key) -> CorrectedAnswer | None:
    """Write out the contractions whose words the other side has apart: `Where's my bag` and `Where my bag is`.

    Return `None` unless the answer and the key then have the same words.
    """
    with suppress(InputError):  # The answer is too long for a key.
        text, answer_variants = _expand_contractions(Key.from_text(answer.text, key.pack), key.text)
        key_text, key_variants = _expand_contractions(key, text)
        if (answer_variants or key_variants) and find_word_order(text, Key.from_text(key_text, key.pack)):
            variants = (*answer.variants, *answer_variants, *((long, short) for short, long in key_variants))
            return CorrectedAnswer(text, answer.misspelt, variants, key_text if key_variants else "")
    return None


def _expand_contractions(sentence: Key, other_text: str) -> tuple[str, list[Replacement]]:
    """Return the text of `sentence` with each contraction written out that brings it nearer to `other_text`."""
    text, replacements, matches = sentence.text, [], list(_WORD.finditer(sentence.text))
    expansions = (
        [variant for variant in list_phrase_variants(sentence) if len(variant.span) == 1]
        if has_contraction(sentence)
        else []
    )
    for variant in sorted(expansions, key=lambda variant: -variant.span.start):
        index = len(_WORD.findall(" ".join(sentence.words[: variant.span.start])))
        expanded, replacement = _replace_words(text, matches[index : index + 1], " ".join(variant.words))
        is_unchanged = text.startswith(matches[index][0], matches[index].start())
        if is_unchanged and _count_differences(expanded, other_text) < _count_differences(text, other_text):
            text = expanded
            replacements.append(replacement)
    return text, replacements


def _count_differences(first: str, second: str) -> int:
    first_words, second_words = Counter(_split_words(first)), Counter(_split_words(second))
    return (first_words - second_words).total() + (second_words - first_words).total()


def _replace_words(text: str, words: Sequence[re.Match[str]], phrase: str) -> tuple[str, Replacement]:
    """Return `text` with `phrase` for the consecutive `words`, whose initial capital it keeps, and the replacement."""
    start, end = words[0].start(), words[-1].end()
    phrase = capitalize_word(phrase) if text[start].isupper() else phrase
    return text[:start] + phrase + text[end:], (text[start:end], phrase)


def compute_word_difference(answer: str, key: Key) -> WordDifference:
    """Return how the words of `answer` differ. A similar word is reported as misspelt unless it is another word."""
    answer_words, detector = (
        split_words_and_marks(answer, key.pack.conventions)[0],
        key.pack.get_component(MisspellingDetector),
    )
    missing, added, misspelt = _subtract_words(key.words, answer_words), [], []
    for word in _subtract_words(answer_words, key.words):
        candidates = {strip_accents(normalize_spelling(candidate)): candidate for candidate in missing}
        matches = get_close_matches(strip_accents(normalize_spelling(word)), candidates, 1, MIN_MISSPELLING_SIMILARITY)
        if matches and not detector.is_other_word(normalize_token(word), normalize_token(candidates[matches[0]])):
            missing.remove(candidates[matches[0]])
            misspelt.append((word, candidates[matches[0]]))
        else:
            added.append(word)
    return WordDifference(tuple(missing), tuple(added), tuple(misspelt))


def _subtract_words(words: Sequence[str], subtracted: Sequence[str]) -> list[str]:
    """Return the multiset difference by normalized spelling, in the order of `words`."""
    counts, remaining = Counter(map(normalize_spelling, subtracted)), []
    for word in words:
        if counts[spelling := normalize_spelling(word)]:
            counts[spelling] -= 1
        else:
            remaining.append(word)
    return remaining
