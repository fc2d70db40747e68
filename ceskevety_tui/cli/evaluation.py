"""The options, input and progress display that `evaluate`, `compare` and `experiments` share."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui.cli import options
from ceskevety_tui.cli.console import ProgressLine, get_exit_status, print_diagnostic, resolve_source
from ceskevety_tui.cli.downloads import download_models
from ceskevety_tui.cli.inputs import InputOptions
from ceskevety_tui.cli.parameters import Decorator, combine_decorators, create_list_callback, pass_dataclass
from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticHandler, Severity
from ceskevety_tui.ordering.registry import METHODS
from ceskevety_tui.text.display import format_count

if TYPE_CHECKING:
    from ceskevety_tui.evaluation.evaluator import Evaluator, ProgressHandler
    from ceskevety_tui.evaluation.runs import Run
    from ceskevety_tui.evaluation.testset import ShuffleConfig, TestSet
    from ceskevety_tui.ordering.config import OrdererConfig

MAX_DIAGNOSTICS_PER_FILE = 20


@dataclass(frozen=True)
class EvaluationOptions:
    """The values of -m, -c, --system and --by."""

    methods: list[str]
    source_counts: list[int]
    system_paths: list[tuple[str, Path]]
    breakdown: str | None

    @property
    def input_paths(self) -> list[Path]:
        return [path for _, path in self.system_paths]

    def create_evaluator(self, config: OrdererConfig, progress: ProgressLine, by_relation: bool = False) -> Evaluator:
        from ceskevety_tui.evaluation.evaluator import Evaluator

        by_relation, on_progress = by_relation or self.breakdown == "relation", create_progress_handler(progress)
        return Evaluator(self.methods, self.source_counts, config, by_relation, download_models, on_progress, True)

    def load_external_runs(
        self, evaluator: Evaluator, test_sets: Sequence[TestSet], encoding: str | None
    ) -> list[list[Run]]:
        """Return each test set's external runs. With several test sets, the k-th file of a name is for the k-th."""
        from ceskevety_tui.evaluation.external.systems import ExternalSystem

        systems_by_name: dict[str, list[ExternalSystem]] = {}
        for name, path in self.system_paths:
            systems_by_name.setdefault(name, []).append(ExternalSystem(name, resolve_source(path)))
        for name, systems in systems_by_name.items():
            if len(systems) != len(test_sets):
                counts = f"{format_count(len(systems), 'file')} for {format_count(len(test_sets), 'test set')}"
                raise click.UsageError(f"--system {name} has {counts}; give one for each test set, in their order")
        notify = _create_diagnostic_printer()
        return [
            evaluator.load_external_runs(
                test_set, [group[index] for group in systems_by_name.values()], encoding, notify
            )
            for index, test_set in enumerate(test_sets)
        ]


def _create_diagnostic_printer() -> DiagnosticHandler:
    """Return a handler that prints at most `MAX_DIAGNOSTICS_PER_FILE` errors of each file."""
    error_counts = Counter[str]()

    def print_limited(diagnostic: Diagnostic) -> None:
        file_name, is_error = diagnostic.span.file, diagnostic.severity is Severity.ERROR
        error_counts[file_name] += is_error
        if not is_error or error_counts[file_name] <= MAX_DIAGNOSTICS_PER_FILE:
            print_diagnostic(diagnostic)
        elif error_counts[file_name] == MAX_DIAGNOSTICS_PER_FILE + 1:
            print_diagnostic(f"{file_name}: more outputs are invalid; `compare` lists them all")

    return print_limited


def _import_shuffle_config() -> type[ShuffleConfig]:
    from ceskevety_tui.evaluation.testset import ShuffleConfig

    return ShuffleConfig


pass_shuffle_config = pass_dataclass("shuffle_config", _import_shuffle_config)


