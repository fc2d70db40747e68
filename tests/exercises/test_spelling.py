"""Marking in spite of diacritics, typos and contractions."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ceskevety_tui import mark
from ceskevety_tui.exercises.grading.marking import Attempt, mark_attempts
from ceskevety_tui.exercises.items import KeyConstraints
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.text.tokens import strip_accents

MISSPELT_ANSWERS = [
    ("Zitra pujdeme na vylet", "Zítra půjdeme na výlet."),
    ("Zítra pujdeme na výlet", "Zítra půjdeme na výlet."),
    ("Zítra pújdeme na výlet", "Zítra půjdeme na výlet."),
    ("Zitra pujdme na vylet", "Zítra půjdeme na výlet."),
    ("Mel by byt v praci", "Měl by být v práci."),
    ("Byt musi byt cisty", "Byt musí být čistý."),
    ("4) My freind plays footbal", "My friend plays football."),
    ("Teh shop opens tommorow", "The shop opens tomorrow."),
    ("we ofen sing inthe car", "We often sing in the car."),
    ("They dont sing", "They don't sing."),
]
VARIANT_ANSWERS = [
    ("She does not sing", "She doesn't sing."),
    ("She doesn't sing", "She does not sing."),
    ("She doesnt sing", "She does not sing."),
    ("She's not here", "She isn't here."),
    ("I will not go and I cannot stay", "I won't go and I can't stay."),
    ("Nora has got a cat", "Nora's got a cat."),
    ("We would like some soup", "We'd like some soup."),
    ("Why does your aunt not sing?", "Why doesn't your aunt sing?"),
    ("Isn't she tired?", "Is she not tired?"),
    ("My favorite color is red", "My favourite colour is red."),
    ("Kde jsi se to naučil?", "Kde ses to naučil?"),
]


@pytest.mark.parametrize(("answer", "key"), MISSPELT_ANSWERS + VARIANT_ANSWERS)
def test_the_order_of_the_key_is_exact_in_any_spelling(answer, key):
    assert mark(answer, key).verdict == "exact"


@pytest.mark.parametrize(("answer", "key"), MISSPELT_ANSWERS + VARIANT_ANSWERS)
def test_strict_spelling_fails_the_answer_and_keeps_its_note(answer, key):
    result = mark(answer, key, strict_spelling=True)
    assert result.verdict == "other-words"
    assert result.note == mark(answer, key).note != ""


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ("She is taller then me", "She is taller than me."),
        ("He sings well", "She sings well."),
        ("The dog bark loudly", "The dog barks loudly."),
        ("Its very cold", "It's very cold."),
        ("We have 13 hens", "We have 12 hens."),
        ("She has a nurse", "She's a nurse."),
        ("She is got a cat", "She's got a cat."),
        ("We had like some soup", "We'd like some soup."),
        ("Nora is cat sleeps here", "Nora's cat sleeps here."),
        ("Yes, she's", "Yes, she is."),
        ("Musíš byt opatrný", "Musíš být opatrný."),
        ("Chci byt sama", "Chci být sama."),
        ("Petr koupila chleba", "Petr koupil chleba."),
        ("Petr dela ukol", "Petr dělal úkol."),
        ("Jedeme s koloběžkami", "Jedeme s koloběžkou."),
        ("Zítra nevymalujeme pokoj", "Zítra vymalujeme pokoj."),
    ],
)
def test_another_word_or_form_is_not_a_misspelling(answer, key):
    assert mark(answer, key).verdict == "other-words"


def test_another_word_is_reported_as_missing_and_added():
    assert mark("She is taller then me", "She is taller than me.").difference == (("than",), ("then",), ())


@pytest.mark.parametrize(
    ("answer", "key", "kind"),
    [
        ("Vcera se jsme ucili", "Včera jsme se učili.", "auxiliary-first"),
        ("They buy ofen bread", "They often buy bread.", "adverb-before-verb"),
        ("She not is here", "She isn't here.", "not-after-auxiliary"),
        ("Where my coat is?", "Where's my coat?", "question"),
        ("You're tired", "Are you tired?", "question"),
    ],
)
def test_a_wrong_order_gets_its_rule_in_any_spelling(answer, key, kind):
    assert [move.kind for move in mark(answer, key).moves] == [kind]


def test_the_note_names_each_replacement():
    result = mark("Tomorow we do not work", "Tomorrow we don't work.")
    assert result.note == "misspelt: “Tomorow” for “Tomorrow”; written differently: “do not” for “don't”"
    assert result.corrected_answer == "Tomorrow we don't work"


def test_a_misspelling_does_not_evade_a_rejected_order():
    constraints = KeyConstraints(wrong=("In the evening we sing.",))
    attempt = Attempt("In the evenig we sing", ("We sing in the evening.",), open_pack("en"), constraints)
    assert mark_attempts([attempt])[0].violation == "rejected"


def test_a_pack_without_contractions_has_none():
    pack = open_pack(Path(__file__).parents[1] / "stored/pack-2")
    assert mark("She does not sing", "She doesn't sing.", pack).verdict == "other-words"


@settings(max_examples=15)
@given(st.permutations(["včera", "jsme", "koupili", "žlutý", "stůl"]))
def test_omitting_diacritics_changes_no_verdict(words):
    answer, key = " ".join(words), "Včera jsme koupili žlutý stůl."
    assert mark(strip_accents(answer), key).verdict == mark(answer, key).verdict


@given(st.text("aeinost'’ -.", max_size=30))
def test_any_text_gets_a_verdict(text):
    assert mark(f"it's {text}", "It isn't Nora's tea.").verdict == "other-words"
