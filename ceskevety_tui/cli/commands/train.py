"""The `train` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui.cli import options
from ceskevety_tui.cli.console import print_diagnostic
from ceskevety_tui.cli.inputs import InputOptions
from ceskevety_tui.cli.parameters import PATH, expand_wildcards, pass_dataclass
from ceskevety_tui.packs.locations import MANIFEST_FILE

if TYPE_CHECKING:
    from ceskevety_tui.packs.pack import Pack
    from ceskevety_tui.training.config import PointerTrainingConfig
    from ceskevety_tui.training.verdicts import VerdictConfig


def _import_pointer_config() -> type[PointerTrainingConfig]:
    from ceskevety_tui.training.config import PointerTrainingConfig

    return PointerTrainingConfig


def _import_verdict_config() -> type[VerdictConfig]:
    from ceskevety_tui.training.verdicts import VerdictConfig

    return VerdictConfig


def _open_parent_pack(context: click.Context, parameter: click.Parameter, name: str | None) -> Pack | None:
    from ceskevety_tui.packs.pack import open_pack

    return open_pack(name) if name else None


@click.command("train")
@click.argument("corpora", nargs=-1, type=PATH, callback=expand_wildcards, metavar="CORPUS...")
@click.option("-o", "--output", "output_directory", required=True, type=PATH, help="The pack's directory.")
@click.option(
    "-l", "--conventions", "conventions", metavar="LANG|FILE", help="The language's conventions: cs, en or a JSON file."
)
@click.option("--sources", type=click.IntRange(1), metavar="N", help="Keep the first N source sentences. Default: all.")
@click.option(
    "--finish-on", "in_domain_corpora", multiple=True, type=PATH, help="In-domain text for the end of training."
)
@click.option("--neural", is_flag=True, help="Train the network too. Needs the extra [train].")
@click.option(
    "--from",
    "parent",
    metavar="PACK",
    callback=_open_parent_pack,
    help="Continue training this pack's network: cs, en or a directory.",
)
@click.option("--minutes", type=click.FloatRange(0), default=60, help="How long the network trains. Default: 60.")
@click.option(
    "--tokens",
    "token_count",
    type=click.IntRange(1),
    metavar="N",
    help="Train on this many tokens, however long it takes.",
)
@click.option(
    "--layers",
    "encoder_layer_count",
    type=click.IntRange(1, 24),
    metavar="N",
    help="Give the encoder at least this many layers.",
)
@click.option(
    "--background", "background_corpora", multiple=True, type=PATH, help="Further text, for the network alone."
)
@click.option("--seed-model", default="", metavar="NAME", help="A Hugging Face model whose word vectors to start from.")
@click.option(
    "--checkpoint", "checkpoint_path", type=PATH, help="Where training resumes from. Default: PACK.checkpoint."
)
@click.option(
    "--treebank",
    "treebanks",
    multiple=True,
    type=PATH,
    help="CoNLL-U trees for the syntax network. Needs the extra [train].",
)
@click.option(
    "--syntax-minutes", type=click.FloatRange(0), default=60, help="How long the syntax network trains. Default: 60."
)
@click.option("--syntax-tokens", type=click.IntRange(1), metavar="N", help="Train it on this many tokens instead.")
@click.option(
    "--errors",
    "error_files",
    multiple=True,
    type=PATH,
    help="Sentences with their corrections, or correct ones.",
)
@click.option(
    "--edited",
    "edited_files",
    multiple=True,
    type=PATH,
    help="With --errors: edited text that no model was trained on.",
)
@click.option(
    "--false-alarms",
    "suggestion_percentage",
    type=click.FloatRange(0.1, 50),
    default=3.0,
    metavar="PERCENT",
    help="With --errors: how many correct sentences may get a suggestion. Default: 3.",
)
@click.option(
    "--sure-false-alarms",
    "sure_percentage",
    type=click.FloatRange(0.01, 50),
    default=0.5,
    metavar="PERCENT",
    help="With --errors: how many may get a sure change. Default: 0.5.",
)
@click.option(
    "--pretrained",
    "fit_external_model",
    is_flag=True,
    help="With --errors or --answers: fit that method too; it may download its model.",
)
@click.option(
    "--answers",
    "answer_files",
    multiple=True,
    type=PATH,
    help="For mark: rows of key, answer, and valid or invalid.",
)
@options.input_format
@options.pass_input_options
@pass_dataclass("pointer_config", _import_pointer_config)
@pass_dataclass("verdict_config", _import_verdict_config)
def build_pack(
    corpora: tuple[Path, ...],
    output_directory: Path,
    conventions: str | None,
    sources: int | None,
    in_domain_corpora: tuple[Path, ...],
    neural: bool,
    input_options: InputOptions,
    pointer_config: PointerTrainingConfig,
    verdict_config: VerdictConfig,
) -> None:
    """Build a language pack from files or directories of text, annotated or plain.

    With no corpus, only the models of --treebank, --errors and --answers are retrained, in the existing pack.
    """
    from ceskevety_tui.training.build import train_pack
    from ceskevety_tui.training.config import PointerTrainingConfig
    from ceskevety_tui.training.verdicts import retrain_verdicts

    trains_network = neural or pointer_config.parent is not None
    if not trains_network and pointer_config != PointerTrainingConfig():
        raise click.UsageError("the options of the network's training need --neural or --from")
    if not (corpora or in_domain_corpora or (output_directory / MANIFEST_FILE).exists()):
        corpora = tuple(verdict_config.treebanks)
    if corpora or in_domain_corpora:
        train_pack(
            corpora,
            output_directory,
            conventions_source=conventions,
            max_source_count=sources,
            in_domain_corpora=in_domain_corpora,
            network=pointer_config if trains_network else None,
            verdicts=verdict_config,
            format=input_options.format,
            encoding=input_options.encoding,
            columns=input_options.columns,
            report=print_diagnostic,
        )
    elif (verdict_config.treebanks or verdict_config.error_files or verdict_config.answer_files) and not trains_network:
        retrain_verdicts(output_directory, verdict_config, print_diagnostic)
    else:
        raise click.UsageError("name a corpus, or give --treebank, --errors or --answers for an existing pack")
    prefix = "./" if output_directory.parent == Path() else ""
    print_diagnostic(f"The pack is ready: use it with -l {prefix}{output_directory}")
