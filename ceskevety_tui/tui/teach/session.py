"""An open lesson: its undo history, its storage, and the jobs that keep its items and marks current."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import randrange
from threading import Event

from textual.widget import Widget

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticHandler, Severity
from ceskevety_tui.core.errors import CeskeVetyError
from ceskevety_tui.exercises.classes.key_updates import KeyUpdater
from ceskevety_tui.exercises.classes.marking import MarkedResponse, mark_class
from ceskevety_tui.exercises.decisions import Status
from ceskevety_tui.exercises.items import Item, Prompt
from ceskevety_tui.exercises.lessons.generation import generate_items, shuffle_item
from ceskevety_tui.exercises.lessons.lesson import Entry, Lesson, get_file_version
from ceskevety_tui.exercises.lessons.storage import LessonStore
from ceskevety_tui.tui.jobs import Job, JobSlot
from ceskevety_tui.tui.notifications import notify_error

MAX_UNDO_STEPS = 200


class Session:
    def __init__(self, owner: Widget, store: LessonStore, lesson: Lesson, on_change: Callable[[], None]) -> None:
        """`on_change` is called on the UI thread whenever the lesson or the marks change."""
        self.lesson = lesson
        self.marked: Sequence[MarkedResponse] = ()
        self.marking_error = ""
        self.is_marking = False
        self.export_stop_event = Event()
        """Set to cancel the running export of the sheet."""
        self._owner, self._store, self.notify_change = owner, store, on_change
        self._history: list[Lesson] = []
        self._is_edited = bool(lesson.unsaved_decisions)
        """Whether the lesson is stored on each change. One that has only been looked at is not."""
        self._marked_inputs: tuple[object, ...] | None = None
        """The arguments of the latest marking job."""
        self._reported_diagnostics: set[str] = set()
        self._generation_job, self._marking_job = JobSlot(owner), JobSlot(owner)

    def _start_jobs(self) -> None:
        """Generate the missing items, and mark the answers again if they or the key have changed."""
        lesson = self.lesson

        def generate_entries(job: Job) -> None:
            for entries in generate_items(lesson, job.check_cancelled):
                job.post(self._add_items, entries)

        if not self._owner.is_attached:  # An export can finish after another text has been opened.
            return
        if lesson.pending_entries:
            self._generation_job.start(generate_entries, self._show_error)
        self._start_marking()

    # Edits

    def edit_lesson(self, lesson: Lesson) -> None:
        """Apply an edit that can be undone."""
        if lesson != self.lesson:
            self._history = [*self._history[-MAX_UNDO_STEPS:], self.lesson]
            self.save_lesson(lesson)

    def save_lesson(self, lesson: Lesson) -> None:
        self._is_edited = True
        self._set_lesson(lesson)
        self._start_jobs()

    def reload_lesson(self, lesson: Lesson) -> None:
        """Take `lesson` as it was read from its files, and read the answers again."""
        self._marked_inputs = None
        if lesson != self.lesson:
            self.clear_history()
        self._set_lesson(lesson)
        self._start_jobs()

    def clear_history(self) -> None:
        """Prevent undo past a point at which the files have changed."""
        self._history = []

    def undo_edit(self) -> bool:
        """Return whether there was an edit to undo."""
        if not self._history:
            return False
        self.save_lesson(replace(self.lesson, entries=self._history.pop().entries).with_decisions_since(self.lesson))
        return True

    def set_order_status(self, key: str, text: str, status: Status) -> None:
        try:
            self.edit_lesson(self.lesson.with_order_status(key, text, status))
        except CeskeVetyError as error:
            self._show_error(str(error))

    def shuffle_tiles(self, item: Item, solved: Prompt) -> None:
        """Give `item` the tiles of `solved`, in a new shuffle."""
        lesson, seed = self.lesson, randrange(1, 1 << 30)

        def apply_shuffle(shuffled: Item) -> None:
            if (entry := self.lesson.find_entry(item.key)) and entry.item:
                current = replace(entry.item, tiles=shuffled.tiles, first=shuffled.first, solution=shuffled.solution)
                self.edit_lesson(self.lesson.with_entries([replace(entry, item=current)]))

        Job(
            self._owner,
            lambda job: job.post(apply_shuffle, shuffle_item(lesson, item, solved, seed, job.check_cancelled)),
            self._show_error,
        )

    def load_answers(self, path: Path) -> None:
        self.marked, self._marked_inputs, self._reported_diagnostics = (), None, set()
        self.save_lesson(replace(self.lesson, answers_path=str(path.absolute()), answer_columns=""))

    def _add_items(self, generated_entries: Sequence[Entry]) -> None:
        entries = []
        for generated in generated_entries:
            if (entry := self.lesson.find_entry(generated.text)) and not entry.item:
                entries.append(replace(generated, is_selected=entry.is_selected and generated.is_selected))
        self._set_lesson(self.lesson.with_entries(entries))
        self._start_marking()

    # Storage

    def _set_lesson(self, lesson: Lesson) -> None:
        self.lesson = self._save_decisions(lesson) if lesson.unsaved_decisions else lesson
        try:
            if self._is_edited:
                self._store.save_lesson(self.lesson)
        except CeskeVetyError as error:
            self._show_error(f"the lesson was not saved: {error}")
        self.notify_change()

    def _save_decisions(self, lesson: Lesson) -> Lesson:
        """Write the unsaved decisions to the key file, unless it has changed and has to be read first."""
        if lesson.has_file_changed(lesson.key_path):
            return lesson
        try:
            KeyUpdater(Path(lesson.key_path), lesson.get_pack().conventions).save_decisions(lesson.unsaved_decisions)
        except CeskeVetyError as error:
            self._show_error(f"{error}. The decision is kept, and is written to the key with the next edit")
            return lesson
        saved = replace(lesson, unsaved_decisions=())
        return saved.with_file_version(lesson.key_path, get_file_version(lesson.key_path))

    # Marking

    def _start_marking(self) -> None:
        lesson = self.lesson
        inputs = (
            lesson.answers_path,
            lesson.answer_columns,
            lesson.strict_spelling,
            lesson.wording_code,
            lesson.questions,
        )
        if (
            not lesson.answers_path
            or inputs == self._marked_inputs
            or lesson.pending_entries
            and not lesson.is_exported
        ):
            return

        def mark_answers(job: Job) -> None:
            diagnostics: list[Diagnostic] = []
            job.post(self._show_marks, mark_lesson(lesson, job.check_cancelled, diagnostics.append), diagnostics)

        self._marked_inputs, self.is_marking = inputs, True
        self._marking_job.start(mark_answers, lambda message: self._show_marks((), (), message))
        self.notify_change()

    def _show_marks(self, marked: Sequence[MarkedResponse], diagnostics: Sequence[Diagnostic], error: str = "") -> None:
        self.marked, self.marking_error, self.is_marking = marked, error, False
        warnings = [text for text in diagnostics if text.severity is not Severity.INFO]
        if new_warnings := [text for text in warnings if text not in self._reported_diagnostics]:
            self._reported_diagnostics.update(new_warnings)
            self._show_error("\n".join(new_warnings[:3]) + "\n…" * (len(new_warnings) > 3))
        self.notify_change()

    def _show_error(self, message: str) -> None:
        notify_error(self._owner.app, message)


def mark_lesson(
    lesson: Lesson,
    check_cancelled: CancellationCheck,
    notify: DiagnosticHandler = lambda message: None,
    output_paths: Sequence[Path] = (),
) -> list[MarkedResponse]:
    """Read the lesson's answers, and mark them by its key. The key's file is not read as a pupil's."""
    return mark_class(
        Path(lesson.answers_path),
        Path(lesson.key_path) if lesson.is_key_file_current else lesson.questions,
        lesson.language or None,
        columns=lesson.answer_columns or None,
        output_paths=output_paths,
        strict_spelling=lesson.strict_spelling,
        wording_code=lesson.wording_code,
        check_cancelled=check_cancelled,
        excluded_paths=[Path(path) for path in (lesson.source_path, lesson.key_path) if path],
        notify=notify,
    )
