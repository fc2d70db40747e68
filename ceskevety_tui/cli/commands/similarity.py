"""The `similarity` command."""

import os
from pathlib import Path

import click

from ceskevety_tui.cli import options
from ceskevety_tui.cli.console import EXIT_SUCCESS, get_exit_status, open_output, print_diagnostic, validate_utf8
from ceskevety_tui.formats.registry import FORMATS, looks_like_file, resolve_format


@click.command("similarity")
@click.argument("original")
@click.argument("other")
@click.option("--swaps", is_flag=True, help="The thesis's first index: the minimum number of swaps.")
@options.output_path
@options.encoding
def print_similarity(original: str, other: str, swaps: bool, output_path: Path | None, encoding: str | None) -> int:
    """Print the similarity index of two sentences, or of two files line by line.

    It counts neighbours that were not neighbours in the original: 0 is an exact match, up to 2 a partial one.
    """
    from ceskevety_tui.core.similarity import similarity
    from ceskevety_tui.evaluation.file_similarity import compare_files

    input_paths = [Path(argument) for argument in (original, other) if _is_path(argument)]
    resolve_format(output_path, FORMATS, "text")
    with open_output(output_path, input_paths) as stream:
        if not input_paths:
            validate_utf8(original, other)
            stream.write(f"{similarity(original, other, swaps=swaps)}\n")
            return EXIT_SUCCESS
        has_diagnostics = False
        for index, diagnostic in compare_files(Path(original), Path(other), encoding, swaps):
            if diagnostic:
                has_diagnostics = True
                print_diagnostic(diagnostic)
            stream.write("\n" if index is None else f"{index}\n")
    return get_exit_status(has_diagnostics)


def _is_path(argument: str) -> bool:
    return os.path.exists(argument) and not os.path.isdir(argument) or looks_like_file(argument)
