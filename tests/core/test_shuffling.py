from itertools import permutations
from random import Random

import pytest

from ceskevety_tui import Sentence, shuffle
from ceskevety_tui.core.shuffling import draw_shuffled_order, shuffle_sentences

TEXT = "Pokud tam půjdu, tak přijdu pozdě."
ANNOTATED_SENTENCE = Sentence(("a", "b", "c"), ("A", "B", "C"), (1, -1, 1))


@pytest.mark.parametrize("uniform", [False, True])
def test_shuffling_draws_every_permutation_that_keeps_the_final_mark_last(uniform):
    random = Random(0)
    orders = {draw_shuffled_order(["a", "b", "c", "?"], random, uniform) for _ in range(200)}
    assert orders == {(*order, 3) for order in permutations(range(3))}


def test_equal_seeds_give_equal_shuffles():
    assert shuffle(TEXT, seed=1, uniform=True) == shuffle(TEXT, seed=1, uniform=True)


def test_different_seeds_give_different_shuffles():
    assert shuffle(TEXT, seed=1, uniform=True) != shuffle(TEXT, seed=2, uniform=True)


def test_shuffling_drops_tags_and_heads_and_keeps_the_original():
    [shuffled] = shuffle_sentences([ANNOTATED_SENTENCE], seed=3, uniform=True)
    assert shuffled.tags == ()
    assert shuffled.heads == ()
    assert shuffled.original == ANNOTATED_SENTENCE.words


def test_keep_tags_permutes_the_tags_with_their_words():
    [shuffled] = shuffle_sentences([ANNOTATED_SENTENCE], seed=3, uniform=True, keep_tags=True)
    assert shuffled.words != ANNOTATED_SENTENCE.words
    assert shuffled.tags == tuple(word.upper() for word in shuffled.words)