def _parse_systems(
    context: click.Context, parameter: click.Parameter, values: tuple[str, ...]
) -> list[tuple[str, Path]]:
    """Return the name and the path in each `NAME=FILE`. A path alone is named by its stem."""
    systems = []
    for value in values:
        name, separator, path = value.partition("=")
        if not separator or os.path.isfile(value):
            name, path = Path(value).stem, value
        if not name.strip() or not path:
            raise click.BadParameter(f"expected NAME=FILE, got {value!r}")
        # A shell does not expand the tilde in `NAME=~/file`.
        systems.append((name.strip(), Path(os.path.expanduser(path))))
    return systems


def _parse_methods(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> list[str]:
    methods = create_list_callback(click.Choice([*METHODS, "all", "none"]))(context, parameter, values)
    return [name for name in methods or ["all"] if name != "none"]


def create_table_option(table_names: Sequence[str]) -> Decorator:
    """Return the option --table, which is passed as `table_names`."""
    return click.option(
        "--table",
        "table_names",
        multiple=True,
        metavar="LIST",
        callback=create_list_callback(click.Choice(table_names)),
        shell_complete=lambda context, parameter, prefix: [name for name in table_names if name.startswith(prefix)],
        help=f"Print only these tables: {', '.join(table_names)}.",
    )


def create_evaluation_options(format_names: Iterable[str]) -> Decorator:
    """Return the options of `evaluate` and `compare`.

    They are passed as `evaluation_options`, `input_options`, `output_options`, `config` and `shuffle_config`.
    """
    return combine_decorators(
        click.option(
            "-m",
            "--method",
            "methods",
            multiple=True,
            metavar="LIST",
            callback=_parse_methods,
            shell_complete=lambda context, parameter, prefix: [name for name in METHODS if name.startswith(prefix)],
            help=f"Any of {', '.join(METHODS)}, separated by commas, or none. Default: all except pretrained.",
        ),
        click.option(
            "--system",
            "system_paths",
            multiple=True,
            metavar="NAME=FILE",
            callback=_parse_systems,
            help="Add your own system: FILE has its output, a line for each sentence. Repeat it for several.",
        ),
        click.option("--by", "breakdown", type=click.Choice(["relation"]), help="Add accuracy by dependency relation."),
        click.option(
            "-c",
            "--count",
            "source_counts",
            multiple=True,
            metavar="LIST",
            callback=create_list_callback(options.SOURCE_COUNT),
            help="Counts of source sentences for the thesis's methods, separated by commas: 500,5K.",
        ),
        options.language,
        options.output_path,
        options.create_format_option(format_names),
        click.option("--json", "as_json", is_flag=True, help="Short for --as json."),
        options.seed,
        options.uniform,
        click.option(
            "--original-tags", "keep_tags", is_flag=True, help="Keep the file's tags, although they leak the order."
        ),
        options.model_and_effort,
        options.input_format,
        options.pass_input_options,
        options.pass_output_options,
        options.pass_config,
        pass_shuffle_config,
        pass_dataclass("evaluation_options", lambda: EvaluationOptions),
    )


def load_test_set(
    path: Path, input_options: InputOptions, shuffle_config: ShuffleConfig | None, is_shuffled: bool = False
) -> TestSet:
    """Load pairs or sentences from `path`. Sentences are shuffled if there is a `shuffle_config`."""
    from ceskevety_tui.evaluation.testset import TestSet

    source = input_options.open_source(resolve_source(path), is_shuffled)
    return TestSet.from_input(source, shuffle_config, print_diagnostic)


def create_progress_handler(progress: ProgressLine) -> ProgressHandler:
    return lambda test_set, system, completed_count: progress.set_count(
        f"{test_set.name}, {system.label}: {completed_count:,} of {len(test_set.sentences):,}",
        completed_count,
        len(test_set.sentences),
    )


def get_evaluation_status(test_sets: Iterable[TestSet], external_runs: Iterable[Run]) -> int:
    """Return the exit status, which shows whether a test sentence was skipped or an output was invalid."""
    has_skipped_lines = any(test_set.skipped_count for test_set in test_sets)
    return get_exit_status(has_skipped_lines or any(run.invalid_count for run in external_runs))
