"""Progress messages: the lines of the thesis's programs, which the app logs too, and the remaining time of a run."""

import time

MIN_ELAPSED_SECONDS = 3.0
MIN_COMPLETED_COUNT, MIN_COMPLETED_RATIO = 20, 0.05
"""The remaining time is estimated after `MIN_ELAPSED_SECONDS`, once either of these is reached."""


def format_start(method: str, source_count: int | None) -> str:
    return f"Method: {method}" + ("" if source_count is None else f", {source_count:,} sources")


def format_progress(number: int, total: int) -> str:
    return f"Reconstructing sentence {number} of {total}"


def format_completion(total: int, seconds: float) -> str:
    noun = "sentence" if total == 1 else "sentences"
    return f"Done: {total} {noun} in {seconds:.2f} s"


class RemainingTimeEstimator:
    """Extrapolates a run's mean rate."""

    def __init__(self) -> None:
        self._start_time, self._completed = time.monotonic(), 0.0

    def format_suffix(self, completed: float, total: float) -> str:
        """Return a suffix for a progress message, such as `, about 3 min left`, or `""` if it is too early to tell.

        A `completed` of 0, or one lower than in the previous call, starts a new run.
        """
        if completed == 0 or completed < self._completed:
            self._start_time = time.monotonic()
        self._completed, elapsed_seconds = completed, time.monotonic() - self._start_time
        min_completed = min(MIN_COMPLETED_COUNT, MIN_COMPLETED_RATIO * total)
        if elapsed_seconds < MIN_ELAPSED_SECONDS or not min_completed <= completed < total:
            return ""
        return f", about {_format_duration(elapsed_seconds * (total - completed) / completed)} left"


def _format_duration(seconds: float) -> str:
    if seconds < 55:
        return f"{max(5, 5 * round(seconds / 5))} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
