"""The state of a lesson: numbering, storage, and merging with its changed files."""

from dataclasses import replace

import pytest

from ceskevety_tui import CeskeVetyError
from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.exercises.lessons.generation import generate_items
from ceskevety_tui.exercises.lessons.lesson import Lesson
from ceskevety_tui.exercises.lessons.loading import refresh_lesson
from ceskevety_tui.exercises.lessons.storage import LessonStore

GOAT, LISTED, SOUP = "The goat followed the baker.", "The baker followed the goat.", "We often ate soup."
TABLE = (
    f"number,tiles,key,also 1\n4,followed / the goat / the baker,{GOAT},{LISTED}\n9,soup / we / ate / often,{SOUP},\n"
)


def load_lesson(lesson):
    lesson = refresh_lesson(lesson, "", {}, never_cancelled, len)
    return lesson.with_entries(entry for batch in generate_items(lesson, never_cancelled) for entry in batch)


def test_marking_uses_the_exported_numbers_until_the_next_export(write_file):
    lesson = load_lesson(Lesson(str(write_file(f"{GOAT} {SOUP}"))))
    lesson = lesson.with_exported_items(lesson.items).with_selection([SOUP])
    assert [(item.number, item.key) for item in lesson.items] == [(1, SOUP)]
    assert [(question.number, question.keys[0]) for question in lesson.questions] == [(1, GOAT), (2, SOUP)]
    assert not lesson.is_sheet_current


def test_opened_key_keeps_its_numbers_and_receives_the_decisions(write_file):
    path = str(write_file(TABLE, "key.csv"))
    lesson = load_lesson(Lesson(path))
    assert (lesson.key_path, lesson.is_sheet_current) == (path, True)
    assert [item.number for item in lesson.with_selection([SOUP]).items] == [9]
    assert lesson.with_order_status(GOAT, LISTED, "wrong").unsaved_decisions == ((4, LISTED, "wrong"),)


def test_unsaved_decision_survives_a_renumbering_of_the_key(write_file):
    lesson = load_lesson(Lesson(str(write_file(TABLE, "key.csv")))).with_order_status(GOAT, LISTED, "wrong")
    write_file(TABLE.replace("\n4,", "\n12,"), "key.csv")
    assert load_lesson(lesson).unsaved_decisions == ((12, LISTED, "wrong"),)


def test_changed_text_keeps_the_edits_and_adds_new_sentences_unselected(write_file):
    lesson = load_lesson(Lesson(str(write_file(GOAT)))).with_order_status(GOAT, LISTED, "wrong")
    write_file(f"{SOUP} {GOAT}")
    lesson = load_lesson(lesson)
    assert [(entry.text, entry.is_selected) for entry in lesson.entries] == [(SOUP, False), (GOAT, True)]
    assert lesson.items[0].wrong == (LISTED,)


def test_stored_lesson_is_read_back_equal(write_file, tmp_path):
    lesson = load_lesson(Lesson(str(write_file(TABLE, "key.csv")))).with_order_status(GOAT, LISTED, "wrong")
    store = LessonStore(tmp_path / "lessons")
    store.save_lesson(lesson := replace(lesson, title="Žluťoučký \udcff"))
    assert store.load_lesson(lesson.source_path) == lesson
    assert store.find_latest_source() == lesson.source_path


def test_invalid_lesson_file_is_reported_and_kept(tmp_path):
    store = LessonStore(tmp_path)
    store.save_lesson(Lesson("story.txt"))
    [path] = tmp_path.iterdir()
    path.write_text("[1", "utf-8")
    with pytest.raises(CeskeVetyError, match="is kept as"):
        store.load_lesson("story.txt")
    assert path.with_suffix(".damaged").read_text("utf-8") == "[1"
    assert store.load_lesson("story.txt") is None


def test_generated_order_is_listed_only_if_the_tiles_allow_it_or_the_teacher_accepts_it(write_file):
    lesson = load_lesson(Lesson(str(write_file(GOAT))))
    [entry] = lesson.entries
    item = replace(entry.item, tiles=("the baker", "the goat followed"), solution=(1, 0))
    lesson = lesson.with_entries([replace(entry, item=item)])
    assert lesson.items[0].also == ()
    assert lesson.with_order_status(GOAT, LISTED, "accepted").items[0].also == (LISTED,)


def test_tiles_typed_into_the_text_replace_the_generated_ones_and_keep_the_decisions(write_file):
    lesson = load_lesson(Lesson(str(write_file(GOAT)))).with_order_status(GOAT, LISTED, "wrong")
    write_file("The goat / followed / the baker.")
    [item] = load_lesson(lesson).items
    assert item.solved_prompt.tiles == ("the goat", "followed", "the baker")
    assert item.wrong == (LISTED,)


def test_tiles_of_the_key_are_kept_until_the_sentences_separators_change(write_file):
    lesson = load_lesson(Lesson(str(write_file(GOAT)), key_path=str(write_file(TABLE, "key.csv"))))
    write_file(f"{GOAT} {SOUP}")
    assert load_lesson(lesson).items[0].solved_prompt.tiles == ("the goat", "followed", "the baker")
    write_file("The goat followed / the / baker.")
    assert load_lesson(lesson).items[0].solved_prompt.tiles == ("the goat followed", "the", "baker")
