from random import Random

import numpy as np
import pytest

from ceskevety_tui import Orderer
from ceskevety_tui.models.ngram import NgramModel, NgramScorer
from ceskevety_tui.ordering.base import Request
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.training.build import train_pack


def test_probabilities_sum_to_one_in_every_state(write_file, tmp_path):
    random = Random(0)
    lines = [" ".join(random.choices("abcde", [9, 5, 3, 2, 1], k=random.randint(1, 9))) + "\n" for _ in range(300)]
    train_pack([write_file("".join(lines))], tmp_path / "pack")
    model = open_pack(tmp_path / "pack").get_component(NgramModel)
    automaton = model.compile_automaton([[model.get_word_id(word, False) for word in "abcde?"]])
    assert len(automaton.log_probabilities) > 300
    assert np.exp(automaton.log_probabilities).sum(1) == pytest.approx(1, abs=0.08)


def test_sentence_scores_equal_those_of_the_automaton():
    pack = open_pack("en")
    model, method = pack.get_component(NgramModel), Orderer(pack, "ngram").get_engine().method
    sentences = ["at the end of the day .", "day the of end the at .", "Zyxglorp has 12 owls", "yes"]
    bags = [method.create_bag(Request(tuple(text.split()))) for text in sentences]
    expected = [NgramScorer([bag], pack).score_orders(np.array([[bag.input_slots]]))[0, 0] for bag in bags]
    sequences = [np.take(model.get_word_ids(bag.words, bag.keys), bag.input_slots) for bag in bags]
    assert model.score_sentences(sequences) == pytest.approx(expected, abs=1e-3)
