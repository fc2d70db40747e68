"""Browse's export dialog and export jobs."""

import csv
from threading import Event

from textual.widgets import Input, Select

from ceskevety_tui.formats.results import write_text
from tests.tui.app_driver import PAIRS


async def test_export_uses_the_selected_format_and_never_overwrites_the_input(open_app, tmp_path):
    async with open_app(PAIRS) as driver:
        await driver.press("ctrl+r")
        await driver.press("e")
        await driver.set_value(Select, "records")
        await driver.press("enter")
        records = (tmp_path / "results.txt").read_text(encoding="utf-8")
        assert records.startswith("How are you ?\nHow are you ?\n0\n_____\n")
        await driver.export_to("input.txt")
        await driver.press("y")
        assert "is also the input" in driver.screen_text
        assert (tmp_path / "input.txt").read_text(encoding="utf-8") == PAIRS


async def test_exported_table_keeps_the_input_columns(open_app, tmp_path):
    async with open_app("id,sentence\nA7,are How you ?\nB2,is It late .\n", name="input.csv") as driver:
        await driver.press("ctrl+r")
        for name in ("first.csv", "second.csv"):
            await driver.export_to(name)
            rows = list(csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines()))
            assert [row["id"] for row in rows] == ["A7", "B2"]
            assert "How are you?" in rows[0].values()


async def test_quit_waits_for_a_running_export(open_app, tmp_path, monkeypatch):
    resume = Event()
    monkeypatch.setattr(
        "ceskevety_tui.formats.results.write_text",
        lambda *args, **kwargs: resume.wait() and write_text(*args, **kwargs),
    )
    async with open_app("\nran He .\n\n\nwon We .\n\n") as driver:
        await driver.press("ctrl+r")
        await driver.press("e")
        path_field = driver.app.screen.query_one(Input)
        for _ in range(2):  # The second submission arrives after the dialog has closed, and must be ignored.
            path_field.post_message(Input.Submitted(path_field, "x"))
        await driver.wait_until(lambda: driver.app.browse.exports.is_busy)
        await driver.pilot.press("ctrl+q")
        assert driver.app.return_code is None
        resume.set()
        await driver.wait_until(lambda: driver.app.return_code == 0)
    assert (tmp_path / "results.txt").read_text(encoding="utf-8") == "\nHe ran.\n\n\nWe won.\n\n"
    assert not list(tmp_path.glob(".*"))
