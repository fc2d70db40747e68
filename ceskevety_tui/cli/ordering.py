"""The options, input and output that `reconstruct`, `repair` and `score` share."""

import codecs
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from ceskevety_tui.cli import options
from ceskevety_tui.cli.console import EXIT_SUCCESS, ProgressLine, enable_line_buffering, open_output, print_diagnostic
from ceskevety_tui.cli.downloads import download_models
from ceskevety_tui.cli.inputs import InputMonitor, InputOptions
from ceskevety_tui.cli.options import OutputOptions
from ceskevety_tui.cli.parameters import combine_decorators
from ceskevety_tui.formats.registry import RESULT_FORMATS, SPREADSHEET_FORMATS, get_result_formats
from ceskevety_tui.ordering.registry import list_methods_with

if TYPE_CHECKING:
    from ceskevety_tui.core.result import Result
    from ceskevety_tui.core.sentence import Segment, Task
    from ceskevety_tui.ordering.config import OrdererConfig
    from ceskevety_tui.pipeline.inputs import Input

task_options = combine_decorators(
    options.words,
    options.input_files,
    options.output_path,
    options.language,
    options.method,
    options.source_count,
    options.style,
    options.create_format_option(RESULT_FORMATS),
    click.option("--json", "as_json", is_flag=True, help="Write JSON Lines, with confidence and alternatives."),
    click.option("--top", type=int, default=1, metavar="K", help="Give the K best orders, with probabilities."),
    options.model_and_effort,
    options.input_format,
    options.pass_input_options,
    options.pass_output_options,
    options.pass_config,
)
"""Adds the options, and passes them as `input_files`, `input_options`, `output_options` and `config`."""


@dataclass(frozen=True)
class TaskSession:
    """One open input of a task, and the output."""

    task: Task
    config: OrdererConfig
    source: Input
    input_path: Path | None
    is_live: bool
    is_only_input: bool
    monitor: InputMonitor
    stream: TextIO
    output_format: str

    def process_segments(self, segments: Iterable[Segment]) -> Iterator[Result]:
        from ceskevety_tui.pipeline.orderer import get_orderer

        if not self.source.detects_language_per_sentence:
            download_models(self.source.pack, self.config)
        if not self.is_only_input:  # The next input must start on a new line.
            segments = (
                segment if segment.line_terminator else replace(segment, line_terminator="\n") for segment in segments
            )
        orderer = get_orderer(self.source.language, self.config)
        run = partial(orderer.run, task=self.task, processes=True, live=self.is_live)
        return run(self.monitor.track_segments(segments)) if self.is_live else self.monitor.track_run(segments, run)

    def write_results(self, results: Iterable[Result]) -> None:
        from ceskevety_tui.formats.results import write_results

        source = self.source
        write_results(
            results,
            self.stream,
            self.output_format,
            self.task,
            self.config.top > 1,
            source.source_rows,
            source.document,
            source.get_encoding if self._keeps_encoding() else None,
        )

    def _keeps_encoding(self) -> bool:
        """Whether a repaired text keeps its encoding and byte-order mark. A pipe or a terminal gets only UTF-8."""
        if self.stream.isatty() or not self.source.is_running_text or not self.is_only_input:
            return False
        is_file = stat.S_ISREG(os.fstat(self.stream.fileno()).st_mode)
        return is_file or self.source.get_encoding().byte_order_mark == codecs.BOM_UTF8


def run_task(
    task: Task,
    input_files: Sequence[Path],
    input_options: InputOptions,
    output_options: OutputOptions,
    config: OrdererConfig,
    process_input: Callable[[TaskSession], None],
) -> int:
    """Call `process_input` for each input, and return the exit status. An output file is replaced only on success."""
    from ceskevety_tui.packs.pack import open_pack

    def download_for_language(code: str) -> None:
        if code:
            download_models(open_pack(code), config)

    inputs = [replace(input_options, input_path=path) for path in input_files] or [input_options]
    document_path = inputs[0].input_path if task == "repair" and len(inputs) == 1 else None
    requested_format = output_options.resolve_format(get_result_formats(document_path))
    if len(inputs) > 1 and requested_format in SPREADSHEET_FORMATS:
        raise click.UsageError(f"{requested_format} output takes one input, but -i is given {len(inputs)} times")
    input_paths, exit_status = [path for options in inputs for path in options.input_paths], EXIT_SUCCESS
    with (
        open_output(output_options.output_path, input_paths, requested_format) as stream,
        ProgressLine(enabled=not stream.isatty()) as progress,
    ):
        for current_input in inputs:
            output_format = requested_format
            source = current_input.open_input(
                shuffled=task == "reconstruct", style=config.style, keep_rows=output_format in SPREADSHEET_FORMATS
            )
            is_corrected_table = task == "repair" and source.source_rows and source.source_rows.is_correctable
            if output_format == "tsv" and not (output_options.output_format or is_corrected_table):
                output_format = "text"  # Text is valid TSV: one column, or alternatives and their probabilities.
            _warn_about_ignored_options(config, config.resolve_defaults(source.pack))
            if is_live := current_input.is_live:
                enable_line_buffering(stream)
            monitor = InputMonitor(source.name, progress, download_for_language)
            process_input(
                TaskSession(
                    task,
                    config,
                    source,
                    current_input.input_path,
                    is_live,
                    len(inputs) == 1,
                    monitor,
                    stream,
                    output_format,
                )
            )
            exit_status = max(exit_status, monitor.exit_status)
    return exit_status


def _warn_about_ignored_options(config: OrdererConfig, resolved_config: OrdererConfig) -> None:
    for option, value, capability in (
        ("-c", config.sources, "counts_sources"),
        ("--model", config.model, "external_model"),
    ):
        if value is not None and not getattr(resolved_config.method_info, capability):
            methods = " and ".join(list_methods_with(capability))
            print_diagnostic(f"{option} applies only to {methods}, not {resolved_config.method}")
