"""The public functions that evaluate methods and external systems on a test set."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ceskevety_tui.core.diagnostics import DiagnosticHandler
from ceskevety_tui.core.errors import ArgumentError, require_string
from ceskevety_tui.evaluation.comparison import ComparisonRow
from ceskevety_tui.evaluation.evaluator import Evaluator
from ceskevety_tui.evaluation.external.systems import ExternalSystem
from ceskevety_tui.evaluation.repair_report import RepairReport
from ceskevety_tui.evaluation.report import Report
from ceskevety_tui.evaluation.testset import ShuffleConfig, TestSet
from ceskevety_tui.formats.lines import Source
from ceskevety_tui.formats.registry import looks_like_file
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.pipeline.inputs import open_input

type Systems = Mapping[str, Source | Sequence[str]]
"""Each external system's output by its name: a `Path`, a binary stream, a string of lines, or a list of lines."""


def evaluate(
    source: Source,
    language: str | Path | None = None,
    methods: Sequence[str] = ("all",),
    *,
    systems: Systems | None = None,
    by_relation: bool = False,
    sources: Sequence[int] = (),
    sweep: bool = False,
    seed: int = 0,
    uniform: bool = False,
    notify: DiagnosticHandler = lambda diagnostic: None,
) -> Report:
    """Return the report of `methods` and `systems` on pairs, or on correct sentences, which are shuffled first.

    `sweep` also runs the thesis's source counts for the plots. `notify` receives each invalid output's diagnostic.
    """
    evaluator = _create_evaluator(methods, sources, OrdererConfig(), by_relation)
    test_set = _load_test_set(source, language, ShuffleConfig(seed, uniform), False, notify)
    return evaluator.evaluate(
        test_set, evaluator.load_external_runs(test_set, _list_systems(systems), None, notify), sweep
    )


def evaluate_repair(
    source: Source,
    language: str | Path | None = None,
    methods: Sequence[str] = ("all",),
    *,
    systems: Systems | None = None,
    apply_suggestions: bool = False,
    notify: DiagnosticHandler = lambda diagnostic: None,
) -> RepairReport:
    """Return the report of `methods` and `systems` on sentences with their corrections, or on correct sentences."""
    evaluator = _create_evaluator(methods, (), OrdererConfig(apply_suggestions=apply_suggestions), by_relation=False)
    test_set = _load_test_set(source, language, None, False, notify)
    return evaluator.evaluate_repair(
        test_set, evaluator.load_external_runs(test_set, _list_systems(systems), None, notify)
    )


def compare(
    source: Source,
    language: str | Path | None = None,
    methods: Sequence[str] = ("all",),
    *,
    systems: Systems | None = None,
    by_relation: bool = False,
    sources: Sequence[int] = (),
    shuffle: bool = False,
    seed: int = 0,
    uniform: bool = False,
    disagree: bool = False,
    mark: bool = False,
    notify: DiagnosticHandler = lambda diagnostic: None,
) -> list[ComparisonRow]:
    """Return a dictionary for each sentence with every system's result, as `compare --json` writes it."""
    evaluator = _create_evaluator(methods, sources, OrdererConfig(), by_relation)
    test_set = _load_test_set(source, language, ShuffleConfig(seed, uniform) if shuffle else None, not shuffle, notify)
    external_runs = evaluator.load_external_runs(test_set, _list_systems(systems), None, notify)
    return evaluator.compare(test_set, external_runs, disagree, mark).rows


def _create_evaluator(
    methods: Sequence[str], sources: Sequence[int], config: OrdererConfig, by_relation: bool
) -> Evaluator:
    method_names = [methods] if isinstance(methods, str) else methods
    return Evaluator(method_names, [sources] if isinstance(sources, int) else sources, config, by_relation)


def _load_test_set(
    source: Source,
    language: str | Path | None,
    shuffle: ShuffleConfig | None,
    is_shuffled: bool,
    notify: DiagnosticHandler,
) -> TestSet:
    _reject_file_name(source)
    return TestSet.from_input(open_input(source, language, shuffled=is_shuffled, notify=notify), shuffle, notify)


def _list_systems(systems: Systems | None) -> list[ExternalSystem]:
    if not isinstance(systems, Mapping | None):
        raise ArgumentError(f"`systems` must map names to outputs, got {type(systems).__name__}")
    for name, output in (systems or {}).items():
        require_string(name, "a system's name is a string")
        _reject_file_name(output)
        if not isinstance(output, Path | str) and not hasattr(output, "read"):
            if not isinstance(output, Sequence):
                raise ArgumentError(
                    f"the output of {name!r} must be a Path, a str or a list, got {type(output).__name__}"
                )
            for line in output:
                require_string(line, "a system's output has one string for each sentence")
    return [ExternalSystem(*item) for item in (systems or {}).items()]


def _reject_file_name(source: object) -> None:
    if isinstance(source, str) and looks_like_file(source):
        raise ArgumentError(f"a str is read as the text itself; to read the file, pass Path({source!r})")
