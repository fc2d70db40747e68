"""Cooperative cancellation for long-running operations."""

from collections.abc import Callable
from threading import Event

from ceskevety_tui.core.errors import Cancelled

CancellationCheck = Callable[[], None]
"""A function that raises `Cancelled` if cancellation has been requested. Long loops call it on each iteration."""


def create_cancellation_check(*stop_events: Event | None) -> CancellationCheck:
    """Return a check that raises once any of `stop_events` is set."""

    def raise_if_cancelled() -> None:
        if any(event and event.is_set() for event in stop_events):
            raise Cancelled("cancelled")

    return raise_if_cancelled


never_cancelled = create_cancellation_check()
