"""The entry point of `ceskevety`, and the list of its commands."""

import click

from ceskevety_tui import __version__
from ceskevety_tui.cli.commands.app import open_app
from ceskevety_tui.cli.commands.benchmark import benchmark_features
from ceskevety_tui.cli.commands.check import check_documents
from ceskevety_tui.cli.commands.compare import compare_methods
from ceskevety_tui.cli.commands.completion import print_completion_script
from ceskevety_tui.cli.commands.evaluate import evaluate_methods
from ceskevety_tui.cli.commands.experiments import rerun_experiments
from ceskevety_tui.cli.commands.mark import mark_answers
from ceskevety_tui.cli.commands.reconstruct import reconstruct_sentences
from ceskevety_tui.cli.commands.repair import repair_text
from ceskevety_tui.cli.commands.score import score_text
from ceskevety_tui.cli.commands.shuffle import shuffle_text
from ceskevety_tui.cli.commands.similarity import print_similarity
from ceskevety_tui.cli.commands.train import build_pack
from ceskevety_tui.cli.commands.worksheet import make_worksheet
from ceskevety_tui.cli.console import run_program
from ceskevety_tui.cli.options import CONTEXT_SETTINGS

COMMANDS = (
    open_app,
    reconstruct_sentences,
    repair_text,
    check_documents,
    score_text,
    make_worksheet,
    mark_answers,
    shuffle_text,
    print_similarity,
    evaluate_methods,
    compare_methods,
    rerun_experiments,
    build_pack,
    benchmark_features,
    print_completion_script,
)
"""In the order of `--help`."""


class DefaultCommandGroup(click.Group):
    """A group that runs `app` if the first argument is not a command."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        group_arguments = (*self.commands, *context.help_option_names, "--version")
        if not context.resilient_parsing and (not arguments or arguments[0] not in group_arguments):
            arguments = ["app", *arguments]
        return super().parse_args(context, arguments)

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=DefaultCommandGroup,
    commands=COMMANDS,
    context_settings=CONTEXT_SETTINGS,
    subcommand_metavar="[FILE | COMMAND [ARGS]...]",
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def cli() -> None:
    """Puts shuffled Czech and English words back in order. Without a command, opens the app."""


def main() -> None:
    run_program(cli, "ceskevety")
