"""The `evaluate` command."""

from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui.cli.console import ProgressLine, open_output
from ceskevety_tui.cli.evaluation import (
    EvaluationOptions,
    create_evaluation_options,
    create_table_option,
    get_evaluation_status,
    load_test_set,
)
from ceskevety_tui.cli.inputs import InputOptions
from ceskevety_tui.cli.options import OutputOptions
from ceskevety_tui.cli.parameters import PATH, expand_wildcards
from ceskevety_tui.evaluation.table_names import REPORT_TABLE_NAMES
from ceskevety_tui.formats.registry import PLOT_FORMATS, REPORT_FORMATS, resolve_format

if TYPE_CHECKING:
    from ceskevety_tui.evaluation.testset import ShuffleConfig
    from ceskevety_tui.ordering.config import OrdererConfig

OUTPUT_FORMATS = REPORT_FORMATS | PLOT_FORMATS


@click.command("evaluate")
@click.argument("files", nargs=-1, required=True, type=PATH, callback=expand_wildcards)
@click.option(
    "--task", type=click.Choice(["reconstruct", "repair"]), default="reconstruct", help="Default: reconstruct."
)
@click.option("--all", "apply_suggestions", is_flag=True, help="For repair: apply the suggestions too.")
@click.option("--plot", "plot_path", type=PATH, help="Also plot the matches by sources and length: .svg, .png or .pdf.")
@create_table_option(REPORT_TABLE_NAMES)
@create_evaluation_options(OUTPUT_FORMATS)
def evaluate_methods(
    files: tuple[Path, ...],
    task: str,
    plot_path: Path | None,
    table_names: list[str],
    evaluation_options: EvaluationOptions,
    input_options: InputOptions,
    output_options: OutputOptions,
    config: OrdererConfig,
    shuffle_config: ShuffleConfig,
) -> int:
    """Measure methods, and your own systems, against the originals.

    FILES hold pairs (shuffled<TAB>original), or correct sentences, which are shuffled with the seed. For repair they
    hold sentences with their corrections, or correct sentences.
    """
    from ceskevety_tui.evaluation.export import validate_table_selection, write_reports
    from ceskevety_tui.evaluation.plots import require_matplotlib

    is_repair = task == "repair"
    formats_by_path = {output_options.output_path: output_options.resolve_format(OUTPUT_FORMATS)}
    validate_table_selection(table_names, formats_by_path[output_options.output_path])
    if plot_path:
        formats_by_path[plot_path] = resolve_format(plot_path, PLOT_FORMATS)
    has_plot = any(output_format in PLOT_FORMATS for output_format in formats_by_path.values())
    if has_plot:
        if is_repair:
            raise click.UsageError("plots require --task reconstruct")
        require_matplotlib()
    input_paths = [*files, *evaluation_options.input_paths]
    by_relation = any(name.startswith("relation") for name in table_names)
    with ExitStack() as stack:
        outputs = [
            (stack.enter_context(open_output(path, input_paths, output_format)), output_format)
            for path, output_format in formats_by_path.items()
        ]
        test_sets = [load_test_set(path, input_options, None if is_repair else shuffle_config) for path in files]
        with ProgressLine() as progress:
            evaluator = evaluation_options.create_evaluator(config, progress, by_relation)
            external_runs = evaluation_options.load_external_runs(evaluator, test_sets, input_options.encoding)
            reports = [
                evaluator.evaluate_repair(test_set, runs) if is_repair else evaluator.evaluate(test_set, runs, has_plot)
                for test_set, runs in zip(test_sets, external_runs, strict=True)
            ]
        for stream, output_format in outputs:
            write_reports(reports, stream, output_format, table_names)
    return get_evaluation_status(test_sets, chain.from_iterable(external_runs))
