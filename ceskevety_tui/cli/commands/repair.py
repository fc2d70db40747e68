"""The `repair` command."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from ceskevety_tui.cli.console import is_file_argument, open_output, print_diagnostic
from ceskevety_tui.cli.inputs import InputOptions
from ceskevety_tui.cli.options import OutputOptions
from ceskevety_tui.cli.ordering import TaskSession, run_task, task_options
from ceskevety_tui.text.display import format_count

if TYPE_CHECKING:
    from ceskevety_tui.core.result import Result
    from ceskevety_tui.ordering.config import OrdererConfig


@click.command("repair")
@task_options
@click.option("--all", "apply_suggestions", is_flag=True, help="Apply the suggestions too.")
@click.option("--explain", is_flag=True, help="Print each change with its location and reason. -o still gets the text.")
def repair_text(
    input_files: tuple[Path, ...],
    input_options: InputOptions,
    output_options: OutputOptions,
    config: OrdererConfig,
    explain: bool,
) -> int:
    """Correct the word order of a text.

    Everything except the moved words is preserved.
    """
    from ceskevety_tui.formats.results import format_explanations

    def process_input(session: TaskSession) -> None:
        file_name = str(session.input_path or "-")
        if session.source.format == "table" and session.output_format == "text":
            print_diagnostic("Only the sentences are written; --as csv or -o NAME.xlsx gives the whole table")
        results = session.process_segments(session.source.sentences)
        if output_options.as_json:
            session.write_results(results)
        elif not explain:
            session.write_results(_report_suggestions(results))
        elif is_file_argument(output_options.output_path):
            with open_output(None) as standard_output:
                session.write_results(_print_explanations(results, file_name, standard_output))
        else:
            for result in results:
                session.stream.writelines(format_explanations(result, file_name))

    return run_task("repair", input_files, input_options, output_options, config, process_input)


def _print_explanations(results: Iterable[Result], file_name: str, stream: TextIO) -> Iterator[Result]:
    """Yield `results`, and write the changes of each to `stream`."""
    from ceskevety_tui.formats.results import format_explanations

    for result in results:
        stream.writelines(format_explanations(result, file_name))
        yield result


def _report_suggestions(results: Iterable[Result]) -> Iterator[Result]:
    """Yield `results`, and then report the number of suggestions that were not applied."""
    suggestion_count = 0
    for result in results:
        suggestion_count += len(result.suggestions)
        yield result
    if suggestion_count:
        print_diagnostic(
            f"{format_count(suggestion_count, 'suggestion')} not applied: --explain shows them, --all applies them"
        )
