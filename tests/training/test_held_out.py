import numpy as np

from ceskevety_tui import Sentence
from ceskevety_tui.training.corpus import Corpus, SentenceRole
from ceskevety_tui.training.held_out import TARGET_HELD_OUT_COUNT, select_held_out_hashes

WORDS = [f"word{index}" for index in range(30_000)]


def select_hashes(words, inherited_hashes=None):
    """Return the held-out hashes of a corpus of one-word sentences."""
    corpus = Corpus.from_sentences(Sentence((word,)) for word in words)
    return select_held_out_hashes(corpus, np.full(len(corpus), SentenceRole.GENERAL), inherited_hashes)


def test_large_corpus_holds_out_the_target_count():
    assert len(select_hashes(WORDS)) == TARGET_HELD_OUT_COUNT


def test_inherited_hashes_are_reused_on_a_reordered_and_extended_corpus():
    hashes = select_hashes(WORDS)
    new_words = [f"new{index}" for index in range(777)]
    assert set(select_hashes(new_words + WORDS[::-1], hashes)) == set(hashes)


def test_small_corpus_holds_out_nothing():
    assert len(select_hashes(WORDS[:999])) == 0


def test_repetitive_corpus_holds_out_nothing():
    assert len(select_hashes(WORDS[:101] * 100)) == 0
