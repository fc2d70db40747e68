"""Inference with the syntax network: edit scores, trees and batching."""

from itertools import combinations

import numpy as np
import pytest

from ceskevety_tui.core.edits import Edit, find_edit
from ceskevety_tui.core.parse import ROOT, Parse
from ceskevety_tui.models.syntax.edits import compute_error_logits, find_best_edits, get_allowed_spans, get_edit_logit
from ceskevety_tui.models.syntax.model import SyntaxAnalysis, SyntaxModel
from ceskevety_tui.models.syntax.trees import decode_heads, remove_cycles
from ceskevety_tui.packs.pack import open_pack


def enumerate_edits(is_fixed):
    triples = combinations(range(len(is_fixed) + 1), 3)
    return [Edit(*triple) for triple in triples if not is_fixed[triple[0] : triple[2]].any()]


@pytest.fixture(params=range(5))
def scored_sentence(request):
    random = np.random.default_rng(request.param)
    return random.normal(0, 3, (3, 13, 13)).astype(np.float32), np.arange(12) == random.integers(12)


def test_the_error_logit_sums_the_odds_of_all_allowed_edits(scored_sentence):
    scores, is_fixed = scored_sentence
    expected = np.logaddexp.reduce([get_edit_logit(scores, edit) for edit in enumerate_edits(is_fixed)])
    assert compute_error_logits(scores, get_allowed_spans(is_fixed)) == pytest.approx(expected, abs=1e-4)


def test_the_best_edits_are_those_of_an_exhaustive_search(scored_sentence):
    scores, is_fixed = scored_sentence
    expected = sorted(enumerate_edits(is_fixed), key=lambda edit: -get_edit_logit(scores, edit))[:3]
    assert find_best_edits(scores, get_allowed_spans(is_fixed), 3) == expected


def test_a_single_word_has_no_edit():
    assert find_best_edits(np.zeros((3, 3, 3)), get_allowed_spans(np.array([False, True])), 5) == []


def test_an_edit_is_undone_by_its_inverse():
    edit = Edit(1, 2, 5)
    assert edit.invert().apply(edit.apply("abcdef")) == tuple("abcdef")


@pytest.mark.parametrize(("order", "expected"), [((0, 3, 1, 2), Edit(1, 3, 4)), ((0, 3, 2, 1), None)])
def test_find_edit_recognizes_only_a_single_exchange(order, expected):
    assert find_edit(order, range(1, 4)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_every_token_descends_from_a_root_once_cycles_are_removed(seed):
    scores = np.random.default_rng(seed).normal(size=(9, 10))
    heads = remove_cycles((scores.argmax(1) - 1).tolist(), scores)
    parse = Parse(("",) * 9, ("",) * 9, tuple(heads), ("",) * 9)
    reachable = [token for index, head in enumerate(heads) if head == ROOT for token in parse.get_subtree(index)]
    assert sorted(reachable) == list(range(9))


@pytest.mark.parametrize("seed", range(20))
def test_decoded_heads_form_one_tree(seed):
    heads = decode_heads(np.random.default_rng(seed).normal(size=(9, 10)))
    parse = Parse(("",) * 9, ("",) * 9, tuple(heads), ("",) * 9)
    assert parse.get_subtree(heads.index(ROOT)) == list(range(9))


def test_a_cycle_is_broken_at_its_cheapest_arc():
    scores = np.array([[-3.0, -9, -0.1], [-0.5, -0.4, -9]])
    assert remove_cycles([1, 0], scores) == [1, ROOT]


@pytest.mark.parametrize(
    ("language", "text", "heads", "relations"),
    [
        ("cs", "Soused si koupil nové kolo .", (2, 2, ROOT, 4, 2), {0: "nsubj", 3: "amod", 4: "obj"}),
        ("en", "My neighbour bought a new bike .", (1, 2, ROOT, 5, 5, 2), {1: "nsubj", 4: "amod", 5: "dobj"}),
    ],
)
def test_the_bundled_parser_finds_the_tree_of_a_plain_sentence(language, text, heads, relations):
    parse = open_pack(language).get_component(SyntaxModel).analyze([text.split()])[0].parse
    assert parse.heads[:-1] == heads
    assert {index: parse.relations[index] for index in relations} == relations


def test_an_analysis_does_not_depend_on_its_batch():
    model = open_pack("en").get_component(SyntaxModel)
    sentences = [text.split() for text in ("We eat often fish .", "Owls hunt at night .", "Stop !")]
    alone = [model.analyze([words])[0].error_logit for words in sentences]
    assert [analysis.error_logit for analysis in model.analyze(sentences)] == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize(("columns", "expected"), [([0, 1], True), ([0, 0], False), ([2, 1], False)])
def test_has_one_root_counts_the_likeliest_heads(columns, expected):
    analysis = SyntaxAnalysis(("a", "b"), 0, np.zeros(0), np.eye(3)[columns], np.zeros(0), np.zeros(0))
    assert analysis.has_one_root is expected
