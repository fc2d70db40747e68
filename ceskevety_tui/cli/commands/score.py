"""The `score` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui.cli.console import print_diagnostic
from ceskevety_tui.cli.inputs import InputOptions
from ceskevety_tui.cli.options import OutputOptions
from ceskevety_tui.cli.ordering import TaskSession, run_task, task_options

if TYPE_CHECKING:
    from ceskevety_tui.ordering.config import OrdererConfig


@click.command("score")
@task_options
def score_text(
    input_files: tuple[Path, ...], input_options: InputOptions, output_options: OutputOptions, config: OrdererConfig
) -> int:
    """Print the probability that the word order is acceptable.

    Under 0.5, repair makes or suggests a change. A line gets the lowest score of its sentences.
    """

    def process_input(session: TaskSession) -> None:
        if session.source.format == "pairs" and not output_options.as_json:
            print_diagnostic("Each score is that of a pair's first sentence; --json gives its answer's too")
        session.write_results(session.process_segments(session.source.sentences))

    return run_task("score", input_files, input_options, output_options, config, process_input)
