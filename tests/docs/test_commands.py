"""Parses every `ceskevety` command in the manual's code, including synopses, without running it."""

import re
import shlex
from itertools import product, takewhile

import click
import pytest

from ceskevety_tui.cli.main import cli
from ceskevety_tui.core.errors import PackError
from tests.docs.pages import MANUAL_PAGES, parse_page

COMMAND = re.compile(r"(?:^(?:\$ )?|\| |&& |\$\(|\buv run (?:--extra \S+ )*)ceskevety( .*)", re.MULTILINE)
PLACEHOLDER = re.compile(r"[A-Z]+(\.\.\.)?")
OPTIONAL_PROSE = re.compile(r"\[[a-z ]+\]")
"""Matches a part of a synopsis such as `[the same options]`."""


def list_commands(page):
    """Return the text after each `ceskevety` that is run in a code block or a code span."""
    tokens = (token for token in parse_page(page) if token.type in ("fence", "code_block", "code_inline"))
    return [text for token in tokens for text in COMMAND.findall(token.content.replace("\\\n", ""))]


def list_argument_lists(text):
    """Return the arguments of each variant of a synopsis: with all its `[optional]` parts, and each of `a|b`."""
    words = shlex.split(OPTIONAL_PROSE.sub("", text).replace(')"', ""), comments=True)
    words = takewhile(lambda word: word not in ("|", "&&", "||", "<", ">"), words)
    return list(product(*(re.sub(r"[][]", "", word).split("|") for word in words)))


def find_usage_error(arguments):
    """Return the message of the first error in `arguments`, or None. A placeholder is a valid value of any option."""
    name, *arguments = arguments
    if name not in cli.commands:
        if re.fullmatch("[a-z]+", name):
            return f"no command {name}"
        name, arguments = "app", [name, *arguments]
    command = cli.commands[name]
    value_options = {
        option for parameter in command.params if not getattr(parameter, "is_flag", True) for option in parameter.opts
    }
    for index in reversed(range(len(arguments) - 1)):
        if arguments[index] in value_options and PLACEHOLDER.fullmatch(arguments[index + 1]):
            del arguments[index : index + 2]
    try:
        command.make_context(name, [argument for argument in arguments if argument not in ("--help", "--version")])
    except click.MissingParameter, PackError:
        return None  # A code span may omit required arguments, and an example's pack does not exist.
    except click.UsageError as error:
        return error.format_message()
    return None


def find_usage_errors(text):
    return list(filter(None, map(find_usage_error, list_argument_lists(text))))


@pytest.mark.parametrize("page", list(filter(list_commands, MANUAL_PAGES)), ids=lambda page: page.name)
def test_documented_commands_have_valid_options(page):
    assert {text: errors for text in list_commands(page) if (errors := find_usage_errors(text))} == {}


@pytest.mark.parametrize(
    "text",
    ["trian a.txt", "train CORPUS... --minuets 5", "evaluate FILE [--seed N] [--as latex|word]", "a.txt --task sort"],
)
def test_an_invalid_command_is_detected(text):
    assert find_usage_errors(text) != []
