"""The `app` command, which is the default."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from ceskevety_tui.cli import options
from ceskevety_tui.cli.parameters import PATH, pass_dataclass

if TYPE_CHECKING:
    from ceskevety_tui.tui.options import AppOptions


def _import_app_options() -> type[AppOptions]:
    from ceskevety_tui.tui.options import AppOptions

    return AppOptions


@click.command("app")
@click.argument("file", required=False, type=PATH)
@options.language
@options.method
@options.source_count
@click.option("--task", type=click.Choice(["reconstruct", "repair", "score"]), help="What Browse does with FILE.")
@click.option("--shuffle", is_flag=True, default=None, help="FILE holds correct sentences: shuffle them first.")
@options.model_and_effort
@options.input_format
@pass_dataclass("app_options", _import_app_options)
def open_app(file: Path | None, app_options: AppOptions) -> int:
    """Open the app. This is the default command."""
    context = click.get_current_context()
    if file and not os.path.exists(file):
        from difflib import get_close_matches

        commands = cast("click.Group", context.find_root().command).commands
        hint = "".join(f"; did you mean {name}?" for name in get_close_matches(str(file), commands, 1))
        raise click.UsageError(f"there is no file or command {str(file)!r}{hint}")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.UsageError("the app needs a terminal; in a pipe or a script, use `ceskevety reconstruct`")
    # In some terminals the Kitty keyboard protocol drops dead keys, which Czech input requires.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    from ceskevety_tui.tui.app import run_app

    if context.get_parameter_source("effort") is click.ParameterSource.DEFAULT:
        app_options = replace(app_options, effort=None)
    return run_app(file, app_options)
