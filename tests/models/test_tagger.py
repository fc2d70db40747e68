import pytest

from ceskevety_tui.models.tagger import Tagger
from ceskevety_tui.packs.pack import open_pack


@pytest.fixture
def tagger():
    return open_pack("cs").get_component(Tagger)


def test_bag_tags_are_independent_of_word_order(tagger):
    words = ("Mluvili", "o", "nové", "škole", ".")
    assert tagger.tag_bag(words) == tagger.tag_bag(words[::-1])[::-1]


@pytest.mark.parametrize("tag_words", [Tagger.tag_bag, Tagger.tag_sequence])
@pytest.mark.parametrize(("preposition", "expected_prefix"), [("ke", "NNFS3"), ("ve", "NNFS6")])
def test_preposition_disambiguates_the_case_of_a_noun(tagger, tag_words, preposition, expected_prefix):
    assert tag_words(tagger, (preposition, "škole"))[1].startswith(expected_prefix)
