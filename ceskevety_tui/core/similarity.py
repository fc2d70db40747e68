"""The two distances between orders of the same words that the thesis defines (section 2.2.2).

The similarity index counts the adjacent token pairs that are not adjacent in the original, so 0 is an exact match.
The swap count is the minimum number of token swaps between the orders.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from operator import eq
from typing import Literal, NamedTuple

from ceskevety_tui.core.alignment import Tokens, describe_word_difference, iter_comparable_pairs
from ceskevety_tui.core.errors import InputError, require_string
from ceskevety_tui.core.result import Result
from ceskevety_tui.core.sentence import MAX_CHARACTERS, MAX_TOKENS, TOO_LONG_MESSAGE, Reference, Segment
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.line_parsing import normalize_text
from ceskevety_tui.text.tokenization import get_tokenizer
from ceskevety_tui.text.tokens import is_final_mark, normalize_token

MAX_PARTIAL_MATCH_INDEX = 2
MAX_SEARCH_STEPS = 20_000
"""Optimal matching of repeated words is NP-hard, so a search returns its best solution after this many steps."""

MatchCategory = Literal["exact", "partial", "different"]


class ReferenceAlignment(NamedTuple):
    """An order aligned with a correct order, restricted to the tokens that both have."""

    original: Tokens
    words: Tokens
    original_indices: list[int]
    """The index in `original` of each of `words`."""

    @property
    def similarity_index(self) -> int:
        return sum(second != first + 1 for first, second in pairwise(self.original_indices))


def classify_match(similarity_index: int) -> MatchCategory:
    if similarity_index == 0:
        return "exact"
    return "partial" if similarity_index <= MAX_PARTIAL_MATCH_INDEX else "different"


def similarity(original: str | Tokens, other: str | Tokens, *, swaps: bool = False) -> int:
    """Return the similarity index of two strings or token sequences, or their swap count if `swaps` is set."""
    first, second = _tokenize_consistently(original, other)
    compute_distance = count_min_swaps if swaps else compute_similarity_index
    distances = [compute_distance(*pair) for pair in iter_comparable_pairs(first, second)]
    if not distances:
        raise InputError(f"the two sentences contain different words: {describe_word_difference(first, second)}")
    return min(distances)


def _tokenize_consistently(*sentences: str | Tokens) -> list[Tokens]:
    """Return each sentence's tokens. Strings are split at whitespace if both are pretokenized, or else tokenized."""
    for sentence in sentences:
        for value in sentence if isinstance(sentence, list | tuple) else [sentence]:
            require_string(value, "pass two strings or two lists of tokens")
        if len(sentence) > MAX_CHARACTERS:
            raise InputError(f"the sentence is {TOO_LONG_MESSAGE}")
    sequences = [sentence.split() if isinstance(sentence, str) else sentence for sentence in sentences]
    first, second = _normalize_pair(*sequences)
    is_pretokenized = first and is_final_mark(first[-1]) and sorted(first) == sorted(second)
    if not is_pretokenized:
        split = get_tokenizer(LanguageConfig()).split
        sequences = [split(normalize_text(value)) if isinstance(value, str) else value for value in sentences]
    if max(map(len, sequences)) > MAX_TOKENS:
        raise InputError(f"the sentence is {TOO_LONG_MESSAGE}")
    return sequences


def _normalize_pair(original: Tokens, other: Tokens) -> tuple[list[str], list[str]]:
    return [normalize_token(word) for word in original], [normalize_token(word) for word in other]


def compute_similarity_index(original: Tokens, other: Tokens) -> int:
    """Return the similarity index of `other`, which must be a permutation of `original`."""
    return ReferenceAlignment(original, other, align_tokens(original, other)).similarity_index


def align_with_reference(sentence: Segment, words: Tokens) -> ReferenceAlignment | None:
    """Return `words` aligned with the nearest correct order of `sentence`, or None if none is comparable."""
    if not sentence.reference or not sentence.is_processable:
        return None
    if words == sentence.original:
        return ReferenceAlignment(words, words, list(range(len(words))))
    alignments = (ReferenceAlignment(*pair, align_tokens(*pair)) for pair in _iter_reference_pairs(sentence, words))
    return min(alignments, key=lambda alignment: alignment.similarity_index, default=None)


def is_exact_match(sentence: Segment, words: Tokens) -> bool:
    """Whether `words` equal a correct order of `sentence`, ignoring case and punctuation that only one of them has."""
    return any(eq(*_normalize_pair(*pair)) for pair in _iter_reference_pairs(sentence, words))


def find_reference_rank(result: Result) -> int | None:
    """Return the 1-based rank of the first alternative that is a correct order, or None."""
    candidates = (result.sentence.reorder_words(alternative.order) for alternative in result.alternatives)
    return next((rank for rank, words in enumerate(candidates, 1) if is_exact_match(result.sentence, words)), None)


