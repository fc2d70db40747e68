"""A view's status line and progress bar."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import ProgressBar, Static

from ceskevety_tui.pipeline.progress import RemainingTimeEstimator
from ceskevety_tui.tui.formatting.text import capitalize_message, style_text
from ceskevety_tui.tui.jobs import Job, JobSlot, JobTarget
from ceskevety_tui.tui.notifications import notify_error

type AbortCallback = Callable[[str], bool]
"""Receives the error message, or an empty string on cancellation. Returns whether it has displayed the error."""


class StatusBar(Horizontal):
    """Owns the view's main job. Only one main job runs in the app: starting one cancels those of all views."""

    def __init__(self) -> None:
        super().__init__()
        self._main_job, self._estimator = JobSlot(self), RemainingTimeEstimator()
        self._abort_callback: AbortCallback = lambda error_message: False

    def compose(self) -> ComposeResult:
        yield Static(id="status-text", markup=False)
        yield ProgressBar(total=1, show_eta=False)

    @property
    def is_busy(self) -> bool:
        return self._main_job.has_job

    @property
    def is_any_busy(self) -> bool:
        """Whether the main job of any view is running."""
        return any(status_bar.is_busy for status_bar in self.screen.query(StatusBar))

    def set_message(self, message: Content | str) -> None:
        self.query_one("#status-text", Static).update(style_text(message) if isinstance(message, str) else message)

    def set_progress(self, completed: float, total: float | None, message: Content | str) -> None:
        self.query_one(ProgressBar).update(total=total, progress=completed)
        suffix = self._estimator.format_suffix(completed, total) if total and self.is_busy else ""
        self.set_message(message + suffix)

    def start_job(self, target: JobTarget, on_abort: AbortCallback = lambda error_message: False) -> None:
        """Run `target` as the main job. `on_abort` is called if it fails or is cancelled."""

        def run_target(job: Job) -> None:
            target(job)
            job.post(self.release_job)

        self.cancel_all_jobs()
        self._abort_callback = on_abort
        self._main_job.start(run_target, self._handle_job_error)
        self.set_progress(0, 1, "Loading…")
        self.refresh_bindings()

    def release_job(self) -> None:
        """Mark the view as idle, and discard the main job's pending callbacks."""
        self._main_job.cancel()
        self.refresh_bindings()

    def cancel_all_jobs(self) -> None:
        for status_bar in self.screen.query(StatusBar):
            status_bar.cancel_job()

    def cancel_job(self) -> None:
        if self.is_busy:
            self.release_job()
            self.set_message("Cancelled")
            self._abort_callback("")

    def _handle_job_error(self, message: str) -> None:
        self.release_job()
        self.set_message("Stopped")
        if not self._abort_callback(capitalize_message(message)):
            notify_error(self.app, message, timeout=20)
