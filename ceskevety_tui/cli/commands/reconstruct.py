"""The `reconstruct` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui.cli.inputs import InputOptions
from ceskevety_tui.cli.options import OutputOptions
from ceskevety_tui.cli.ordering import TaskSession, run_task, task_options

if TYPE_CHECKING:
    from ceskevety_tui.ordering.config import OrdererConfig


@click.command("reconstruct")
@task_options
@click.option("--starts-with", default="", metavar="WORDS", help="Keep these words at the start.")
@click.option("--ends-with", default="", metavar="WORDS", help="Keep these words at the end.")
def reconstruct_sentences(
    input_files: tuple[Path, ...],
    input_options: InputOptions,
    output_options: OutputOptions,
    config: OrdererConfig,
    starts_with: str,
    ends_with: str,
) -> int:
    """Put shuffled words in order.

    ceskevety reconstruct "se Jak máš ?"
    """
    from ceskevety_tui.core.constraints import constrain_ends, constrain_ends_or_skip

    # An unsatisfiable constraint is an error for words on the command line; in a file, it skips the sentence.
    apply_constraints = constrain_ends if input_options.words else constrain_ends_or_skip

    def process_input(session: TaskSession) -> None:
        segments = (apply_constraints(segment, starts_with, ends_with) for segment in session.source.sentences)
        session.write_results(session.process_segments(segments))

    return run_task("reconstruct", input_files, input_options, output_options, config, process_input)
