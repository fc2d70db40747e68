"""Reads a lesson's text and key again when they change, and merges them with the teacher's edits."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler, Severity
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.classes.key_updates import is_updatable
from ceskevety_tui.exercises.generation.selection import format_skip_counts
from ceskevety_tui.exercises.generation.sources import EditedKey, open_worksheet_source, read_edited_key
from ceskevety_tui.exercises.generation.worksheet import generate_worksheet, read_sentences
from ceskevety_tui.exercises.items import WorksheetConfig
from ceskevety_tui.exercises.lessons.generation import regenerate_tiles
from ceskevety_tui.exercises.lessons.lesson import Entry, Lesson, get_file_version
from ceskevety_tui.pipeline.inputs import Input
from ceskevety_tui.text.tokens import normalize_token

MAX_ENTRIES, MAX_SEGMENTS = 1_000, 5_000
MAX_PRESELECTED_ENTRIES = 20
"""The sentences of a text are selected at first if there are at most this many."""


def refresh_lesson(
    lesson: Lesson,
    language: str,
    reader_options: Mapping[str, str | None],
    check_cancelled: CancellationCheck,
    notify: DiagnosticHandler,
) -> Lesson:
    """Return `lesson` with the current content of its files. `reader_options` are those of `open_input`."""
    path = lesson.source_path
    is_source_new = not lesson.entries or lesson.has_file_changed(path)
    if is_source_new or language != lesson.language:
        lesson = replace(lesson, language=language).with_file_version(path, get_file_version(path))
        source = open_worksheet_source(Path(path), language or None, **reader_options, notify=notify)
        lesson = replace(lesson, detected_language=source.pack.language)
        if not isinstance(source, EditedKey):
            lesson = _apply_typed_tiles(_merge_text(lesson, source, notify), lesson, check_cancelled)
        elif is_source_new:
            lesson = _merge_key(lesson, source, check_cancelled)
            lesson = replace(lesson, key_path=path if is_updatable(Path(path)) else "")
    if lesson.has_file_changed(path := lesson.key_path):
        lesson = lesson.with_file_version(path, get_file_version(path))
        if not (key := read_edited_key(Path(path), language or None, notify=notify)):
            raise InputError("the file has changed, and is no longer a key with tiles", file=path)
        lesson = _merge_key(lesson, key, check_cancelled)
    return lesson


def _merge_text(lesson: Lesson, source: Input, notify: DiagnosticHandler) -> Lesson:
    """Keep the state of each known sentence. One that has left the text is kept if it is selected or exported."""
    segments = list(islice(source.sentences, MAX_SEGMENTS))
    selection = read_sentences(replace(source, sentences=iter(segments)), WorksheetConfig(reject_shuffled=False))
    sentences = selection.sentences[:MAX_ENTRIES]
    summary = f"left out: {format_skip_counts(selection.skip_counts)}" if selection.skip_counts else ""
    if not sentences and not lesson.entries:
        raise InputError("no sentence can become an item" + f" ({summary})" * bool(summary))
    if summary:
        notify(Diagnostic(DiagnosticCode.IGNORED_CONTENT, summary, Severity.INFO))
    if len(segments) == MAX_SEGMENTS or len(selection.sentences) > MAX_ENTRIES:
        notify(Diagnostic(DiagnosticCode.IGNORED_CONTENT, f"only the first {len(sentences):,} sentences are listed"))
    known_entries = {entry.text: entry for entry in lesson.entries}
    is_selected = not known_entries and len(sentences) <= MAX_PRESELECTED_ENTRIES
    entries = [
        replace(known_entries.pop(sentence.text, Entry(sentence, is_selected)), sentence=sentence)
        for sentence in sentences
    ]
    entries += [entry for entry in known_entries.values() if entry.is_selected or entry.exported_number is not None]
    # Only a capitalized word is looked up, so the others need not be stored.
    words = {normalize_token(word) for segment in segments for word in segment.words if word[0].isupper()}
    proper_nouns = {word: is_name for word, is_name in selection.proper_nouns.items() if word in words}
    return replace(lesson, entries=tuple(entries), proper_nouns=proper_nouns)


def _apply_typed_tiles(lesson: Lesson, previous: Lesson, check_cancelled: CancellationCheck) -> Lesson:
    """Regenerate the tiles of each item whose tile separators in the text have changed since `previous`."""
    old_prompts = {
        entry.text: entry.sentence.constraints.prompt for entry in previous.entries if entry.sentence.number is None
    }
    return lesson.with_entries(
        regenerate_tiles(lesson, entry, check_cancelled)
        for entry in lesson.entries
        if entry.item and old_prompts.get(entry.text) not in (None, entry.sentence.constraints.prompt)
    )


def _merge_key(lesson: Lesson, key: EditedKey, check_cancelled: CancellationCheck) -> Lesson:
    """Make the items of `key` the selected and exported ones, and apply the unsaved decisions to them again."""
    items = generate_worksheet(key, WorksheetConfig(), check_cancelled).items
    for text, count in Counter(item.key for item in items).most_common(1):
        if count > 1:
            raise InputError(
                f"a lesson's sentences must differ, but {count} items have the key “{text}”", file=key.name
            )
    sentences = {sentence.number: sentence for sentence in key.sentences}
    old_keys = {question.number: question.keys[0] for question in lesson.questions}
    decisions = lesson.unsaved_decisions
    lesson = replace(lesson, unsaved_decisions=()).with_selection(())
    # A sentence of the text is kept, so that a later change of its tile separators is detected.
    known_sentences = {entry.text: entry.sentence for entry in lesson.entries if entry.sentence.number is None}
    lesson = lesson.with_entries(
        Entry(known_sentences.get(item.key, sentences[item.number]._replace(text=item.key)), True, item)
        for item in items
    )
    lesson = lesson.with_exported_items(items)
    for number, text, status in decisions:
        if (entry := lesson.find_entry(old_keys.get(number, ""))) and entry.exported_question:
            lesson = lesson.with_order_status(entry.text, text, status)
    return lesson
