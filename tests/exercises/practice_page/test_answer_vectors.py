"""The page's script and `mark` compare answers alike."""

import tomllib
from pathlib import Path

import pytest

from ceskevety_tui.exercises.grading.marking import Attempt, mark_attempts
from ceskevety_tui.packs.pack import open_pack
from tests.exercises.practice_page.pages import create_item, write_page

VECTORS = tomllib.loads(Path(__file__).with_name("answer_vectors.toml").read_text("utf-8"))["item"]
EXPECTED_OUTCOMES = {
    (index, answer): outcome
    for index, vector in enumerate(VECTORS)
    for outcome, answers in vector.pop("answers").items()
    for answer in answers
}
ITEMS = [create_item(number, **vector) for number, vector in enumerate(VECTORS, 1)]
OUTCOMES_BY_VERDICT = {"exact": "accepted", "valid": "accepted", "unsure": "unlisted", "other-words": "other_words"}
COMPARE_IN_PAGE = """([index, chunks]) => {
  const item = page.items[index];
  let state = { order: getInitialOrder(item), remainder: "" };
  for (const chunk of chunks) state = placeTypedTiles(item, state.order, state.remainder + chunk, false);
  const { order, remainder } = placeTypedTiles(item, state.order, state.remainder, true);
  return order.length < item.tiles.length || remainder ? "other_words" : markOrder(item, order).verdict;
}"""


@pytest.fixture(scope="module")
def page_path(phone, tmp_path_factory):
    return write_page(tmp_path_factory.mktemp("vectors") / "unit.practice.html", ITEMS)


def test_mark_gives_each_vector_its_outcome():
    attempts = [
        Attempt.from_item(answer, ITEMS[index], open_pack(ITEMS[index].language)) for index, answer in EXPECTED_OUTCOMES
    ]
    outcomes = [OUTCOMES_BY_VERDICT.get(mark.verdict, mark.verdict) for mark in mark_attempts(attempts, strict=True)]
    assert dict(zip(EXPECTED_OUTCOMES, outcomes, strict=True)) == EXPECTED_OUTCOMES


@pytest.mark.parametrize("split_input", [list, lambda answer: [answer]], ids=["typed", "pasted"])
def test_the_script_gives_each_vector_its_outcome(open_page, page_path, split_input):
    page = open_page(page_path, name="").page
    outcomes = {
        (index, answer): page.evaluate(COMPARE_IN_PAGE, [index, split_input(answer)])
        for index, answer in EXPECTED_OUTCOMES
    }
    assert outcomes == EXPECTED_OUTCOMES
