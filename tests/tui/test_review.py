"""The review of a repair's findings, and saving the document."""

from ceskevety_tui.formats.documents.word.document import parse_word_document
from ceskevety_tui.tui.dialogs.base import ConfirmDialog
from ceskevety_tui.tui.review.screen import ReviewScreen
from tests.formats.word.building import build_docx, build_paragraph

ESSAY = "# Notes [/x]\n\nIt is late. We eat **often** fish.\n\n```\ncode\n```\n\nThey go never to the cinema.\n"
REPAIRED_ESSAY = ESSAY.replace("eat **often**", "**often** eat").replace("go never", "never go")


async def start_review(driver):
    await driver.press("ctrl+r")
    await driver.press("v")


async def test_findings_are_decided_in_context_and_saved_in_the_document_format(open_app, tmp_path):
    async with open_app(ESSAY, (80, 24), "essay.md", task="repair") as driver:
        await start_review(driver)
        for expected in ("Finding 1 of 2", "Notes [/x]", "It is late. We eat often fish.", "eat often → often eat"):
            assert expected in driver.screen_text
        await driver.press("r")
        assert "Finding 2 of 2" in driver.screen_text
        await driver.press("a")
        assert "☑ 1 accepted  ☒ 1 rejected  ☐ 0 undecided" in driver.screen_text
        assert driver.listing.unsaved_numbers
        await driver.press("e")
        await driver.press("enter")
        assert not driver.listing.unsaved_numbers
        await driver.press("u", "ctrl+q")  # The decisions now differ from the saved ones.
        assert isinstance(driver.app.screen, ConfirmDialog)
    assert (tmp_path / "essay.checked.md").read_text("utf-8") == ESSAY.replace("go never", "never go")
    assert (tmp_path / "essay.md").read_text("utf-8") == ESSAY


async def test_undo_restores_each_step_and_shows_its_finding(open_app):
    async with open_app(ESSAY, (80, 24), "essay.md", task="repair") as driver:
        await start_review(driver)
        await driver.press("a", "R")
        assert "☑ 1 accepted  ☒ 1 rejected" in driver.screen_text
        await driver.press("u", "u")
        assert "☐ 2 undecided" in driver.screen_text
        assert "Finding 1 of 2" in driver.screen_text
        assert not driver.listing.unsaved_numbers
        await driver.press("R", "escape")
        assert driver.app.browse.current_entry.result.text == "We eat often fish."
        await driver.press("u")
        assert driver.app.browse.current_entry.result.text == "We often eat fish."


async def test_original_is_replaced_only_after_a_confirmation_that_names_outside_changes(open_app, tmp_path):
    path = tmp_path / "essay.md"
    async with open_app(ESSAY.encode("utf-16"), (80, 24), "essay.md", task="repair") as driver:
        await start_review(driver)
        for expected in (ESSAY, REPAIRED_ESSAY):
            await driver.export_to("essay.md")
            assert "is the original document" in driver.screen_text
            assert path.read_bytes() == expected.encode("utf-16")
            await driver.press("y")
        path.write_text("Edited elsewhere.", "utf-8")
        await driver.export_to("essay.md")
        assert "has changed since it was read" in driver.screen_text


async def test_word_document_is_saved_with_the_accepted_changes_tracked(open_app, tmp_path):
    original = build_docx(build_paragraph("We eat often fish."), build_paragraph("They go never to the cinema."))
    async with open_app(original, (80, 24), "essay.docx") as driver:
        await driver.press("t")
        await driver.press("down", "enter")
        await driver.press("r", "e")
        await driver.press("enter")
    saved_text = parse_word_document((tmp_path / "essay.checked.docx").read_bytes()).text
    assert saved_text == "We often eat fish.\nThey go never to the cinema.\n"


async def test_new_run_closes_the_review(open_app):
    async with open_app(ESSAY, (80, 24), "essay.md", task="repair") as driver:
        await start_review(driver)
        driver.app.action_run()
        await driver.wait_until(lambda: not isinstance(driver.app.screen, ReviewScreen))
        await driver.wait_for_idle()
        assert "2 changed" in driver.screen_text


async def test_heading_has_no_verdict_and_no_review(open_app):
    async with open_app("# Notes on the day\n", (80, 24), "essay.md", task="repair") as driver:
        await start_review(driver)
        assert "Verdict   not judged" in driver.screen_text
        assert "There is no finding to review." in driver.screen_text


async def test_footer_fits_80_columns_during_a_run(open_app):
    async with open_app("We eat often fish.\n", (80, 24), task="repair") as driver:
        for key in ("ctrl+r", "f4"):
            await driver.press(key)
            driver.app.view.status.start_job(lambda job: job.sleep(60))
            await driver.wait_until(lambda: "Cancel" in driver.screen_text.splitlines()[-1])
            assert "f1 Help" in driver.screen_text.splitlines()[-1]
            await driver.press("escape")
