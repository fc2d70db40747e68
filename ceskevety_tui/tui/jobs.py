"""Cancellable worker threads that post callbacks to the UI thread."""

import asyncio
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Event, Thread
from typing import Any

from textual.message import Message
from textual.widget import Widget

from ceskevety_tui.core.cancellation import create_cancellation_check
from ceskevety_tui.core.errors import Cancelled, CeskeVetyError

PROGRESS_INTERVAL_SECONDS = 0.25

type JobTarget = Callable[[Job], None]
"""A function that runs in a job's worker thread."""


class JobCrashed(Message):
    """A job raised an exception other than `CeskeVetyError`."""

    def __init__(self, traceback: str) -> None:
        super().__init__()
        self.traceback = traceback


class Job:
    """A worker thread that starts on construction. After `cancel`, none of its callbacks is invoked."""

    def __init__(self, owner: Widget, target: JobTarget, on_error: Callable[[str], None]) -> None:
        """`on_error` receives the error message on the UI thread. The job is cancelled when `owner` is removed."""
        self.stop_event = Event()
        self.check_cancelled = create_cancellation_check(self.stop_event)
        self._owner, self._target, self._on_error = owner, target, on_error
        self._next_progress_time = 0.0
        self._completion: Future[None] = Future()
        self._completion.set_running_or_notify_cancel()
        # A daemon thread is used because the event loop joins the threads of its executor on exit.
        Thread(target=self._run_target, daemon=True).start()
        await_completion: Callable[[], Any] = self._await_completion
        owner.run_worker(await_completion, exit_on_error=False)

    async def _await_completion(self) -> None:
        try:
            await asyncio.wrap_future(self._completion)
        except asyncio.CancelledError:
            self.cancel()
            raise

    def _run_target(self) -> None:
        try:
            self._target(self)
        except Cancelled:
            pass
        except CeskeVetyError as error:
            self.post(self._on_error, str(error))
        except Exception as error:
            self._owner.post_message(JobCrashed(traceback.format_exc()))
            self.post(self._on_error, f"unexpected {type(error).__name__}: {error}; the traceback is printed on exit")
        finally:
            self._completion.set_result(None)

    def post[**P](self, callback: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Schedule `callback(*args, **kwargs)` on the UI thread. Called from the worker thread."""
        if not self.stop_event.is_set():
            self._owner.call_later(self._invoke_callback, partial(callback, *args, **kwargs))

    def _invoke_callback(self, callback: Callable[[], object]) -> None:
        # During shutdown, the widgets that `callback` updates may have been removed before the owner.
        if not self.stop_event.is_set() and self._owner.app.is_running:
            callback()

    def should_report_progress(self) -> bool:
        """Return True at most once in `PROGRESS_INTERVAL_SECONDS`."""
        now = time.monotonic()
        if now <= self._next_progress_time:
            return False
        self._next_progress_time = now + PROGRESS_INTERVAL_SECONDS
        return True

    def sleep(self, seconds: float) -> None:
        """Block the worker thread for `seconds`. Raise `Cancelled` as soon as the job is cancelled."""
        self.stop_event.wait(seconds)
        self.check_cancelled()

    def join(self) -> None:
        self._completion.result()

    def cancel(self) -> None:
        self.stop_event.set()


class JobSlot:
    """Holds at most one job: starting a job cancels the previous one."""

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._job: Job | None = None

    @property
    def has_job(self) -> bool:
        """Whether `start` was called after the last `cancel`. The job may have finished."""
        return self._job is not None

    def start(self, target: JobTarget, on_error: Callable[[str], None]) -> None:
        self.cancel()
        self._job = Job(self._owner, target, on_error)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._job = None
