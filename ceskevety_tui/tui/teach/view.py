"""Teach's loading of a lesson. Its steps import the models, so they are mounted only when a lesson is open."""

import os
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.message import Message
from textual.widgets import Static

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, Severity
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.tui.base.view import View
from ceskevety_tui.tui.formatting.text import MUTED, style_text
from ceskevety_tui.tui.jobs import Job
from ceskevety_tui.tui.run_config import RunConfig

if TYPE_CHECKING:
    from ceskevety_tui.exercises.lessons.lesson import Lesson
    from ceskevety_tui.exercises.lessons.storage import LessonStore
    from ceskevety_tui.tui.teach.workspace import Workspace

POLL_INTERVAL_SECONDS = 2


class TeachView(View):
    pane_ids = frozenset(["file", "language"])

    class SourceRestored(Message):
        """The app was started without a file, and the last lesson has been found."""

        def __init__(self, path: Path) -> None:
            super().__init__()
            self.path = path

    def __init__(self, get_run_config: Callable[[], RunConfig], lesson_directory: Path) -> None:
        super().__init__(get_run_config, id="teach")
        self.workspace: Workspace | None = None
        self._lesson_directory = lesson_directory
        self._loaded_config: RunConfig | None = None
        self._is_watching = False
        """Whether a change of the lesson's files reloads it. A failed load suspends that until ctrl+r."""

    def compose(self) -> ComposeResult:
        yield Static(id="teach-message", markup=False)

    def on_mount(self) -> None:
        self.set_interval(POLL_INTERVAL_SECONDS, self.reload_changed_files)

    def focus_content(self) -> None:
        if self.workspace:
            self.workspace.step.table.focus()

    def handle_activation(self) -> None:
        self.focus_content()
        self.handle_settings_change()

    def handle_settings_change(self) -> None:
        if self.display and self._loaded_config != self.get_run_config():
            self.start_run()

    def reload_changed_files(self) -> None:
        if self.display and self.workspace and self._is_watching and len(self.app.screen_stack) == 1:
            lesson = self.workspace.session.lesson
            if any(map(lesson.has_file_changed, [lesson.source_path, lesson.key_path])):
                self.start_run()

    def start_run(self) -> None:
        config, is_first_load = self.get_run_config(), self._loaded_config is None
        self._loaded_config, self._is_watching = config, False
        source_path = os.path.realpath(config.input_path)
        lesson = self.workspace.session.lesson if self.workspace else None
        if not lesson or lesson.source_path != source_path:
            lesson = None
            self._show_message("Reading the text…", MUTED)
        load_lesson = partial(self._load_lesson, config, source_path, lesson, is_first_load and not config.file)
        self.status.start_job(load_lesson, self._handle_abort)

    def _load_lesson(
        self, config: RunConfig, source_path: str, open_lesson: Lesson | None, should_restore: bool, job: Job
    ) -> None:
        from ceskevety_tui.exercises.lessons.lesson import Lesson
        from ceskevety_tui.exercises.lessons.loading import refresh_lesson
        from ceskevety_tui.exercises.lessons.storage import LessonStore

        store, diagnostics = LessonStore(self._lesson_directory), list[Diagnostic]()
        if should_restore and (latest_path := store.find_latest_source()) not in (None, source_path):
            job.post(self.post_message, self.SourceRestored(Path(str(latest_path))))
            return
        import_module("ceskevety_tui.tui.teach.workspace")  # On the UI thread, this import would block the app.
        previous = open_lesson or store.load_lesson(source_path) or Lesson(source_path)
        language, options = config.settings.language, config.reader_options._asdict()
        try:
            lesson, is_current = (
                refresh_lesson(previous, language, options, job.check_cancelled, diagnostics.append),
                True,
            )
        except InputError as error:
            if not previous.entries:
                raise
            lesson, is_current = previous, False
            diagnostics = [Diagnostic(DiagnosticCode.INPUT_FORMAT, f"{error}; ctrl+r reads it again")]
        job.post(self._show_lesson, store, open_lesson, lesson, diagnostics, is_current)

    def _show_lesson(
        self,
        store: LessonStore,
        open_lesson: Lesson | None,
        lesson: Lesson,
        diagnostics: list[Diagnostic],
        is_current: bool,
    ) -> None:
        from ceskevety_tui.tui.teach.workspace import Workspace

        if self.workspace and open_lesson is not self.workspace.session.lesson:
            self.start_run()  # The lesson was edited while it was being read.
            return
        self.status.release_job()
        self._is_watching = is_current
        for diagnostic in diagnostics:
            if diagnostic.severity is not Severity.INFO:
                self.show_error(diagnostic)
        if self.workspace:
            self.workspace.session.reload_lesson(lesson)
            return
        notes = [note.message for note in diagnostics if note.code is DiagnosticCode.IGNORED_CONTENT]
        self.workspace = Workspace(self, store, lesson, "; ".join(notes))
        self.query_one("#teach-message").display = False
        self.mount(self.workspace)

    def _handle_abort(self, error_message: str) -> bool:
        if self.workspace:
            return False
        self._show_message(f"{error_message or 'Cancelled'}. Ctrl+o opens a file, ctrl+r tries again.", "$text-warning")
        return self.display

    def _show_message(self, message: str, style: str) -> None:
        """Close the lesson, and display `message` instead."""
        if self.workspace:
            self.workspace.remove()
            self.workspace = None
        label = self.query_one("#teach-message", Static)
        label.update(style_text(message, style))
        label.display = True

    def action_export(self) -> None:
        if self.workspace:
            self.workspace.step.action_export()
