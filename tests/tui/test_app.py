"""The screen layout, global keys, error handling and plain-text rendering."""

import json
import re
import time

import pytest

from ceskevety_tui import Orderer
from ceskevety_tui.core.errors import Cancelled
from ceskevety_tui.models.huggingface.hub import Download
from ceskevety_tui.tui.browse.view import BrowseView
from ceskevety_tui.tui.controls import Controls
from ceskevety_tui.tui.help import VIEW_KEYS, build_help
from tests.tui.app_driver import PAIRS, SCREEN_SIZES

MARKUP_TEXT = "[/x] [sic] :smile: 日本語 \x1b[31m"


@pytest.mark.parametrize("size", [*SCREEN_SIZES, (80, 45), (140, 24)])
async def test_settings_log_and_footer_are_visible_at_startup(open_app, size):
    async with open_app(size=size) as driver:
        for label in ("File", "Language", "Method", "Sources", "not used by neural", "Log", "Opened the Czech sample"):
            assert label in driver.screen_text
        assert "^r Run f1 Help" in driver.screen_text.splitlines()[-1]


@pytest.mark.parametrize("size", SCREEN_SIZES)
async def test_open_run_and_compare_by_keyboard(open_app, write_file, size):
    write_file(PAIRS, "pairs.tsv")
    async with open_app(size=size) as driver:
        await driver.press("ctrl+o", *"pairs.tsv", "enter")
        await driver.press("m", "home", "enter", "tab", "5", "K")
        assert "not used" not in driver.screen_text
        await driver.press("ctrl+r")
        assert "Method: morphological, 5,000 sources" in driver.app.browse.progress_log.lines
        assert "Reconstructing sentence 4 of 4" in driver.screen_text
        assert "Done: 4 sentences" in driver.screen_text
        await driver.press("n")
        assert driver.app.focused is driver.app.browse.table
        assert driver.app.browse.current_entry.similarity_index > 0
        await driver.press("f4")
        await driver.press("m", "down", "down", "space", "down", "space", "enter")
        assert driver.app.compare.comparison.labels == ["morphological 5K", "syntactic 5K"]
        assert "Reconstructing sentence 4 of 4" in driver.screen_text
        assert "Compared 2 methods on 4 sentences" in driver.screen_text
        assert re.search(r"# +Original +morphological 5K +syntactic 5K", driver.screen_text)
        assert "^r Run f1 Help" in driver.screen_text.splitlines()[-1]
        await driver.press("f2")
        assert "4 done" in driver.screen_text
        assert "Compared" not in driver.screen_text


@pytest.mark.parametrize("view_key", ["f2", "f4"])
@pytest.mark.parametrize("key", ["ctrl+r", "enter", "escape"])
async def test_focus_returns_from_a_setting_to_the_table(open_app, view_key, key):
    async with open_app(PAIRS, method="syntactic", compared=("syntactic",)) as driver:
        await driver.press(view_key)
        driver.app.query_one("#count").focus()
        await driver.press("9", key)
        await driver.press("down")
        assert driver.app.focused is driver.app.view.table
        assert driver.app.view.table.cursor_row == 1


@pytest.mark.parametrize("topic", VIEW_KEYS)
def test_help_fits_80x24(topic):
    lines = build_help(topic).split("\n", allow_blank=True)
    assert len(lines) <= 22
    assert max(line.cell_length for line in lines) <= 76


async def test_help_command_palette_and_file_picker(open_app, write_file):
    write_file(PAIRS, "a.tsv")
    write_file("", "[sic] :smile: [b].txt")
    async with open_app() as driver:
        await driver.press("f1")
        assert "The similarity index" in driver.screen_text
        await driver.press("escape", "ctrl+p")
        assert "Search for commands" in driver.screen_text
        await driver.press(*"Method: ngram")
        await driver.wait_until(lambda: "beam search" in driver.screen_text and "trie" not in driver.screen_text)
        await driver.press("enter")
        assert driver.app.controls.settings.method == "ngram"
        await driver.press("ctrl+o")
        assert "[sic] :smile: [b].txt" in driver.screen_text
        await driver.press(*"a.t")
        await driver.press("enter")
        assert "Ctrl+r runs 4 English sentences" in driver.screen_text


