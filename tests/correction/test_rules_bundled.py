"""The bundled grammars, on the bundled syntax networks' parses."""

import pytest

from ceskevety_tui.core.changes import find_changed_spans
from ceskevety_tui.core.similarity import align_tokens
from ceskevety_tui.correction.explanations import explain_edit
from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.models.syntax.model import SyntaxModel
from ceskevety_tui.packs.pack import open_pack

HARD_ERRORS = [
    ("cs", "clitic-first", "se bojím tmy .", "bojím se tmy ."),
    ("cs", "clitic-first", "jsme prodali chatu .", "prodali jsme chatu ."),
    ("cs", "clitic-first", "když zaprší , se schováme .", "když zaprší , schováme se ."),
    ("cs", "clitic-first", "vstal a se oblékl .", "vstal a oblékl se ."),
    ("cs", "clitic-in-clause", "Petr se tvrdí , že nudí .", "Petr tvrdí , že se nudí ."),
    ("cs", "auxiliary-first", "umyl se jsem .", "umyl jsem se ."),
    ("cs", "auxiliary-first", "potěšilo nás by to .", "potěšilo by nás to ."),
    ("cs", "reflexive-before-pronoun", "stýská mi se .", "stýská se mi ."),
    ("cs", "dative-before-accusative", "prodám ho mu .", "prodám mu ho ."),
    ("cs", "clitic-after-conjunction", "vím , že bojíš se .", "vím , že se bojíš ."),
    ("cs", "clitic-second", "ráno oholil jsem se .", "ráno jsem se oholil ."),
    ("cs", "clitic-second", "zítra Pavel se vrátí .", "zítra se Pavel vrátí ."),
    ("cs", "clitic-with-infinitive", "chci půjčit kolo si .", "chci si půjčit kolo ."),
    ("cs", "preposition-first", "jdeme lesa do .", "jdeme do lesa ."),
    ("cs", "preposition-before-adjective", "stojí starém na mostě .", "stojí na starém mostě ."),
    ("cs", "preposition-with-noun", "rybář na stojí mostě .", "rybář stojí na mostě ."),
    ("cs", "conjunction-first", "zůstanu doma , sněží protože .", "zůstanu doma , protože sněží ."),
    ("cs", "relative-word-first", "znám ženu , prodává která květiny .", "znám ženu , která prodává květiny ."),
    ("cs", "question-word-first", "nevím , přijede kdy .", "nevím , kdy přijede ."),
    ("cs", "adjective-with-noun", "bratr novou koupil pračku .", "bratr koupil novou pračku ."),
    ("en", "question", "where you are hiding ?", "where are you hiding ?"),
    ("en", "question", "why she doesn't eat meat ?", "why doesn't she eat meat ?"),
    ("en", "question-subject", "where is hiding your cat ?", "where is your cat hiding ?"),
    ("en", "indirect-question", "I wonder where is she .", "I wonder where she is ."),
    ("en", "negative-inversion", "never I have felt better .", "never have I felt better ."),
    ("en", "subject-first", "we left because was it late .", "we left because it was late ."),
    ("en", "pronoun-before-particle", "she switched off it .", "she switched it off ."),
    ("en", "particle-after-verb", "she off switched the lamp .", "she switched off the lamp ."),
    ("en", "not-after-auxiliary", "he not will swim .", "he will not swim ."),
    ("en", "order-of-auxiliaries", "she have must left .", "she must have left ."),
    ("en", "auxiliary-before-verb", "the baby sleeping is .", "the baby is sleeping ."),
    ("en", "to-before-verb", "they want leave to .", "they want to leave ."),
    ("en", "adverb-before-verb", "he takes always the bus .", "he always takes the bus ."),
    ("en", "verb-with-object", "she read slowly the letter .", "she read the letter slowly ."),
    ("en", "indirect-object-first", "he sent a postcard me .", "he sent me a postcard ."),
    ("en", "object-after-verb", "we the answer know .", "we know the answer ."),
    ("en", "complement-after-verb", "the tea cold is .", "the tea is cold ."),
    ("en", "conjunction-first", "we will stay it if rains .", "we will stay if it rains ."),
    ("en", "preposition-first", "the cat sleeps the table under .", "the cat sleeps under the table ."),
    ("en", "article-first", "they sold old the house .", "they sold the old house ."),
    ("en", "such-before-article", "it was a such noise .", "it was such a noise ."),
    ("en", "adjective-first", "he drives a car green .", "he drives a green car ."),
    ("en", "enough", "the room is enough warm .", "the room is warm enough ."),
    ("en", "degree-word", "I am tired very .", "I am very tired ."),
    ("en", "after-the-period", "she left ago a week .", "she left a week ago ."),
]
SOFT_ERRORS = [
    ("cs", "clitic-climbing", "včera chtěl se omluvit .", "včera se chtěl omluvit ."),
    ("cs", "pronoun-second", "babička viděla nás .", "babička nás viděla ."),
    ("cs", "adjective-first", "má auto červené .", "má červené auto ."),
    ("en", "order-of-adjectives", "he wore a woollen long coat .", "he wore a long woollen coat ."),
    ("en", "adverb-after-auxiliary", "he always is late .", "he is always late ."),
    ("en", "place-before-time", "we flew yesterday to Oslo .", "we flew to Oslo yesterday ."),
]
MARKED_ORDERS = [
    ("cs", "se sestrou chodím do kina ."),
    ("cs", "ti kluci hrají fotbal ."),
    ("cs", "jsem unavený ."),
    ("cs", "tobě se to řekne ."),
    ("cs", "dnes večer se budeme učit ."),
    ("cs", "soused , který bydlí nad námi , se odstěhoval ."),
    ("cs", "přijdeš , nebo se bojíš ?"),
    ("cs", "pomohl mu se obléknout ."),
    ("cs", "jakou máš náladu ?"),
    ("cs", "dnes je mi smutno ."),
    ("en", "that song I have never liked ."),
    ("en", "away they ran ."),
    ("en", "never have I felt better ."),
    ("en", "had I known , I would have waited ."),
    ("en", "here comes the bus ."),
    ("en", "who are you waiting for ?"),
    ("en", "I know who is the winner ."),
    ("en", "you are leaving ?"),
    ("en", "it was too big a risk ."),
    ("en", "they took into account the costs ."),
    ("en", "so do I ."),
]


