"""The `check` command."""

import json
import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui.checking.config import CheckConfig
from ceskevety_tui.cli import options
from ceskevety_tui.cli.console import (
    EXIT_FAILURE,
    ProgressLine,
    get_exit_status,
    is_file_argument,
    print_diagnostic,
    resolve_source,
)
from ceskevety_tui.cli.parameters import PATH, create_list_callback, expand_wildcards, pass_dataclass
from ceskevety_tui.formats.registry import DOCUMENT_FORMATS
from ceskevety_tui.text.display import escape_control_characters

if TYPE_CHECKING:
    from ceskevety_tui.checking.reports import FileReport
    from ceskevety_tui.checking.runner import Progress

DIFF_COLORS = {"-": "red", "+": "green", "@": "cyan"}


@click.command("check")
@click.argument("paths", nargs=-1, type=PATH, callback=expand_wildcards)
@click.option("--fix", is_flag=True, help="Apply the findings to the files. Word files get tracked changes.")
@click.option("--diff", "as_diff", is_flag=True, help="Print the edits of --fix as a unified diff, and change nothing.")
@click.option("--all", "include_suggestions", is_flag=True, help="Add the suggestions, for --fix and --diff too.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, an object for each finding.")
@click.option("-q", "--quiet", is_flag=True, help="Print only findings and errors.")
@click.option(
    "--ignore",
    "ignored_rules",
    multiple=True,
    metavar="RULES",
    callback=create_list_callback(click.STRING),
    help="Suppress these comma-separated rules.",
)
@click.option(
    "--exclude", "excluded_patterns", multiple=True, metavar="PATTERN", help="Skip these paths, as in .gitignore."
)
@click.option("--force-exclude", is_flag=True, help="Skip excluded files even if they are named as PATHS.")
@options.language
@click.option("--format", type=click.Choice(["plain", *DOCUMENT_FORMATS]), help="Default: by each file's suffix.")
@options.encoding
@click.option("--stdin-filename", "stdin_path", type=PATH, help="The name, format and settings of the path -.")
@pass_dataclass("config", lambda: CheckConfig)
def check_documents(paths: tuple[Path, ...], config: CheckConfig, as_diff: bool, as_json: bool, quiet: bool) -> int:
    """Report word-order errors in documents.

    PATHS are files, directories, or - for standard input; the default is the working directory. The exit status is 3
    if findings remain, 1 if a file cannot be read or written, and otherwise 0.

    To suppress findings, write `ceskevety: ignore [RULES]` in a comment, or use [tool.ceskevety] in pyproject.toml.
    """
    from ceskevety_tui.checking.reports import Totals
    from ceskevety_tui.checking.runner import check_sources

    paths = paths or (Path("-") if config.stdin_path else Path(),)
    if as_diff and (config.fix or as_json):
        raise click.UsageError("--diff cannot be combined with --fix or --json")
    if config.fix and not all(map(is_file_argument, paths)):
        raise click.UsageError("--fix needs files; to correct standard input, use `ceskevety repair`")
    format_report = _format_diff if as_diff else _format_json if as_json else _format_findings
    totals = Totals()
    with ProgressLine(enabled=not quiet) as progress_line:
        for report in check_sources(
            map(resolve_source, dict.fromkeys(paths)),
            config,
            partial(_show_progress, progress_line),
            processes=True,
        ):
            totals.add_report(report)
            if report.findings:
                progress_line.hide_message()
                print("".join(format_report(report)), end="", flush=True)
            for message in filter(None, [*([] if quiet else report.warnings), report.error]):
                print_diagnostic(message)
    if not quiet:
        print_diagnostic(totals.format_summary())
    return EXIT_FAILURE if totals.error_count else get_exit_status(totals.unfixed_count > 0)


def _show_progress(progress_line: ProgressLine, progress: Progress) -> None:
    path, file_number, file_count, completed_bytes, total_bytes = progress
    message = f"Checking {path}, file {file_number:,} of {file_count:,}"
    if total_bytes:
        progress_line.set_count(f"{message}: {completed_bytes / total_bytes:.0%}", completed_bytes, total_bytes)
    else:
        progress_line.set_message(message)


def _style_text(text: str, color: str | None = None, bold: bool | None = None) -> str:
    """Return one line's `text` with control characters escaped and, on a terminal without NO_COLOR, styled."""
    text = escape_control_characters(text)
    return click.style(text, color, bold=bold) if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else text


def _format_findings(report: FileReport) -> Iterator[str]:
    for move in (finding.move for finding in report.findings):
        location = _style_text(f"{report.path}:{move.line}:{move.column}:", bold=True)
        label, color = ("fixed: ", "green") if report.is_fixed else ("", "red" if move.is_sure else "yellow")
        change = _style_text(label + move.describe_change(), color)
        yield f"{location} {change}: {escape_control_characters(move.reason)} {_style_text(f'[{move.kind}]', 'cyan')}\n"


def _format_json(report: FileReport) -> Iterator[str]:
    return (json.dumps(record, ensure_ascii=False) + "\n" for record in report.list_records())


def _format_diff(report: FileReport) -> Iterator[str]:
    from ceskevety_tui.checking.diffs import iter_diff_lines

    for line in iter_diff_lines(report):
        yield _style_text(line.rstrip("\r\n"), DIFF_COLORS.get(line[0])) + "\n" if sys.stdout.isatty() else line
