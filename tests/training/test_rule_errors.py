"""Synthetic errors that break the grammar's rules."""

from collections import Counter

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the extra [train]")

from ceskevety_tui.core.edits import Edit
from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.training.syntax.rule_errors import RuleErrorSampler, find_rule_errors
from ceskevety_tui.training.syntax.treebank import Treebank

INDIRECT_QUESTION = Sentence(
    ("I", "wonder", "where", "she", "is", "."),
    ("PRP", "VBP", "WRB", "PRP", "VBZ", "."),
    (1, -1, 4, 4, 1, 1),
    relations=("nsubj", "root", "advmod", "nsubj", "ccomp", "punct"),
)
NOUN_PHRASE = Sentence(("the", "harbour"), ("DT", "NN"), (1, -1), relations=("det", "root"))


def find_errors(sentences, mask=None):
    treebank = Treebank.from_sentences(sentences)
    mask = np.ones(len(sentences), bool) if mask is None else np.array(mask)
    return treebank, find_rule_errors(treebank, mask, open_pack("en").get_component(RuleSet))


def format_errors(treebank, sentences, edits):
    pairs = zip(sentences.tolist(), edits.tolist(), strict=True)
    return [" ".join(Edit(*edit).apply(treebank.get_parse(index).words)) for index, edit in pairs]


def test_an_indirect_question_is_inverted():
    treebank, errors = find_errors([INDIRECT_QUESTION] * 4)
    assert "I wonder where is she ." in format_errors(treebank, errors.sentences, errors.edits)


def test_masked_sentences_give_no_errors():
    _, errors = find_errors([INDIRECT_QUESTION] * 6, [False, True, True, True, True, False])
    assert set(errors.sentences.tolist()) == {1, 2, 3, 4}


def test_a_tree_with_a_cycle_gives_no_errors():
    cyclic = Sentence(("the", "harbour"), ("DT", "NN"), (1, 0), relations=("det", "dep"))
    assert len(find_errors([cyclic] * 4)[1].sentences) == 0


def test_the_error_of_a_rare_construction_is_oversampled():
    treebank, errors = find_errors([INDIRECT_QUESTION] * 4 + [NOUN_PHRASE] * 400)
    sampler = RuleErrorSampler(errors, treebank.corpus.lengths, np.random.default_rng(0))
    counts = Counter(format_errors(treebank, *sampler.sample_errors(1))[0] for _ in range(300))
    assert counts["I wonder where is she ."] > counts["harbour the"] / 4 > 0
