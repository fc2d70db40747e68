from collections import Counter, deque
from itertools import combinations, pairwise, permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceskevety_tui import CeskeVetyError, similarity

ORIGINAL = "Pokud tam půjdu, tak přijdu pozdě."
permutation_pairs = st.lists(st.sampled_from("abc"), min_size=1, max_size=6).flatmap(
    lambda words: st.tuples(st.just(words), st.permutations(words))
)


@pytest.mark.parametrize(
    ("other", "index", "swaps"),
    [
        ("tak přijdu pozdě. Pokud tam půjdu,", 1, 4),
        ("tam Pokud půjdu. pozdě přijdu tak,", 7, 3),
        (ORIGINAL.upper(), 0, 0),
    ],
)
def test_distances_equal_the_examples_of_thesis_section_2_2_2(other, index, swaps):
    assert similarity(ORIGINAL, other) == index
    assert similarity(ORIGINAL, other, swaps=True) == swaps


@pytest.mark.parametrize(
    ("original", "other", "index"),
    [
        ("My name is peter .", "Peter is My name .", 3),
        ("My name is peter .", "My Peter is name .", 4),
        ("How are you ?", "How you are ?", 3),
        ("Yes , I do .", "Yes I do , .", 3),
        ("Look for some people .", "for some Look people .", 2),
        ("Look for some people .", "some people Look for .", 2),
        ("How long are they ?", "How are they long ?", 3),
    ],
)
def test_similarity_indices_equal_thesis_table_5_12(original, other, index):
    assert similarity(original, other) == index


@given(permutation_pairs)
def test_the_similarity_index_is_minimal_over_all_matchings_of_repeated_words(pair):
    original, other = pair
    matchings = (order for order in permutations(range(len(original))) if [original[index] for index in order] == other)
    expected = min(sum(second != first + 1 for first, second in pairwise(order)) for order in matchings)
    assert similarity(original, other) == expected


@given(permutation_pairs)
def test_the_swap_count_equals_the_breadth_first_search_distance(pair):
    original, other = map(tuple, pair)
    distances, queue = {other: 0}, deque([other])
    while original not in distances:
        words = queue.popleft()
        for left, right in combinations(range(len(words)), 2):
            swapped = (*words[:left], words[right], *words[left + 1 : right], words[left], *words[right + 1 :])
            if swapped not in distances:
                distances[swapped] = distances[words] + 1
                queue.append(swapped)
    assert similarity(original, other, swaps=True) == distances[original]


REPETITIVE_WORDS = Random(0).choices("abc", k=250)
REPETITIVE_PERMUTATION = Random(1).sample(REPETITIVE_WORDS, 250)


def test_the_bounded_search_preserves_most_bigrams_of_a_repetitive_sentence():
    assert 0 < similarity(REPETITIVE_WORDS, REPETITIVE_PERMUTATION) < 125


def test_a_rotation_of_a_repetitive_sentence_has_similarity_index_1():
    assert similarity(REPETITIVE_WORDS, REPETITIVE_WORDS[100:] + REPETITIVE_WORDS[:100]) == 1


def test_the_bounded_search_finds_the_minimum_swap_count_of_a_repetitive_sentence():
    """With three distinct words, the mismatches decompose into 2-cycles of one swap and 3-cycles of two."""
    counts = Counter(pair for pair in zip(REPETITIVE_WORDS, REPETITIVE_PERMUTATION, strict=True) if pair[0] != pair[1])
    two_cycle_count = sum(min(counts[left, right], counts[right, left]) for left, right in combinations("abc", 2))
    three_cycle_count = (counts.total() - 2 * two_cycle_count) // 3
    assert similarity(REPETITIVE_WORDS, REPETITIVE_PERMUTATION, swaps=True) == two_cycle_count + 2 * three_cycle_count


def test_the_error_for_different_words_lists_them():
    with pytest.raises(CeskeVetyError, match="only the first has 'cat'; only the second has 'dog'"):
        similarity("the cat", "the dog")
