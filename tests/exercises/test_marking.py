"""Verdicts and feedback for single answers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceskevety_tui import mark

KEY, VALID_ORDER, WRONG_ORDER = (
    "We often ate soup in the evening.",
    "In the evening we often ate soup.",
    "We ate often soup in the evening.",
)
SECOND_KEY = "If it rains, the match will start later."


@pytest.mark.parametrize(
    ("answer", "key", "verdict"),
    [
        ("we  OFTEN ate soup in theevening ?", KEY, "exact"),
        ("3. We / often / ate / soup / in / the / evening", KEY, "exact"),
        ("if it rains the match will start later", SECOND_KEY, "exact"),
        ("I don ’t know", "I don't know.", "exact"),
        (VALID_ORDER, KEY, "valid"),
        ("in the evening,we often atesoup", KEY, "valid"),
        ("The match will start later if it rains", SECOND_KEY, "valid"),
        ("Nora called Simon.", "Simon called Nora.", "valid"),
        ("The fox saw the hunter.", "The hunter saw the fox.", "valid"),
        ("The match will start later if rains it.", SECOND_KEY, "wrong"),
        ("Soup the in ate evening often we.", KEY, "wrong"),
        ("Plot jsme opravili v pátek.", "V pátek jsme opravili plot.", "valid"),
        ("zavolám ti až přijedu domů", "Až přijedu domů, zavolám ti.", "valid"),
        ("Jsme v pátek opravili plot.", "V pátek jsme opravili plot.", "wrong"),
        ("Pátek v jsme opravili plot.", "V pátek jsme opravili plot.", "wrong"),
        ("Were here now.", "We're here now.", "other-words"),
        ("It weighs 25 kilos.", "It weighs 2.5 kilos.", "other-words"),
        ("it weighs 2,5 kilos", "It weighs 2.5 kilos.", "exact"),
        (" ", KEY, "other-words"),
    ],
)
def test_verdict_ignores_case_spacing_and_punctuation_but_not_order(answer, key, verdict):
    assert mark(answer, key).verdict == verdict


def test_missing_added_and_misspelled_words_are_reported():
    result = mark("We ofen ate hot soup in evening.", KEY)
    assert result.difference == (("the",), ("hot",), (("ofen", "often"),))
    assert result.note == "missing: “the”; added: “hot”; misspelt: “ofen” for “often”"


def test_wrong_answer_gets_the_nearest_valid_order_and_an_explained_move():
    result = mark("In the evening we ate often soup.", KEY)
    assert result.better == VALID_ORDER
    assert [move.kind for move in result.moves] == ["adverb-before-verb"]
    assert result.note.startswith("ate often → often ate: “often” stands before")


def test_listed_orders_are_valid_and_strict_mode_accepts_no_others():
    assert mark("soup we often ate in the evening", KEY, also=["Soup we often ate in the evening."]).verdict == "valid"
    assert mark("We don't know.", "We do not know.", also=["We don't know."]).verdict == "valid"
    assert mark(VALID_ORDER, KEY, strict=True).verdict == "unsure"


@given(st.permutations(SECOND_KEY.lower().replace(",", "").rstrip(".").split()), st.booleans())
def test_mark_ignores_formatting_and_its_moves_give_an_accepted_order(words, is_uppercase):
    result = mark(" ".join(words), SECOND_KEY)
    assert mark(f"{'  '.join(words)}!".upper() if is_uppercase else ", ".join(words), SECOND_KEY) == result
    for move in result.moves:
        words[move.start : move.start + len(move.order)] = move.after.split()
    assert mark(" ".join(words), SECOND_KEY).accepted
