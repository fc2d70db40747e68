"""The `completion` command."""

import click
from click.shell_completion import shell_complete


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def print_completion_script(shell: str) -> None:
    """Print a shell's completion script.

    For bash, put this in ~/.bashrc: eval "$(ceskevety completion bash)"
    """
    root_command = click.get_current_context().find_root().command
    shell_complete(root_command, {}, "ceskevety", "_CESKEVETY_COMPLETE", f"{shell}_source")
