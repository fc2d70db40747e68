"""Export of the practice page. These tests need no browser."""

import json

import pytest

from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.exercises.export.usual_mistakes import Mistake, find_usual_mistakes
from tests.exercises.practice_page.pages import create_item

CLITICS_ITEM = create_item(
    1,
    "si / nový / včera / telefon / koupil / jsem / .",
    "Včera jsem si koupil nový telefon.",
    also=["Nový telefon jsem si koupil včera."],
    rejected=["Koupil jsem si včera nový telefon."],
    language="cs",
)


@pytest.fixture(scope="module")
def mistakes():
    return {mistake.answer: mistake for mistake in find_usual_mistakes(CLITICS_ITEM, "en", None, never_cancelled)}


@pytest.mark.parametrize(
    ("answer", "better"),
    [
        ("včera si jsem koupil nový telefon", CLITICS_ITEM.key),
        ("nový telefon si jsem koupil včera", CLITICS_ITEM.also[0]),
    ],
)
def test_a_mistake_is_corrected_to_the_nearest_listed_order(mistakes, answer, better):
    assert mistakes[answer].better == better


def test_reasons_are_in_the_requested_wording(mistakes):
    [reason] = mistakes["včera si jsem koupil nový telefon"].reasons
    assert "“jsem”" in reason


def test_only_a_rejected_order_is_a_mistake_without_a_reason(mistakes):
    unexplained = [mistake for mistake in mistakes.values() if not mistake.reasons]
    assert unexplained == [Mistake(CLITICS_ITEM.wrong[0], CLITICS_ITEM.key, ())]


def test_an_unlisted_valid_order_is_no_mistake(mistakes):
    assert "včera jsem si nový telefon koupil" not in mistakes


def test_the_command_says_that_the_page_holds_the_answers_and_mark_reads_them(run_cli, write_file):
    write_file("number,tiles,key,wrong 1\n7,fish / eat / we / <b> / .,We eat <b> fish.,Fish we eat <b>.\n", "key.csv")
    assert "holds its answers" in run_cli("worksheet", "-l", "en", "-i", "key.csv", "-o", "unit.practice.html").stderr
    answers = write_file("name,item,answer\nAva,7,We eat <b> fish.\nBen,7,Fish we eat <b>.\n", "class.csv")
    rows = map(json.loads, run_cli("mark", answers, "--key", "unit.practice.html", "--json").stdout.splitlines())
    assert [(row["item"], row["verdict"]) for row in rows] == [(7, "exact"), (7, "wrong")]
