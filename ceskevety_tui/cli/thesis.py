"""The programs ceskeVetyI and ceskeVetyII, with the flags and defaults of the thesis's section 6.1."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui import __version__
from ceskevety_tui.cli import options
from ceskevety_tui.cli.console import ProgressLine, open_output, run_program
from ceskevety_tui.cli.inputs import InputMonitor, InputOptions
from ceskevety_tui.cli.parameters import PATH, SourceCountType
from ceskevety_tui.formats.registry import FORMATS, resolve_format
from ceskevety_tui.packs.locations import get_sample_path
from ceskevety_tui.pipeline.progress import format_completion, format_progress

if TYPE_CHECKING:
    from ceskevety_tui.core.result import Result
    from ceskevety_tui.pipeline.inputs import Input

DEFAULT_INPUT, DEFAULT_OUTPUT = Path("temp_files/input"), Path("temp_files/output")
DEFAULT_LANGUAGE, DEFAULT_SOURCE_COUNT = "cs", 5000


def _create_command(method: str) -> click.Command:
    @click.command(
        help=f"Reconstructs word order by the thesis's {method} method.", context_settings=options.CONTEXT_SETTINGS
    )
    @click.option("-i", "input_path", type=PATH, help=f"Input file. Default: {DEFAULT_INPUT}, or a sample.")
    @click.option("-o", "output_path", type=PATH, help=f"Output file. Default: {DEFAULT_OUTPUT}.")
    @click.option(
        "-l",
        "language",
        default=DEFAULT_LANGUAGE,
        metavar="cs|en",
        help=f"Language, or a pack's directory. Default: {DEFAULT_LANGUAGE}.",
    )
    @click.option(
        "-c",
        "source_count",
        type=SourceCountType(click.INT),
        help=f"Source sentences, 0 to 100000. Default: {DEFAULT_SOURCE_COUNT}.",
    )
    @options.input_format
    @click.version_option(__version__, message="%(prog)s %(version)s")
    @options.pass_input_options
    def reconstruct_file(input_options: InputOptions, output_path: Path | None, source_count: int | None) -> int:
        from ceskevety_tui.formats.results import write_text
        from ceskevety_tui.packs.pack import open_pack
        from ceskevety_tui.pipeline.orderer import Orderer

        start_time, language = time.perf_counter(), input_options.language or ""
        pack = open_pack(language)
        if source_count is None:
            source_count = min(DEFAULT_SOURCE_COUNT, pack.source_count)
        orderer = Orderer(pack, method, sources=source_count, style="tokens")
        input_path = input_options.input_path or (
            DEFAULT_INPUT if DEFAULT_INPUT.exists() else get_sample_path(language)
        )
        source, sentence_count = _open_and_count(input_path, input_options)
        monitor = InputMonitor(source.name, ProgressLine(enabled=False))
        resolve_format(output_path, FORMATS, "text")
        if output_path is None:
            DEFAULT_OUTPUT.parent.mkdir(exist_ok=True)
        with open_output(output_path or DEFAULT_OUTPUT, [input_path]) as stream:
            results = orderer.run(monitor.track_segments(source.sentences), eager=True, processes=True)
            write_text(_print_progress(results, sentence_count), stream)
        click.echo(format_completion(sentence_count, time.perf_counter() - start_time))
        return monitor.exit_status

    return reconstruct_file


def _open_and_count(path: Path, input_options: InputOptions) -> tuple[Input, int]:
    """Return the input and its sentence count. A regular file is read twice, and a pipe is buffered in memory."""
    source = input_options.open_source(path, shuffled=True, style="tokens")
    if path.is_file():
        second_pass = input_options.open_source(path, shuffled=True, style="tokens", notify=lambda message: None)
        return source, sum(bool(segment.text) for segment in second_pass.sentences)
    segments = list(source.sentences)
    return replace(source, sentences=iter(segments)), sum(bool(segment.text) for segment in segments)


def _print_progress(results: Iterable[Result], sentence_count: int) -> Iterator[Result]:
    """Yield `results`, and print a progress line for each sentence to standard output."""
    sentence_number = 0
    for result in results:
        if result.sentence.text:
            sentence_number += 1
            click.echo(format_progress(sentence_number, sentence_count))
        yield result


def run_morphological() -> None:
    run_program(_create_command("morphological"), "ceskeVetyI")


def run_syntactic() -> None:
    run_program(_create_command("syntactic"), "ceskeVetyII")
