"""The Practice view."""

import pytest

from tests.tui.app_driver import SCREEN_SIZES

KEY = "We often ate soup in the evening."


async def press_tile_keys(driver, sentence):
    tiles = driver.app.practice.item.tiles
    await driver.press(*(str(tiles.index(word) + 1) for word in sentence.split()))


@pytest.mark.parametrize("size", SCREEN_SIZES)
async def test_failed_item_is_repeated_and_the_round_ends_with_a_summary(open_app, size):
    async with open_app(KEY, size) as driver:
        await driver.press("f5")
        await press_tile_keys(driver, "we ate soup")
        await driver.press("backspace")
        assert driver.app.practice.answer_field.value == "We ate "
        await press_tile_keys(driver, "often soup in the evening")
        assert "✗ Not in this order" in driver.screen_text
        assert "“often” stands before" in driver.screen_text
        await driver.press("enter")
        await driver.press(*"in the evening we never ate soup", "enter")
        assert "missing: “often”" in driver.screen_text
        await driver.set_value("#answer", "in the evening we ofen ate soup")
        await driver.press("enter")
        assert "misspelt: “ofen”" in driver.screen_text
        assert "another good order" in driver.screen_text
        assert KEY in driver.screen_text
        await driver.press("enter")
        assert "0 of 1 right at once, and 1 more" in driver.screen_text
        assert "We ate often soup" in driver.screen_text
        await driver.press("enter")
        assert driver.app.practice.item.key == KEY


async def test_hint_extends_a_valid_prefix_and_clicks_toggle_tiles(open_app):
    async with open_app(KEY) as driver:
        await driver.press("f5")
        await press_tile_keys(driver, "in the soup")
        await driver.press("down")
        assert driver.app.practice.answer_field.value == "In the evening "
        for word in ["soup", "soup", "we", "often", "ate", "soup"]:
            [(y, line)] = [(y, line) for y, line in enumerate(driver.screen_text.splitlines()) if f" {word}]" in line]
            await driver.pilot.click(offset=(line.index(f" {word}]") + 1, y))
            await driver.wait_for_idle()
        assert "✓ Right" in driver.screen_text
        assert "come again without the hint" in driver.screen_text


async def test_digits_and_brackets_can_be_typed(open_app):
    async with open_app("She bought 2 tickets at the [/x] door.", language="en") as driver:
        await driver.press("f5")
        assert "[/x]" in driver.screen_text
        await driver.press(*"She bought 2 tickets at the [/x] door", "enter")
        assert "✓ Right." in driver.screen_text


async def test_file_without_usable_sentences_is_reported_once(open_app, write_file):
    async with open_app() as driver:
        await driver.press("f5")
        assert "10 items to go" in driver.screen_text
        driver.app.controls.set_file(write_file("Oh!\n"))
        await driver.wait_for_idle()
        assert driver.screen_text.count("no sentence can become an item") == 1


async def test_edited_key_keeps_its_tiles_and_wrong_orders(open_app):
    key = f"tiles,key,wrong\nin the evening / often ate soup / we,{KEY},In the evening we often ate soup.\n"
    async with open_app(key, name="key.csv") as driver:
        await driver.press("f5")
        assert "often ate soup]" in driver.screen_text
        await driver.press(*"in the evening we often ate soup", "enter")
        assert "✗ Not in this order" in driver.screen_text
