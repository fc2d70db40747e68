"""The display and selection of suggestions."""

from dataclasses import replace

import pytest

from ceskevety_tui import Orderer
from ceskevety_tui.pipeline.rendering import assemble_passage_result, select_moves
from ceskevety_tui.tui.formatting.grades import list_moves

TEXT = "We eat often fish. It is late.\nTell me where is he, because we have seen never it.\n"


@pytest.fixture(autouse=True)
def patch_move_tiers(monkeypatch):
    """Make each sentence's last move a suggestion and its other moves sure, independently of the pack's thresholds."""
    original_run = Orderer.run

    def assign_tiers(result, pack):
        if result.parts:
            return assemble_passage_result(result.sentence, [assign_tiers(part, pack) for part in result.parts])
        if not (moves := list_moves(result)):
            return result
        sure_moves = [move._replace(is_sure=True) for move in moves[:-1]]
        return replace(select_moves(result, sure_moves, pack), suggestions=(moves[-1]._replace(is_sure=False),))

    def run(orderer, *args, **kwargs):
        return (assign_tiers(result, orderer.pack) for result in original_run(orderer, *args, **kwargs))

    monkeypatch.setattr(Orderer, "run", run)


async def test_suggestions_are_marked_start_unapplied_and_toggle_individually(open_app, tmp_path):
    async with open_app(TEXT, (80, 24), task="repair") as driver:
        await driver.press("ctrl+r")
        assert "✗ 1 changed  ? 1 with suggestions only" in driver.screen_text
        assert "? the order may be wrong" in driver.screen_text
        assert "☐ 1       ? suggestion: eat often → often eat" in driver.screen_text
        assert driver.app.browse.current_entry.result.text == "We eat often fish."
        assert not driver.listing.unsaved_numbers
        for key, expected_text, expected_unsaved in (
            ("1", "We often eat fish.", {1}),
            ("1", "We eat often fish.", set()),
            ("space", "We often eat fish.", {1}),
        ):
            await driver.press(key)
            assert driver.app.browse.current_entry.result.text == expected_text
            assert driver.listing.unsaved_numbers == expected_unsaved
        await driver.press("n")
        assert "☑ 1" in driver.screen_text
        assert "☐ 2       ? suggestion" in driver.screen_text
        assert driver.app.browse.current_entry.result.text == "Tell me where he is, because we have seen never it."
        await driver.press("1", "2", "f", "f")
        assert driver.visible_numbers == [1]
        await driver.press("e")
        await driver.press("enter")
    expected = TEXT.replace("eat often", "often eat").replace("seen never", "never seen")
    assert (tmp_path / "input.checked.txt").read_text(encoding="utf-8") == expected


async def test_review_tells_suggestions_from_sure_changes_and_saves_only_accepted_ones(open_app, tmp_path):
    async with open_app(TEXT, (80, 24), task="repair") as driver:
        await driver.press("ctrl+r")
        await driver.press("v")
        assert "? suggestion   ☐ left out unless you accept it" in driver.screen_text
        await driver.press("a")
        assert "✗ sure change   ☐ applied unless you reject it" in driver.screen_text
        await driver.export_to("copy.txt")
    expected = TEXT.replace("eat often", "often eat").replace("where is he", "where he is")
    assert (tmp_path / "copy.txt").read_text(encoding="utf-8") == expected


async def test_try_shows_a_suggestion_without_applying_it(open_app):
    async with open_app() as driver:
        await driver.press("f3")
        await driver.set_value("#words", "We eat often fish.")
        assert "? the order may be wrong" in driver.screen_text
        assert "? suggestion: eat often → often eat" in driver.screen_text
