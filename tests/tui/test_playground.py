"""The Try view."""

from textual import events


async def test_every_method_and_repair_run_on_typed_and_pasted_text(open_app):
    async with open_app() as driver:
        await driver.press("f3")
        await driver.press(*"are How")
        driver.app.post_message(events.Paste(" you\n?"))
        await driver.wait_for_idle()
        rows = {line.split()[1]: line for line in driver.screen_text.splitlines() if len(line.split()) > 2}
        assert {"neural", "repair", "ngram", "syntactic", "morphological"} <= rows.keys()
        assert "How are you?" in rows["neural"]
        assert "%" in rows["neural"]
        assert "English" in driver.screen_text


async def test_verdict_is_updated_with_the_text(open_app):
    async with open_app() as driver:
        await driver.press("f3")
        await driver.set_value("#words", "We eat often fish.")
        assert "✗ the order is probably wrong" in driver.screen_text
        assert "“often” stands before" in driver.screen_text
        await driver.set_value("#words", "We often eat fish.")
        assert "✓ the order looks right" in driver.screen_text
