"""Browse with the task `reconstruct`."""

import json
import re

import pytest
from textual import events

from ceskevety_tui.training.build import train_pack
from ceskevety_tui.tui.dialogs.base import ConfirmDialog
from tests.training.corpora import PLAIN, SHUFFLED
from tests.tui.app_driver import PAIRS, SCREEN_SIZES


@pytest.mark.parametrize("size", SCREEN_SIZES)
async def test_run_on_the_sample_fills_the_table(open_app, size):
    async with open_app(size=size) as driver:
        assert "Ctrl+r runs 40 Czech sentences" in driver.screen_text
        assert "shuffle ○ off" in driver.screen_text
        assert "Effort" not in driver.screen_text
        await driver.press("ctrl+r")
        assert "✓ 0" in driver.screen_text
        assert "Jak se dnes cítíš?" in driver.screen_text
        exact_count = sum(entry.similarity_index == 0 for entry in driver.listing.entries)
        assert f"40 done  ✓ {exact_count} exact" in driver.screen_text
        assert driver.app.browse.table.size.height > size[1] / 2 - 3
        await driver.set_value("#language", "en")
        await driver.set_value("#method", "syntactic")
        await driver.set_value("#count", "0")
        await driver.press("ctrl+r")
        results = [entry.result for entry in driver.listing.entries]
        assert len(results) == 40
        assert [result.words for result in results] == [result.sentence.words for result in results]
        assert "Where did you leave the keys?" in driver.screen_text


async def test_similarity_index_needs_originals_or_the_shuffle_setting(open_app):
    async with open_app("We all went home early.\n") as driver:
        await driver.press("ctrl+r")
        assert "Index" not in driver.screen_text
        assert driver.listing.entries[0].similarity_index is None
        await driver.pilot.click("#shuffle")
        await driver.press("ctrl+r")
        assert driver.listing.entries[0].similarity_index == 0


async def test_escape_cancels_and_keeps_completed_results(open_app):
    async with open_app("se Jak dnes máš ty ?\n" * 200_000) as driver:
        await driver.pilot.press("ctrl+r")
        await driver.wait_until(lambda: driver.listing.entries)
        driver.app.post_message(events.Key("escape", None))
        await driver.wait_for_idle()
        assert 0 < len(driver.listing.entries) < 200_000
        assert "Cancelled" in driver.screen_text


async def test_next_miss_copy_filter_and_sort_keys(open_app):
    async with open_app(PAIRS) as driver:
        await driver.press("ctrl+r", "down", "up")
        await driver.press("n")
        assert "It ┃ is ┃ late ┃ ." in driver.screen_text
        assert "It: personal pronoun" in driver.screen_text
        assert "≠ 3 different" in driver.screen_text
        await driver.press("c")
        assert driver.app.clipboard == "It is late."
        for keys, expected_numbers in (
            ("f", [1, 3]),
            ("f", [4]),
            ("f", [2]),
            ("fs", [1, 3, 4, 2]),
            ("r", [2, 4, 1, 3]),
            ("sr", [4, 1, 2, 3]),
            ("/WENT", [3]),
        ):
            await driver.press(*keys)
            assert driver.visible_numbers == expected_numbers
        await driver.press("x")
        assert "No result matches" in driver.screen_text
        await driver.press("escape")
        assert len(driver.visible_numbers) == 4


async def test_clicks_select_a_row_an_alternative_and_a_sort_key(open_app):
    async with open_app(PAIRS) as driver:
        await driver.press("ctrl+r")
        await driver.pilot.click("#results", offset=(20, 3))
        assert driver.app.browse.current_entry.number == 2
        await driver.wait_for_idle()
        await driver.pilot.click("#detail LabeledRows", offset=(12, 6))
        await driver.wait_for_idle()
        assert driver.listing.entries[1].result.selected_index == 1
        await driver.pilot.click("#results", offset=(6, 1))
        await driver.wait_for_idle()
        assert driver.listing.sort_name == "index"


async def test_unsaved_edit_requires_confirmation_until_exported(open_app, write_file):
    output_path = write_file("old", "out.jsonl")
    async with open_app(PAIRS) as driver:
        await driver.press("ctrl+r")
        await driver.press("2")
        selected_text = driver.listing.entries[0].result.alternatives[1].text
        assert "chosen by hand" in driver.screen_text
        assert driver.listing.category_counts["exact"] == 1
        for key in ("ctrl+q", "ctrl+r"):
            await driver.press(key)
            assert isinstance(driver.app.screen, ConfirmDialog)
            await driver.press("n")
        for answer in "ny":
            assert output_path.read_text(encoding="utf-8") == "old"
            await driver.export_to("out.jsonl")
            await driver.press(answer)
        assert json.loads(output_path.read_text(encoding="utf-8").splitlines()[0])["output"] == selected_text
        await driver.pilot.press("ctrl+q")
        assert driver.app.return_code == 0


async def test_detail_pane_reports_a_valid_alternative_order(open_app):
    async with open_app("home went We yesterday .\tyesterday We went home .\n" + PAIRS, (80, 24)) as driver:
        await driver.press("ctrl+r")
        assert re.search(r"▌ ?1  [≠≈] \d +We went home yesterday", driver.screen_text)
        assert re.search(r"Note +Probably another valid order; the original ranks no\. \d", driver.screen_text)
        assert driver.listing.category_counts["exact"] == 2


async def test_run_with_a_custom_pack(open_app, write_file, tmp_path):
    train_pack([write_file(PLAIN, "corpus.txt")], tmp_path / "[de]")
    async with open_app(SHUFFLED, language=str(tmp_path / "[de]")) as driver:
        await driver.press("ctrl+r")
        assert "Der Vogel singt oft." in driver.screen_text
        assert "[de]" in driver.screen_text