def _iter_reference_pairs(sentence: Segment, words: Tokens) -> Iterator[tuple[Tokens, Tokens]]:
    """Yield the comparable pairs of each correct order of `sentence` with `words`."""
    original, accepted = sentence.reference or Reference(())
    return (pair for reference in (original, *accepted) for pair in iter_comparable_pairs(reference, words))


def compute_result_similarity(result: Result) -> int | None:
    """Return the similarity index of `result`, or None if its sentence has no reference."""
    alignment = align_with_reference(result.sentence, result.words)
    return alignment.similarity_index if alignment else None


def align_tokens(original: Tokens, other: Tokens) -> list[int]:
    """Return the index in `original` of each token of `other`. Repeated words minimize the similarity index."""
    expected, actual = _normalize_pair(original, other)
    if expected == actual:
        return list(range(len(actual)))
    indices_by_key: dict[str, list[int]] = {}
    for index, key in enumerate(expected):
        indices_by_key.setdefault(key, []).append(index)
    if len(indices_by_key) == len(expected):
        return [indices_by_key[key][0] for key in actual]
    matching = _match_bigrams(expected, actual)
    used_indices = set(matching.values())
    unused_by_key = {
        key: iter([index for index in indices if index not in used_indices]) for key, indices in indices_by_key.items()
    }
    return [matching[index] if index in matching else next(unused_by_key[key]) for index, key in enumerate(actual)]


def _match_bigrams(expected: list[str], actual: list[str]) -> dict[int, int]:
    """Return a partial map from indices of `actual` to indices of `expected` that preserves the most bigrams.

    The search is a branch and bound over the bigrams of `actual`, and tries longer common runs first.
    """
    starts_by_bigram: dict[tuple[str, str], list[int]] = {}
    for index, bigram in enumerate(pairwise(expected)):
        starts_by_bigram.setdefault(bigram, []).append(index)

    def rank_starts(index: int, starts: list[int]) -> list[int]:
        if len(starts) == 1:
            return starts
        return sorted(starts, key=lambda start: -_count_common_prefix(actual[index:], expected[start:]))

    candidates = [
        (index, rank_starts(index, starts_by_bigram[bigram]))
        for index, bigram in enumerate(pairwise(actual))
        if bigram in starts_by_bigram
    ]
    upper_bound = (Counter(pairwise(expected)) & Counter(pairwise(actual))).total()
    best_matching: dict[int, int] = {}
    best_count, remaining_steps = 0, MAX_SEARCH_STEPS

    def search(depth: int, bigram_count: int, matching: dict[int, int], used_mask: int) -> None:
        """Extend `matching` from `candidates[depth]` on. Bit `i` of `used_mask` is set if `expected[i]` is matched."""
        nonlocal best_matching, best_count, remaining_steps
        if bigram_count > best_count:
            best_matching, best_count = matching, bigram_count
        remaining_steps -= 1
        if remaining_steps < 0 or best_count >= min(upper_bound, bigram_count + len(candidates) - depth):
            return
        index, starts = candidates[depth]
        for start in starts:
            first_bit, second_bit = 1 << start, 2 << start
            can_match_first = matching[index] == start if index in matching else not used_mask & first_bit
            if can_match_first and not used_mask & second_bit and remaining_steps > 0 and best_count < upper_bound:
                extended = matching | {index: start, index + 1: start + 1}
                search(depth + 1, bigram_count + 1, extended, used_mask | first_bit | second_bit)
        search(depth + 1, bigram_count, matching, used_mask)

    search(0, 0, {}, 0)
    return best_matching


def _count_common_prefix(first: list[str], second: list[str]) -> int:
    pairs = list(zip(first, second, strict=False))
    return next((length for length, (left, right) in enumerate(pairs) if left != right), len(pairs))


def count_min_swaps(original: Tokens, other: Tokens) -> int:
    """Return the minimum number of token swaps that turn `other` into `original`, by branch and bound."""
    min_swap_count, remaining_steps = len(original), MAX_SEARCH_STEPS

    def search(mismatches: list[tuple[str, str]], swap_count: int) -> None:
        """`mismatches` has the expected and the actual token of each index at which the two differ."""
        nonlocal min_swap_count, remaining_steps
        if not mismatches:
            min_swap_count = min(min_swap_count, swap_count)
        if swap_count + (len(mismatches) + 1) // 2 >= min_swap_count:  # A swap fixes at most two mismatches.
            return
        remaining_steps -= len(mismatches) // 8 + 1
        (expected, actual), *other_mismatches = mismatches
        partners = dict.fromkeys(mismatch for mismatch in other_mismatches if mismatch[1] == expected)
        # A swap that fixes both of its indices is always optimal.
        for partner in [(actual, expected)] if (actual, expected) in partners else partners:
            remaining = other_mismatches.copy()
            remaining.remove(partner)
            search(remaining if partner[0] == actual else [(partner[0], actual), *remaining], swap_count + 1)
            if remaining_steps < 0:
                return

    search([pair for pair in zip(*_normalize_pair(original, other), strict=True) if pair[0] != pair[1]], 0)
    return min_swap_count
