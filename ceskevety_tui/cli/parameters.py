"""Extensions of click: parameter types, callbacks, and decorators that group options into dataclasses."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from functools import wraps
from glob import glob
from pathlib import Path
from typing import Any

import click

from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.ordering.thesis.source_count import parse_source_count

type Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path, readable=False)
_LIST_SEPARATOR = re.compile(r"[,\s](?!0\d\d\b)")
"""A comma or a space, except before three digits that start with 0: that is a thousands separator, as in `5,000`."""


class SourceCountType(click.ParamType[int]):
    """A count such as `5000`, `5,000` or `5K`. Any other value is converted, or rejected, by `integer_type`."""

    name = "integer"

    def __init__(self, integer_type: click.ParamType[int]) -> None:
        self._integer_type = integer_type

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        with suppress(SettingError):
            if (count := parse_source_count(str(value))) is not None:
                return count
        return self._integer_type.convert(value, param, ctx)


def create_list_callback[Item](
    item_type: click.ParamType[Item],
) -> Callable[[click.Context, click.Parameter, tuple[str, ...]], list[Item]]:
    """Return the callback of an option that may be repeated, each time with a comma-separated list."""
    return lambda context, parameter, values: [
        item_type.convert(item, parameter, context) for value in values for item in _LIST_SEPARATOR.split(value) if item
    ]


def require_single_value[Value](
    context: click.Context, parameter: click.Parameter, values: tuple[Value, ...]
) -> Value | None:
    """Return the value of an option that must not be repeated. click alone would keep only the last one."""
    if len(values) > 1:
        raise click.UsageError(f"{parameter.opts[0]} is given {len(values)} times, but this command takes one")
    return values[0] if values else None


def expand_wildcards(context: click.Context, parameter: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """Expand `paths` on Windows, whose shell does not. click's own expansion would also match a sentence's `?`."""
    if os.name != "nt":
        return paths
    return tuple(Path(name) for path in paths for name in sorted(glob(str(path))) or [str(path)])  # noqa: PTH207


def combine_decorators(*decorators: Decorator) -> Decorator:
    """Return a decorator that is equivalent to `decorators` stacked from top to bottom."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def pass_dataclass(parameter_name: str, get_class: Callable[[], type]) -> Decorator:
    """Return a decorator that groups the options named like a dataclass's fields into one argument of a command.

    `get_class` is called only when the command runs, so it can import a heavy module.
    """

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def call_command(**arguments: object) -> object:
            options_class = get_class()
            values = {
                field.name: arguments.pop(field.name) for field in fields(options_class) if field.name in arguments
            }
            return function(**arguments, **{parameter_name: options_class(**values)})

        return call_command

    return decorate