async def test_alternative_keys_for_vs_code(open_app):
    async with open_app() as driver:
        await driver.press("ctrl+n")
        assert driver.app.view.id == "try"
        await driver.press("ctrl+y")
        assert "Search for commands" in driver.screen_text
        await driver.press("escape")
        await driver.pilot.press("ctrl+c")
        assert driver.app.return_code == 0


async def test_file_field_shows_the_end_of_a_long_path(open_app):
    async with open_app(PAIRS, size=(80, 24), name="long-" * 30 + "end.txt") as driver:
        assert "long-end.txt" in driver.screen_text.splitlines()[1]


async def test_errors_are_displayed_without_exiting(open_app, monkeypatch):
    async with open_app("") as driver:
        assert "there is no text to read" in driver.screen_text
        assert "ctrl+o" in driver.screen_text
        await driver.press("ctrl+r")
        assert driver.screen_text.count("no text to read") == 1
        await driver.set_value("#file", "")
        await driver.set_value("#method", "syntactic")
        await driver.set_value("#count", "many")
        await driver.press("ctrl+r")
        assert "must be a whole number" in driver.screen_text
        await driver.set_value("#count", "")
        monkeypatch.setattr(Orderer, "run", lambda *args, **kwargs: 1 / 0)
        await driver.press("ctrl+r")
        assert "ZeroDivisionError" in driver.screen_text
        assert driver.app.is_running
        assert "in <lambda>" in driver.app.tracebacks[0]


async def test_user_text_is_not_parsed_as_markup(open_app):
    def assert_text_is_literal(driver):
        for expected in ("[/x]", "[sic]", ":smile:", "日本語", "␛"):
            assert expected in driver.screen_text
        assert "\x1b" not in driver.screen_text

    async with open_app(f"{MARKUP_TEXT}\t{MARKUP_TEXT}\n", name="[b]a[sic].txt") as driver:
        assert_text_is_literal(driver)
        assert driver.screen_text.count("[b]a[sic].txt") == 4
        for keys in (["ctrl+r"], ["c"], ["w"], ["escape", "p"], ["escape", "f4"], ["w"], ["escape", "enter"]):
            await driver.press(*keys)
            assert_text_is_literal(driver)
        await driver.press("escape", "f3")
        await driver.set_value("#words", MARKUP_TEXT)
        assert_text_is_literal(driver)
    async with open_app() as driver:
        driver.app.controls.set_file(MARKUP_TEXT)
        await driver.press("ctrl+r")
        assert_text_is_literal(driver)
        assert "cannot be read" in driver.screen_text


async def test_download_needs_confirmation_reports_progress_and_can_be_cancelled(open_app, monkeypatch):
    cancellations = []

    def download_until_cancelled(self, on_progress):
        try:
            while True:
                on_progress(5_000_000)
                time.sleep(0.05)
        except Cancelled:
            cancellations.append(True)
            raise

    monkeypatch.setattr("ceskevety_tui.models.huggingface.hub.find_spec", lambda name: True)
    monkeypatch.setattr(Download, "plan_if_missing", lambda name: Download("some/model", {"weights": 270_000_000}))
    monkeypatch.setattr(Download, "run", download_until_cancelled)
    async with open_app(PAIRS) as driver:
        await driver.press("f4")
        assert len(driver.app.compare.comparison.labels) == 4
        await driver.press("m", "end", "up", "space", "enter")
        assert "some/model: 270 MB" in driver.screen_text
        await driver.pilot.press("y")
        await driver.wait_until(lambda: "Downloading: 5 of 270 MB" in driver.screen_text)
        await driver.press("escape")
        assert cancellations == [True]


async def test_messages_that_arrive_during_shutdown_are_ignored(open_app, monkeypatch, tmp_path):
    def post_messages(controls):
        controls.app.post_message(BrowseView.PackLoaded(["ngram"]))
        controls.app.post_message(Controls.Changed({"method": "ngram"}, persist=True))

    monkeypatch.setattr(Controls, "on_unmount", post_messages, raising=False)
    async with open_app(PAIRS):
        pass
    assert json.loads((tmp_path / "s.json").read_bytes())["method"] == "ngram"
