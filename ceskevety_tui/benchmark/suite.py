"""Runs the benchmarks and formats their tables."""

import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ceskevety_tui.benchmark.app_timers import LARGE_SENTENCE_COUNT, build_responsiveness_table, create_app_timers
from ceskevety_tui.benchmark.timers import PROGRAM, Timer, create_command_timers, create_library_timers, time_process
from ceskevety_tui.benchmark.workloads import Workload
from ceskevety_tui.formats.tables.writing import Table
from ceskevety_tui.ordering.registry import METHODS
from ceskevety_tui.pipeline.workers import get_cpu_count

MIXED_SENTENCE_COUNTS = (1, 100, LARGE_SENTENCE_COUNT)
"""The sizes of the workloads of mixed sentence lengths."""
FIXED_TOKEN_COUNTS, FIXED_SENTENCE_COUNT = (5, 25, 150), 1_000
"""The sentence lengths and the size of the workloads of one length."""
STARTUP_RUN_COUNT = 7


def run_benchmark(
    language: str, time_limit: float, row_filter: re.Pattern[str], include_pretrained: bool, log: Callable[[str], None]
) -> Iterator[Table]:
    """Yield the tables of start-up time, app responsiveness and throughput.

    `time_limit` is in seconds per cell. `row_filter` is searched for in `feature, interface`. `log` receives each row.
    """
    methods = [name for name, method in METHODS.items() if include_pretrained or not method.external_model]
    timers_by_interface = {
        "library": create_library_timers(methods),
        "command": create_command_timers(methods),
        "app": create_app_timers(methods),
    }
    with tempfile.TemporaryDirectory() as directory:
        mixed_workload = Workload(language, 0, Path(directory))
        fixed_workloads = [Workload(language, token_count, Path(directory)) for token_count in FIXED_TOKEN_COUNTS]
        if row_filter.search("start-up, command"):
            yield _build_startup_table()
        if row_filter.search("responsiveness, app"):
            yield build_responsiveness_table(mixed_workload, time_limit)
        rows = []
        for feature in timers_by_interface["library"]:
            for interface, timers in timers_by_interface.items():
                if feature in timers and row_filter.search(f"{feature}, {interface}"):
                    cells = _measure_throughput(timers[feature], mixed_workload, MIXED_SENTENCE_COUNTS, time_limit)
                    for workload in fixed_workloads:
                        cells += _measure_throughput(timers[feature], workload, [FIXED_SENTENCE_COUNT], time_limit)
                    rows.append([feature, interface, *cells])
                    log("  ".join(rows[-1]))
    headers = ["feature", "interface", *(f"{count:,}" for count in MIXED_SENTENCE_COUNTS)]
    headers += [f"{count} tokens" for count in FIXED_TOKEN_COUNTS]
    note = (
        f"The first three columns are numbers of sentences of mixed length; the others have {FIXED_SENTENCE_COUNT:,} "
        f"of one length. A star marks a run cut to fewer sentences to fit {time_limit:g} s."
    )
    if rows:
        yield Table(f"Sentences a second ({language}, {get_cpu_count()} cores)", headers, rows, note)


def _measure_throughput(timer: Timer, workload: Workload, target_counts: Sequence[int], time_limit: float) -> list[str]:
    """Return a cell of sentences per second for each of the increasing `target_counts`.

    The sentence count grows geometrically. If the time beyond start-up nears `time_limit` first, the cell gets a `*`.
    """
    count, seconds = 1, timer(workload, 1)
    if seconds < time_limit / 10:
        seconds = timer(workload, 1)  # The first call may include model loading.
    startup_seconds, cells = seconds, []
    for target_count in target_counts:
        while count < target_count and (net_seconds := max(0, seconds - startup_seconds)) < time_limit / 3:
            growth_factor = 0.8 * time_limit / max(net_seconds, time_limit / 40, startup_seconds / 10)
            count = min(target_count, max(2 * count, int(count * growth_factor)))
            seconds = timer(workload, count)
        cells.append(_format_rate(count / seconds) + ("*" if count < target_count else ""))
    return cells


def _format_rate(rate: float) -> str:
    """Round to two significant digits."""
    decimals = 0 if rate >= 10 else 1 if rate >= 1 else 2
    return f"{float(f'{rate:.2g}'):,.{decimals}f}"


def _build_startup_table() -> Table:
    commands = {
        'python -c "import numpy"': [sys.executable, "-c", "import numpy"],
        "ceskevety --help": [*PROGRAM, "--help"],
        'ceskevety reconstruct "se Jak máš ?"': [*PROGRAM, "reconstruct", "se Jak máš ?"],
        'ceskevety reconstruct "are How you ?"': [*PROGRAM, "reconstruct", "are How you ?"],
    }
    times = [min(time_process(command) for _ in range(STARTUP_RUN_COUNT)) for command in commands.values()]
    rows = [
        [name, f"{1000 * seconds:.0f}", f"{seconds / times[0]:.1f}"]
        for name, seconds in zip(commands, times, strict=True)
    ]
    return Table("Start-up", ["whole process", "ms", "ratio"], rows, f"The best of {STARTUP_RUN_COUNT} runs.")
