"""The state of a practice round, and its hints."""

import pytest

from ceskevety_tui import Item, Mark
from ceskevety_tui.exercises.practice import MAX_ATTEMPTS, PracticeRound, compute_hint_tiles, find_used_tiles

ITEM = Item(
    number=1,
    tiles=("ski", "the", "in the winter", "twins"),
    first="",
    mark=".",
    key="The twins ski in the winter.",
    also=("In the winter the twins ski.",),
    solution=(1, 3, 0, 2),
    language="en",
    line=1,
)


@pytest.mark.parametrize(
    ("text", "expected"), [("", []), ("In the winter, THE twins", [2, 1, 3]), ("the the oops ski", [1, 0])]
)
def test_used_tiles_are_matched_once_and_other_words_are_skipped(text, expected):
    assert find_used_tiles(ITEM, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("", [1]), ("ski the", [1]), ("the twins in the winter", [1, 3, 0]), ("in the winter", [2, 1])],
)
def test_hint_extends_the_longest_correct_prefix_by_one_tile(text, expected):
    assert compute_hint_tiles(ITEM, text) == expected


@pytest.mark.parametrize(("verdict", "used_hint"), [("wrong", False), ("exact", True)])
def test_failed_or_hinted_item_is_requeued_up_to_the_attempt_limit(verdict, used_hint):
    practice_round = PracticeRound([ITEM])
    requeued = [practice_round.record_answer("", Mark(verdict), used_hint) for _ in range(MAX_ATTEMPTS)]
    assert requeued == [True, True, False]
    assert practice_round.current is None
