"""The `experiments` command."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui.cli import options
from ceskevety_tui.cli.console import ProgressLine, get_exit_status, open_output, print_diagnostic
from ceskevety_tui.cli.evaluation import (
    create_progress_handler,
    create_table_option,
    load_test_set,
    pass_shuffle_config,
)
from ceskevety_tui.cli.inputs import InputOptions
from ceskevety_tui.cli.parameters import PATH, expand_wildcards
from ceskevety_tui.evaluation.table_names import EXPERIMENT_TABLE_NAMES, select_tables
from ceskevety_tui.formats.registry import PLOT_FORMATS, TEXT_TABLE_FORMATS
from ceskevety_tui.packs.locations import get_experiment_path, list_bundled_languages

if TYPE_CHECKING:
    from ceskevety_tui.evaluation.testset import ShuffleConfig


@click.command("experiments")
@click.argument("files", nargs=-1, type=PATH, callback=expand_wildcards)
@click.option(
    "--translations",
    "translation_paths",
    multiple=True,
    type=PATH,
    help="For section 5.3: a file of source<TAB>translation[<TAB>reference]; or repeat it for those columns' files.",
)
@click.option("-o", "--output", "output_directory", type=PATH, help="A directory for report.md and all the records.")
@click.option(
    "--as", "output_format", type=click.Choice(list(TEXT_TABLE_FORMATS)), default="table", help="Default: table."
)
@click.option(
    "--plots", "plot_format", type=click.Choice(list(PLOT_FORMATS)), help="Also write each test set's plots there."
)
@create_table_option(EXPERIMENT_TABLE_NAMES)
@options.language
@options.seed
@options.uniform
@options.input_format
@options.pass_input_options
@pass_shuffle_config
def rerun_experiments(
    files: tuple[Path, ...],
    translation_paths: tuple[Path, ...],
    output_directory: Path | None,
    output_format: str,
    plot_format: str | None,
    table_names: list[str],
    input_options: InputOptions,
    shuffle_config: ShuffleConfig,
) -> int:
    """Rerun the thesis's chapter 5.

    FILES hold pairs or correct sentences. Without them, the bundled test sets are used.
    """
    from ceskevety_tui.evaluation.experiment_suite import ExperimentSuite
    from ceskevety_tui.evaluation.plots import require_matplotlib
    from ceskevety_tui.evaluation.translator import load_translations
    from ceskevety_tui.formats.tables.writing import write_tables

    if plot_format:
        if not output_directory:
            raise click.UsageError("--plots needs an output directory: name one with -o")
        require_matplotlib()
    language = input_options.language
    bundled_codes = [] if files else [code for code in list_bundled_languages() if language in (None, code)]
    if not (files or bundled_codes or translation_paths):
        raise click.UsageError(f"there is no bundled test set for {language}; name a file of sentences")
    test_sets = [load_test_set(path, input_options, shuffle_config) for path in files]
    for code in bundled_codes:
        test_sets.append(
            load_test_set(get_experiment_path(code), replace(input_options, language=code), shuffle_config)
        )
    translations = []
    if translation_paths:
        translations = load_translations(translation_paths, input_options.encoding, print_diagnostic)
    if output_directory:
        output_directory.mkdir(parents=True, exist_ok=True)
    with ProgressLine() as progress:
        suite = ExperimentSuite.run_all(test_sets, translations, language, create_progress_handler(progress))
    if output_directory:
        input_paths = [*files, *translation_paths]
        suite.write_files(lambda name: open_output(output_directory / name, input_paths), output_format, plot_format)
    with open_output(None) as stream:
        write_tables(select_tables(suite.tables, table_names), stream, output_format)
    if output_directory:
        print_diagnostic(f"The report and all records are in {output_directory}")
    else:
        print_diagnostic("For all the records, name a directory with -o.")
    return get_exit_status(any(test_set.skipped_count for test_set in test_sets))
