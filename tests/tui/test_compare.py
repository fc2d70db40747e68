"""The Compare view."""

import csv
import json
from importlib.util import find_spec

import pytest

from tests.tui.app_driver import PAIRS, SCREEN_SIZES

THESIS_METHODS = ("morphological", "syntactic")


@pytest.mark.parametrize("size", SCREEN_SIZES)
async def test_summary_disagreement_filter_and_heat_map(open_app, run_cli, size):
    async with open_app("Hello\tHello\n" + PAIRS, size=size) as driver:
        await driver.press("f4")
        [report] = json.loads(run_cli("evaluate", "input.txt", "--json").stdout)
        for system in report["systems"]:
            line = next(
                line for line in driver.screen_text.splitlines() if line.lstrip("│ ").startswith(f"{system['method']} ")
            )
            assert f"{system['exact']:.1f}" in line
            assert f"{system['bleu']:.1f}" in line
        await driver.press("d")
        assert 0 < driver.app.compare.table.row_count < 5
        assert "Hello" not in driver.screen_text
        await driver.press("enter")
        assert "original" in driver.screen_text
        await driver.press("escape", "h")
        assert "morphological: exact matches" in driver.screen_text
        assert "100K" in driver.screen_text


async def test_next_miss_filter_sort_and_find_keys(open_app, tmp_path):
    async with open_app(size=(80, 24), language="en", compared=THESIS_METHODS, count="5K") as driver:
        await driver.press("f4")
        view = driver.app.compare
        morphological, syntactic = (run.similarity_indexes for run in view.comparison.system_runs)
        similarity_indexes = dict(enumerate(zip(morphological, syntactic, strict=True), 1))
        await driver.press("n")
        assert view.current_entry.number == next(
            number for number, pair in similarity_indexes.items() if number > 1 and any(pair)
        )
        await driver.press("f")
        expected = [number for number, pair in similarity_indexes.items() if pair.count(0) == 1]
        assert expected
        assert driver.visible_numbers == expected
        assert f"{len(expected)} of 40 sentences shown" in driver.screen_text
        await driver.export_to("rows.csv")
        rows = csv.DictReader((tmp_path / "rows.csv").read_text("utf-8").splitlines())
        assert [int(row["line"]) for row in rows] == expected
        await driver.press("f")
        assert driver.visible_numbers == [number for number, pair in similarity_indexes.items() if 0 not in pair]
        await driver.press("escape", "s", "s", "r")
        assert [similarity_indexes[number][0] for number in driver.visible_numbers] == sorted(
            morphological, reverse=True
        )
        await driver.press("/", *"KETTLE", "enter")
        assert driver.visible_numbers == [3]
        assert driver.app.focused is view.table


@pytest.mark.parametrize("width", [80, 140, 220])
async def test_table_shows_the_original_at_every_width(open_app, width):
    async with open_app(PAIRS, (width, 30)) as driver:
        await driver.press("f4")
        assert "2  late is It ." in driver.screen_text


async def test_method_picker_requires_a_method_and_escape_keeps_the_selection(open_app):
    async with open_app(PAIRS, compared=("syntactic",)) as driver:
        await driver.press("f4", "m", "down", "space", "enter")
        assert "Methods to compare" in driver.screen_text
        await driver.press("down", "space", "escape")
        assert driver.app.controls.settings.compared == ("syntactic",)


async def test_plots_work_without_a_thesis_method_and_escape_closes_them(open_app):
    async with open_app(PAIRS, compared=("ngram",)) as driver:
        await driver.press("f4")
        assert "not used by ngram" in driver.screen_text
        await driver.press("p")
        await driver.wait_until(lambda: "tokens in the sentence" in driver.screen_text)
        await driver.press("escape")
        assert "Original" in driver.screen_text


async def test_export_writes_the_active_mode(open_app, tmp_path):
    async with open_app(PAIRS, (80, 24)) as driver:
        await driver.press("f4")
        await driver.export_to("c.csv")
        rows = list(csv.DictReader((tmp_path / "c.csv").read_text("utf-8").splitlines()))
        assert len(rows) == 4
        assert rows[0]["neural"] == "How are you?"
        assert rows[0]["neural rank"] == "1"
        await driver.press("h")
        await driver.export_to("h.tex")
        assert r"\caption{syntactic: exact matches (\%)" in (tmp_path / "h.tex").read_text("utf-8")


@pytest.mark.skipif(not find_spec("matplotlib"), reason="needs the extra [plots]")
async def test_plots_are_drawn_and_exported_with_no_color(open_app, tmp_path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with open_app(PAIRS) as driver:
        await driver.press("f4")
        await driver.press("p")
        await driver.wait_until(lambda: "100K" in driver.screen_text and driver.screen_text.count("◆") > 5)
        assert "source sentences" in driver.screen_text
        assert "tokens in the sentence" in driver.screen_text
        await driver.export_to("p.svg")
        assert "source sentences" in (tmp_path / "p.svg").read_text("utf-8")
