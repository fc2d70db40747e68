"""Input caching, reader diagnostics and prose detection."""

import re

import pytest

from ceskevety_tui import open_input
from ceskevety_tui.core.sentence import flatten_passages
from ceskevety_tui.pipeline import inputs
from ceskevety_tui.tui.prose import is_ordinary_prose
from tests.tui.app_driver import PAIRS

PROSE = "A day out\n\nWe left the house at nine. The bus was late, so we\nwalked to the station. Nobody complained!\n"


async def test_input_is_cached_until_the_file_changes(open_app, write_file, monkeypatch):
    open_calls = []
    monkeypatch.setattr(
        inputs, "open_input", lambda *args, **kwargs: open_calls.append(args) or open_input(*args, **kwargs)
    )
    async with open_app(PAIRS) as driver:
        await driver.press("ctrl+r")
        await driver.press("f4")
        assert len(open_calls) == 1
        write_file(PAIRS * 2)
        await driver.press("f2")
        await driver.press("ctrl+r")
        assert len(open_calls) == 2
        assert len(driver.visible_numbers) == 8


async def test_reader_diagnostics_are_displayed_and_paragraphs_are_segmented(open_app):
    async with open_app("Unit 4\nran He .\tHe ran .\nwon We .\tThey won .\n") as driver:
        assert "'Unit 4'" in driver.screen_text
        await driver.press("ctrl+r")
        await driver.press("down")
        assert "Problem   The sentence and its answer differ" in driver.screen_text
    async with open_app("We won. Dnes jsem doma.\n", name="prose.txt", shuffle=True) as driver:
        await driver.press("ctrl+r")
        assert [entry.result.text for entry in driver.listing.entries] == ["We won.", "Dnes jsem doma."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PROSE, True),
        ("# Výlet\n\n„Kam jdeš?“ zeptal se. Šel jsem domů.\n", True),
        ("We won.\nThey lost the game.\n", True),
        ("home went We .\nis It late .\n", False),
        ("Went home We .\nLate is It .\n", False),
        ("went home We.\nIs late it.\nthe dog Where is?\n", False),
        ("1. Name / your / what / is?\n2. Old / you / how / are?\n", False),
        ("home went We\nis It late\nThey lost.\n", False),
    ],
)
def test_is_ordinary_prose(text, expected):
    assert is_ordinary_prose(flatten_passages(open_input(text, shuffled=False).sentences)) is expected


async def test_prose_is_segmented_and_shows_the_shuffle_banner(open_app, write_file):
    write_file(PROSE, "prose.txt")
    write_file("home went We .\n", "lines.txt")
    async with open_app(size=(80, 24), method="syntactic") as driver:
        await driver.press("ctrl+r")
        await driver.press("ctrl+o", *"prose.txt", "enter")
        assert re.search(r"2  We left the house at nine\. *\n", driver.screen_text)
        assert "Shuffle its sentences" in driver.screen_text
        await driver.press("ctrl+r")
        assert [len(entry.result.words) for entry in driver.listing.entries] == [3, 7, 12, 3]
        await driver.press("x")
        assert [entry.original_text for entry in driver.listing.entries][-1] == "Nobody complained!"
        assert "Index" in driver.screen_text
        assert "Shuffle its sentences" not in driver.screen_text
        await driver.press("t")
        assert "0 changed" in driver.screen_text
        await driver.press("ctrl+o", *"lines.txt", "enter")
        settings = driver.app.controls.settings
        assert (settings.shuffle, settings.task, settings.method) == (False, "reconstruct", "syntactic")
        assert "home went We ." in driver.screen_text
        assert "ordinary text" not in driver.screen_text


async def test_document_is_listed_without_its_markup(open_app, write_file):
    write_file("<html>\n<h1>A day out</h1>\n<p>We <b>left</b>\nat nine.</p>\n</html>\n", "page.html")
    async with open_app(size=(80, 24)) as driver:
        await driver.press("ctrl+o", *"page.html", "enter")
        await driver.press("t")
        assert [entry.result.text for entry in driver.listing.entries] == ["A day out", "We left at nine."]
        assert re.search("A day out +not judged", driver.screen_text)
