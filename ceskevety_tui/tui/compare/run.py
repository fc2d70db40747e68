"""Runs a comparison in a worker thread."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ceskevety_tui.core.diagnostics import Diagnostic, Severity
from ceskevety_tui.core.errors import InputError, SettingError
from ceskevety_tui.evaluation.external.systems import ExternalSystem, load_external_run
from ceskevety_tui.evaluation.metrics import BleuScorer
from ceskevety_tui.evaluation.runs import (
    Run,
    System,
    create_sweep_systems,
    create_systems,
    get_sweep_counts,
    run_systems,
)
from ceskevety_tui.evaluation.testset import ShuffleConfig, TestSet
from ceskevety_tui.ordering.registry import METHODS
from ceskevety_tui.pipeline import progress
from ceskevety_tui.text.display import format_count
from ceskevety_tui.tui.compare.comparison import Comparison
from ceskevety_tui.tui.compare.request import NO_ORIGINALS_MESSAGE, ComparisonRequest, SystemFile
from ceskevety_tui.tui.jobs import Job
from ceskevety_tui.tui.run_config import RunConfig

type ProgressCallback = Callable[[int, int, str, list[str]], None]
"""Receives the completed and total result counts, a status message and new log lines."""


class RunCallbacks(NamedTuple):
    """They are called on the UI thread."""

    on_progress: ProgressCallback
    on_diagnostic: Callable[[str], None]
    on_system_error: Callable[[str, str], None]
    """Receives the name of an external system whose file cannot be used, and the error message."""


def run_comparison(
    request: ComparisonRequest, previous: Comparison | None, job: Job, callbacks: RunCallbacks
) -> Iterator[Comparison]:
    """Yield the comparison after each system. The methods' runs are taken from `previous`, if it is given."""
    test_set = previous.test_set if previous else _load_test_set(request.config, job, callbacks)
    systems, scorer = _select_systems(request.mode, request.config, test_set), BleuScorer()
    external_runs = dict(_load_external_runs(request, test_set, job, callbacks))
    comparison = Comparison(request._replace(system_files=tuple(external_runs)), test_set)
    if previous:
        count = 1 + len(systems)
        comparison = replace(comparison, runs=previous.runs[:count], system_metrics=previous.system_metrics[:count])
        yield comparison
    else:
        for run in _run_methods(request.config, test_set, systems, job, callbacks.on_progress):
            comparison = comparison.add_run(run, scorer, job)
            if run.system in systems:
                yield comparison
    for run in external_runs.values():
        comparison = comparison.add_run(run, scorer, job)
        yield comparison


def _load_test_set(config: RunConfig, job: Job, callbacks: RunCallbacks) -> TestSet:
    cached_input = config.load_input()
    segments = cached_input.iter_segments(job.check_cancelled)
    source = replace(cached_input.source, name=config.get_input_name(cached_input), sentences=segments)
    shuffle = ShuffleConfig(config.seed) if config.should_shuffle else None
    return TestSet.from_input(
        source, shuffle, lambda diagnostic: job.post(callbacks.on_diagnostic, diagnostic), reshuffle_pairs=True
    )


def _load_external_runs(
    request: ComparisonRequest, test_set: TestSet, job: Job, callbacks: RunCallbacks
) -> Iterator[tuple[SystemFile, Run]]:
    """Yield each usable file with its run. Its diagnostics go to the log, and one message sums up the invalid lines."""
    for system_file in request.system_files:
        diagnostics: list[Diagnostic] = []
        encoding = request.config.reader_options.encoding
        try:
            run = load_external_run(
                ExternalSystem(*system_file), test_set, encoding, diagnostics.append, job.check_cancelled
            )
        except InputError as error:
            job.post(callbacks.on_system_error, system_file.name, str(error))
            continue
        job.post(
            callbacks.on_progress,
            0,
            1,
            f"Read {system_file.name}",
            [entry.with_file(system_file.path.name) for entry in diagnostics],
        )
        for diagnostic in diagnostics:
            if diagnostic.severity is Severity.WARNING:
                job.post(callbacks.on_diagnostic, diagnostic)
        if run.invalid_count:
            count = format_count(run.invalid_count, "invalid output")
            job.post(callbacks.on_diagnostic, f"{system_file.name} has {count} (✗), which the log (l) names.")
        yield system_file, run


def _run_methods(
    config: RunConfig, test_set: TestSet, systems: Sequence[System], job: Job, on_progress: ProgressCallback
) -> Iterator[Run]:
    """Yield the runs of `run_systems`, and post their progress with the thesis's log lines."""
    method_config, sentence_count = config.build_method_config(config.settings.method), len(test_set.sentences)
    log_lines: list[str] = []

    def report_progress(system: System, completed_count: int) -> None:
        if completed_count == 1:
            system_config = replace(method_config, method=system.method, sources=system.sources)
            log_lines.append(
                progress.format_start(system.method, system_config.resolve_defaults(test_set.pack).sources)
            )
        log_lines.append(progress.format_progress(completed_count, sentence_count))
        if completed_count == 1 or job.should_report_progress():
            post_progress(system, completed_count)

    def post_progress(system: System, completed_count: int) -> None:
        overall_count = systems.index(system) * sentence_count + completed_count
        message = f"{system.label}: {completed_count:,} of {sentence_count:,}"
        job.post(on_progress, overall_count, len(systems) * sentence_count, message, log_lines.copy())
        log_lines.clear()

    for run in run_systems(
        test_set.pack, test_set.sentences, systems, method_config, stop=job.stop_event, on_progress=report_progress
    ):
        if run.system in systems:
            log_lines.append(progress.format_completion(sentence_count, run.seconds or 0))
            post_progress(run.system, sentence_count)
        yield run


def _select_systems(mode: str, config: RunConfig, test_set: TestSet) -> list[System]:
    pack = test_set.pack
    if mode != "sentences" and not test_set.has_originals:
        raise SettingError(NO_ORIGINALS_MESSAGE)
    if mode == "heat":
        systems = create_sweep_systems(pack)
        if not systems:
            raise SettingError("the heat map requires the morphological or syntactic method; the pack has neither")
        return systems
    methods = [name for name in config.settings.compared if METHODS[name].required_method in pack.methods]
    if not methods:
        raise SettingError(f"the pack has none of the selected methods; it has {', '.join(pack.methods)}")
    if mode == "plots":
        return create_systems(pack, methods, get_sweep_counts(pack))
    source_count = config.source_count if any(METHODS[name].counts_sources for name in methods) else None
    return create_systems(pack, methods, [] if source_count is None else [source_count])
