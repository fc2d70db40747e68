"""The Teach view."""

import csv
from typing import NamedTuple

import pytest

from ceskevety_tui import worksheet
from ceskevety_tui.exercises.classes.marking import mark_class

SIZE = (80, 24)
KEY, LISTED = "The goat followed the baker.", "The baker followed the goat."


class Round(NamedTuple):
    """A text with a title, and three sentences of which the last is left out."""

    text: str
    struck: str
    """An order that the first item lists."""
    unsure: str
    """An order of the second item that does not start with the tile that the test gives."""
    wrong: str
    error_title: str


ROUNDS = {
    "en": Round(
        f"On the Farm\n{KEY}\nTom: We often ate soup in the evening.\nIt was [/x] very dark.\n",
        LISTED,
        "in the evening we ofen ate soup",
        "We ate often soup in the evening.",
        "Adverb before the main verb",
    ),
    "cs": Round(
        "Na statku\nLiška běží do lesa.\nEva: Koupil jsem si nový telefon.\nVenku byla velká tma.\n",
        "Do lesa běží liška.",
        "novy telefon jsem si koupil",
        "Koupil si jsem nový telefon.",
        "Pomocné sloveso před ostatními",
    ),
}


def get_lesson(driver):
    return driver.app.teach.workspace.session.lesson


async def move_to_row(driver, text):
    step = driver.app.teach.workspace.step
    row = next(index for index in range(step.table.row_count) if text in str(step.get_cells(index)))
    await driver.press("home", *["down"] * row)


@pytest.mark.parametrize("language", ROUNDS)
async def test_whole_round_from_a_text_to_feedback_pages(open_app, write_file, tmp_path, language):
    text, struck, unsure, wrong, error_title = ROUNDS[language]
    async with open_app(text, SIZE, "unit.txt") as driver:
        await driver.press("f6")
        assert "3 of 3 sentences ticked" in driver.screen_text
        await driver.press("end", "space", "enter")
        await move_to_row(driver, struck)
        await driver.press("space")
        assert f"✗ {struck}" in driver.screen_text
        await driver.press("end", "t", "space", "f", "enter")
        first, second = get_lesson(driver).items
        assert len(second.first.split()) == 2
        await driver.press("e")
        assert "holds its answers" in driver.screen_text
        await driver.set_value("#title", "Unit [b]")
        await driver.press("enter")
        sheet = (tmp_path / "unit-sheet.html").read_text("utf-8")
        assert "Unit [b]" in sheet
        assert first.key not in sheet
        assert first.key in (tmp_path / "unit.practice.html").read_text("utf-8")
        assert [item.prompt for item in worksheet(tmp_path / "unit-key.xlsx")] == [first.prompt, second.prompt]

        (tmp_path / "class").mkdir()
        write_file(f"1. {first.key}\n2. {unsure}\n", "class/Ava.txt")
        write_file(f"1. {struck}\n2. {unsure}\n", "class/Bo.txt")
        write_file(f"2. {wrong}\n", "class/Cy.txt")
        await driver.press("3", "o")
        await driver.set_value("Input", "class")
        await driver.press("enter")
        await driver.press("enter")
        assert "3 pupils · 17% right · 2 unsure" in driver.screen_text
        await driver.press("y")
        assert "3 pupils · 50% right · none unsure" in driver.screen_text
        await driver.press("4")
        assert [line.split()[-2] for line in driver.screen_text.splitlines()[4:7]] == ["2/2", "1/2", "0/2"]
        await driver.press("5")
        assert "2/3" in driver.screen_text
        await driver.press("6")
        assert error_title in driver.screen_text
        await driver.press("e")
        await driver.set_value("#marks-path", "marks.csv")
        await driver.press("enter")
    rows = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8").splitlines())
    assert [row["points"] for row in rows] == list("110100")
    assert len(list((tmp_path / "class-feedback").iterdir())) == 3
    assert error_title in (tmp_path / "class-feedback" / "Cy.feedback.html").read_text("utf-8")
    next_class = mark_class(f"name,1,2\nDi,{struck},{unsure}\n", tmp_path / "unit-key.xlsx")
    assert [mark.verdict for _, mark in next_class] == ["wrong", "valid"]


async def test_lesson_of_a_topic_and_an_own_sentence_is_resumed_after_quitting(open_app):
    async with open_app(f"{KEY} It was dark.", SIZE) as driver:
        await driver.press("f6")
        await driver.press("t")
        rows = [line for line in driver.screen_text.splitlines()[1:] if line.strip("│ ")]
        await driver.press(*["down"] * next(index for index, row in enumerate(rows) if "Article" in row), "enter")
        assert "1 of 2 sentences ticked" in driver.screen_text
        await driver.press("n")
        await driver.set_value("Input", "We / ate / hot soup.")
        await driver.press("enter")
        await driver.press("2", "down", "space")
        items = get_lesson(driver).items
    assert (items[0].wrong, sorted(items[1].tiles)) == ((LISTED,), ["ate", "hot soup", "we"])
    async with open_app(None, SIZE) as driver:
        await driver.press("f6")
        await driver.wait_for_idle()
        assert get_lesson(driver).items == items


async def test_edits_go_into_the_key_file_and_its_edits_are_read_back(open_app, tmp_path):
    key_path, odd_order = tmp_path / "key.csv", "The goat the baker followed."
    async with open_app(KEY, SIZE) as driver:
        await driver.press("f6")
        await driver.press("e")
        await driver.set_value("#sheet-path", "input.txt")
        await driver.press("enter")
        assert "is also the input" in driver.screen_text
        for field, name in {"sheet": "", "key": "key.csv", "page": ""}.items():
            await driver.set_value(f"#{field}-path", name)
        await driver.press("enter")
        await driver.press("2", "w", *"12453", "enter")
        assert worksheet(key_path)[0].wrong == (odd_order,)
        moved_path = key_path.rename(tmp_path / "moved.csv")
        await driver.press("u")
        assert "1 decision not yet in the key's file" in driver.screen_text
        moved_path.rename(key_path)
        await driver.press("ctrl+r")
        assert worksheet(key_path)[0].wrong == ()
        key_path.write_text(key_path.read_text("utf-8").replace(LISTED, "").replace("\n1,", "\n7,"), "utf-8")
        await driver.wait_until(lambda: get_lesson(driver).items[0].number == 7)
        await driver.wait_for_idle()
        assert f"✗ {LISTED}" in driver.screen_text


async def test_unusable_text_and_answers_are_reported(open_app, write_file):
    async with open_app("Oh!\n", SIZE) as driver:
        await driver.press("f6")
        assert "No sentence can become an item" in driver.screen_text
        driver.app.controls.set_file(write_file(KEY, "other.txt"))
        await driver.wait_for_idle()
        write_file("name,colour\nAva,red\n", "class.csv")
        await driver.press("3", "y", "o")
        await driver.set_value("Input", "class.csv")
        await driver.press("enter")
        assert "no column holds answers" in driver.screen_text
