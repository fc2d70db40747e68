"""The `mark` command."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui.cli import options
from ceskevety_tui.cli.console import get_exit_status, is_file_argument, open_output, print_diagnostic, resolve_source
from ceskevety_tui.cli.downloads import download_models
from ceskevety_tui.cli.inputs import InputOptions
from ceskevety_tui.cli.options import OutputOptions
from ceskevety_tui.cli.parameters import PATH, expand_wildcards
from ceskevety_tui.formats.registry import REPORT_FORMATS, TEXT_TABLE_FORMATS
from ceskevety_tui.text.display import format_count

if TYPE_CHECKING:
    from ceskevety_tui.ordering.config import OrdererConfig


@click.command("mark")
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...", callback=expand_wildcards)
@click.option("--key", "key_path", type=PATH, help="The keys, unless FILE has them: a sheet, or one sentence per line.")
@click.option("-o", "--output", "output_path", type=PATH, help="Write one row per answer to this .csv or .xlsx file.")
@click.option("--feedback", "feedback_directory", type=PATH, metavar="DIR", help="Write a page for each pupil there.")
@click.option("--title", default="", help="The title of the feedback pages.")
@options.create_format_option(REPORT_FORMATS)
@click.option("--json", "as_json", is_flag=True, help="Write one line per answer, with its verdict.")
@click.option("--strict", is_flag=True, help="Accept only the listed orders; other valid ones are unsure.")
@click.option("--strict-spelling", is_flag=True, help="Fail missing diacritics, typos and rewritten contractions.")
@click.option("--decide", "should_prompt", is_flag=True, help="Ask about each unsure answer, and save it in the key.")
@click.option("--accept", "accepted", multiple=True, metavar="TEXT", help="Save this order in the key, as right.")
@click.option("--reject", "rejected", multiple=True, metavar="TEXT", help="Save this order in the key, as wrong.")
@click.option("--columns", metavar="LIST", help="The column of names, then those of answers: B,D-W. Default: inferred.")
@options.wording
@options.grading_method
@options.language
@options.encoding
@options.pass_input_options
@options.pass_output_options
@options.pass_config
def mark_answers(
    files: tuple[Path, ...],
    key_path: Path | None,
    feedback_directory: Path | None,
    title: str,
    strict: bool,
    strict_spelling: bool,
    should_prompt: bool,
    accepted: tuple[str, ...],
    rejected: tuple[str, ...],
    wording_code: str | None,
    input_options: InputOptions,
    output_options: OutputOptions,
    config: OrdererConfig,
) -> int:
    """Mark a class's answers, and print the totals.

    FILE has one row per pupil and one column per question, as Moodle and online forms export it; or one row per
    answer, under headers such as name, key and answer. Several files, or a directory, hold one pupil's answers each.

    ceskevety mark answers/ --key key.xlsx --feedback feedback/
    """
    from ceskevety_tui.cli.decisions import open_key, prompt_for_decisions, save_listed_decisions
    from ceskevety_tui.exercises.classes.export import write_marks
    from ceskevety_tui.exercises.classes.feedback_pages import write_feedback_pages
    from ceskevety_tui.exercises.classes.marking import mark_class

    if should_prompt and not all(map(is_file_argument, files)):
        raise click.UsageError("--decide reads its replies from standard input, so the answers must be in a file")
    output_format = output_options.resolve_format(REPORT_FORMATS)
    input_paths, output_path = [*files, key_path] if key_path else files, output_options.output_path
    with open_output(output_path, input_paths, output_format) as stream:
        key = open_key(key_path, input_options) if should_prompt or accepted or rejected else None
        if key:
            save_listed_decisions(key, accepted, rejected)
        mark_files = partial(
            mark_class,
            files if len(files) > 1 else resolve_source(files[0]),
            key_path,
            input_options.language,
            strict=strict,
            strict_spelling=strict_spelling,
            wording_code=wording_code,
            encoding=input_options.encoding,
            columns=input_options.columns,
            output_paths=[output_path] if is_file_argument(output_path) else [],
            config=config,
            prepare_pack=lambda pack: download_models(pack, config),
        )
        marked_responses = mark_files(notify=print_diagnostic)
        if key and should_prompt and prompt_for_decisions(key, marked_responses):
            marked_responses = mark_files()
        diagnostics = [
            response.diagnostic.with_file(response.file or str(files[0]))
            for response, _ in marked_responses
            if response.diagnostic
        ]
        for diagnostic in diagnostics:
            print_diagnostic(diagnostic.with_consequence("it is not marked"))
        if feedback_directory:
            paths = write_feedback_pages(marked_responses, feedback_directory, title, input_paths, files[0].stem)
            print_diagnostic(f"Wrote {format_count(len(paths), 'feedback page')} to {feedback_directory}")
        write_marks(marked_responses, stream, output_format)
    if is_file_argument(output_path) and output_format not in TEXT_TABLE_FORMATS:
        with open_output(None) as stream:
            write_marks(marked_responses, stream, "table")
    return get_exit_status(bool(diagnostics))
