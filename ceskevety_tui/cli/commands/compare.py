"""The `compare` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui.cli.console import ProgressLine, open_output
from ceskevety_tui.cli.evaluation import (
    EvaluationOptions,
    create_evaluation_options,
    get_evaluation_status,
    load_test_set,
)
from ceskevety_tui.cli.inputs import InputOptions
from ceskevety_tui.cli.options import OutputOptions
from ceskevety_tui.cli.parameters import PATH
from ceskevety_tui.formats.registry import REPORT_FORMATS

if TYPE_CHECKING:
    from ceskevety_tui.evaluation.testset import ShuffleConfig
    from ceskevety_tui.ordering.config import OrdererConfig


@click.command("compare")
@click.argument("file", type=PATH)
@click.option("--shuffle", is_flag=True, help="These are correct sentences: shuffle them first.")
@click.option("--disagree", is_flag=True, help="Show only the sentences on which the methods disagree.")
@click.option("--mark", is_flag=True, help="Show whether each mismatch is another valid order.")
@create_evaluation_options(REPORT_FORMATS)
def compare_methods(
    file: Path,
    shuffle: bool,
    disagree: bool,
    mark: bool,
    evaluation_options: EvaluationOptions,
    input_options: InputOptions,
    output_options: OutputOptions,
    config: OrdererConfig,
    shuffle_config: ShuffleConfig,
) -> int:
    """Show the result of every method, and of your own systems, sentence by sentence."""
    from ceskevety_tui.evaluation.export import write_comparison

    output_format = output_options.resolve_format(REPORT_FORMATS)
    with open_output(output_options.output_path, [file, *evaluation_options.input_paths], output_format) as stream:
        test_set = load_test_set(file, input_options, shuffle_config if shuffle else None, is_shuffled=not shuffle)
        with ProgressLine() as progress:
            evaluator = evaluation_options.create_evaluator(config, progress)
            [external_runs] = evaluation_options.load_external_runs(evaluator, [test_set], input_options.encoding)
            comparison = evaluator.compare(test_set, external_runs, disagree, mark)
        write_comparison(comparison, stream, output_format)
    return get_evaluation_status([test_set], external_runs)
