"""The trace, pin and file picker dialogs."""

import os
import re

import pytest

from ceskevety_tui.tui.dialogs.trace import TraceDialog
from tests.tui.app_driver import PAIRS

VALID_ORDER = "In the evening we often ate soup."


@pytest.mark.parametrize(
    ("method", "expected_text"), [("morphological", "Source"), ("syntactic", "is a dependency"), ("neural", "1   How ")]
)
async def test_last_trace_step_equals_the_result(open_app, method, expected_text):
    async with open_app(PAIRS, method=method) as driver:
        await driver.press("ctrl+r")
        await driver.press("w")
        await driver.press("end")
        assert isinstance(driver.app.screen, TraceDialog)
        assert expected_text in driver.screen_text
        step_words = str(driver.app.screen.query_one("LabeledRows").content).splitlines()[0].split()[1:]
        assert tuple(step_words) == driver.listing.entries[0].result.words


async def test_morphological_trace_shows_tag_descriptions_and_no_raw_tags(open_app):
    async with open_app(
        "Brna do Vlak jede rychle .\tVlak jede rychle do Brna .\n", (80, 24), method="morphological", count="300"
    ) as driver:
        await driver.press("ctrl+r")
        await driver.press("w")
        assert driver.listing.entries[0].similarity_index > 0
        assert "✗" in driver.screen_text
        await driver.press("home")
        assert "preposition with the genitive" in driver.screen_text
        assert "noun, genitive singular" in driver.screen_text
        for _ in range(12):
            await driver.press("down")
            assert not re.search(r"[A-Z]{2}\w*--", driver.screen_text)


async def test_trace_dialog_lists_every_method_in_try_and_compare(open_app):
    async with open_app(PAIRS) as driver:
        await driver.press("f3")
        await driver.set_value("#words", "are How you ?")
        await driver.press("down", "w")
        assert "what each method did" in driver.screen_text
        await driver.press("escape", "f4")
        assert "what each method did" not in driver.screen_text
        await driver.press("w")
        assert "what each method did" in driver.screen_text
        await driver.press("m", "down")
        assert "is a dependency" in driver.screen_text


async def test_pin_dialog_constrains_the_order_in_browse_and_try(open_app):
    async with open_app(f"soup ate we often the evening in .\t{VALID_ORDER}\n{PAIRS}") as driver:
        await driver.press("ctrl+r")
        entry = driver.listing.entries[0]
        await driver.press("p", *["right"] * entry.result.words.index("in"), "home")
        await driver.press("enter")
        assert driver.listing.entries[0].result.text == VALID_ORDER
        assert driver.listing.entries[0].similarity_index == 0
        assert driver.listing.unsaved_numbers == {1}
        await driver.press("f3")
        await driver.set_value("#words", "the dog sees the cat")
        best_words = driver.app.view.method_results[0].result.words
        await driver.press("down", "p", "right", "end")
        await driver.press("enter")
        assert driver.app.clipboard.endswith(best_words[1])
        assert not driver.app.clipboard.endswith(best_words[-1])
        await driver.set_value("#words", "He (tea / likes) a lot.")
        await driver.press("p", "end")
        assert "moves a word out of its bracket" in driver.screen_text


@pytest.mark.skipif(os.name != "posix", reason="Windows does not allow control characters in file names")
async def test_file_picker_escapes_markup_and_control_characters(open_app, tmp_path):
    directory = tmp_path / "d[/x]"
    directory.mkdir(parents=True)
    (directory / "a\x1b[31m.txt").write_text(PAIRS, encoding="utf-8")
    async with open_app() as driver:
        for key in ("ctrl+o", "d", "enter", "down", "enter"):
            await driver.press(key)
        assert "d[/x]" in driver.screen_text
        assert "a␛[31m.txt" in driver.screen_text
        assert "\x1b" not in driver.screen_text
        await driver.press("down", "enter")
        assert "Ctrl+r runs 4 English sentences" in driver.screen_text
