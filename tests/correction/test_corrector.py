"""Candidate edits, the chain of edits, and the two tiers, independent of any trained model."""

from types import SimpleNamespace

import numpy as np
import pytest

from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.core.edits import Edit
from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.correction.candidates import EditableSentence, reorder_tokens
from ceskevety_tui.correction.corrector import MAX_EDITS, correct_sentences
from ceskevety_tui.correction.detector import Detection, Tier
from ceskevety_tui.correction.moves import list_changes
from ceskevety_tui.ordering.base import Request
from ceskevety_tui.packs.pack import open_pack


def list_allowed_spans(request):
    return [
        (start, end) for start, end in np.argwhere(EditableSentence(request).allowed_spans).tolist() if end > start + 1
    ]


def correct_with_script(text, script):
    """`script` maps a text of one-letter tokens to the tier and the edit that the detector gives it."""

    def detect(requests, check_cancelled):
        tier, edit = script.get("".join(requests[0].tokens), (Tier.NONE, Edit(0, 1, 2)))
        acceptable = 0.9 if tier is Tier.NONE else 0.2
        return [Detection(tier, acceptable, [(edit.apply(range(len(text))), 1 - acceptable)])]

    return correct_sentences(
        [Request(tuple(text))], SimpleNamespace(detect=detect, reorder_request=Request.reorder_tokens), never_cancelled
    )[0]


def describe_changes(text, script, apply_suggestions):
    correction = correct_with_script(text, script)
    groups = list_changes(Sentence(tuple(text)), None, correction, apply_suggestions, open_pack("en"))
    return [[(move.after, move.is_sure) for move in moves] for moves in groups]


def test_no_edit_moves_punctuation_or_splits_a_tile():
    assert list_allowed_spans(Request(("a", "b c", ",", "d", "e"))) == [(0, 3), (1, 3), (4, 6)]


def test_no_edit_crosses_the_edge_of_a_zone():
    assert list_allowed_spans(Request(tuple("abcde"), constraint_groups=(0, 0, 1, 0, 0))) == [(0, 2), (3, 5)]


def test_edits_that_give_the_same_words_are_one_candidate():
    candidates = EditableSentence(Request(tuple("aab"))).create_candidates(
        [Edit(0, 1, 2), Edit(1, 2, 3), Edit(0, 1, 3)], 5
    )
    assert [candidate.order for candidate in candidates] == [(0, 2, 1)]


@pytest.mark.parametrize(("first", "expected"), [("Then", "then"), ("Anna", "Anna")])
def test_the_sentences_capital_stays_at_its_position(first, expected):
    capital_rates = {"Then": 0.01, "Anna": 1.0}
    assert reorder_tokens(("“", first, "we", "left"), (0, 2, 3, 1), capital_rates.get) == ("“", "We", "left", expected)


SURE_THEN_SUGGESTION = {"badc": (Tier.SURE, Edit(0, 1, 2)), "abdc": (Tier.SUGGESTION, Edit(2, 3, 4))}


def test_a_suggestion_is_listed_but_not_applied():
    assert describe_changes("badc", SURE_THEN_SUGGESTION, False) == [[("a b", True)], [("c d", False)]]


def test_apply_suggestions_applies_both_tiers():
    assert describe_changes("badc", SURE_THEN_SUGGESTION, True) == [[("a b", True), ("c d", False)], []]


def test_an_edit_that_builds_on_a_suggestion_is_not_sure():
    script = {"badc": (Tier.SUGGESTION, Edit(0, 1, 2)), "abdc": (Tier.SURE, Edit(2, 3, 4))}
    assert correct_with_script("badc", script).get_order(apply_suggestions=False) == (0, 1, 2, 3)


def test_a_suggestion_that_overlaps_a_sure_change_is_not_listed():
    script = {"cab": (Tier.SURE, Edit(0, 1, 2)), "acb": (Tier.SUGGESTION, Edit(1, 2, 3))}
    assert describe_changes("cab", script, False) == [[("a c", True)], []]


def test_an_edit_back_to_an_earlier_order_ends_the_chain():
    script = dict.fromkeys(("ab", "ba"), (Tier.SURE, Edit(0, 1, 2)))
    assert correct_with_script("ba", script).get_order(apply_suggestions=True) == (1, 0)


def test_the_number_of_edits_is_limited():
    text = "abcdefghij"
    script = {text[count:] + text[:count]: (Tier.SURE, Edit(0, 1, len(text))) for count in range(len(text))}
    assert correct_with_script(text, script).get_order(apply_suggestions=True)[0] == MAX_EDITS


@pytest.mark.parametrize("apply_suggestions", [False, True])
def test_a_rankings_probabilities_sum_to_one(apply_suggestions):
    ranking = correct_with_script("badc", SURE_THEN_SUGGESTION).get_ranking(apply_suggestions)
    assert sum(probability for _, probability in ranking) == pytest.approx(1)
