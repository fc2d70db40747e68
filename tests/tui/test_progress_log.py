"""The progress log pane."""

from threading import Event

import pytest

from ceskevety_tui import Orderer
from tests.tui.app_driver import PAIRS, SCREEN_SIZES


@pytest.mark.parametrize("keys", [["ctrl+r"], ["f4"], ["f4", "h"]])
async def test_log_is_updated_during_a_run(open_app, monkeypatch, keys):
    resume, original_run = Event(), Orderer.run

    def run_until_second_result(*args, **kwargs):
        for index, result in enumerate(original_run(*args, **kwargs)):
            if index == 1:
                resume.wait()
            yield result

    monkeypatch.setattr(Orderer, "run", run_until_second_result)
    async with open_app(PAIRS, (80, 24), method="syntactic", compared=("syntactic",)) as driver:
        try:
            await driver.pilot.press(*keys)
            await driver.wait_until(lambda: "Reconstructing sentence 1 of 4" in driver.screen_text)
            assert "Done" not in driver.screen_text
        finally:
            resume.set()


async def test_log_rewraps_on_resize(open_app):
    words = [f"w{number}日本語" for number in range(14)]
    async with open_app() as driver:
        driver.app.browse.progress_log.write_lines([" ".join(words)])
        for size in reversed(SCREEN_SIZES):
            await driver.pilot.resize_terminal(*size)
            await driver.wait_for_idle()
            assert [word for word in words if word not in driver.screen_text] == []
