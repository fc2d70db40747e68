"""Descriptions of part-of-speech tags."""

from pathlib import Path

import pytest

from ceskevety_tui.models.tag_descriptions import TagDescriptions
from ceskevety_tui.packs.pack import open_pack


@pytest.mark.parametrize("language", ["cs", "en"])
def test_every_bundled_tag_has_a_description(language):
    describe_tag = open_pack(language).get_component(TagDescriptions)
    assert [tag for tag in open_pack(language).read_lines("tags.txt") if tag.strip() and describe_tag(tag) == tag] == []


def test_positional_tags_are_described_and_unknown_tags_are_returned_unchanged():
    describe_tag = open_pack("cs").get_component(TagDescriptions)
    assert describe_tag("RR--2-------") == "preposition with the genitive"
    assert describe_tag("AAFS7----3A-") == "adjective, instrumental singular feminine, superlative"
    assert describe_tag("VB-P---1P-NA") == "verb in the present, 1st person plural, negated"
    assert open_pack(Path(__file__).parents[1] / "stored/pack-1").get_component(TagDescriptions)("NOUN") == "NOUN"
