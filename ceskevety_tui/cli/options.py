"""Options that several commands share, and the decorators that pass them to a command as typed objects."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.shell_completion import CompletionItem

from ceskevety_tui.cli.inputs import InputOptions
from ceskevety_tui.cli.parameters import (
    PATH,
    Decorator,
    SourceCountType,
    combine_decorators,
    pass_dataclass,
    require_single_value,
)
from ceskevety_tui.formats.registry import DOCUMENT_FORMATS, INPUT_FORMATS, FormatSpec, resolve_format
from ceskevety_tui.ordering.registry import EFFORTS, METHODS, list_methods_with
from ceskevety_tui.packs.locations import list_bundled_languages

if TYPE_CHECKING:
    from ceskevety_tui.ordering.config import OrdererConfig

CONTEXT_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 110}
SOURCE_COUNT = SourceCountType(click.IntRange(0))


@dataclass(frozen=True)
class OutputOptions:
    """The values of -o, --as and --json."""

    output_path: Path | None = None
    output_format: str | None = None
    as_json: bool = False

    def resolve_format(self, formats: Mapping[str, FormatSpec]) -> str:
        """Return the one of `formats` that --json, --as or the suffix of the output path selects."""
        json_format = "jsonl" if "jsonl" in formats else "json"
        return resolve_format(self.output_path, formats, json_format if self.as_json else self.output_format)


def _import_orderer_config() -> type[OrdererConfig]:
    from ceskevety_tui.ordering.config import OrdererConfig

    return OrdererConfig


pass_input_options = pass_dataclass("input_options", lambda: InputOptions)
pass_output_options = pass_dataclass("output_options", lambda: OutputOptions)
pass_config = pass_dataclass("config", _import_orderer_config)


def create_format_option(format_names: Iterable[str]) -> Decorator:
    """Return the option --as. The first of `format_names` is the default."""
    names = list(format_names)
    return click.option(
        "--as", "output_format", type=click.Choice(names), help=f"Default: by -o's suffix, or {names[0]}."
    )


def _complete_language(context: click.Context, parameter: click.Parameter, prefix: str) -> list[CompletionItem]:
    codes = [CompletionItem(code) for code in list_bundled_languages() if code.startswith(prefix)]
    return codes or [CompletionItem(prefix, type="dir")]


language = click.option(
    "-l",
    "--language",
    metavar="LANG",
    shell_complete=_complete_language,
    help="cs, en or a pack's directory. Default: detected.",
)
method = click.option("-m", "--method", type=click.Choice(list(METHODS)), help="Default: the pack's best bundled one.")
source_count = click.option(
    "-c",
    "--count",
    "sources",
    type=SOURCE_COUNT,
    metavar="N",
    help="Source sentences for the thesis's methods, such as 5000 or 5K. Default: all.",
)
model = click.option("--model", metavar="NAME", help="For pretrained: a Hugging Face name or a directory.")
grading_method = combine_decorators(
    click.option(
        "-m",
        "--method",
        type=click.Choice(list_methods_with("grades")),
        help="pretrained adds a Hugging Face model's scores, which accepts more valid orders.",
    ),
    model,
)
model_and_effort = combine_decorators(
    model,
    click.option(
        "--effort", type=click.Choice(EFFORTS), default="normal", help="For pretrained: trades time for accuracy."
    ),
)
wording = click.option(
    "--wording",
    "wording_code",
    type=click.Choice(list_bundled_languages()),
    help="The language of instructions, reasons and feedback. Default: that of the sentences.",
)
encoding = click.option("--encoding", metavar="NAME", help="The input's encoding. Default: detected.")
input_format = combine_decorators(
    click.option(
        "--format", type=click.Choice(INPUT_FORMATS | DOCUMENT_FORMATS), help="The input's format. Default: detected."
    ),
    encoding,
    click.option(
        "--columns", metavar="LIST", help="A table's column of sentences, then those of answers: 2,3 or B,C-D."
    ),
)
_INPUT_HELP = "Read this file. Default: the arguments, or standard input."
input_path = click.option(
    "-i", "--input", "input_path", type=PATH, multiple=True, callback=require_single_value, help=_INPUT_HELP
)
input_files = click.option(
    "-i", "--input", "input_files", type=PATH, multiple=True, help=f"{_INPUT_HELP} It may be repeated."
)
output_path = click.option(
    "-o", "--output", "output_path", type=PATH, help="Write to this file. Default: standard output."
)
words = click.argument("words", nargs=-1)
style = click.option(
    "--style",
    type=click.Choice(["text", "tokens"]),
    default="text",
    help="text (default) attaches punctuation and sets the capital; tokens splits at spaces and changes no token.",
)
uniform = click.option("--uniform", is_flag=True, help="Shuffle uniformly, not by the thesis's procedure.")
seed = click.option("--seed", type=int, default=0, metavar="N", help="Seed of the shuffle. Default: 0.")