def parse_text(text, pack):
    return pack.get_component(SyntaxModel).analyze([text.split()])[0].parse


def reorder_correction(error, correction, pack):
    """Return the tree of `correction` in the order of `error`, and the order that restores it."""
    positions = align_tokens(correction.split(), error.split())
    return parse_text(correction, pack).reorder(positions), sorted(range(len(positions)), key=positions.__getitem__)


def explain_correction(error, correction, pack):
    parse, order = reorder_correction(error, correction, pack)
    [span] = find_changed_spans(order)
    return parse, *explain_edit(parse, order, span, pack)


@pytest.mark.parametrize(("language", "expected", "error", "correction"), HARD_ERRORS + SOFT_ERRORS)
def test_an_error_gets_its_rule_and_only_a_hard_one_is_a_violation(language, expected, error, correction):
    pack = open_pack(language)
    parse, name, reason = explain_correction(error, correction, pack)
    assert name == expected
    assert "{" not in reason and "“”" not in reason
    assert not pack.get_component(RuleSet).undoes_marked_order(*reorder_correction(error, correction, pack))
    violated = {violation.name for violation in pack.get_component(RuleSet).find_violations(parse)}
    assert expected in violated if (language, expected, error, correction) in HARD_ERRORS else not violated
    assert pack.get_component(RuleSet).find_violations(parse_text(correction, pack)) == []


@pytest.mark.parametrize(("language", "text"), MARKED_ORDERS)
def test_a_marked_order_violates_no_rule(language, text):
    pack = open_pack(language)
    assert pack.get_component(RuleSet).find_violations(parse_text(text, pack)) == []


@pytest.mark.parametrize(
    ("language", "error", "correction", "expected"),
    [
        ("cs", "ráno oholil jsem se .", "oholil ráno jsem se .", "“oholil” moves before “ráno”"),
        ("cs", "se včera Pavel vrátil .", "včera Pavel se vrátil .", "“se” moves after “včera Pavel”"),
        ("en", "the cat saw a dog .", "a dog saw the cat .", "these words change their order"),
        ("en", "we met on Monday .", "on Monday we met .", "“on Monday” moves before “we met”"),
    ],
)
def test_an_edit_that_corrects_no_error_says_only_what_moves(language, error, correction, expected):
    assert explain_correction(error, correction, open_pack(language))[1:] == ("", expected)


@pytest.mark.parametrize(
    ("language", "marked", "neutral"),
    [
        ("en", "that song I have never liked .", "I have never liked that song ."),
        ("en", "away they ran .", "they ran away ."),
        ("en", "up it went .", "it went up ."),
        ("en", "today we're in town .", "we're in town today ."),
        ("en", "on the hill stood a tower .", "on the hill a tower stood ."),
        ("en", "seldom have I seen it .", "I have seldom seen it ."),
        ("en", "they will gladly help .", "they will help gladly ."),
        ("en", "she turned the radio off .", "she turned off the radio ."),
        ("cs", "polévku nechci .", "nechci polévku ."),
        ("cs", "ráno jsem na autobus čekal .", "ráno jsem čekal na autobus ."),
    ],
)
def test_a_neutral_order_only_undoes_a_marked_one(language, marked, neutral):
    pack = open_pack(language)
    assert pack.get_component(RuleSet).undoes_marked_order(*reorder_correction(marked, neutral, pack))
