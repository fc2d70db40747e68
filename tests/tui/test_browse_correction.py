"""Browse with the tasks `repair` and `score`."""

import pytest
from textual import events

from ceskevety_tui.tui.dialogs.base import ConfirmDialog
from tests.tui.app_driver import SCREEN_SIZES

ESSAY = "# Notes\r\n\r\n  We eat often fish. It is\r\n  late. Tell me where is he, because we have seen never it.\r\n"


@pytest.mark.parametrize("size", SCREEN_SIZES)
async def test_repair_exports_only_accepted_moves(open_app, tmp_path, size):
    async with open_app(ESSAY, size, task="repair") as driver:
        await driver.press("ctrl+r")
        await driver.press("n")
        assert "eat often → often eat" in driver.screen_text
        assert "before the main verb" in driver.screen_text
        assert "2 changed" in driver.screen_text
        assert "It is late." in driver.screen_text
        await driver.press("n")
        await driver.press("1")
        await driver.press("f")
        assert driver.visible_numbers == [2, 4]
        for _ in range(2):
            await driver.press("space")
        await driver.press("ctrl+q")
        assert isinstance(driver.app.screen, ConfirmDialog)
        await driver.press("n", "e")
        await driver.press("enter")
    expected = ESSAY.replace("eat often", "often eat").replace("seen never", "never seen")
    assert (tmp_path / "input.checked.txt").read_bytes().decode() == expected


async def test_score_export_equals_the_cli_output(open_app, run_cli, tmp_path):
    async with open_app(ESSAY) as driver:
        await driver.set_value("#task", "score")
        await driver.press("ctrl+r")
        await driver.press("s", "s")
        assert driver.listing.sort_name == "score"
        assert set(driver.visible_numbers[:2]) == {2, 4}
        assert "probably wrong" in driver.screen_text
        await driver.press("e")
        await driver.press("enter")
    assert (tmp_path / "results.txt").read_text(encoding="utf-8") == run_cli("score", "-i", "input.txt").stdout


async def test_cancelled_repair_exports_the_entire_document(open_app, tmp_path):
    async with open_app("It is late today.\n" * 20_000 + "The end.", task="repair") as driver:
        await driver.pilot.press("ctrl+r")
        await driver.wait_until(lambda: driver.listing.entries)
        driver.app.post_message(events.Key("escape", None))
        await driver.wait_for_idle()
        await driver.press("e")
        await driver.press("enter")
        assert len(driver.listing.entries) < 20_000
    assert (tmp_path / "input.checked.txt").read_bytes() == (tmp_path / "input.txt").read_bytes()
