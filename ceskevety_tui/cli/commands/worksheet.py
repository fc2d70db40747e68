"""The `worksheet` command."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui.cli import options
from ceskevety_tui.cli.console import ProgressLine, open_output, print_diagnostic
from ceskevety_tui.cli.downloads import download_models
from ceskevety_tui.cli.inputs import InputMonitor, InputOptions
from ceskevety_tui.cli.options import OutputOptions
from ceskevety_tui.cli.parameters import PATH, Decorator, pass_dataclass
from ceskevety_tui.exercises.items import WorksheetConfig
from ceskevety_tui.formats.registry import SHEET_FORMATS
from ceskevety_tui.text.display import format_count

if TYPE_CHECKING:
    from ceskevety_tui.exercises.generation.worksheet import Worksheet
    from ceskevety_tui.ordering.config import OrdererConfig


def _create_limit_option(name: str, default: int, description: str) -> Decorator:
    return click.option(name, default=default, metavar="N", help=f"{description} Default: {default}.")


@click.command("worksheet")
@click.argument("words", nargs=-1, metavar="[TEXT]")
@options.input_path
@click.option("-o", "--output", "output_paths", type=PATH, multiple=True, help="Write to this file. May be repeated.")
@options.create_format_option(SHEET_FORMATS)
@click.option("--json", "as_json", is_flag=True, help="Write one line per item, with tiles, key and also.")
@click.option("-n", "--items", "count", type=int, metavar="N", help="Draw this many sentences. Default: all.")
@_create_limit_option("--shortest", WorksheetConfig.shortest, "Minimum words per sentence.")
@_create_limit_option("--longest", WorksheetConfig.longest, "Maximum words per sentence.")
@_create_limit_option("--tiles", WorksheetConfig.tiles, "Maximum tiles per item.")
@click.option(
    "--unique/--no-unique", "force_unique", default=None, help="Leave only one valid order. Default: only for Moodle."
)
@click.option("--topic", metavar="KIND", help="Take only sentences that practise this rule, such as clitic-second.")
@click.option("--trust", is_flag=True, help="Treat the sentences as correct, even if most look shuffled.")
@options.seed
@click.option("--title", default="", help="The sheet's title.")
@options.wording
@options.grading_method
@options.language
@options.input_format
@options.pass_input_options
@options.pass_output_options
@options.pass_config
@pass_dataclass("worksheet_config", lambda: WorksheetConfig)
def make_worksheet(
    output_paths: tuple[Path, ...],
    force_unique: bool | None,
    trust: bool,
    title: str,
    wording_code: str | None,
    input_options: InputOptions,
    output_options: OutputOptions,
    config: OrdererConfig,
    worksheet_config: WorksheetConfig,
) -> int:
    """Make numbered items with a key, from running text or a list of sentences.

    Slashes in a sentence are its tiles. An edited key is printed as it stands.

    ceskevety worksheet -i story.txt -n 10 -o sheet.html -o key.xlsx
    """
    from ceskevety_tui.exercises.export.labels import WorksheetLabels
    from ceskevety_tui.exercises.export.practice_page import PRACTICE_PAGE_NOTICE
    from ceskevety_tui.exercises.export.writer import is_key_file, write_worksheet
    from ceskevety_tui.exercises.generation.sources import EditedKey, open_worksheet_source
    from ceskevety_tui.exercises.generation.worksheet import generate_worksheet
    from ceskevety_tui.packs.pack import open_pack

    formats_by_path = {
        path: replace(output_options, output_path=path).resolve_format(SHEET_FORMATS) for path in output_paths or [None]
    }
    key_paths = [path for path, output_format in formats_by_path.items() if is_key_file(path, output_format)]
    has_moodle = "moodle" in formats_by_path.values()  # Moodle accepts one order, and distinguishes equal tiles.
    worksheet_config = replace(
        worksheet_config,
        unique=has_moodle if force_unique is None else force_unique,
        distinct_tiles=has_moodle,
        reject_shuffled=not trust,
    )
    with ExitStack() as stack:
        streams = {
            path: stack.enter_context(open_output(path, input_options.input_paths, output_format))
            for path, output_format in formats_by_path.items()
        }
        source = open_worksheet_source(
            input_options.select_source(),
            input_options.language,
            format=input_options.format,
            encoding=input_options.encoding,
            columns=input_options.columns,
            notify=print_diagnostic,
        )
        with ProgressLine() as progress:
            monitor = InputMonitor(
                source.name, progress, lambda code: download_models(open_pack(code or source.pack), config)
            )
            if isinstance(source, EditedKey):
                for language in dict.fromkeys(sentence.language for sentence in source.sentences):
                    download_models(open_pack(language or source.pack), config)
            else:
                source = replace(source, sentences=monitor.track_segments(source.sentences))
            worksheet = generate_worksheet(
                source,
                worksheet_config,
                on_progress=lambda completed, total: progress.set_count(
                    f"{completed:,} of {total:,} items", completed, total
                ),
                config=config,
            )
        labels = WorksheetLabels.from_language(source.pack.conventions, title, wording_code)
        for path, output_format in formats_by_path.items():
            include_key = path in key_paths or not key_paths
            with ProgressLine() as progress:
                write_worksheet(
                    worksheet.items,
                    labels,
                    streams[path],
                    output_format,
                    include_key,
                    config=config,
                    on_progress=lambda completed, total: progress.set_message(
                        f"Usual mistakes: {completed:,} of {total:,} items"
                    ),
                )
    if worksheet.skip_counts or output_paths or len(worksheet.items) < (worksheet_config.count or 0):
        print_diagnostic(_format_summary(worksheet, worksheet_config.unique))
    if "practice" in formats_by_path.values():
        print_diagnostic(PRACTICE_PAGE_NOTICE)
    return monitor.exit_status


def _format_summary(worksheet: Worksheet, is_unique: bool) -> str:
    summary = f"Made {format_count(len(worksheet.items), 'item')}"
    if is_unique:
        summary += ", each with one valid order"
    if worksheet.skip_counts:
        summary += f"; left out: {worksheet.skip_summary}"
    return summary
