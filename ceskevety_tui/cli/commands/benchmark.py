"""The `benchmark` command."""

import re
from pathlib import Path

import click

from ceskevety_tui.cli import options
from ceskevety_tui.cli.console import open_output, print_diagnostic
from ceskevety_tui.formats.registry import FORMATS, resolve_format


@click.command("benchmark")
@click.option("--seconds", type=click.FloatRange(0), default=10, help="The time limit for one cell. Default: 10.")
@click.option(
    "--only", default="", type=re.compile, metavar="REGEX", help="Run the rows whose 'feature, interface' matches."
)
@click.option("--pretrained", is_flag=True, help="Time the pretrained method too; it may download its model.")
@click.option("-l", "--language", type=click.Choice(["cs", "en"]), default="cs", help="Default: cs.")
@options.output_path
def benchmark_features(
    seconds: float, only: re.Pattern[str], pretrained: bool, language: str, output_path: Path | None
) -> None:
    """Time every feature through the library, the command line and the app."""
    from ceskevety_tui.benchmark.suite import run_benchmark
    from ceskevety_tui.formats.tables.writing import write_tables

    resolve_format(output_path, FORMATS, "markdown")
    with open_output(output_path) as stream:
        tables = run_benchmark(language, seconds, only, pretrained, print_diagnostic)
        write_tables(tables, stream, "table" if stream.isatty() else "markdown")
