"""The timers of each feature through the headless app, and the measurement of its responsiveness."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from textual.widgets import Input, Select

from ceskevety_tui.benchmark.timers import Timer
from ceskevety_tui.benchmark.workloads import Workload
from ceskevety_tui.exercises.lessons.generation import create_entry
from ceskevety_tui.formats.registry import INPUT_FORMATS, RESULT_FORMATS
from ceskevety_tui.formats.tables.writing import Table
from ceskevety_tui.packs.locations import get_sample_path
from ceskevety_tui.tui.app import CeskeVetyApp, configure_interpreter
from ceskevety_tui.tui.options import AppOptions

LARGE_SENTENCE_COUNT = 50_000
POLL_INTERVAL = 0.002


async def _time_until(condition: Callable[[], object], action: Callable[[], object] = lambda: None) -> float:
    """Call `action`, and return the seconds until `condition` holds."""
    start_time = time.perf_counter()
    action()
    await asyncio.sleep(0)
    while not condition():
        await asyncio.sleep(POLL_INTERVAL)
    return time.perf_counter() - start_time


def _is_idle(app: CeskeVetyApp) -> bool:
    return not app.view.status.is_any_busy and all(worker.is_finished for worker in app.workers)


@asynccontextmanager
async def _open_app(
    workload: Workload, path: Path, method: str | None = None, shuffle: bool | None = None
) -> AsyncIterator[CeskeVetyApp]:
    configure_interpreter()
    app = CeskeVetyApp(
        path, AppOptions(workload.language, method, shuffle=shuffle), workload.directory / "settings.json"
    )
    async with app.run_test(size=(140, 45)):
        await _time_until(lambda: app.browse.table.row_count)
        yield app


async def _time_browse(method: str, input_format: str, workload: Workload, sentence_count: int) -> float:
    path = workload.get_path(sentence_count, input_format)
    async with _open_app(workload, path, method=method, shuffle=input_format == "originals") as app:
        return await _time_until(lambda: len(app.browse.listing.entries) == sentence_count, app.action_run)


async def _time_compare(use_heat_map: bool, workload: Workload, sentence_count: int) -> float:
    async with _open_app(workload, workload.get_path(sentence_count, "pairs")) as app:
        app.compare.mode = "heat" if use_heat_map else "sentences"
        return await _time_until(lambda: _is_idle(app), app.compare.start_run)


async def _time_playground(workload: Workload, sentence_count: int) -> float:
    """Return the total time from each edit of the input field until all methods and repair have finished."""
    async with _open_app(workload, workload.get_path(1)) as app:
        app.action_show_view("try")
        await _time_until(lambda: app.view.id == "try")
        input_field, total_seconds = app.view.query_one(Input), 0.0
        for line in workload.read_lines(sentence_count):
            text = f"{line} " if input_field.value == line else line  # An unchanged value would start no run.
            set_text = partial(setattr, input_field, "value", text)
            total_seconds += await _time_until(lambda: not _is_idle(app), set_text)
            total_seconds += await _time_until(lambda: _is_idle(app))
        return total_seconds


async def _time_export(output_format: str, workload: Workload, sentence_count: int) -> float:
    path = workload.get_path(100, "pairs")
    async with _open_app(workload, path, method="ngram" if workload.token_count < 100 else "syntactic") as app:
        await _time_until(lambda: _is_idle(app), app.action_run)
        listing = app.browse.listing
        listing.entries = (listing.entries * (sentence_count // 100 + 1))[:sentence_count]
        action = partial(
            app.browse.exports.start, app.browse.build_export_content(), workload.directory / "export", output_format
        )
        return await _time_until(lambda: _is_idle(app), action)


async def _time_teach(workload: Workload, sentence_count: int) -> float:
    """Return the time until Teach has generated and stored the items of `sentence_count` new sentences."""
    with TemporaryDirectory() as directory:  # A new text has no stored lesson.
        path = Path(directory, "text.txt")
        path.write_bytes(get_sample_path(workload.language).read_bytes())
        async with _open_app(workload, path) as app:
            app.action_show_view("teach")
            await _time_until(lambda: app.teach.workspace and app.teach.workspace.is_mounted and _is_idle(app))
            assert app.teach.workspace
            session = app.teach.workspace.session
            entries = [create_entry(session.lesson, line) for line in workload.read_lines(sentence_count, "originals")]
            action = partial(session.edit_lesson, session.lesson.with_entries(entries))
            return await _time_until(lambda: not session.lesson.pending_entries, action)


def create_app_timers(methods: Sequence[str]) -> dict[str, Timer]:
    """Return a timer per feature, from the action to the last row. Readers and the shuffle use the fastest method."""
    async_timers: dict[str, Callable[[Workload, int], Awaitable[float]]] = {
        **{method: partial(_time_browse, method, "plain") for method in methods},
        "repair": _time_playground,
        "shuffle": partial(_time_browse, "syntactic", "originals"),
        "worksheet": _time_teach,
        "evaluate": partial(_time_compare, True),
        "compare": partial(_time_compare, False),
        **{f"read {name}": partial(_time_browse, "syntactic", name) for name in INPUT_FORMATS if name != "plain"},
        **{f"export {name}": partial(_time_export, name) for name in RESULT_FORMATS},
    }

    async def run_timer(feature: str, workload: Workload, sentence_count: int) -> float:
        return await async_timers[feature](workload, sentence_count)

    def create_timer(feature: str) -> Timer:
        return lambda workload, sentence_count: asyncio.run(run_timer(feature, workload, sentence_count))

    return {feature: create_timer(feature) for feature in async_timers}


class _LatencyMonitor:
    """Tracks the event loop's maximum latency: the seconds by which a short sleep overruns."""

    def __init__(self) -> None:
        self._max_latency = 0.0
        self.task = asyncio.create_task(self._poll())

    async def _poll(self) -> None:
        while True:
            start_time = time.perf_counter()
            await asyncio.sleep(POLL_INTERVAL)
            self._max_latency = max(self._max_latency, time.perf_counter() - start_time - POLL_INTERVAL)

    def pop_max_latency(self) -> float:
        max_latency, self._max_latency = self._max_latency, 0.0
        return max_latency


