"""The `shuffle` command."""

from typing import TYPE_CHECKING

import click

from ceskevety_tui.cli import options
from ceskevety_tui.cli.console import ProgressLine, enable_line_buffering, open_output
from ceskevety_tui.cli.inputs import InputMonitor, InputOptions
from ceskevety_tui.cli.options import OutputOptions
from ceskevety_tui.formats.registry import SHUFFLE_FORMATS

if TYPE_CHECKING:
    from ceskevety_tui.core.sentence import Style


@click.command("shuffle")
@options.words
@options.input_path
@options.output_path
@click.option("--seed", type=int, metavar="N", help="Makes the shuffle repeatable.")
@options.uniform
@click.option("--pairs", is_flag=True, help="Write shuffled<TAB>original.")
@options.create_format_option(SHUFFLE_FORMATS)
@options.language
@options.style
@options.input_format
@options.pass_input_options
@options.pass_output_options
def shuffle_text(
    input_options: InputOptions,
    output_options: OutputOptions,
    seed: int | None,
    uniform: bool,
    pairs: bool,
    style: Style,
) -> int:
    """Shuffle each sentence of a text onto a line; the final mark stays last."""
    from ceskevety_tui.core.shuffling import shuffle_sentences
    from ceskevety_tui.formats.results import write_shuffled

    output_format = output_options.resolve_format(SHUFFLE_FORMATS)
    with (
        open_output(output_options.output_path, input_options.input_paths, output_format) as stream,
        ProgressLine(enabled=not stream.isatty()) as progress,
    ):
        source = input_options.open_input(shuffled=False, style=style)
        if input_options.is_live:
            enable_line_buffering(stream)
        monitor = InputMonitor(source.name, progress)
        # A document's other lines are markup, which would be out of context among the sentences.
        prose = (segment for segment in source.sentences if segment.has_prose or not source.document)
        segments = shuffle_sentences(monitor.track_segments(prose), seed, uniform)
        write_shuffled(segments, stream, output_format, include_original=pairs)
    return monitor.exit_status
