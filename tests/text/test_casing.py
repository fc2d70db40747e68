import pytest

from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.text.casing import restore_sentence_case


@pytest.mark.parametrize(
    ("ordered", "expected"),
    [
        ("She lives in New York .", "She lives in New York ."),
        ("Where Is The Station ?", "Where is the station ?"),
        ("we Went to the park", "We went to the park"),
        ("I bought an iPhone", "I bought an iPhone"),
    ],
)
def test_sentence_case_capitalizes_only_the_first_word_and_proper_nouns(ordered, expected):
    get_capitalization_rate = open_pack("en").get_component(Lexicon).get_capitalization_rate
    assert restore_sentence_case(ordered.split(), get_capitalization_rate) == expected.split()