async def _measure_responsiveness(workload: Workload, run_seconds: float) -> dict[str, float]:
    """Return the seconds of each latency, by label. The first run is cancelled after `run_seconds`."""
    times = {}
    async with _open_app(workload, workload.get_path(LARGE_SENTENCE_COUNT, "pairs"), method="neural") as app:
        monitor, listing = _LatencyMonitor(), app.browse.listing
        times["first results (neural)"] = await _time_until(lambda: listing.entries, app.action_run)
        await asyncio.sleep(run_seconds)
        times["longest stall while it runs"] = monitor.pop_max_latency()
        times["cancel, until the worker has stopped"] = await _time_until(lambda: _is_idle(app), app.action_cancel)
        app.controls.update_settings(method="syntactic")
        await _time_until(lambda: len(listing.entries) == LARGE_SENTENCE_COUNT and _is_idle(app), app.action_run)
        times["longest stall in a whole run (syntactic)"] = monitor.pop_max_latency()
        for name, selector, value in (("filter", "#browse .find", "a"), ("sort", "#browse .sort", "index")):
            control = app.query_one(selector)
            assert isinstance(control, Input | Select)
            control.value = value
            await asyncio.sleep(0.3)
            times[f"longest stall on {name}, of the finished table"] = monitor.pop_max_latency()
        app.controls.update_settings(method="neural")
        await _time_until(lambda: 0 < len(listing.entries) < LARGE_SENTENCE_COUNT, app.action_run)
        times["longest stall on starting again"] = monitor.pop_max_latency()
        monitor.task.cancel()
        start_time = time.perf_counter()
        await app.action_quit()
    return times | {"quit during a run": time.perf_counter() - start_time}


def build_responsiveness_table(workload: Workload, run_seconds: float) -> Table:
    times = asyncio.run(_measure_responsiveness(workload, run_seconds))
    rows = [[name, f"{1000 * seconds:.0f}"] for name, seconds in times.items()]
    return Table(f"The app with {LARGE_SENTENCE_COUNT:,} sentences", ["what", "ms"], rows)
