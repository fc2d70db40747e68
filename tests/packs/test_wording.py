import json
import re

import pytest
from msgspec.structs import replace

from ceskevety_tui import mark
from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.packs.locations import GRAMMAR_FILE, RESOURCES_DIRECTORY, list_bundled_languages
from ceskevety_tui.packs.wording import Wording, list_wordings, load_catalogue
from ceskevety_tui.text.conventions import LanguageConfig


def list_localized_texts():
    """Return each message of the catalogue, and each reason and title of a bundled rule."""
    texts = [text for section in load_catalogue()["messages"].values() for text in section.values()]
    for language in list_bundled_languages():
        rules = json.loads((RESOURCES_DIRECTORY / language / GRAMMAR_FILE).read_bytes())["kinds"]
        texts += [rule[field] for rule in rules for field in ("title", "reason") if field in rule]
    return texts


def test_each_bundled_language_has_a_wording():
    assert list_wordings() == list(list_bundled_languages())


def test_every_text_has_every_wording():
    assert [text for text in list_localized_texts() if sorted(text) != list_wordings()] == []


def test_the_wordings_of_a_text_have_the_same_placeholders():
    def count_placeholder_sets(text):
        return len({frozenset(re.findall(r"\{(\w+)\}", str(template))) for template in text.values()})

    assert [text for text in list_localized_texts() if count_placeholder_sets(text) > 1] == []


@pytest.mark.parametrize("code", list_wordings())
def test_a_plural_message_has_every_category(code):
    expected = {"other", *load_catalogue()["wordings"][code]["plural_categories"]}
    plurals = [text[code] for text in list_localized_texts() if isinstance(text[code], dict)]
    assert [forms for forms in plurals if forms.keys() != expected] == []


@pytest.mark.parametrize(("count", "noun"), [(0, "řádků"), (1, "řádek"), (2, "řádky"), (4, "řádky"), (5, "řádků")])
def test_count_selects_the_czech_plural(count, noun):
    assert Wording("cs").format_message("totals.unmarked", count=count).endswith(f" {count} {noun}.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("any", "any"), ({"en": "E", "cs": "C"}, "C"), ({"de": "D", "en": "E"}, "E"), ({"de": "D"}, "D"), ({}, "")],
)
def test_a_text_without_the_wording_falls_back(text, expected):
    assert Wording("cs").select_text(text) == expected


def test_an_unknown_wording_is_an_error():
    with pytest.raises(SettingError, match="cs, en, got 'de'"):
        mark("We sing.", "We sing.", wording="de")


@pytest.mark.parametrize(
    ("wording", "expected"),
    [("en", "“often” stands before the main verb “buy”"), ("cs", "„often“ stojí před významovým slovesem „buy“")],
)
def test_a_reason_is_in_the_requested_wording(wording, expected):
    assert mark("They buy often bread.", "They often buy bread.", wording=wording).moves[0].reason == expected


@pytest.mark.parametrize(("wording_code", "expected"), [(None, "Wortstellung"), ("cs", "Slovosled")])
def test_a_pack_keeps_its_sheet_labels_unless_a_wording_is_requested(wording_code, expected):
    conventions = LanguageConfig(code="de")
    exercises = replace(conventions.exercises, sheet_words=("Wortstellung", "Ordne.", "Name", "Lösung", "Auch"))
    assert WorksheetLabels.from_language(replace(conventions, exercises=exercises), "", wording_code).title == expected
